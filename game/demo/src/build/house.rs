//! Houses from floor plans. A plan is a grid of bays, from the origin towards +x and +y; its front is the south wall.

use storm_geometry::{Pose, heading_of};
use ultraviolet::Vec3;

use super::{Filling, Lining, Space, Structure};
use crate::art::material::*;
use crate::measures::{FLIGHT_OPEN_FROM, FLIGHT_RUN, FLIGHT_WIDTH, STOREY};
use crate::models::Thing;
use crate::shape::mesh::{Face, Mesh, cuboid, prism};
use crate::shape::trim::{self, gable, gabled_roof};
use crate::shape::{at, oblong, rectangle, upright};

const BAY: f32 = 2.5;
const OUTER_WALL: f32 = 0.375;
/// The thickness of inner walls and of floors.
const PARTITION: f32 = 0.25;
pub(crate) const DOOR: [f32; 2] = [1.875, 2.5];
const WINDOW_WIDTH: f32 = 1.25;
const WINDOW_HEIGHTS: [f32; 2] = [1.125, 2.375];
const ARCHED_WINDOW: [[f32; 2]; 7] =
    [[-0.625, 1.75], [0.625, 1.75], [0.625, 4.5], [0.4375, 5.0], [0.0, 5.375], [-0.4375, 5.0], [-0.625, 4.5]];

/// A step from one bay to the next.
pub(crate) type Side = [i32; 2];
pub(crate) const NORTH: Side = [0, 1];
pub(crate) const EAST: Side = [1, 0];
pub(crate) const SOUTH: Side = [0, -1];
pub(crate) const WEST: Side = [-1, 0];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Home,
    Inn,
    /// One room two storeys high, with arched windows and a tower.
    Chapel,
}

pub(crate) struct Plan {
    pub(crate) kind: Kind,
    pub(crate) bays: [i32; 2],
    /// Above the ground. A cellar is storey -1.
    pub(crate) storeys: i32,
    /// The storey, the first bay and the bay past the last.
    pub(crate) rooms: &'static [(i32, [i32; 2], [i32; 2])],
    /// The storey, a bay and the side of it that has the door.
    pub(crate) doors: &'static [(i32, [i32; 2], Side)],
    /// The lower storey and the x of the foot of a flight that climbs eastward along the north wall.
    pub(crate) stairs: Option<(i32, f32)>,
    /// The storey, the thing, its x and y, and its heading.
    pub(crate) furniture: &'static [(i32, Thing, [f32; 2], f32)],
}

impl Plan {
    /// A lantern beside each door that leads outdoors: where its bracket is on the wall, and its heading.
    pub(crate) fn lanterns(&self) -> impl Iterator<Item = Pose> {
        let leads_out = |&&(_, bay, side): &&(i32, [i32; 2], Side)| {
            (0..2).any(|axis| !(0..self.bays[axis]).contains(&(bay[axis] + side[axis])))
        };
        self.doors.iter().filter(leads_out).map(|&(_, [x, y], side)| {
            let out = at(side[0] as f32, side[1] as f32, 0.0);
            let corner = at(x as f32 + 0.5, y as f32 + 0.5, 0.0) + (out + at(out.y, -out.x, 0.0)) / 2.0;
            Pose::from_heading(corner * BAY + at(0.0, 0.0, 2.3), heading_of(out))
        })
    }

    /// Where the smoke comes out.
    pub(crate) fn chimney_top(&self) -> Option<Vec3> {
        let [length, depth] = self.bays.map(|bays| bays as f32 * BAY);
        let ridge = self.storeys as f32 * STOREY + depth / 2.0;
        (self.kind != Kind::Chapel).then(|| at(length - 2.0, depth / 2.0 + 0.9, ridge + 1.9))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Style {
    /// Of the ground floor, the upper floor and the gables.
    pub(crate) walls: [Material; 3],
    pub(crate) roof: Material,
    pub(crate) shutters: Material,
    pub(crate) glazed: bool,
}

pub(crate) fn house(plan: &Plan, style: Style) -> Structure {
    let size = at(plan.bays[0] as f32 * BAY, plan.bays[1] as f32 * BAY, plan.storeys as f32 * STOREY);
    let mut builder = Builder { plan, style, size, structure: Structure::default() };
    builder.shell();
    builder.roof();
    plan.rooms.iter().for_each(|&room| builder.room(room));
    plan.doors.iter().for_each(|&door| builder.door(door));
    builder.stairs();
    builder.windows();
    for &(storey, thing, [x, y], heading) in plan.furniture {
        builder.furnish(storey, thing, x, y, heading);
    }
    builder.structure
}

struct Builder<'a> {
    plan: &'a Plan,
    style: Style,
    /// Up to the eaves.
    size: Vec3,
    structure: Structure,
}

impl Builder<'_> {
    fn space(&self, storey: i32, bay: [i32; 2]) -> Space {
        let holds = |&(level, from, to): &(i32, [i32; 2], [i32; 2])| {
            level == storey && (0..2).all(|axis| (from[axis]..to[axis]).contains(&bay[axis]))
        };
        self.plan.rooms.iter().position(holds).map_or(Space::Outdoors, Space::Room)
    }

