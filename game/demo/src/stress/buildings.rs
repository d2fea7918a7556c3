//! Stress scenes in the open air.

use std::f32::consts::TAU;

use storm_geometry::BLOCK_SIDE;
use ultraviolet::Vec3;

use super::{BRICKED, CEILING, DOOR, EAST, GROUND, HEIGHT, NORTH, PANELLED, Stage, View, WALL, WINDOW};
use crate::art::material::*;
use crate::build::Space::{self, Outdoors};
use crate::build::house::house;
use crate::build::layout::Site;
use crate::build::{Filling, Lining, Structure};
use crate::measures::{FLIGHT_OPEN_FROM, FLIGHT_RUN, FLIGHT_WIDTH, STOREY};
use crate::models::Thing;
use crate::shape::mesh::{Face, Mesh, cuboid, prism};
use crate::shape::{at, oblong, rectangle, upright};
use crate::town::HOUSES;

/// Where most scenes have their building's south-west corner.
const CORNER: Vec3 = at(100.0, 100.0, GROUND);
const OPEN: Filling = Filling::OPEN;
const ROOM: Space = Space::Room(0);

/// A flat-roofed shell on this ground plan, with no rooms yet.
fn shell(plan: &[Vec3]) -> Structure {
    let mut structure = Structure::default();
    structure.shell.faces = Mesh::default().outlines(&prism(plan, at(0.0, 0.0, HEIGHT)), STONE).faces.clone();
    structure
}

fn plan(corners: &[[f32; 2]]) -> Vec<Vec3> {
    corners.iter().map(|&[x, y]| at(x, y, 0.0)).collect()
}

/// A shell round one lit room, with no way in yet.
fn hut(width: f32, depth: f32) -> Structure {
    let mut hut = shell(&rectangle([0.0; 2], [width, depth], 0.0));
    hut.box_room([WALL; 2], [width - WALL, depth - WALL], PANELLED);
    hut.furnish(ROOM, Thing::Lamp.id(), at(width / 2.0, depth / 2.0, CEILING), 0.0);
    hut
}

/// Eight metres square, with `profile` cut through its west and east walls.
fn gatehouse(profile: &[[f32; 2]]) -> Structure {
    let mut hut = hut(8.0, 8.0);
    hut.pierce([Outdoors, ROOM], [0.0, 4.0], EAST, profile, OPEN);
    hut.pierce([ROOM, Outdoors], [8.0 - WALL, 4.0], EAST, profile, OPEN);
    hut.furnish(ROOM, Thing::Barrel.id(), at(6.0, 6.5, 0.0), 0.0);
    hut
}

/// Builds at [`CORNER`], and stands outdoors at this offset from it, facing north.
fn from_the_south(stage: &mut Stage, structure: &Structure, x: f32, y: f32) -> View {
    stage.build(structure, CORNER);
    View(Outdoors, CORNER + at(x, y, 0.0), 0.0)
}

/// Ten buildings with their windows in line: twenty crossings. They are turned about in turn, which puts each origin
/// in a land cell of its own.
pub(super) fn row(stage: &mut Stage) -> View {
    let layout = stage.layout(&gatehouse(&oblong(4.0, 0.5, 3.0)));
    for pair in 0..5 {
        let x = 25.0 + 24.0 * pair as f32;
        stage.site.place(&layout, at(x, 92.0, GROUND), 0.0);
        stage.site.place(&layout, at(x + 20.0, 100.0, GROUND), 180.0);
    }
    View(Outdoors, at(20.0, 96.0, GROUND), 90.0)
}

/// A U, whose arms look into each other across the yard.
pub(super) fn wing(stage: &mut Stage) -> View {
    let mut house = shell(&plan(&[
        [0.0, 0.0],
        [6.0, 0.0],
        [6.0, 8.0],
        [12.0, 8.0],
        [12.0, 0.0],
        [18.0, 0.0],
        [18.0, 14.0],
        [0.0, 14.0],
    ]));
    let west = house.box_room([WALL; 2], [6.0 - WALL, 8.0], PANELLED);
    let east = house.box_room([12.0 + WALL, WALL], [18.0 - WALL, 8.0], BRICKED);
    let back = house.box_room([WALL, 8.0 + WALL], [18.0 - WALL, 14.0 - WALL], PANELLED);
    house.pierce([west, back], [3.0, 8.0], NORTH, &DOOR, OPEN);
    house.pierce([east, back], [15.0, 8.0], NORTH, &DOOR, OPEN);
    house.pierce([Outdoors, back], [9.0, 8.0], NORTH, &DOOR, OPEN);
    house.pierce([west, Outdoors], [6.0 - WALL, 4.0], EAST, &WINDOW, OPEN);
    house.pierce([Outdoors, east], [12.0, 4.5], EAST, &WINDOW, OPEN);
    house.pierce([east, Outdoors], [18.0 - WALL, 4.0], EAST, &WINDOW, OPEN);
    house.furnish(east, Thing::Bookcase.id(), at(17.3, 6.0, 0.0), 270.0);
    stage.site.put(Thing::LampPost.id(), CORNER + at(9.0, 3.2, 0.0), 0.0);
    stage.build(&house, CORNER);
    View(west, CORNER + at(3.0, 4.0, 0.0), 90.0)
}

