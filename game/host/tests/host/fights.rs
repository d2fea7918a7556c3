//! Monsters, blows, spells and death.

use storm_demo::{Lair, Magic};
use storm_host::{CAPTAIN, PLAYER, Sightings};
use storm_net::{Change, CombatAction, CombatMode, CombatNews, ErrorCode, Height, News, WorldMessage, slot};

use crate::{STEP, Table};

const SPIDER: &str = "Cave Spider";

#[global_allocator]
static HEAP: storm_testkit::heap::Counting = storm_testkit::heap::Counting;

fn stand(table: &mut Table, step: usize) {
    let lair = Lair::default();
    table.feet = lair.place(lair.way()[step], [0.0; 2], 0.0).position();
}

/// With the captain's gear, in the room of the first spider.
fn facing_spider(weapon: &str, slots: u32, mode: CombatMode) -> (Table, u32) {
    let mut table = Table::in_town();
    table.visit(CAPTAIN);
    table.hold("Arrow", slot::AMMUNITION);
    table.hold(weapon, slots);
    table.act(CombatAction::SetMode(mode));
    stand(&mut table, 3);
    table.run(STEP);
    table.heard.clear();
    let spider = table.named(SPIDER).unwrap();
    (table, spider)
}

fn combat_news(table: &Table) -> impl Iterator<Item = &CombatNews> {
    table.heard.iter().filter_map(|it| if let WorldMessage::News(News::Combat(news)) = it { Some(news) } else { None })
}

#[test]
fn monsters_exist_only_near_the_player_and_those_at_rest_cost_no_allocation() {
    let mut table = Table::in_town();
    assert_eq!(table.named(SPIDER), None);
    stand(&mut table, 0);
    table.run(1.0);
    assert!(table.named(SPIDER).is_some() && table.named("Stone Warden").is_none());
    let (host, sightings) = (&mut table.host, Sightings { viewer: table.feet, of: &|_| None });
    let quiet = || {
        for _ in 0..300 {
            host.update(STEP, &sightings);
            assert_eq!(host.poll(), None);
        }
    };
    assert_eq!(storm_testkit::heap::allocations(quiet), 0);
    table.feet = storm_demo::place("town").unwrap().position();
    table.run(STEP);
    assert_eq!((table.named(SPIDER), table.named("Waymark")), (None, None));
}

#[test]
fn a_monster_follows_round_corners_by_the_rooms_and_leaves_the_dead_alone() {
    let (lair, (mut table, spider)) =
        (Lair::default(), facing_spider("Long Sword", slot::MELEE_WEAPON, CombatMode::Peace));
    let home = table.position(spider);
    table.run(1.0);
    stand(&mut table, 0);
    assert!(!lair.is_clear(home.point, table.feet.point, 0.0));
    table.heard.clear();
    table.run(14.0);
    assert!(combat_news(&table).any(|it| matches!(it, CombatNews::Taken(_) | CombatNews::Evaded(_))));
    let report = |it: &WorldMessage| match it {
        WorldMessage::Change { guid, change: Change::Position(it), .. } if *guid == spider => {
            Some(it.location.position)
        }
        _ => None,
    };
    let trail = Vec::from_iter(table.heard.iter().filter_map(report));
    assert!(
        trail
            .windows(2)
            .all(|leg| (leg[1].point - leg[0].point).mag() < 2.0 && lair.is_clear(leg[0].point, leg[1].point, 0.0))
    );

    table.act(storm_net::CharacterAction::Die);
    table.run(2.0);
    assert!((table.position(spider).point - table.feet.point).mag() > 2.5);
}

