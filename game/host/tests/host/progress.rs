//! Saved progress.

use storm_demo::{Lair, Magic};
use storm_host::{CAPTAIN, Host, PLAYER, Progress, Task, Unreadable};
use storm_net::key::long;
use storm_net::{
    Attribute, CharacterAction, CombatAction, CombatMode, Description, Height, ItemAction, News, Training,
    WorldMessage, slot,
};

use crate::Table;

/// As the first release that saved wrote it.
const VERSION_1: &str = include_str!("version-1.json");

/// One who has died, killed, spent, cast and dropped something.
fn seasoned() -> Table {
    let (mut table, lair) = (Table::in_town(), Lair::default());
    table.visit(CAPTAIN);
    table.act(CharacterAction::RaiseAttribute { attribute: Attribute::Endurance, experience: 2000 });
    table.act(CharacterAction::Train { skill: 39, credits: 4 });
    table.act(ItemAction::Drop(table.named("Felt Cap").unwrap()));
    table.act(CharacterAction::Die);
    table.run(6.0);
    table.feet = lair.place(lair.way()[3], [0.0; 2], 0.0).position();
    table.act(CombatAction::SetMode(CombatMode::Melee));
    table.act(CombatAction::Strike { target: table.named("Cave Spider").unwrap(), height: Height::Low, power: 1.0 });
    table.run(25.0);
    table.hold("Hazel Wand", slot::CASTER);
    // One may fizzle.
    for _ in 0..2 {
        table.act(CombatAction::CastAt { target: PLAYER, spell: Magic::Stoneskin as u32 });
        table.run(2.0);
    }
    table
}

fn resumed(json: &str) -> Table {
    let saved = Progress::from_json(json.as_bytes()).unwrap();
    let start = saved.place().unwrap();
    Table::of(Host::default().with_progress(start, saved), start)
}

fn description(table: &Table) -> &Description {
    table
        .heard
        .iter()
        .find_map(|it| if let WorldMessage::News(News::Description(it)) = it { Some(it) } else { None })
        .unwrap()
}

#[test]
fn what_is_saved_comes_back() {
    let json = seasoned().host.progress().unwrap().to_json();
    assert_eq!(resumed(&json).host.progress().unwrap().to_json(), json);
}

#[test]
fn a_file_of_version_1_opens() {
    let mut table = resumed(VERSION_1);
    let it = description(&table);
    assert_eq!((table.host.task(), it.properties.long(long::UNSPENT_EXPERIENCE)), (Task::Given, 24_500));
    assert_eq!((it.attributes[1].experience, it.attributes[1].ranks), (2000, 6));
    assert!(it.skills.iter().any(|(id, skill)| (*id, skill.training) == (39, Training::Trained)));
    assert_eq!(Vec::from_iter(it.enchantments.iter().map(|it| (it.id.spell, it.value))), [(24, 50.0), (666, 0.98)]);
    assert_eq!(table.objects[&table.named("Hazel Wand").unwrap()].weenie.slot, Some(slot::CASTER));
    assert!(table.named("Corpse of Cave Spider").is_some() && table.named("Felt Cap").is_none());
    table.feet = storm_demo::place("town").unwrap().position();
    table.run(0.1);
    assert!(table.named("Your Corpse").is_some() && table.named("Felt Cap").is_some());
}

#[test]
fn a_damaged_file_is_refused_with_its_cause_and_a_newer_one_with_its_version() {
    let cause = |json: &str| match Progress::from_json(json.as_bytes()) {
        Err(Unreadable::Damaged(cause)) => cause,
        _ => panic!("it has not been called damaged"),
    };
    assert!(cause(&VERSION_1[..900]).contains("EOF"));
    assert!(cause(&VERSION_1.replace("Long Sword", "Long Spoon")).contains("Long Spoon"));
    assert!(cause(&VERSION_1.replace("\"count\": 5,", "\"count\": 5000,")).contains("count"));
    assert!(cause(&VERSION_1.replace(&format!("\"in\": {PLAYER}"), "\"in\": 7")).contains("nothing that can hold it"));
    assert_eq!(Progress::from_json(br#"{"version": 2, "all": "different"}"#).err(), Some(Unreadable::Newer(2)));
}

#[test]
fn a_place_that_only_flying_reaches_does_not_cost_the_file() {
    let mut table = Table::in_town();
    table.feet.point.z = 200_000.0;
    table.run(0.1);
    table.act(ItemAction::Drop(table.named("Felt Cap").unwrap()));
    let table = resumed(&table.host.progress().unwrap().to_json());
    assert_eq!(table.position(table.named("Felt Cap").unwrap()), storm_demo::market().sanctuary.position());
}

#[test]
fn the_warden_rises_again_if_its_heart_has_been_left_lying() {
    let mut json: serde_json::Value = serde_json::from_str(&VERSION_1.replace("Long Sword", "Warden's Heart")).unwrap();
    json["slain"] = [0].into();
    let (mut table, lair) = (resumed(&json.to_string()), Lair::default());
    let is_warden_at_home = |table: &mut Table| {
        for feet in [storm_demo::place("town").unwrap(), lair.place(*lair.way().last().unwrap(), [0.0; 2], 0.0)] {
            table.feet = feet.position();
            table.run(0.1);
        }
        table.named("Stone Warden").is_some()
    };
    assert!(!is_warden_at_home(&mut table));
    table.act(ItemAction::Drop(table.named("Warden's Heart").unwrap()));
    assert!(is_warden_at_home(&mut table));
}