/// The slope passes through the room from its floor to its ceiling, and across a side window.
pub(super) fn hillside(stage: &mut Stage) -> View {
    let mut hut = hut(8.0, 16.0);
    hut.pierce([Outdoors, ROOM], [4.0, 0.0], NORTH, &DOOR, OPEN);
    hut.pierce([Outdoors, ROOM], [0.0, 5.5], EAST, &WINDOW, OPEN);
    hut.furnish(ROOM, Thing::Table.id(), at(4.0, 12.0, 0.0), 0.0);
    stage.has_hill = true;
    stage.build(&hut, at(100.0, 94.0, GROUND));
    View(Outdoors, at(104.0, 89.0, GROUND), 0.0)
}

/// A level portal in the very plane of the terrain, with stairs below it.
pub(super) fn hatch(stage: &mut Stage) -> View {
    let (mut vault, depth) = (Structure::default(), at(0.0, 0.0, -0.25));
    let hole = rectangle([2.0, 2.0 + FLIGHT_OPEN_FROM], [2.0 + FLIGHT_WIDTH, 2.0 + FLIGHT_RUN], 0.0);
    vault.shell.faces = Mesh::default().outlines(&prism(&hole, depth), STONE).faces.clone();
    vault.room(BRICKED.line(&cuboid(at(0.0, 0.0, -STOREY), at(8.0, 10.0, depth.z))));
    vault.passage([Outdoors, ROOM], &hole, depth, Lining::all(SANDSTONE), OPEN);
    vault.furnish(ROOM, Thing::Stairs.id(), at(2.0 + FLIGHT_WIDTH / 2.0, 2.0, -STOREY), 0.0);
    vault.furnish(ROOM, Thing::Brazier.id(), at(5.5, 2.0, -STOREY), 0.0);
    stage.build(&vault, CORNER);
    View(Outdoors, CORNER + at(3.0, 10.5, 0.0), 180.0)
}

/// The home town's cottage, turned off the axes. The view is over its cellar stairs.
pub(super) fn cellar(stage: &mut Stage) -> View {
    let (plan, style, ..) = HOUSES[1];
    let (layout, pose) =
        (stage.layout(&house(plan, style)), storm_geometry::Pose::from_heading(CORNER + NORTH * 6.0, 17.0));
    stage.site.place(&layout, pose.origin, pose.heading());
    View(ROOM, pose.apply(at(9.0, 6.25, 0.0)), 287.0)
}

/// The eye is in the plane of a building's door.
pub(super) fn threshold(stage: &mut Stage) -> View {
    stage.build(&gatehouse(&DOOR), CORNER);
    View(Outdoors, CORNER + at(0.0, 4.0, 0.0), 70.0)
}

/// Two doors side by side lead to two rooms that fill the same space.
pub(super) fn overlapping(stage: &mut Stage) -> View {
    let mut house = shell(&rectangle([0.0; 2], [10.0, 14.0], 0.0));
    house.box_room([WALL; 2], [10.0 - WALL, 6.0], PANELLED);
    house.pierce([Outdoors, ROOM], [5.0, 0.0], NORTH, &oblong(4.0, 0.0, 2.5), OPEN);
    for (x, lining, thing) in [(3.5, PANELLED, Thing::Bed), (6.5, BRICKED, Thing::Table)] {
        let room = house.box_room([WALL, 6.0 + WALL], [10.0 - WALL, 14.0 - WALL], lining);
        house.pierce([ROOM, room], [x, 6.0], NORTH, &DOOR, OPEN);
        house.pierce([room, Outdoors], [x, 14.0 - WALL], NORTH, &WINDOW, OPEN);
        house.furnish(room, thing.id(), at(x, 10.0, 0.0), 0.0);
        house.furnish(room, Thing::Barrel.id(), at(10.0 - x, 8.0, 0.0), 0.0);
    }
    stage.build(&house, CORNER);
    View(ROOM, CORNER + at(5.0, 1.5, 0.0), 0.0)
}

