use storm_dat::{Dats, EnvCell, Environment};
use storm_geometry::{Bounds, BoxTree, Room, by_key};
use storm_testkit::outside_data;
use ultraviolet::Vec3;

fn room(dats: &Dats, id: u32) -> Room {
    let cell: EnvCell = dats.get(id).unwrap();
    let environment: Environment = dats.get(cell.environment_id).unwrap();
    Room::new(&cell, by_key(&environment.cells, cell.cell_structure.into()).unwrap())
}

#[test]
fn real_rooms_hold_their_known_points_and_their_portals_face_inwards() {
    let Some(folder) = outside_data("holtburg/dats") else { return };
    let dats = Dats::open(folder).unwrap();
    let rooms: Vec<Room> = (0xA9B4_0170..=0xA9B4_0175).map(|id| room(&dats, id)).collect();
    for (point, number) in
        [([155.39, 11.02, 94.48], 0x171), ([156.064, 15.952, 94.417], 0x170), ([160.0, 7.0, 91.6], 0x174)]
    {
        let holders: Vec<u16> =
            rooms.iter().filter(|room| room.encloses(point.into())).map(|room| room.id.number()).collect();
        assert_eq!(holders, [number]);
    }
    for room in &rooms {
        assert!(room.portals.iter().all(|portal| portal.polygon.distance(room.bounds.centre()) > 0.0), "{}", room.id);
    }
}

#[test]
fn the_box_tree_finds_what_brute_force_finds() {
    let cube = |index: u32| {
        Bounds::around([Vec3::from([7, 11, 13].map(|prime| (index * index % prime + index / 40) as f32))]).grown(1.2)
    };
    let tree = BoxTree::new((0..300).map(cube));
    for query in (0..400).step_by(7).map(cube) {
        let mut found: Vec<usize> = tree.overlapping(query).collect();
        found.sort_unstable();
        assert_eq!(found, (0..300).filter(|&index| cube(index as u32).overlaps(&query)).collect::<Vec<_>>());
    }
}

#[test]
fn keys_are_found_in_short_lists_of_any_order_and_long_ones_that_rise() {
    let gaps = Vec::from_iter((0..30_000_u16).map(|index| (2 * index, index)));
    assert_eq!([0, 1, 58_000, 65_535].map(|key| by_key(&gaps, key).copied()), [Some(0), None, Some(29_000), None]);
    let reversed = Vec::from_iter(gaps[..512].iter().rev().copied());
    assert!((0..512).all(|index| by_key(&reversed, 2 * index) == Some(&index)));
}

#[test]
fn a_landblock_is_allowed_far_more_rooms_than_the_games_largest_but_not_all() {
    let Some(folder) = outside_data("holtburg/dats") else { return };
    let environment: Environment = Dats::open(folder).unwrap().get(0x0D00_F001).unwrap();
    let largest = environment.cells.iter().map(|shape| &shape.1).max_by_key(|shape| shape.polygons.len()).unwrap();
    let mut allowance = storm_geometry::Allowance::new(Default::default());
    let rooms = (0..65_000).take_while(|_| allowance.add_room(largest).is_ok()).count();
    assert!((2 * 4213..65_000).contains(&rooms), "{rooms}");
}
