//! Recordings of the original client, against another decoder's findings and the servers' own sums.

use storm_net::{
    Action, Attribute, CharacterAction, ClientMessage, Event, InOrder, ItemAction, Ledger, News, Recorded, Recording,
    ServerMessage, Traffic, Vital,
};
use storm_state::{Deed, Request, State, Statistic};
use storm_testkit::{outside_data, outside_json};

const LONG: &str = "retail-academy-long";

/// `watch` sees the state before each message. `None` without the captures.
fn play(name: &str, mut watch: impl FnMut(&mut State, &Recorded)) -> Option<State> {
    let (mut ledger, mut state) = (Ledger::for_watching(), State::default());
    for recorded in
        InOrder::new(Recording::open(outside_data(&format!("captures/{name}.pcap"))?).unwrap()).map(Result::unwrap)
    {
        watch(&mut state, &recorded);
        if let Traffic::Server(Ok(ServerMessage::World(message))) = recorded.traffic {
            ledger.accept(recorded.time, message);
            std::iter::from_fn(|| ledger.poll()).for_each(|event| state.apply(event));
        }
    }
    Some(state)
}

fn action(recorded: &Recorded) -> Option<&Action> {
    if let Traffic::Client(Some(ClientMessage::Action { action, .. })) = &recorded.traffic {
        Some(action)
    } else {
        None
    }
}

#[test]
fn the_player_ends_as_another_decoder_found_it_and_the_items_give_the_servers_sums() {
    for (name, burden, coins) in [("ace-login", 30_517, 10_500), ("retail-academy", 2390, 9998), (LONG, 2605, 9666)] {
        let Some(state) = play(name, |_, _| {}) else { return };
        let expected = outside_json(&format!("captures/{name}.play.json")).unwrap();
        assert_eq!(serde_json::to_value(state.snapshot()).unwrap(), expected["player"], "{name}");
        assert_eq!((state.character.burden().load, state.character.coins()), (burden, coins));
        // ACE's figure for a pack includes its contents.
        let outermost = state.carried().filter(|item| state.spot(item.guid).map(|it| it.holder()) == state.player);
        assert_eq!(outermost.map(|item| u32::from(item.weenie.burden.unwrap_or(0))).sum::<u32>(), burden, "{name}");
        assert_eq!(state.carried().filter(|it| it.weenie.class == 273).map(|it| it.weenie.count()).sum::<u32>(), coins);
        assert_eq!((state.skipped.properties, state.skipped.window_settings), (0, 0), "{name}");
        assert!(state.open_container().is_none_or(|it| !state.is_carried(it.guid)));
    }
}

/// Appraising oneself tells what the server has worked out.
#[test]
fn attributes_and_maxima_are_those_of_the_servers_appraisals() {
    let mut compared = 0;
    let watch = |state: &mut State, recorded: &Recorded| {
        let Traffic::Server(Ok(ServerMessage::World(storm_net::WorldMessage::News(News::Appraisal(it))))) =
            &recorded.traffic
        else {
            return;
        };
        let Some(theirs) = it.creature.filter(|_| Some(it.guid) == state.player) else { return };
        let (details, value) = (theirs.details.unwrap(), |statistic| state.character.figure(statistic).value);
        assert_eq!(Attribute::ALL.map(|which| value(Statistic::Attribute(which))), details.attributes);
        assert_eq!(
            Vital::ALL.map(|which| value(Statistic::Vital(which))),
            [theirs.most_health, details.most_stamina, details.most_mana]
        );
        compared += 1;
    };
    if play(LONG, watch).is_some() {
        assert!(compared > 0);
    }
}

#[test]
fn each_deal_changes_the_coins_by_our_price() {
    let (mut expected, mut found) = (Vec::new(), Vec::new());
    let watch = |state: &mut State, recorded: &Recorded| {
        let coins = u64::from(state.character.coins());
        found.extend((coins > 0 && found.last() != Some(&coins)).then_some(coins));
        match action(recorded) {
            Some(Action::Item(ItemAction::Buy { goods, .. })) => expected.push(coins - state.price(goods)),
            Some(Action::Item(ItemAction::Sell { goods, .. })) => {
                expected.push(coins + goods.iter().map(|&lot| state.offer(lot).unwrap()).sum::<u64>())
            }
            _ => {}
        }
    };
    if play(LONG, watch).is_some() {
        assert_eq!((expected.len(), &expected[..]), (9, &found[1..]));
    }
}

