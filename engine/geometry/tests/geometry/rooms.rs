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