/// An L-shaped room, whose cell tree takes in the yard where the view is from.
pub(super) fn concave(stage: &mut Stage) -> View {
    let ell = |inset: f32| {
        let (low, middle, high) = (inset, 6.0 - inset, 14.0 - inset);
        plan(&[[low, low], [middle, low], [middle, 8.0 + inset], [high, 8.0 + inset], [high, high], [low, high]])
    };
    let mut house = shell(&ell(0.0));
    house.room(PANELLED.line(&prism(&ell(WALL), at(0.0, 0.0, CEILING))));
    house.pierce([Outdoors, ROOM], [9.0, 8.0], NORTH, &DOOR, OPEN);
    house.pierce([ROOM, Outdoors], [6.0 - WALL, 5.0], EAST, &WINDOW, OPEN);
    house.furnish(ROOM, Thing::Table.id(), at(3.0, 11.0, 0.0), 0.0);
    stage.build(&house, CORNER);
    View(Outdoors, CORNER + at(11.0, 2.0, 0.0), 320.0)
}

/// Two buildings whose exits coincide at this x.
pub(super) fn touching(stage: &mut Stage, x: f32) -> View {
    let layout = stage.layout(&gatehouse(&DOOR));
    stage.site.place(&layout, at(x - 8.0, 100.0, GROUND), 0.0);
    if x == BLOCK_SIDE {
        stage.neighbour = stage.site.landblock.step(1, 0).map(Site::new);
    }
    stage.neighbour.as_mut().unwrap_or(&mut stage.site).place(&layout, at(x % BLOCK_SIDE, 100.0, GROUND), 0.0);
    View(ROOM, at(x - 4.0, 104.0, GROUND), 90.0)
}

/// One building with 290 portals: 29 shafts, each with five windows in front and five behind.
pub(super) fn many_doorways(stage: &mut Stage) -> View {
    const SHAFTS: usize = 29;
    let mut screen = Structure::default();
    for shaft in 0..SHAFTS {
        let x = 2.0 * shaft as f32;
        let slice = prism(&upright(at(x, 1.5, 0.0), NORTH, &oblong(3.0, 0.0, 11.0)), EAST * 2.0);
        let kept = slice
            .iter()
            .enumerate()
            .filter(|&(face, _)| face > 1 || (face, shaft) == (0, 0) || (face, shaft) == (1, SHAFTS - 1));
        screen.shell.faces.extend(kept.map(|(_, outline)| Face::flat(outline, STONE)));
        let room = screen.room(BRICKED.line(&cuboid(at(x + 0.125, WALL, 0.0), at(x + 1.875, 3.0 - WALL, 10.75))));
        for sill in [0.5, 2.5, 4.5, 6.5, 8.5] {
            screen.pierce([Outdoors, room], [x + 1.0, 0.0], NORTH, &oblong(1.5, sill, sill + 1.5), OPEN);
            screen.pierce([room, Outdoors], [x + 1.0, 3.0 - WALL], NORTH, &oblong(1.5, sill, sill + 1.5), OPEN);
        }
    }
    from_the_south(stage, &screen, 29.0, -40.0)
}

/// An arched door, a round window and a round skylight.
pub(super) fn ten_corners(stage: &mut Stage) -> View {
    // In 256ths of a metre, which sums keep exactly.
    let round = |turns: f32| <[f32; 2]>::from((TAU * turns).sin_cos()).map(|value| (value * 256.0).round() / 256.0);
    let circle: Vec<_> = (0..10).map(|corner| round(corner as f32 / 10.0)).collect();
    let head = (0..8).map(|corner| round(0.25 - corner as f32 / 14.0)).map(|[x, z]| [x, z + 2.0]);
    let mut hut = hut(8.0, 8.0);
    hut.pierce(
        [Outdoors, ROOM],
        [4.0, 0.0],
        NORTH,
        &[[-1.0, 0.0], [1.0, 0.0]].into_iter().chain(head).collect::<Vec<_>>(),
        OPEN,
    );
    hut.pierce(
        [ROOM, Outdoors],
        [4.0, 8.0 - WALL],
        NORTH,
        &circle.iter().map(|&[x, z]| [x, z + 1.75]).collect::<Vec<_>>(),
        OPEN,
    );
    let skylight: Vec<_> = circle.iter().map(|&[x, y]| at(x + 4.0, y + 6.0, HEIGHT)).collect();
    hut.passage([Outdoors, ROOM], &skylight, at(0.0, 0.0, -0.25), Lining::all(SANDSTONE), OPEN);
    from_the_south(stage, &hut, 4.0, -3.0)
}