    fn space_at(&self, storey: i32, x: f32, y: f32) -> Space {
        self.space(storey, [x, y].map(|metres| (metres / BAY) as i32))
    }

    fn furnish(&mut self, storey: i32, thing: Thing, x: f32, y: f32, heading: f32) {
        self.structure.furnish(self.space_at(storey, x, y), thing.id(), at(x, y, storey as f32 * STOREY), heading);
    }

    fn shell(&mut self) {
        let Vec3 { x: length, y: depth, z: eave } = self.size;
        let bands = [(0.0, STOREY), (STOREY, eave), (eave, f32::MAX)].into_iter().zip(self.style.walls);
        for outline in prism(&gable(0.0, [0.0, depth], 0.0, eave), at(length, 0.0, 0.0)) {
            let whole = Face::flat(&outline, BOARDS);
            let parts = bands.clone().filter_map(|((low, high), wall)| whole.between_heights(low, high, wall));
            self.structure.shell.faces.extend(parts);
        }
        let (edging, width) = if self.plan.kind == Kind::Chapel { (STONE, 0.7) } else { (DARK_WOOD, 0.16) };
        for (x, y) in [(0.0, 0.0), (length, 0.0), (0.0, depth), (length, depth)] {
            self.structure.trim.beam([x, y, -0.2], [x, y, eave - 0.3], width, edging);
        }
        if self.plan.storeys > 1 && self.plan.kind != Kind::Chapel {
            let (low, high) = (STOREY - 0.15, STOREY + 0.13);
            self.structure.trim.block([-0.14, -0.14, low], [length + 0.14, depth + 0.14, high], DARK_WOOD);
        }
    }

    fn roof(&mut self) {
        let (Vec3 { x: length, y: depth, z: eave }, Style { roof, walls, shutters, .. }) = (self.size, self.style);
        let Structure { trim, solid_trim, .. } = &mut self.structure;
        let slopes = gabled_roof(length, depth, 0.6, if roof == THATCH { 0.6 } else { 0.3 }, roof);
        trim.add(&slopes, Pose::from_heading(at(0.0, 0.0, eave), 0.0));
        if self.plan.kind == Kind::Chapel {
            solid_trim.add(&trim::tower(walls[0], roof), Pose::from_heading(at(length + 2.25, depth / 2.0, 0.0), 0.0));
            return;
        }
        if let Some(pot) = self.plan.chimney_top() {
            trim.add(&trim::chimney(pot.x, pot.y, pot.z - 3.9, pot.z - 0.6), Pose::default());
        }
        let dormers = if roof == THATCH { 0 } else { self.plan.bays[0] / 2 - 1 };
        for index in 1..=dormers {
            let foot = at(length * index as f32 / (dormers + 1) as f32, 0.7, eave + 0.75);
            trim.add(&trim::dormer(roof, shutters), Pose::from_heading(foot, 0.0));
        }
        if self.plan.kind == Kind::Inn {
            trim.add(&trim::sign(), Pose::from_heading(at(length / 2.0, 0.0, STOREY + 0.7), 0.0));
        }
    }

    /// A room under the roof that spans the house is open to the rafters.
    fn room(&mut self, (storey, from, to): (i32, [i32; 2], [i32; 2])) {
        let inset = |line: i32, axis: usize| {
            if line == 0 || line == self.plan.bays[axis] { OUTER_WALL } else { PARTITION / 2.0 }
        };
        let [west, south] = [0, 1].map(|axis| from[axis] as f32 * BAY + inset(from[axis], axis));
        let [east, north] = [0, 1].map(|axis| to[axis] as f32 * BAY - inset(to[axis], axis));
        let chapel = self.plan.kind == Kind::Chapel;
        let floor = storey as f32 * STOREY;
        let top = if chapel { self.size.z } else { floor + STOREY } - PARTITION;
        let lining = match storey {
            _ if chapel => Lining { floor: FLAGSTONES, wall: SANDSTONE, ceiling: JOISTS },
            ..0 => Lining { floor: FLAGSTONES, wall: STONE, ceiling: JOISTS },
            _ => Lining { floor: FLOORBOARDS, wall: WAINSCOT, ceiling: JOISTS },
        };
        let vaulted = top + PARTITION == self.size.z && to[1] - from[1] == self.plan.bays[1];
        let (faces, lamp, hook) = if vaulted {
            let faces = lining.line(&prism(&gable(west, [south, north], floor, top), at(east - west, 0.0, 0.0)));
            let parts = |face: &Face| {
                let upper = if face.material == WAINSCOT { BOARDS } else { face.material };
                [face.between_heights(floor, top, face.material), face.between_heights(top, f32::MAX, upper)]
            };
            (faces.iter().flat_map(parts).flatten().collect(), Thing::LongLamp, top + (north - south) / 2.0)
        } else {
            (lining.line(&cuboid(at(west, south, floor), at(east, north, top))), Thing::Lamp, top)
        };
        let room = self.structure.room(faces);
        let lamps = ((east - west) / 7.0).ceil();
        for index in 0..lamps as u32 {
            let x = west + (east - west) * (index as f32 + 0.5) / lamps;
            self.structure.furnish(room, lamp.id(), at(x, (south + north) / 2.0, hook), 0.0);
        }
    }

