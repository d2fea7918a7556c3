//! The map is whole, and holds what its places promise.

use storm_dat::{LandBlock, Region, Scene};
use storm_geometry::{CellId, Landblock, Place, Pose};

use crate::{DEMO, all};

fn landblock_of(name: &str) -> Landblock {
    storm_demo::places().iter().find(|place| place.0 == name).unwrap().1.parse::<Place>().unwrap().cell.landblock()
}

#[test]
fn all_landblocks_exist_and_agree_with_their_neighbours() {
    let blocks = all::<LandBlock>(DEMO.dats.cell(), |id| id as u16 == 0xFFFF);
    assert_eq!(blocks.len(), 255 * 255);
    let vertex = |block: &LandBlock, index: usize| (block.terrain[index], block.height[index]);
    for block in blocks.values() {
        let landblock = CellId(block.id).landblock();
        assert_eq!(block.has_objects, DEMO.infos.contains_key(&landblock.info_id()));
        for (step, own, stride) in [((1, 0), 72, 1), ((0, 1), 8, 9)] {
            let Some(next) = landblock.step(step.0, step.1).map(|next| &blocks[&next.terrain_id()]) else { continue };
            assert!((0..9).all(|along| vertex(block, own + along * stride) == vertex(next, along * stride)));
        }
    }
}

#[test]
fn the_forest_has_about_110_objects_a_landblock_out_to_twelve_landblocks() {
    let region: Region = DEMO.dats.get(Region::ID).unwrap();
    let scenes = all::<Scene>(DEMO.dats.portal(), |id| id >> 24 == 0x12);
    let expected_at = |word: u16| {
        let list = region.terrain_info.terrain_types[usize::from(word >> 2 & 31)].scene_types[usize::from(word >> 11)];
        let Some(list) = region.scene_info.as_ref().unwrap().scene_types.get(list as usize) else { return 0.0 };
        let objects = list.scenes.iter().flat_map(|id| &scenes[id].objects);
        objects.map(|object| object.frequency).sum::<f32>() / list.scenes.len().max(1) as f32
    };
    for landblock in (-12..=12).flat_map(|x| (-12..=12).map(move |y| landblock_of("forest").step(x, y).unwrap())) {
        let block: LandBlock = DEMO.dats.get(landblock.terrain_id()).unwrap();
        let expected = block.terrain.map(expected_at).iter().sum::<f32>() * 64.0 / 81.0;
        assert!((100.0..120.0).contains(&expected), "{landblock:?} has {expected}");
    }
}

#[test]
fn the_horizon_is_seen_from_the_highest_point_for_a_kilometre_and_far_from_the_edge() {
    let summit = landblock_of("horizon");
    assert!(summit.step(25, 25).and(summit.step(-25, -25)).is_some());
    let top =
        |landblock: Landblock| DEMO.dats.get::<LandBlock>(landblock.terrain_id()).unwrap().height.into_iter().max();
    let around = (-5..=5).flat_map(|x| (-5..=5).map(move |y| summit.step(x, y).unwrap()));
    assert!(around.filter(|&landblock| landblock != summit).all(|landblock| top(landblock) < top(summit)));
}

#[test]
fn every_front_door_and_each_corner_of_the_walk_round_the_square_is_within_a_street_lamps_reach() {
    let things = &DEMO.infos[&landblock_of("town").info_id()].objects;
    let lamps = things.iter().flat_map(|thing| {
        let lights = DEMO.setups[&thing.id].lights.iter();
        lights.map(|(_, light)| (Pose::from_frame(&thing.frame).apply(light.view_space_location.origin), light.falloff))
    });
    let lamps: Vec<_> = lamps.collect();
    let doors = storm_demo::population().doors.into_iter().map(|door| (door.place.pose.origin, 1.0));
    // A light reaches half as far again as its falloff. The north street leads out into the dark.
    let corners = storm_demo::route("town").unwrap().into_iter().filter(|corner| corner.y < 100.0);
    for (point, reach) in doors.chain(corners.map(|corner| (corner, 1.5))) {
        assert!(lamps.iter().any(|&(lamp, falloff)| (lamp - point).mag() < reach * falloff), "{point:?}");
    }
}