/// Two rooms in a row, with `filling` in the way in, the way between and the way out.
pub(super) fn filled(stage: &mut Stage, filling: Filling) -> View {
    let mut house = shell(&rectangle([0.0; 2], [8.0, 12.0], 0.0));
    let near = house.box_room([WALL; 2], [8.0 - WALL, 6.0], PANELLED);
    let far = house.box_room([WALL, 6.0 + WALL], [8.0 - WALL, 12.0 - WALL], BRICKED);
    house.pierce([near, Outdoors], [4.0, WALL], -NORTH, &DOOR, filling);
    house.pierce([near, far], [4.0, 6.0], NORTH, &DOOR, filling);
    house.pierce([far, Outdoors], [4.0, 12.0 - WALL], NORTH, &WINDOW, filling);
    house.furnish(near, Thing::Barrel.id(), at(5.0, 4.0, 0.0), 0.0);
    from_the_south(stage, &house, 4.0, -4.0)
}

/// Benches in both outer doors, the western listed in the room and the eastern outdoors, and a cart in the inner one.
pub(super) fn spanning_statics(stage: &mut Stage) -> View {
    let mut house = shell(&rectangle([0.0; 2], [10.0, 12.0], 0.0));
    let near = house.box_room([WALL; 2], [10.0 - WALL, 6.0], PANELLED);
    let far = house.box_room([WALL, 6.0 + WALL], [10.0 - WALL, 12.0 - WALL], BRICKED);
    for x in [3.0, 7.0] {
        house.pierce([Outdoors, near], [x, 0.0], NORTH, &DOOR, OPEN);
    }
    house.pierce([near, far], [3.0, 6.0], NORTH, &DOOR, OPEN);
    house.furnish(near, Thing::Bench.id(), at(3.0, 0.45, 0.0), 80.0);
    house.furnish(far, Thing::Cart.id(), at(3.0, 6.6, 0.0), 180.0);
    stage.site.put(Thing::Bench.id(), CORNER + at(7.0, -0.1, 0.0), 100.0);
    from_the_south(stage, &house, 5.0, -5.0)
}

/// A mast of 195 m, which stays in sight when the ground under it does not.
pub(super) fn tall_object(stage: &mut Stage) -> View {
    let mut mast = Mesh::default();
    mast.slab([4.0, 4.0], 0.0, 190.0, BRICK).slab([24.0, 24.0], 185.0, 195.0, SANDSTONE);
    let mast = stage.model(mast);
    stage.site.put(mast, at(96.0, 180.0, GROUND), 0.0);
    View(Outdoors, at(96.0, 20.0, GROUND), 0.0)
}

/// Panes of known colours before, across and behind a doorway, against a plain grey board. Those to the west are half
/// translucent and those to the east additive. Seen from the place, each overlaps the others of its kind in part.
pub(super) fn blend(stage: &mut Stage) -> View {
    let mut hut = hut(10.0, 8.0);
    let doorway = hut.pierce([Outdoors, ROOM], [5.0, 0.0], NORTH, &oblong(5.0, 0.0, 3.0), OPEN);
    let mut pane = |material: Material, along: Vec3, profile: [[f32; 2]; 4]| {
        stage.model(Mesh { faces: vec![Face::sheet(&upright(Vec3::zero(), along, &profile), material)] })
    };
    hut.furnish(ROOM, pane(BACKDROP_GREY, EAST, oblong(9.0, 0.125, 3.125)), at(5.0, 4.5, 0.0), 0.0);
    let mut outdoors = Vec::new();
    for (side, [red, green, blue]) in
        [(-1.0, [PANE_RED, PANE_GREEN, PANE_BLUE]), (1.0, [GLOW_RED, GLOW_GREEN, GLOW_BLUE])]
    {
        outdoors.push((pane(red, EAST, oblong(0.75, 1.25, 2.0)), at(5.0 + side * 0.75, -2.0, 0.0)));
        let across = pane(green, at(side, 1.5, 0.0), oblong(1.0, 1.0, 1.75));
        hut.furnish(doorway, across, at(5.0 + side * 1.375, 0.125, 0.0), 0.0);
        hut.furnish(ROOM, pane(blue, EAST, oblong(1.25, 0.75, 2.75)), at(5.0 + side * 1.125, 2.5, 0.0), 0.0);
    }
    outdoors.into_iter().for_each(|(model, offset)| stage.site.put(model, CORNER + offset, 0.0));
    from_the_south(stage, &hut, 5.0, -6.0)
}

/// Clip maps that add: in the portals of a house, and on a screen outdoors with a pane behind it and another before it.
pub(super) fn glowing_lattice(stage: &mut Stage) -> View {
    for (material, x, y) in [(PANE_BLUE, 6.25, -0.5), (GLOWING_LATTICE, 6.0, -1.0), (PANE_RED, 7.0, -1.5)] {
        let sheet = Face::sheet(&upright(Vec3::zero(), EAST, &oblong(1.5, 0.5, 2.5)), material);
        let model = stage.model(Mesh { faces: vec![sheet] });
        stage.site.put(model, CORNER + at(x, y, 0.0), 0.0);
    }
    filled(stage, Filling { pane: GLOWING_LATTICE, solid: true })
}
