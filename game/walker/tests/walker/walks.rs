use std::sync::Arc;

use storm_dat::Dats;
use storm_geometry::CellId;
use storm_physics::PlacementError;
use storm_walker::{WalkError, Walked, walk};
use ultraviolet::Vec2;

use crate::{MAIN_ROOM, STREET, holtburg, no_scenery};

fn go(dats: &Arc<Dats>, from: &str, targets: &[(f32, f32)]) -> Result<Walked, WalkError> {
    walk(dats.clone(), no_scenery(), from.parse().unwrap(), &targets.iter().map(Vec2::from).collect::<Vec<_>>())
}

fn numbers(walked: &Walked) -> Vec<u16> {
    walked.cells.iter().map(|cell| cell.number()).collect()
}

#[test]
fn from_the_street_to_the_cellar_and_back() {
    let Some(dats) = holtburg() else { return };
    let down = [(155.4, 12.0), (153.9, 11.2), (153.9, 5.1), (157.0, 5.1)];
    let there = go(&dats, STREET, &down).unwrap();
    assert!(there.arrived && there.on_ground && (there.position.z - 90.006).abs() < 0.001, "{there:?}");
    assert_eq!(numbers(&there), [0x31, 0x170, 0x171, 0x175, 0x174]);

    let both: Vec<_> = down.iter().chain(down.iter().rev()).copied().chain([(155.4, 18.5)]).collect();
    let back = go(&dats, STREET, &both).unwrap();
    assert!(back.arrived && back.on_ground && (back.position.z - 94.005).abs() < 0.001, "{back:?}");
    assert_eq!(numbers(&back), [0x31, 0x170, 0x171, 0x175, 0x174, 0x175, 0x171, 0x170, 0x31]);
}

#[test]
fn through_the_thin_doorway_and_across_to_the_other_cottage() {
    let Some(dats) = holtburg() else { return };
    let side = go(&dats, MAIN_ROOM, &[(156.5, 8.4), (161.0, 8.4)]).unwrap();
    assert!(side.arrived);
    assert_eq!(numbers(&side), [0x171, 0x173, 0x172]);
    let across = go(&dats, MAIN_ROOM, &[(155.4, 19.0), (156.9, 28.4), (158.6, 33.93)]).unwrap();
    assert!(across.arrived);
    assert_eq!(numbers(&across), [0x171, 0x170, 0x31, 0x32, 0x177, 0x178]);
}

#[test]
fn down_the_dungeon_ramp_and_up_again() {
    let Some(dats) = holtburg() else { return };
    let down = go(&dats, "0x01D90108 [20 -42 0.005]", &[(20.0, -70.0)]).unwrap();
    assert!(down.arrived && (down.position.z + 5.995).abs() < 0.001, "{down:?}");
    let up = go(&dats, "0x01D90108 [20 -42 0.005]", &[(20.0, -70.0), (20.0, -42.0)]).unwrap();
    assert!(up.arrived && up.cell == CellId(0x01D9_0108) && (up.position.z - 0.005).abs() < 0.001, "{up:?}");
}

#[test]
fn a_wall_ends_a_leg_but_not_the_walk() {
    let Some(dats) = holtburg() else { return };
    let blocked = go(&dats, MAIN_ROOM, &[(140.0, 12.0)]).unwrap();
    assert!(!blocked.arrived && blocked.on_ground);
    assert!((0.479..0.5).contains(&(blocked.position.x - 152.929)), "{blocked:?}");
    let back = go(&dats, MAIN_ROOM, &[(140.0, 12.0), (155.4, 12.0)]).unwrap();
    assert!(!back.arrived && (back.position.x - 155.4).abs() <= 0.02);
}

#[test]
fn into_the_next_landblock_and_up_to_where_the_terrain_ends() {
    let Some(dats) = holtburg() else { return };
    let next = go(&dats, "0xA9B40039 [185 5 94.005]", &[(200.0, -10.0)]).unwrap();
    assert!(next.arrived && next.cell == CellId(0xAAB3_0008), "{next:?}");
    assert!((next.position.xy() - Vec2::new(8.0, 182.0)).mag() <= 0.02);
    let end = go(&dats, "0xA9B40039 [185 5 94.005]", &[(1000.0, 5.0)]).unwrap();
    assert!(!end.arrived && end.on_ground && end.cell.landblock().x == 0xAA && end.position.x > 191.9, "{end:?}");
}

#[test]
fn a_start_in_the_air_or_with_no_height_ends_on_the_ground() {
    let Some(dats) = holtburg() else { return };
    for from in ["0xA9B40019 [84 12 130]", "42.1N, 33.6E", "0xA9B40019 [84 12 0]"] {
        let walked = go(&dats, from, &[]).unwrap();
        assert!(walked.arrived && walked.on_ground && (walked.position.z - 94.005).abs() < 0.001, "{from}: {walked:?}");
    }
}

#[test]
fn bad_places_and_targets_are_named() {
    let Some(dats) = holtburg() else { return };
    let missing = go(&dats, "0xA9B4016F [165 8 94]", &[]).unwrap_err();
    assert_eq!(missing, PlacementError::NoSuchRoom(CellId(0xA9B4_016F)).into());
    assert_eq!(missing.to_string(), "there is no room 0xA9B4016F in these dats");
    assert!(matches!(go(&dats, "0x01D90100 [500 0 0]", &[]), Err(WalkError::Start(PlacementError::OutsideRooms(_)))));
    assert!(matches!(go(&dats, "10N 10E", &[]), Err(WalkError::Start(PlacementError::NoTerrain(_)))));
    assert!(matches!(go(&dats, STREET, &[(f32::NAN, 0.0)]), Err(WalkError::Target(..))));
}
