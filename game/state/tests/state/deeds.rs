//! Deeds against a server that answers late, refuses, or says nothing; and against what no server should send.

use std::time::Duration;

use storm_net::*;
use storm_state::{Deed, Spot, State};

use crate::{decoded, description, message};

pub(crate) const PLAYER: u32 = 1;
const PACK: u32 = 2;
const VENDOR: u32 = 99;

pub(crate) fn entered() -> State {
    let mut state = State::default();
    hear(&mut state, description());
    create(&mut state, PACK, Weenie { item_type: item_type::CONTAINER, item_capacity: Some(2), ..inside(PLAYER) });
    state
}

pub(crate) fn hear(state: &mut State, message: impl Into<WorldMessage>) {
    let mut ledger = Ledger::for_playing();
    ledger.accept(Duration::ZERO, message.into());
    std::iter::from_fn(|| ledger.poll()).for_each(|event| state.apply(event));
    state.pass_time(state.now());
}

pub(crate) fn inside(container: u32) -> Weenie {
    Weenie { name: "Thing".into(), item_type: item_type::OTHER, container: Some(container), ..Weenie::default() }
}

pub(crate) fn create(state: &mut State, guid: u32, weenie: Weenie) {
    state.apply(Event::Create(Box::new(Object { guid, weenie, ..Object::default() })));
}

pub(crate) fn gear(state: &mut State, guid: u32, valid: u32, priority: u32, worn: u32) {
    create(state, guid, Weenie { valid_slots: Some(valid), clothing_priority: Some(priority), ..inside(PLAYER) });
    if worn != 0 {
        hear(state, ItemNews::Worn { item: guid, slots: worn });
    }
}

fn stowed(item: u32, container: u32) -> ItemNews {
    ItemNews::Stowed { item, container, index: 0, stowage: Stowage::Item }
}

#[track_caller]
fn assert_asked(state: &mut State, actions: &[ItemAction]) {
    let expected = Vec::from_iter(actions.iter().map(|action| Request::Act(action.clone().into())));
    assert_eq!(Vec::from_iter(std::iter::from_fn(|| state.next_request())), expected);
}

pub(crate) fn last_line(state: &State) -> &str {
    &state.chat.lines().back().unwrap().text
}

#[test]
fn what_is_in_the_way_comes_off_first_one_answer_at_a_time() {
    let state = &mut entered();
    gear(state, 10, slot::MELEE_WEAPON, 0, slot::MELEE_WEAPON);
    gear(state, 11, slot::SHIELD, 0, slot::SHIELD);
    gear(state, 12, slot::TWO_HANDED, 0, 0);
    state.attempt(Deed::Use(12));
    for item in [10, 11] {
        assert_asked(state, &[ItemAction::Move { item, container: PLAYER, index: 0 }]);
        assert!(state.worn_slots(item).is_some(), "nothing moves until the server says so");
        hear(state, stowed(item, PLAYER));
    }
    assert_asked(state, &[ItemAction::Wear { item: 12, slots: slot::TWO_HANDED }]);
    hear(state, ItemNews::Worn { item: 12, slots: slot::TWO_HANDED });
    // ACE follows this with a wielder and a slot of 0.
    state.apply(Event::Change(12, Change::Update(Update::Set(3, Value::Guid(0)))));
    state.apply(Event::Change(12, Change::Update(Update::integer(10, 0))));
    assert!(!state.is_busy() && state.worn_slots(12) == Some(slot::TWO_HANDED));
}

#[test]
fn garments_conflict_by_priority_and_a_ring_takes_a_free_finger() {
    let state = &mut entered();
    gear(state, 10, 0x1E, 0x68, 0x1E);
    gear(state, 11, 0xC4, 0x16, 0);
    gear(state, 12, 0xDE, 0x7E, 0);
    gear(state, 13, slot::FINGERS, 0, 0x4_0000);
    gear(state, 14, slot::FINGERS, 0, 0);
    assert_eq!([11, 12, 14].map(|item| state.rival(item).map(|it| it.guid)), [None, Some(10), None]);
    assert_eq!(
        [(12, 0x2), (14, 0), (14, 0x4_0000), (14, slot::NECK)].map(|(it, to)| state.slots_for(it, to)),
        [Some(0xDE), Some(0x8_0000), Some(0x4_0000), None]
    );
}

#[test]
fn a_refusal_or_silence_ends_the_deed_and_all_that_waited() {
    let state = &mut entered();
    [10, 11].into_iter().for_each(|item| create(state, item, inside(PLAYER)));
    let to_pack = |item| Deed::Move { item, container: PACK, index: 0, amount: Deed::ALL };
    for is_refused in [true, false] {
        [10, 11].into_iter().for_each(|item| state.attempt(to_pack(item)));
        assert_asked(state, &[ItemAction::Move { item: 10, container: PACK, index: 0 }]);
        if is_refused {
            hear(state, ItemNews::Refused { item: 10, error: ErrorCode(0x1D) });
        }
        state.pass_time(state.now() + Duration::from_secs(7));
        assert_eq!(
            last_line(state),
            if is_refused { "You are too busy." } else { "The server has not answered. Try again." }
        );
        assert!(!state.is_busy() && state.spot(10) == Some(Spot::In(PLAYER)));
        assert_asked(state, &[]);
    }
}

