//! Attacks and spells, against the answers that ACE's source and the retail capture give.

use std::time::Duration;

use storm_dat::{Component, ComponentTable, IdMap, Spell, SpellTable};
use storm_geometry::behaviour;
use storm_net::CombatAction::*;
use storm_net::*;
use storm_state::{Deed, Harm, School, State, Tables};

use crate::deeds::{PLAYER, create, entered, gear, hear, inside, last_line};
use crate::description;

const RAT: u32 = 70;
const WASP: u32 = 71;
const HEAL: u32 = 6;
const BOLT: u32 = 27;
const RING: u32 = 1783;

fn moves(state: &mut State, guid: u32, stance: u16, command: u16) {
    let (forward, gestures) = (Some(Command { command, speed: 1.0 }), Default::default());
    let movement = Movement::State { forward, sidestep: None, turn: None, gestures, sticks_to: None };
    let motion = Motion { stance, autonomous: false, long_jump: false, movement };
    state.apply(Event::Change(guid, Change::Motion { motion, server_control: 0 }));
    pass(state, 0.0);
}

fn pass(state: &mut State, seconds: f32) {
    state.pass_time(state.now() + Duration::from_secs_f32(seconds));
}

/// With the rat selected.
fn among_monsters(mut state: State) -> State {
    for (guid, behaviour) in [(PLAYER, behaviour::PLAYER), (RAT, behaviour::ATTACKABLE), (WASP, behaviour::ATTACKABLE)]
    {
        create(
            &mut state,
            guid,
            Weenie { name: "Rat".into(), item_type: Weenie::CREATURE, behaviour, ..Weenie::default() },
        );
    }
    state.select(Some(RAT));
    state
}

#[track_caller]
fn assert_asked(state: &mut State, expected: &[CombatAction]) {
    let asked = std::iter::from_fn(|| state.next_request()).filter_map(|request| match request {
        Request::Act(Action::Combat(WatchHealth(_))) => None,
        Request::Act(Action::Combat(action)) => Some(action),
        other => panic!("{other:?}"),
    });
    assert_eq!(Vec::from_iter(asked), expected);
}

fn strike(target: u32) -> CombatAction {
    Strike { target, height: Height::Low, power: 0.5 }
}

fn swinging() -> State {
    let mut state = among_monsters(entered());
    moves(&mut state, PLAYER, 0x3C, 3);
    state.attempt(Deed::Attack(Height::Low));
    pass(&mut state, 0.5);
    assert_asked(&mut state, &[strike(RAT)]);
    state
}

#[test]
fn the_stance_follows_the_weapon_and_the_bar_fills_before_the_first_attack() {
    for (slots, mode, stance, seconds) in [
        (0, CombatMode::Melee, 0x3C, 0.5),
        (slot::MELEE_WEAPON, CombatMode::Melee, 0x46, 0.4),
        (slot::MISSILE_WEAPON, CombatMode::Missile, 0x47, 0.5),
    ] {
        let state = &mut among_monsters(entered());
        gear(state, 10, slots, 0, slots);
        state.attempt(Deed::Attack(Height::Low));
        pass(state, 1.0);
        assert_asked(state, &[SetMode(mode)]);
        state.is_performing = true;
        moves(state, PLAYER, stance, 3);
        assert_eq!((state.mode(), state.power_bar()), (mode, None), "the weapon is still being drawn");
        state.is_performing = false;
        pass(state, 0.1);
        pass(state, seconds - 0.02);
        assert!((0.47..0.49).contains(&state.power_bar().unwrap()));
        assert_asked(state, &[]);
        pass(state, 0.03);
        let shot = Shoot { target: RAT, height: Height::Low, power: 0.5 };
        assert_asked(state, &[if mode == CombatMode::Missile { shot } else { strike(RAT) }]);
    }
}

