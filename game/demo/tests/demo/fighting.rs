//! The tables of fighting and magic fit the motions, and the monsters' map fits the dungeon's walls.

use rand::{Rng, SeedableRng};
use storm_dat::*;
use storm_demo::{Beast, COMBAT_TABLE, EFFECTS, Lair, command, market, population};
use ultraviolet::Vec3;

use crate::fit::{Obstacles, pierces};
use crate::{DEMO, assert_none};

/// The animation that leads from a stance's rest to a motion.
fn animation(table: u32, stance: u32, motion: u32) -> Animation {
    let table: MotionTable = DEMO.dats.get(table).unwrap();
    let (_, links) = table.links.iter().find(|it| it.0 == stance << 16 | command::READY & 0xFF_FFFF).unwrap();
    DEMO.dats.get(links.iter().find(|it| it.0 == motion).unwrap().1.anims[0].anim_id).unwrap()
}

#[test]
fn every_blow_lands_half_way_through_its_animation() {
    let table: CombatTable = DEMO.dats.get(COMBAT_TABLE).unwrap();
    let human = table.manoeuvres.iter().map(|it| (population().human, it.stance, it.motion));
    let beasts = Beast::ALL.iter().map(|beast| (beast.body(), command::FISTS, command::UNARMED_BLOWS[1]));
    for (body, stance, motion) in human.chain(beasts) {
        let poses = animation(body.motion_table, stance, motion).part_frames;
        let lands = |pose: &AnimFrame| pose.hooks.iter().any(|hook| matches!(hook.kind, HookKind::Attack { .. }));
        assert_eq!((poses.iter().position(lands), poses.len()), (Some(15), 30));
        assert_eq!(poses[0].frames.len(), DEMO.setups[&body.setup].parts.len());
    }
}

#[test]
fn every_spell_has_its_components_its_gestures_and_its_effects() {
    let spells: SpellTable = DEMO.dats.get(SpellTable::ID).unwrap();
    let components: ComponentTable = DEMO.dats.get(ComponentTable::ID).unwrap();
    let (classes, effects): (IdMap, PhysicsScriptTable) =
        (DEMO.dats.get(IdMap::COMPONENT_CLASSES).unwrap(), DEMO.dats.get(EFFECTS).unwrap());
    assert_eq!(spells.spells.len(), 10);
    for (_, spell) in &spells.spells {
        let formula = Vec::from_iter(
            spell.components.iter().map(|id| &components.components.iter().find(|it| it.0 == *id).unwrap().1),
        );
        assert_eq!(Vec::from_iter(formula.iter().map(|it| it.kind)), [1, 2, 3, 5], "{}", spell.name);
        assert!(spell.components.iter().all(|&id| classes.get(id).is_some()));
        assert_eq!(
            animation(population().human.motion_table, command::MAGIC, formula[3].gesture).part_frames.len(),
            36
        );
        assert!(spell.effects.iter().all(|&key| key == 0 || effects.script_table.iter().any(|it| it.0 == key)));
    }
}

#[test]
fn no_line_that_monsters_take_for_clear_passes_a_wall() {
    let (lair, mut random, mut counts) = (Lair::default(), rand_pcg::Pcg32::seed_from_u64(1), [0; 2]);
    for room in (0..lair.rooms()).cycle().take(12_000) {
        let mut near = |reach: f32| {
            let offset = Vec3::new(random.random_range(-reach..reach), random.random_range(-reach..reach), 0.0);
            lair.floor(lair.place(room, [0.0; 2], 0.0).pose.origin + offset, 0.1)
        };
        let (Some(from), Some(to)) = (near(5.0), near(14.0)) else { continue };
        assert!(DEMO.rooms[&from.cell.0].encloses(from.point + Vec3::unit_z()), "{from:?}");
        // A line up a ramp follows the floor, and is not straight.
        if (from.point.z - to.point.z).abs() < 0.01 {
            let (is_clear, line) =
                (lair.is_clear(from.point, to.point, 0.1), (from.point + Vec3::unit_z(), to.point + Vec3::unit_z()));
            let rooms = (0..lair.rooms())
                .map(|it| lair.place(it, [0.0; 2], 0.0))
                .filter(|it| (it.pose.origin - from.point).mag() < 35.0);
            let mut walls = rooms.flat_map(|it| &DEMO.rooms[&it.cell.0].walls);
            assert!(!is_clear || !walls.any(|wall| pierces(line, wall)), "{from:?} to {to:?}");
            counts[usize::from(is_clear)] += 1;
        }
    }
    assert!(counts[0] > 500 && counts[1] > 500, "{counts:?}");
}

#[test]
fn the_captain_and_the_lifestone_stand_clear_and_can_be_walked_to_from_where_the_dead_wake() {
    let (market, mut faults) = (market(), Vec::new());
    let obstacles = Obstacles::of(&DEMO, market.sanctuary.cell.landblock());
    for it in [&market.captain, &market.lifestone] {
        obstacles.check_leg(it.name, market.sanctuary.pose.origin, it.place.pose.origin, &mut faults);
    }
    assert_none(&faults);
}