    /// Cuts `profile` through one side of a bay, and adds `surround` if that leads outdoors.
    fn pierce(
        &mut self,
        (storey, bay, side): (i32, [i32; 2], Side),
        profile: &[[f32; 2]],
        pane: Filling,
        surround: &Mesh,
    ) {
        let spaces = [bay, [bay[0] + side[0], bay[1] + side[1]]].map(|bay| self.space(storey, bay));
        let out = at(side[0] as f32, side[1] as f32, 0.0);
        let line = at(bay[0] as f32 + 0.5, bay[1] as f32 + 0.5, 0.0) * BAY + out * BAY / 2.0;
        let line = line + at(0.0, 0.0, storey as f32 * STOREY);
        let outer = spaces[1] == Space::Outdoors;
        let (before, thickness) = if outer { (OUTER_WALL, OUTER_WALL) } else { (PARTITION / 2.0, PARTITION) };
        let outline = upright(line - out * before, at(out.y, -out.x, 0.0), profile);
        let reveal = if self.plan.kind == Kind::Chapel { STONE } else { PALE_WOOD };
        let lining = Lining { floor: if outer { STONE } else { FLOORBOARDS }, ..Lining::all(reveal) };
        self.structure.passage(spaces, &outline, out * thickness, lining, pane);
        if outer {
            self.structure.trim.add(surround, Pose::from_heading(line, heading_of(-out)));
        }
    }

    fn door(&mut self, place: (i32, [i32; 2], Side)) {
        let surround = trim::open_door(DOOR[0], DOOR[1], DARK_WOOD);
        self.pierce(place, &oblong(DOOR[0], 0.0, DOOR[1]), Filling::OPEN, &surround);
    }

    fn stairs(&mut self) {
        let Some((storey, foot)) = self.plan.stairs else { return };
        let north = self.size.y - OUTER_WALL;
        let middle = north - FLIGHT_WIDTH / 2.0;
        let ceiling = (storey + 1) as f32 * STOREY - PARTITION;
        let hole = rectangle([foot + FLIGHT_OPEN_FROM, north - FLIGHT_WIDTH], [foot + FLIGHT_RUN, north], ceiling);
        let spaces = [storey, storey + 1].map(|storey| self.space_at(storey, foot, middle));
        self.structure.passage(spaces, &hole, at(0.0, 0.0, PARTITION), Lining::all(DARK_WOOD), Filling::OPEN);
        self.furnish(storey, Thing::Stairs, foot, middle, 90.0);
        self.furnish(storey + 1, Thing::Railing, foot, middle, 90.0);
    }

    /// One in every free bay of the front, and in every other bay elsewhere.
    fn windows(&mut self) {
        let [columns, rows] = self.plan.bays;
        let long_walls = (0..columns).flat_map(|x| [([x, 0], SOUTH, x), ([x, rows - 1], NORTH, x)]);
        let end_walls = (0..rows).flat_map(|y| [([0, y], WEST, y), ([columns - 1, y], EAST, y)]);
        let chapel = self.plan.kind == Kind::Chapel;
        for (bay, side, index) in long_walls.chain(end_walls) {
            for storey in 0..if chapel { 1 } else { self.plan.storeys } {
                let behind_stairs = self.plan.stairs.is_some_and(|(lower, foot)| {
                    lower == storey && side == NORTH && (index as f32 * BAY) < foot + FLIGHT_RUN
                });
                let hidden = behind_stairs || chapel && side == EAST;
                if (side == SOUTH || index % 2 == 1) && !hidden && !self.plan.doors.contains(&(storey, bay, side)) {
                    self.window((storey, bay, side));
                }
            }
        }
    }

    /// Windows are solid, so that nobody can be caught in one.
    fn window(&mut self, place @ (storey, bay, side): (i32, [i32; 2], Side)) {
        let filling = Filling { pane: if self.style.glazed { GLASS } else { OPENING }, ..Filling::BARRED };
        if self.plan.kind == Kind::Chapel {
            return self.pierce(place, &ARCHED_WINDOW, filling, &Mesh::default());
        }
        let by_door = |&(level, [x, y], door_side): &(i32, [i32; 2], Side)| {
            (level, door_side) == (storey, side) && (x - bay[0]).abs() + (y - bay[1]).abs() == 1
        };
        let shutters = (!self.plan.doors.iter().any(by_door)).then_some(self.style.shutters);
        let surround = trim::window(WINDOW_WIDTH, WINDOW_HEIGHTS, shutters, (bay[0] + bay[1] + storey) % 2 == 0);
        self.pierce(place, &oblong(WINDOW_WIDTH, WINDOW_HEIGHTS[0], WINDOW_HEIGHTS[1]), filling, &surround);
    }
}