#[test]
fn the_server_repeats_and_its_end_of_a_run_is_not_shown() {
    let state = &mut swinging();
    hear(state, CombatNews::Dealt(Hit { name: "Rat".into(), damage: 7, damage_type: 1, ..Hit::default() }));
    hear(state, CombatNews::Swung(ErrorCode::NONE));
    pass(state, 0.25);
    assert_eq!(state.power_bar(), Some(0.25));
    pass(state, 0.5);
    hear(state, CombatNews::Swinging);
    assert_asked(state, &[]);
    assert_eq!(Vec::from_iter(state.blows().map(|it| (it.victim, it.harm))), [(RAT, Harm::Points(7))]);
    state.attempt(Deed::Adjust(3));
    assert_asked(state, &[Strike { target: RAT, height: Height::Low, power: 1.0 }]);
    hear(state, CombatNews::Swung(ErrorCode::CANCELLED));
    pass(state, 1.0);
    assert!(!state.is_fighting() && state.blows().next().is_none());
    assert_eq!(last_line(state), "You hit Rat for 7 slashing damage.");
}

#[test]
fn another_target_waits_for_the_end_of_the_run() {
    let state = &mut swinging();
    state.select(Some(WASP));
    state.attempt(Deed::Attack(Height::Low));
    pass(state, 1.0);
    assert_asked(state, &[StopAttacking]);
    hear(state, CombatNews::Swung(ErrorCode::CANCELLED));
    pass(state, 0.5);
    assert_asked(state, &[strike(WASP)]);
}

#[test]
fn a_death_ends_the_run_even_if_the_server_never_says_so() {
    let state = &mut swinging();
    moves(state, RAT, 0x3D, 0x11);
    assert_asked(state, &[StopAttacking]);
    assert!(state.take_want_of_target() && !state.take_want_of_target());
    pass(state, 4.0);
    assert!(!state.is_fighting());
    state.attempt(Deed::Attack(Height::Low));
    assert_eq!(last_line(state), "You cannot attack Rat.");
}

#[test]
fn what_cannot_work_is_explained_and_not_sent() {
    let state = &mut among_monsters(entered());
    create(state, 10, Weenie { ammunition_type: Some(1), ..inside(PLAYER) });
    hear(state, ItemNews::Worn { item: 10, slots: slot::MISSILE_WEAPON });
    hear(state, MagicNews::Learned(BOLT));
    for (deed, words) in [
        (Deed::Attack(Height::Low), "You have no ammunition ready."),
        (Deed::Cast(HEAL), "You do not know that spell."),
        (Deed::Cast(BOLT), "Hold a wand, an orb or a staff to cast a spell."),
    ] {
        state.attempt(deed);
        assert_eq!((last_line(state), state.is_fighting()), (words, false));
    }
    assert_asked(state, &[]);
}

fn mage() -> State {
    let spell = |school, flags, target_type, display_order, components: &[u32]| {
        let components = components.to_vec();
        Spell {
            name: "Zap".into(),
            school,
            flags,
            target_type,
            display_order,
            components,
            formula_version: 1,
            ..Spell::default()
        }
    };
    let spells = vec![
        (HEAL, spell(2, Spell::ON_SELF, 0x10, 3, &[1, 7])),
        (BOLT, spell(1, 0, 0x10, 2, &[4, 64, 7, 70])),
        (RING, spell(1, 0, 0, 1, &[110, 110, 7])),
    ];
    let keys = [1, 4, 7, 64, 65, 70, 110, 188];
    let components = keys.map(|key| (key, Component { name: key.to_string(), ..Component::default() })).into();
    let classes = IdMap { ids: keys.map(|key| (key, 1000 + key)).into(), ..IdMap::default() };
    let spells = SpellTable { spells, ..SpellTable::default() };
    let mut state = State::new(Tables::default().with_magic(spells, ComponentTable { id: 0, components }, &classes));
    hear(&mut state, description());
    [HEAL, BOLT, RING].into_iter().for_each(|spell| hear(&mut state, MagicNews::Learned(spell)));
    gear(&mut state, 10, slot::CASTER, 0, slot::CASTER);
    among_monsters(state)
}

