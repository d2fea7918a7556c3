//! The second half of `ada.jsonl`. ACE rolls dice, so the damage is that of this recording.

use storm_demo::Magic;
use storm_net::*;
use storm_state::Deed;

use crate::tape::Tape;
use crate::{appraise_self, assert_sums_agree};

fn wield(tape: &mut Tape, name: &str, slots: u32) {
    let item = tape.guid(name);
    tape.does(|_| Deed::Wear { item, slots: 0 });
    assert_eq!(tape.state.worn_slots(item), Some(slots));
}

/// Gives the damage of each hit but the last, which no server tells.
fn attack(tape: &mut Tape, name: &str, power: f32) -> Vec<u32> {
    tape.state.select(Some(tape.guid(name)));
    tape.state.attempt(Deed::SetPower(power));
    tape.does(|_| Deed::Attack(Height::Low));
    let damage = |message: &WorldMessage| match message {
        WorldMessage::News(News::Combat(CombatNews::Dealt(hit))) if hit.name == name => Some(hit.damage),
        _ => None,
    };
    tape.heard.iter().filter_map(damage).collect()
}

fn flying(tape: &Tape, name: &str) -> usize {
    let is_flying =
        |it: &Object| it.weenie.name == name && it.physics.location.is_some() && it.physics.parent.is_none();
    tape.heard.iter().filter(|message| matches!(message, WorldMessage::Create(it) if is_flying(it))).count()
}

fn loot(tape: &mut Tape, name: &str) {
    tape.does(|it| Deed::Use(it.guid(name)));
    tape.does(|_| Deed::TakeAll);
    tape.state.attempt(Deed::CloseContainer);
}

pub(crate) fn uses_sword_and_bow(tape: &mut Tape) {
    wield(tape, "Long Sword", slot::MELEE_WEAPON);
    let (spider, skeleton) = (tape.guid("Spider"), tape.guid("Skeleton"));
    assert_eq!(attack(tape, "Spider", 0.5), [13, 14]);
    assert_eq!((tape.state.is_alive(spider), tape.state.mode()), (false, CombatMode::Melee));
    loot(tape, "Corpse of Spider");
    assert_eq!(tape.stacks("Spider Silk"), [2]);

    wield(tape, "Arrow", slot::AMMUNITION);
    wield(tape, "Short Bow", slot::MISSILE_WEAPON);
    assert_eq!(attack(tape, "Skeleton", 1.0), [21]);
    assert_eq!((tape.state.is_alive(skeleton), tape.state.mode()), (false, CombatMode::Missile));
    assert_eq!((flying(tape, "Arrow"), tape.stacks("Arrow")), (2, vec![38]));
    tape.does(|_| Deed::SetCombat(false));
    assert_eq!(tape.state.mode(), CombatMode::Peace);
}

fn effects(tape: &Tape) -> Vec<(u32, bool)> {
    tape.state.character.effects(tape.state.now()).map(|it| (it.spell, it.is_overridden)).collect()
}

pub(crate) fn casts(tape: &mut Tape) {
    let [vigour, ox, mend, flame] =
        [Magic::Vigour, Magic::OxStrength, Magic::Mend, Magic::FlameBolt].map(|it| it as u32);
    wield(tape, "Hazel Wand", slot::CASTER);
    for _ in 0..2 {
        tape.does(|_| Deed::Cast(vigour));
        assert_eq!(effects(tape), [(vigour, false)]);
    }
    assert!(tape.has_read(&format!("Ada says, \"{}\"", Magic::Vigour.words())));
    tape.does(|it| Deed::CastAt { spell: ox, target: it.guid("Ada") });
    assert_eq!(effects(tape), [(ox, false), (vigour, true)]);
    tape.does(|_| Deed::Cast(mend));
    assert_eq!(tape.state.character.current(Vital::Health), 26);
    assert_eq!(appraise_self(tape).0[0], 60 + 20, "only the stronger spell counts");

    let target = tape.guid("Wisp");
    for is_alive in [true, false] {
        tape.does(|_| Deed::CastAt { spell: flame, target });
        assert_eq!((flying(tape, "Flame Bolt"), tape.state.is_alive(target)), (1, is_alive));
    }
}

pub(crate) fn dies_and_returns(tape: &mut Tape) {
    wield(tape, "Long Sword", slot::MELEE_WEAPON);
    let coins = tape.state.character.coins();
    attack(tape, "Golem", 0.2);
    assert!(tape.heard.iter().any(|it| matches!(it, WorldMessage::News(News::Combat(CombatNews::Died(_))))));
    assert!(tape.heard.iter().any(|it| matches!(it, WorldMessage::Teleport(_))));
    assert_eq!((tape.state.character.vitae(), effects(tape)), (0.95, vec![(Magic::Vitae as u32, false)]));
    assert_eq!((tape.state.character.coins(), tape.state.mode()), (coins - coins / 2, CombatMode::Peace));
    assert_eq!(appraise_self(tape), ([60, 45, 30, 70, 70, 60], [25, 43, 57]));
    assert_eq!(tape.stacks("Short Bow"), [0; 0]);
    loot(tape, "Corpse of Ada");
    assert_eq!(tape.stacks("Short Bow"), [1]);
    tape.sends(FellowshipAction::Leave { disbands: true });
    assert!(tape.state.company.fellowship.is_none());

    let belongings = |tape: &Tape| {
        let carried = tape.state.carried().map(|it| (it.guid, it.weenie.count(), tape.state.spot(it.guid)));
        // The packs keep their order; what is worn has none.
        let mut carried = Vec::from_iter(carried);
        carried.sort_by_key(|it| tape.state.worn_slots(it.0));
        carried
    };
    let before = belongings(tape);
    tape.does(|it| Deed::Use(it.guid("Portal to the Dungeon")));
    assert!(tape.heard.iter().any(|it| matches!(it, WorldMessage::Teleport(_))));
    // She logs off and on, and ACE describes her afresh.
    tape.sends(Recall::Lifestone);
    assert!(tape.heard.iter().any(|it| matches!(it, WorldMessage::News(News::Description(_)))));
    assert_eq!(belongings(tape), before);
    assert_eq!(appraise_self(tape).1, [25, 43, 57]);
    assert_sums_agree(tape);
}