#[test]
fn a_run_of_blows_comes_in_aces_order_and_leaves_a_corpse() {
    let (mut table, target) = facing_spider("Long Sword", slot::MELEE_WEAPON, CombatMode::Melee);
    table.act(CombatAction::Strike { target, height: Height::Low, power: 0.5 });
    table.run(20.0);
    let letter = |news: &CombatNews| match news {
        CombatNews::Dealt(_) | CombatNews::Missed(_) => Some('b'),
        CombatNews::Swung(ErrorCode::NONE) => Some('d'),
        CombatNews::Swinging => Some('s'),
        CombatNews::Killed(_) => Some('K'),
        CombatNews::Swung(ErrorCode::CANCELLED) => Some('C'),
        _ => None,
    };
    let order = String::from_iter(combat_news(&table).filter_map(letter));
    assert!(order.starts_with("bds") && order.trim_start_matches("bds") == "KC", "{order}");
    assert!(table.named("Corpse of Cave Spider").is_some() && !table.objects.contains_key(&target));
}

#[test]
fn an_arrow_does_not_pass_a_wall() {
    let (mut table, target) = facing_spider("Short Bow", slot::MISSILE_WEAPON, CombatMode::Missile);
    stand(&mut table, 0);
    table.act(CombatAction::Shoot { target, height: Height::Middle, power: 1.0 });
    table.run(2.5);
    assert!(table.heard.iter().any(|it| matches!(it, WorldMessage::Create(it) if it.physics.velocity.is_some())));
    assert!(!combat_news(&table).any(|it| matches!(it, CombatNews::Dealt(_) | CombatNews::Missed(_))));
}

#[test]
fn a_spell_that_cannot_be_cast_ends_with_its_reason() {
    let (mut table, spider) = facing_spider("Hazel Wand", slot::CASTER, CombatMode::Magic);
    table.feet = storm_demo::place("town").unwrap().position();
    table.run(STEP);
    let cast = |table: &mut Table, magic: Magic, target| {
        table.heard.clear();
        table.act(CombatAction::CastAt { target, spell: magic as u32 });
        table.run(1.2);
        table
            .heard
            .iter()
            .find_map(|it| if let WorldMessage::UseDone(error) = it { Some(*error) } else { None })
            .unwrap()
    };
    assert_eq!(cast(&mut table, Magic::FrostBolt, spider), ErrorCode::UNKNOWN_SPELL);
    assert_eq!(cast(&mut table, Magic::FlameBolt, spider), ErrorCode::NO_TARGET);
    let ends = Vec::from_iter((0..8).map(|_| cast(&mut table, Magic::Stoneskin, PLAYER)));
    assert_eq!([ends[0], ends[7]], [ErrorCode::NONE, ErrorCode::NO_MANA]);
    table.act(storm_net::ItemAction::Drop(table.named("Oak Charm").unwrap()));
    assert_eq!(cast(&mut table, Magic::Stoneskin, PLAYER), ErrorCode::NO_COMPONENTS);
}

#[test]
fn a_player_who_does_not_fight_back_dies_and_wakes_at_the_lifestone() {
    let (mut table, _) = facing_spider("Long Sword", slot::MELEE_WEAPON, CombatMode::Melee);
    let fell = table.feet;
    table.run(120.0);
    assert_eq!(combat_news(&table).filter(|it| matches!(it, CombatNews::Died(_))).count(), 1);
    assert_eq!(table.feet, storm_demo::market().sanctuary.position());
    table.feet = fell;
    table.run(STEP);
    table.visit(table.named("Your Corpse").unwrap());
    assert!(
        table.objects.values().any(|it| it.weenie.container == table.named("Your Corpse") && it.weenie.count() == 750)
    );
}

#[test]
fn a_charge_that_never_arrives_ends_with_its_reason() {
    let (mut table, _) = facing_spider("Long Sword", slot::MELEE_WEAPON, CombatMode::Melee);
    stand(&mut table, 2);
    let farthest = |it: &&storm_net::Object| (table.position(it.guid).point - table.feet.point).mag() as u32;
    let target = table.objects.values().filter(|it| it.weenie.name == SPIDER).max_by_key(farthest).unwrap().guid;
    table.act(CombatAction::Strike { target, height: Height::Low, power: 0.5 });
    table.run(16.0);
    let reason = storm_net::ChatKind::Code(ErrorCode::UNREACHABLE);
    assert_eq!(table.heard.iter().filter(|it| matches!(it, WorldMessage::Chat(it) if it.kind == reason)).count(), 1);
}