#[test]
fn nothing_worn_and_no_full_pack_goes_without_asking() {
    let state = &mut entered();
    gear(state, 10, slot::HEAD, 1, slot::HEAD);
    create(state, 11, inside(PACK));
    for item in [10, PACK] {
        let amount = Deed::ALL;
        for deed in [
            Deed::Drop { item, amount },
            Deed::Give { item, to: VENDOR, amount },
            Deed::Sell(vec![Lot { guid: item, amount }]),
        ] {
            state.attempt(deed);
            assert!(state.warning().is_some());
            state.attempt(Deed::Confirm(false));
            assert!(state.warning().is_none() && state.next_request().is_none());
        }
    }
    [Deed::Drop { item: 10, amount: 1 }, Deed::Confirm(true)].into_iter().for_each(|deed| state.attempt(deed));
    assert_asked(state, &[ItemAction::Drop(10)]);
}

#[test]
fn part_of_a_stack_is_sold_by_splitting_off_the_rest() {
    let state = &mut entered();
    create(state, 10, Weenie { stack_size: Some(10), largest_stack: Some(100), value: Some(100), ..inside(PLAYER) });
    hear(state, Vendor { guid: VENDOR, types_bought: item_type::OTHER, paying_rate: 0.9, ..Vendor::default() });
    let lot = Lot { guid: 10, amount: 3 };
    assert_eq!(state.offer(lot), Some(27));
    state.attempt(Deed::Sell(vec![lot]));
    assert_asked(state, &[ItemAction::Split { stack: 10, container: PLAYER, index: 0, amount: 7 }]);
    state.apply(Event::Change(10, Change::Update(Update::Stack { size: 3, value: 30 })));
    state.pass_time(Duration::ZERO);
    assert_asked(state, &[ItemAction::Sell { vendor: VENDOR, goods: vec![lot] }]);
}

#[test]
fn an_item_and_its_place_may_come_in_either_order_and_updates_before_the_description() {
    let state = &mut State::default();
    hear(state, Update::integer(key::integer::COINS, 70));
    hear(state, ItemNews::Contents { container: PACK, contents: vec![Content { guid: 12, stowage: Stowage::Item }] });
    hear(state, description());
    create(state, PACK, Weenie { item_type: item_type::CONTAINER, ..inside(PLAYER) });
    create(state, 12, inside(PACK));
    create(state, 10, inside(PLAYER));
    hear(state, stowed(10, PLAYER));
    hear(state, stowed(11, PLAYER));
    create(state, 11, inside(PLAYER));
    assert_eq!(Vec::from_iter(state.carried().map(|it| it.guid)), [11, 10, PACK, 12]);
    assert!(state.character.coins() == 70 && state.open_container().is_none());
    // What is carried is never forgotten as being out of view.
    for seconds in [0, 60] {
        assert_eq!(state.objects.forgotten(Some(PLAYER), Duration::from_secs(seconds), |_| false), [0; 0]);
    }
}

#[test]
fn the_revision_moves_with_what_panels_show_and_not_with_the_world() {
    let state = &mut entered();
    let mut moves = |event: Event| {
        let before = state.revision();
        state.apply(event);
        state.pass_time(Duration::ZERO);
        state.revision() != before
    };
    let creation = |guid, weenie| Event::Create(Box::new(Object { guid, weenie, ..Object::default() }));
    let shrinks = |guid| Event::Change(guid, Change::Update(Update::Stack { size: 1, value: 1 }));
    assert!(moves(creation(10, inside(PACK))) && moves(shrinks(10)) && moves(Event::Change(10, Change::Delete)));
    assert!(moves(Event::Update(Update::Current(Vital::Mana, 1))));
    assert!(
        !moves(creation(11, Weenie::default())) && !moves(shrinks(11)) && !moves(Event::Change(11, Change::Delete))
    );
    assert!(!moves(Event::Change(PLAYER, Change::State(0))) && !moves(Event::Time(1.0)));
}

#[test]
fn a_ring_of_containers_and_ten_thousand_items_do_no_harm() {
    let state = &mut entered();
    for (guid, container) in [(20, 21), (21, 22), (22, 20), (23, 23), (PLAYER, PACK)] {
        create(state, guid, Weenie { item_type: item_type::CONTAINER, ..inside(container) });
    }
    (100..10_100).for_each(|guid| create(state, guid, inside(if guid % 2 == 0 { PLAYER } else { PACK })));
    assert_eq!(state.carried().filter(|it| it.guid >= 100).count(), 10_000);
    assert!(!state.is_carried(20) && state.snapshot().is_some());
    state.attempt(Deed::Drop { item: 20, amount: 1 });
    state.apply(Event::Change(20, Change::Delete));
    assert_eq!([20, 21, 22, 23].map(|guid| state.spot(guid)), [None; 4]);
}