/// Given what the recorded player meant, we ask for what its client did.
#[test]
fn deeds_become_the_originals_requests_and_the_recorded_answers_end_them() {
    let (mut compared, mut impatient) = (0, Vec::new());
    let watch = |state: &mut State, recorded: &Recorded| {
        let Some(Action::Item(theirs)) = action(recorded) else { return };
        let deed = match *theirs {
            ItemAction::Wear { item, .. } => Deed::Wear { item, slots: 0 },
            ItemAction::Drop(item) => Deed::Drop { item, amount: Deed::ALL },
            ItemAction::Merge { from, to, .. } => Deed::Merge { from, to, amount: Deed::ALL },
            ItemAction::Give { receiver, item, amount } => Deed::Give { item, to: receiver, amount },
            ItemAction::UseOn { item, target } => Deed::UseOn { item, target },
            ItemAction::Move { item, container, index } => Deed::Move { item, container, index, amount: Deed::ALL },
            ItemAction::Buy { ref goods, .. } => Deed::Buy(goods.clone()),
            ItemAction::Sell { ref goods, .. } => Deed::Sell(goods.clone()),
            _ => return,
        };
        impatient.extend(state.is_busy().then_some(recorded.frame));
        state.pass_time(state.now() + std::time::Duration::from_secs(60));
        while state.next_request().is_some() {}
        [deed, Deed::Confirm(true)].into_iter().for_each(|deed| state.attempt(deed));
        let ours = Vec::from_iter(std::iter::from_fn(|| state.next_request()));
        assert_eq!(
            ours,
            [Request::Act(theirs.clone().into())],
            "frame {}: {:?}",
            recorded.frame,
            state.chat.lines().back()
        );
        compared += 1;
    };
    if play(LONG, watch).is_some() {
        // Once, the original buys again while the end of its last purchase is late.
        assert_eq!((compared, impatient), (46, vec![4851]));
    }
}

#[test]
fn raising_spends_what_the_original_did() {
    let mut rules = storm_net::Rules::default();
    let totals = vec![0, 110, 277, 501, 784];
    let (vitals, trained_skills, specialised_skills, levels) = Default::default();
    rules.experience = Some(storm_dat::ExperienceTable {
        id: 0,
        attributes: totals,
        vitals,
        trained_skills,
        specialised_skills,
        levels,
    });
    let (mut ledger, mut twin, mut compared) =
        (Ledger::for_watching(), State::new(storm_state::Tables::from(rules)), 0);
    let watch = |_: &mut State, recorded: &Recorded| {
        if let Traffic::Server(Ok(ServerMessage::World(message))) = &recorded.traffic {
            ledger.accept(recorded.time, message.clone());
            std::iter::from_fn(|| ledger.poll())
                .filter(|it| !matches!(it, Event::Create(_)))
                .for_each(|event| twin.apply(event));
        } else if let Some(&Action::Character(CharacterAction::RaiseAttribute { attribute, experience })) =
            action(recorded)
        {
            assert_eq!(twin.character.cost(Statistic::Attribute(attribute), 1), Some(experience));
            compared += 1;
        }
    };
    if play(LONG, watch).is_some() {
        assert_eq!(compared, 4);
    }
}

#[test]
fn every_recorded_appraisal_is_put_into_words() {
    let (mut last, mut reports) = (None, Vec::new());
    let watch = |state: &mut State, recorded: &Recorded| {
        reports.extend(last.take().and_then(|guid| state.report(guid)));
        if let Traffic::Server(Ok(ServerMessage::World(storm_net::WorldMessage::News(News::Appraisal(it))))) =
            &recorded.traffic
        {
            last = Some(it.guid);
        }
    };
    if play(LONG, watch).is_some() {
        assert!(reports.len() > 150 && reports.iter().all(|it| it.has_succeeded.is_some()));
        let sword = reports.iter().find(|it| it.name == "Singularity Sword").unwrap();
        let fact = |label| sword.facts.iter().find(|it| it.label == label).unwrap();
        assert_eq!(
            [fact("Damage"), fact("Requires")].map(|it| &it.value),
            ["27.7 to 33 slashing, piercing", "Light Weapons 250"]
        );
        assert!(fact("Requires").is_unmet && fact("Damage").difference.as_ref().unwrap().is_better);
        assert_eq!(sword.compared_with.as_deref(), Some("Academy Handwraps"));
    }
}

/// The original attacks only in a stance that suits, and only what can be fought.
#[test]
fn the_originals_attacks_are_those_that_the_state_allows() {
    use storm_net::{CombatAction, CombatMode};
    let mut counts = [0; 2];
    let watch = |state: &mut State, recorded: &Recorded| match action(recorded) {
        Some(&Action::Combat(CombatAction::Strike { target, .. })) => {
            assert!(state.mode() == CombatMode::Melee && state.is_foe(target), "frame {}", recorded.frame);
            counts[0] += 1;
        }
        Some(&Action::Combat(CombatAction::SetMode(mode))) => {
            let wanted = if state.mode() == CombatMode::Peace { state.suitable_mode() } else { CombatMode::Peace };
            assert_eq!(mode, wanted, "frame {}", recorded.frame);
            counts[1] += 1;
        }
        _ => {}
    };
    let Some(expected) = play(LONG, watch).and(outside_json(&format!("captures/{LONG}.play.json"))) else { return };
    assert_eq!(counts, ["0x0008", "0x0053"].map(|kind| expected["game_actions"][kind].as_u64().unwrap()));
}
