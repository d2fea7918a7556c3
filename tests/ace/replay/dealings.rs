//! The first half of `ada.jsonl`.

use storm_net::*;
use storm_state::{Deed, Spot, Statistic};

use crate::tape::Tape;
use crate::{appraise_self, assert_sums_agree};

const WAR_MAGIC: u32 = 34;
const MISSILE_WEAPONS: u32 = 47;

pub(crate) fn gives_and_grows(tape: &mut Tape) {
    assert_eq!((tape.state.character.name(), tape.state.worn().count()), ("Ada", 3));
    assert_eq!(appraise_self(tape), ([60, 40, 30, 70, 70, 60], [20, 40, 60]));
    tape.does(|it| Deed::Give {
        item: it.guid("Letter of Introduction"),
        to: it.guid("Mirela the Merchant"),
        amount: 1,
    });
    assert_eq!((tape.stacks("Letter of Introduction"), tape.state.character.coins()), (vec![], 700));
    assert_eq!(tape.state.character.level().number, 11);

    tape.does(|_| Deed::Train(MISSILE_WEAPONS));
    assert_eq!(tape.state.character.skill_credits(), 13);
    let raised = [(Statistic::Attribute(Attribute::Endurance), 5), (Statistic::Vital(Vital::Health), 3)];
    for (statistic, ranks) in raised.into_iter().chain([(Statistic::Skill(WAR_MAGIC), 10)]) {
        let before = tape.state.character.figure(statistic).ranks;
        tape.does(|_| Deed::Raise(statistic, ranks));
        assert_eq!(tape.state.character.figure(statistic).ranks, before + ranks);
    }
    assert!(tape.has_read("Your base War Magic skill is now 48!"));
    assert_eq!(appraise_self(tape).1, [26, 45, 60]);
}

pub(crate) fn loots_and_shops(tape: &mut Tape) {
    tape.does(|it| Deed::Use(it.guid("Chest")));
    tape.does(|_| Deed::TakeAll);
    assert_eq!(["Long Sword", "Arrow", "Emerald"].map(|name| tape.stacks(name)), [[1], [40], [3]]);
    tape.state.attempt(Deed::CloseContainer);
    let apples = tape.guid("Apple");
    tape.does(|_| Deed::Split { item: apples, amount: 2 });
    let others = tape.state.carried().find(|it| it.weenie.name == "Apple" && it.guid != apples).unwrap().guid;
    assert_eq!([apples, others].map(|guid| tape.state.weenie(guid).unwrap().count()), [3, 2]);
    tape.does(|_| Deed::Merge { from: apples, to: others, amount: Deed::ALL });
    assert_eq!(tape.stacks("Apple"), [5]);

    tape.does(|it| Deed::Use(it.guid("Mirela the Merchant")));
    for (name, amount) in [("Healing Draught", 3), ("Sack", 1)] {
        let ware = tape.state.vendor.as_ref().unwrap().stock.iter().find(|it| it.weenie.name == name).unwrap();
        let lots = vec![Lot { guid: ware.guid, amount }];
        let left = tape.state.funds() - tape.state.price(&lots) as u32;
        tape.does(|_| Deed::Buy(lots));
        assert_eq!((tape.stacks(name), tape.state.funds()), (vec![amount], left));
    }
    let lot = Lot { guid: tape.guid("Emerald"), amount: 1 };
    let funds = tape.state.funds() + tape.state.offer(lot).unwrap() as u32;
    tape.does(|_| Deed::Sell(vec![lot]));
    assert_eq!((tape.stacks("Emerald"), tape.state.funds()), (vec![2], funds));

    let sack = tape.guid("Sack");
    tape.does(|it| Deed::Move { item: it.guid("Healing Draught"), container: sack, index: 0, amount: 2 });
    assert_eq!(Vec::from_iter(tape.state.items_in(sack).map(|it| it.weenie.count())), [2]);
    tape.does(|it| Deed::Drop { item: it.guid("Apple"), amount: 1 });
    let dropped = tape.state.objects.iter().find(|it| tape.state.is_loose(it.guid)).unwrap().guid;
    assert_eq!(tape.stacks("Apple"), [4]);
    // ACE deletes it, describes it again and deletes it again.
    tape.does(|_| Deed::PickUp(dropped));
    assert_eq!((tape.stacks("Apple"), tape.state.weenie(dropped)), (vec![5], None));
    assert_sums_agree(tape);
    tape.does(|it| Deed::Use(it.guid("Lifestone")));
    assert!(tape.has_read("The lifestone knows you now."));
}

pub(crate) fn recruits_and_trades(tape: &mut Tape) {
    let bo = tape.guid("Bo");
    tape.sends(FellowshipAction::Found { name: "Ramblers".into(), shares_experience: true });
    tape.sends(FellowshipAction::Recruit(bo));
    assert_eq!(tape.state.company.fellow(bo).map(|it| (it.level, it.most)), Some((1, [28, 55, 55])));
    tape.does(|_| Deed::OpenTrade(bo));
    tape.does(|it| Deed::Offer(it.guid("Emerald")));
    assert!(tape.state.trade.as_ref().is_some_and(|it| it.has_partner_accepted && it.theirs.len() == 1));
    tape.does(|_| Deed::AcceptTrade(true));
    assert_eq!((tape.stacks("Emerald"), tape.stacks("Apple")), (vec![], vec![5, 5]));
    tape.does(|it| Deed::Give { item: it.guid("Apple"), to: bo, amount: 1 });
    assert_eq!(tape.stacks("Apple"), [4, 5]);
    assert!(tape.state.trade.is_none());
    for line in ["Bo tells you, \"A pleasure\"", "Bo bows", "[General] Bo says, \"At your service\""] {
        assert!(tape.has_read(line), "{line}");
    }
    assert_eq!(tape.state.spot(tape.guid("Long Sword")), tape.state.player.map(Spot::In));
}
