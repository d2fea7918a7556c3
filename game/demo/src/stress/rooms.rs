//! Stress scenes with no outdoors.

use ultraviolet::Vec3;

use super::{BRICKED, CEILING, DOOR, EAST, NORTH, PANELLED, Stage, View};
use crate::build::tiles::lay_out;
use crate::build::{Filling, Space, Structure};
use crate::dungeon::hall;
use crate::models::Thing;
use crate::shape::mesh::prism;
use crate::shape::{at, facing, oblong, upright};

const NEAR: Space = Space::Room(0);
const FAR: Space = Space::Room(1);

/// Two rooms on either side of y = 0, with a doorway of no thickness at each of `doors`.
fn pair(doors: &[f32]) -> Structure {
    let mut rooms = Structure::default();
    rooms.box_room([-5.0, -7.0], [5.0, 0.0], PANELLED);
    rooms.box_room([-5.0, 0.0], [5.0, 7.0], BRICKED);
    for &x in doors {
        rooms.join([NEAR, FAR], &upright(at(x, 0.0, 0.0), EAST, &DOOR), NORTH, Filling::OPEN);
    }
    for (room, y) in [(NEAR, -3.5), (FAR, 3.5)] {
        rooms.furnish(room, Thing::DungeonLamp.id(), at(0.0, y, CEILING), 0.0);
    }
    rooms.furnish(FAR, Thing::Table.id(), at(0.0, 4.0, 0.0), 30.0);
    rooms
}

fn show(stage: &mut Stage, rooms: &Structure, origin: Vec3) -> View {
    stage.build(rooms, origin);
    View(NEAR, origin + at(0.0, -5.0, 0.0), 0.0)
}

const MIDDLE: Vec3 = at(40.0, -40.0, 0.0);

pub(super) fn two_portals(stage: &mut Stage) -> View {
    show(stage, &pair(&[-2.0, 2.0]), MIDDLE)
}

/// From the far room, the doorway is a wall.
pub(super) fn one_way(stage: &mut Stage) -> View {
    let mut rooms = pair(&[0.0]);
    rooms.enclosure(FAR).portals.clear();
    rooms.enclosure(NEAR).portals[0].back = 0xFFFF;
    show(stage, &rooms, MIDDLE)
}

/// One portal names an index past its neighbour's list, and another names the wrong portal.
pub(super) fn unmatched(stage: &mut Stage) -> View {
    let mut rooms = pair(&[-2.0, 2.0]);
    for (portal, back) in rooms.enclosure(NEAR).portals.iter_mut().zip([9, 0]) {
        portal.back = back;
    }
    show(stage, &rooms, MIDDLE)
}

/// The western doorway leads to a cell that has no record.
pub(super) fn missing(stage: &mut Stage) -> View {
    let mut rooms = pair(&[-2.0, 2.0]);
    rooms.enclosure(NEAR).portals[0].to = Space::Room(0x77);
    show(stage, &rooms, MIDDLE)
}

/// The far room's side of the doorway is narrower, taller and off to one side.
pub(super) fn inexact(stage: &mut Stage) -> View {
    let mut rooms = pair(&[0.0]);
    rooms.enclosure(FAR).portals[0].outline =
        facing(&upright(at(0.375, 0.0, 0.0), EAST, &oblong(1.75, 0.0, 3.0)), NORTH);
    rooms.rooms.iter_mut().for_each(|room| room.portals[0].exact = false);
    show(stage, &rooms, MIDDLE)
}

pub(super) fn far_cells(stage: &mut Stage) -> View {
    show(stage, &pair(&[0.0]), at(430.0, -610.0, -30.0))
}

/// The far room has an arm that comes back across the doorway's plane, through the near room's own space.
pub(super) fn cell_across_portal(stage: &mut Stage) -> View {
    let mut rooms = pair(&[-2.0]);
    let floor =
        [[-5.0, 0.0], [1.0, 0.0], [1.0, -6.0], [4.5, -6.0], [4.5, 7.0], [-5.0, 7.0]].map(|[x, y]| at(x, y, 0.0));
    rooms.enclosure(FAR).faces = BRICKED.line(&prism(&floor, at(0.0, 0.0, CEILING)));
    rooms.furnish(FAR, Thing::Barrel.id(), at(2.0, -2.0, 0.0), 0.0);
    rooms.furnish(NEAR, Thing::Crate.id(), at(2.2, -1.6, 0.0), 20.0);
    show(stage, &rooms, MIDDLE)
}

/// 4,000 cells, each wholly open to its four neighbours.
pub(super) fn great_hall(stage: &mut Stage) -> View {
    let layout = lay_out(&hall(80, 50), stage.number(), &mut stage.portal);
    stage.site.place(&layout, Vec3::zero(), 0.0);
    View(NEAR, Vec3::zero(), 125.0)
}