#[test]
fn what_is_unknown_is_skipped_and_counted() {
    let state = &mut State::default();
    // A level and an unknown integer; then options whose window settings start with an unknown key.
    let head =
        [0xF7B0, PLAYER, 1, 0x13, 0x1, 10, 2, 25, 7, 9001, 1, 0, 1, 0x200, 0x40, 0, 2].map(u32::to_le_bytes).concat();
    hear(state, decoded(&[&head[..], &[8, 1], &[0x99, 0, 0, 0x10].repeat(4)].concat()));
    hear(state, message(&[0xF7B0, PLAYER, 2, 0x7777, 1, 2, 3]));
    hear(state, Update::integer(9002, 1));
    create(state, 10, inside(PLAYER));
    assert_eq!(state.skipped, storm_state::Skipped { events: 1, properties: 2, window_settings: 1 });
    assert!(state.character.level().number == 7 && state.options.has(Switch::AcceptGifts) && state.is_carried(10));
}

#[test]
fn without_tables_things_have_plain_names_and_nothing_can_be_raised() {
    let state = &mut entered();
    hear(state, Update::Training(55, Training::Trained));
    assert_eq!(Vec::from_iter(state.character.skills().map(|it| it.name)), ["Run", "Unknown skill"]);
    assert_eq!(state.tables.spell_name(7), "Spell 7");
    state.attempt(Deed::Raise(storm_state::Statistic::Skill(24), 1));
    assert!(state.next_request().is_none() && last_line(state).contains("cannot be raised"));
    let mut draft = storm_state::Draft::new(&state.tables);
    draft.name = " Ada ".into();
    assert!(draft.heritages().is_empty() && draft.request().is_ok());
}

#[test]
fn shortcuts_and_options_are_sent_one_by_one_so_window_settings_stay() {
    let state = &mut entered();
    create(state, 10, inside(PLAYER));
    let deeds = [3, 5].map(|index| Deed::SetShortcut { index, item: Some(10) });
    deeds.into_iter().chain([Deed::SetOption(Switch::Charge, true)]).for_each(|deed| state.attempt(deed));
    let add = |index| OptionAction::AddShortcut(Shortcut { index, guid: 10, spell: 0 });
    let sent =
        [add(3), OptionAction::RemoveShortcut(3), add(5), OptionAction::Set { switch: Switch::Charge, is_on: true }];
    assert_eq!(Vec::from_iter(std::iter::from_fn(|| state.next_request())), sent.map(|it| Request::Act(it.into())));
    assert!(state.shortcut(3).is_none() && state.shortcut(5).is_some() && state.options.has(Switch::Charge));
}

#[test]
fn a_second_description_replaces_the_first_and_its_counters() {
    let (mut ledger, state) = (Ledger::for_watching(), &mut entered());
    let coins = |counter, coins| WorldMessage::Update {
        counter: Some(counter),
        update: Update::integer(key::integer::COINS, coins),
    };
    let mut after = |message| {
        ledger.accept(Duration::ZERO, message);
        std::iter::from_fn(|| ledger.poll()).for_each(|event| state.apply(event));
        (state.character.coins(), state.carried().count())
    };
    assert_eq!([coins(250, 1), coins(3, 2), coins(255, 3)].map(&mut after), [(1, 1), (2, 1), (2, 1)]);
    assert_eq!([description(), coins(0, 4)].map(after), [(0, 0), (4, 0)]);
}

/// ACE would refuse it as too busy.
#[test]
fn a_use_waits_until_the_player_has_straightened_up() {
    let state = &mut State::default();
    state.restart(storm_state::Source::Server);
    hear(state, description());
    create(state, 10, inside(PLAYER));
    create(state, VENDOR, Weenie::default());
    state.attempt(Deed::Drop { item: 10, amount: Deed::ALL });
    assert_asked(state, &[ItemAction::Drop(10)]);
    hear(state, ItemNews::Dropped(10));
    state.attempt(Deed::Use(VENDOR));
    assert_asked(state, &[]);
    state.pass_time(Duration::from_secs(1));
    assert_eq!(state.next_request(), Some(Request::Act(Action::Use(VENDOR))));
}

#[test]
fn a_teleport_closes_the_open_chest_on_the_server_too() {
    let state = &mut entered();
    hear(state, ItemNews::Contents { container: 50, contents: Vec::new() });
    let location = Location::new(storm_geometry::CellId(0xA9B4_0019), &Default::default());
    state.apply(Event::Placed { location, teleported: true });
    assert_asked(state, &[ItemAction::Close(50)]);
}