#[test]
fn spells_find_their_targets_and_go_one_at_a_time() {
    let state = &mut mage();
    state.attempt(Deed::Cast(HEAL));
    moves(state, PLAYER, 0x49, 3);
    assert_asked(state, &[SetMode(CombatMode::Magic), CastAt { target: PLAYER, spell: HEAL }]);
    [Deed::Cast(HEAL), Deed::Cast(BOLT)].into_iter().for_each(|deed| state.attempt(deed));
    pass(state, 3.0);
    assert_asked(state, &[]);
    hear(state, WorldMessage::UseDone(ErrorCode::NO_MANA));
    assert_asked(state, &[CastAt { target: RAT, spell: BOLT }]);
    for sentence in [
        "Critical hit! You scorch Rat for 21 points with Flame Bolt I.",
        "Rat chills you for 4 points with Frost Bolt I.",
        "With Harm Other I you drain 5 points of health from Rat.",
        "You cast Heal Self I and restore 9 points of your health.",
    ] {
        hear(state, Chat::unspoken(ChatKind::System(7), sentence));
    }
    let expected = [(RAT, Harm::Points(21), true), (PLAYER, Harm::Points(4), false), (RAT, Harm::Points(5), false)];
    assert_eq!(Vec::from_iter(state.blows().map(|it| (it.victim, it.harm, it.is_critical))), expected);
    hear(state, WorldMessage::UseDone(ErrorCode::NONE));
    state.select(None);
    [Deed::Cast(BOLT), Deed::Cast(RING)].into_iter().for_each(|deed| state.attempt(deed));
    assert_eq!(last_line(state), "Select what to cast Zap on.");
    assert_asked(state, &[Cast(RING)]);
}

#[test]
fn the_book_is_filtered_and_the_bars_are_kept() {
    let state = &mut mage();
    let book = |state: &State| Vec::from_iter(state.spellbook().map(|it| it.0));
    assert_eq!(book(state), [RING, BOLT, HEAL]);
    state.attempt(Deed::FilterSpellbook(School::War.filter_bit() | 0x10 | 0x10 << 5));
    assert_eq!(book(state), [RING], "war spells of the first and sixth levels");
    for (spell, place) in [(HEAL, 0), (BOLT, 9), (RING, 1), (HEAL, 2)] {
        state.attempt(Deed::PutOnBar { spell, bar: 7, place: Some(place) });
    }
    [Deed::Adjust(-1), Deed::Attack(Height::Low)].into_iter().for_each(|deed| state.attempt(deed));
    assert_eq!((state.spell_bar(), state.chosen_place()), (&[RING, BOLT, HEAL][..], (7, 2)));
    hear(state, MagicNews::Forgotten(HEAL));
    assert_eq!((state.spell_bar(), state.chosen_place()), (&[RING, BOLT][..], (7, 1)));
}

#[test]
fn a_focus_leaves_scarabs_and_prismatic_tapers() {
    let state = &mut mage();
    create(state, 20, Weenie { class: 1065, stack_size: Some(9), ..inside(PLAYER) });
    let needs = |state: &State, spell| {
        let words = |it: &storm_state::Need| {
            format!("{}x{}/{}", it.amount, it.component.map_or("taper", |it| &it.name), it.held)
        };
        Vec::from_iter(state.needs(spell).iter().map(words)).join(" ")
    };
    assert_eq!(needs(state, BOLT), "1x4/0 2xtaper/9 1x7/0");
    create(state, 21, Weenie { class: 15271, ..inside(PLAYER) });
    assert_eq!([BOLT, RING, HEAL].map(|it| needs(state, it)), ["1x4/0 3x188/0", "2x110/0 3x188/0", "1x1/0 1x7/0"]);
}

