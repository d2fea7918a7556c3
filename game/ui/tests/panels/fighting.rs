//! The attack bar, the spell bars, the spellbook and the effects.

use egui::{pos2, vec2};
use storm_host::CAPTAIN;
use storm_net::{Enchantment, Event, Layer, MagicNews, News, Object, Weenie};
use storm_settings::KeyAction;
use storm_state::{CombatMode, Deed, Height, Mark, Quarry, Step, Switch, Wish};

use crate::player::Player;

const FOE: u32 = 77;
/// An item type.
const CREATURE: u32 = 0x10;

impl Player {
    /// Long enough for a stance to be taken or a spell to be cast.
    fn wait(&mut self) {
        (0..30).for_each(|_| self.game().go_on());
        self.settle();
    }

    fn bar(&mut self) -> Vec<String> {
        let state = &self.game().state;
        state.spell_bar().iter().map(|&spell| state.tables.spell_name(spell)).collect()
    }

    fn with_wand() -> Self {
        let mut player = Self::travelling(0);
        [Deed::Use(CAPTAIN), Deed::ClosePopup].into_iter().for_each(|deed| player.does(deed));
        let item = player.game().guid("Hazel Wand");
        player.does(Deed::Wear { item, slots: 0 });
        player.wait();
        player
    }
}

#[test]
fn the_stance_brings_the_attack_bar_whose_power_and_repeat_follow_mouse_and_keys() {
    let mut player = Player::travelling(0);
    assert!(!player.sees("Power"));
    player.press(KeyAction::Combat);
    player.wait();
    let bar = player.rect("Power 50%");
    player.click_at(bar.center() + vec2(bar.width() * 0.3, 0.0));
    assert!(player.sees("Power 80%"));
    player.press(KeyAction::MorePower);
    assert!(player.sees("Power 100%"));
    let repeated = player.game().state.options.has(Switch::RepeatAttacks);
    player.click("Repeat");
    assert_eq!(player.game().state.options.has(Switch::RepeatAttacks), !repeated);
    player.click("Attack: High");
    assert_eq!(player.game().state.height(), Height::High);
    player.click("Peace");
    player.wait();
    assert!(player.game().state.mode() == CombatMode::Peace && !player.sees("Power"));
}

#[test]
fn an_attack_with_no_foe_selected_goes_to_the_nearest_in_sight_and_keys_seek() {
    let mut player = Player::new([960.0, 540.0]);
    let weenie = Weenie { item_type: CREATURE, behaviour: storm_geometry::behaviour::ATTACKABLE, ..Weenie::default() };
    player.hear(Event::Create(Box::new(Object { guid: FOE, weenie, ..Object::default() })));
    player.game().outlook.marks = vec![Mark { guid: FOE, way: [0.0; 3], head: None }];
    player.press(KeyAction::AttackLow);
    player.has_asked(&[Deed::Attack(Height::Low).into()]);
    player.game().outlook.marks[0].head = Some([0.5; 2]);
    player.press(KeyAction::AttackHigh);
    player.has_asked(&[Wish::Select(Some(FOE)).into(), Deed::Attack(Height::High).into()]);
    for (key, quarry, step) in [
        (KeyAction::NearestMonster, Quarry::Monster, Step::Nearest),
        (KeyAction::PreviousPlayer, Quarry::Player, Step::Previous),
        (KeyAction::NextItem, Quarry::Item, Step::Next),
        (KeyAction::NextFellow, Quarry::Fellow, Step::Next),
    ] {
        player.press(key);
        player.has_asked(&[Wish::Seek(quarry, step).into()]);
    }
}

#[test]
fn in_the_magic_stance_a_digit_casts_and_the_spell_shows_among_the_effects() {
    let mut player = Player::with_wand();
    player.press(KeyAction::Combat);
    player.wait();
    let place = player.bar().iter().position(|name| name == "Stoneskin").unwrap();
    assert!(player.sees(&format!("Spell {}: Stoneskin", place + 1)) && !player.sees("Effect: "));
    player.press(KeyAction::spell_places()[place]);
    player.wait();
    assert!(player.sees("Effect: Stoneskin"));
    assert!(player.game().state.chat.lines().iter().any(|line| line.text.starts_with("You say, ")));
    player.press(KeyAction::LessPower);
    assert!(player.game().state.chosen_place().0 == 7 && player.sees("Spell 1: none"));
}

#[test]
fn the_spellbook_filters_lists_components_and_gives_spells_to_a_bar() {
    let mut player = Player::with_wand();
    player.click("Spells");
    player.click("Spell bar II");
    player.drag("Flame Bolt", "Spell 3: none");
    player.double_click("Stoneskin");
    assert_eq!(player.bar(), ["Flame Bolt", "Stoneskin"]);
    player.drag("Spell 2: Stoneskin", "Spell 1: Flame Bolt");
    assert_eq!(player.bar(), ["Stoneskin", "Flame Bolt"]);
    player.drag_to("Spell 2: Flame Bolt", pos2(640.0, 300.0));
    assert_eq!(player.bar(), ["Stoneskin"]);
    player.hover("Flame Bolt");
    assert!(player.sees("Lead Scarab: needs 1, you have 20"));
    player.click("War");
    assert!(!player.sees("Flame Bolt") && player.sees("Vigour"));
    player.click("Components");
    assert!(player.sees("Lead Scarab: 20 of 0"));
}

#[test]
fn effects_that_do_not_fit_are_in_the_spellbook_and_an_overridden_one_is_marked() {
    let mut player = Player::travelling(0);
    let effect = |spell: u16| Enchantment {
        id: Layer { spell: 900 + spell, layer: 1 },
        category: spell.max(1),
        power: spell.into(),
        duration: 600.0,
        ..Enchantment::default()
    };
    player.hear(Event::News(News::Magic(MagicNews::Enchanted((0..12).map(effect).collect()))));
    let weaker = format!("Effect: {}, overridden", player.game().state.tables.spell_name(900));
    assert!(!player.sees(&weaker));
    player.click("All effects");
    assert!(player.sees(&weaker));
}

#[test]
fn death_is_announced_and_takes_the_attack_bar_away_until_the_player_wakes() {
    let mut player = Player::travelling(0);
    player.press(KeyAction::Combat);
    player.wait();
    [Deed::Die, Deed::Confirm(true)].into_iter().for_each(|deed| player.does(deed));
    assert!(player.sees("You will wake at your lifestone") && !player.sees("Power"));
    assert!(player.sees("Stamina: 95 / 95"), "no vital is over its lowered most");
    player.wait();
    assert!(!player.sees("You will wake"));
}