#[test]
fn enchantments_count_down_and_the_weaker_waits_beneath() {
    let state = &mut entered();
    let spell = |spell, category, power, duration| Enchantment {
        id: Layer { spell, layer: 1 },
        category,
        power,
        start: -10.0,
        duration,
        ..Enchantment::default()
    };
    pass(state, 100.0);
    hear(state, MagicNews::Enchanted(vec![spell(1, 5, 10, 60.0), spell(2, 5, 50, 30.0), spell(3, 6, 1, -1.0)]));
    pass(state, 5.0);
    let effects = |state: &State| {
        Vec::from_iter(state.character.effects(state.now()).map(|it| (it.spell, it.seconds_left, it.is_overridden)))
    };
    assert_eq!(effects(state), [(2, Some(15.0), false), (1, Some(45.0), true), (3, None, false)]);
    hear(state, MagicNews::Expired(vec![Layer { spell: 2, layer: 1 }]));
    assert_eq!(effects(state)[0], (1, Some(45.0), false));
}

/// The expected keys are what `SpellTable.GetSpellFormula` of ACE at 7b47913a gave.
#[test]
fn tapers_have_the_colours_that_ace_works_out_from_the_account() {
    const LONG: &str = "A_long_account_name_42";
    let cases: [(u32, &str, &[u32], &[u32]); _] = [
        (0, "ada", &[6, 63, 15, 63, 34, 46, 63, 55], &[6, 63, 15, 63, 34, 46, 63, 55]),
        (1, "ada", &[1, 15, 34, 46, 55], &[1, 15, 34, 46, 55]),
        (1, "ada", &[2, 63, 15, 34, 46, 55], &[2, 74, 15, 34, 46, 55]),
        (1, "ada", &[3, 63, 7, 63, 26, 41, 61], &[3, 64, 7, 69, 26, 41, 61]),
        (1, "ada", &[6, 64, 15, 63, 34, 46, 63, 55], &[6, 66, 15, 67, 34, 46, 65, 55]),
        (1, LONG, &[112, 70, 24, 63, 31, 39, 63, 49], &[112, 66, 24, 73, 31, 39, 71, 49]),
        (2, "ada", &[6, 64, 15, 63, 34, 46, 63, 55], &[6, 64, 15, 67, 34, 46, 64, 55]),
        (2, LONG, &[112, 70, 24, 63, 31, 39, 63, 49], &[112, 70, 24, 68, 31, 39, 73, 49]),
        (3, LONG, &[112, 70, 24, 63, 31, 39, 63, 49], &[112, 70, 24, 67, 31, 39, 66, 49]),
        (3, "zoë", &[110, 110, 19, 63, 29, 44, 63, 57], &[110, 110, 19, 69, 29, 44, 72, 57]),
        (3, "bo", &[5, 66, 13, 63, 27, 40, 63], &[5, 66, 13, 70, 27, 40, 65]),
    ];
    for (formula_version, account, stored, expected) in cases {
        let mut expected = expected.to_vec();
        expected.sort();
        assert_eq!(needed(formula_version, account, stored), expected, "rule {formula_version} for {account}");
    }
    // Formulas that are too short for their rule.
    (1..=3).for_each(|rule| assert_eq!([needed(rule, "ada", &[]), needed(rule, "ada", &[1])], [vec![], vec![1]]));
}

/// The sorted keys of all that a spell takes.
fn needed(formula_version: u32, account: &str, stored: &[u32]) -> Vec<u32> {
    let components = (1..200).map(|key| (key, Component { name: key.to_string(), ..Component::default() })).collect();
    let classes = IdMap { ids: (1..200).map(|key| (key, key)).collect(), ..IdMap::default() };
    let spell = Spell { formula_version, components: stored.into(), ..Spell::default() };
    let spells = SpellTable { spells: vec![(BOLT, spell)], ..SpellTable::default() };
    let mut state = State::new(Tables::default().with_magic(spells, ComponentTable { id: 0, components }, &classes));
    state.apply(storm_net::Event::Characters(storm_net::CharacterList {
        account: account.into(),
        ..Default::default()
    }));
    let keys = |it: storm_state::Need<'_>| vec![it.component.unwrap().name.parse().unwrap(); it.amount as usize];
    let mut keys = Vec::from_iter(state.needs(BOLT).into_iter().flat_map(keys));
    keys.sort();
    keys
}
