//! Dungeon cells on a 10 m grid. Cells of one form share a shape, and are only ever moved by whole metres, so their
//! portals meet exactly.

use std::collections::BTreeMap;

use storm_dat::{EnvCell, Environment};
use storm_geometry::Pose;
use ultraviolet::Vec3;

use super::layout::{Layout, environment_id};
use super::{Enclosure, Filling, Lining, Portal, Space};
use crate::art::material::*;
use crate::measures::HALL_HEIGHT;
use crate::records::{Records, frame};
use crate::shape::mesh::{cuboid, prism};
use crate::shape::{at, facing, oblong, reversed, upright};

pub(crate) const TILE: f32 = 10.0;
/// From one level down to the next.
pub(crate) const DROP: f32 = 6.0;
pub(crate) const CORRIDOR_HEIGHT: f32 = 3.75;
pub(crate) const JUNCTION_HEIGHT: f32 = 4.5;
/// North, east, south and west.
pub(crate) const SIDES: [Vec3; 4] = [at(0.0, 1.0, 0.0), at(1.0, 0.0, 0.0), at(0.0, -1.0, 0.0), at(-1.0, 0.0, 0.0)];
pub(crate) const SOUTH: usize = 2;

const ARCH: [[f32; 2]; 6] =
    [[-2.0, 0.0], [2.0, 0.0], [2.0, 2.75], [1.25, CORRIDOR_HEIGHT], [-1.25, CORRIDOR_HEIGHT], [-2.0, 2.75]];
const LININGS: [Lining; 3] = [
    Lining { floor: FLAGSTONES, wall: SANDSTONE, ceiling: BRICK },
    Lining { floor: FLAGSTONES, wall: STONE, ceiling: ROCK },
    Lining { floor: FLAGSTONES, wall: MOSSY_STONE, ceiling: MOSSY_STONE },
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Form {
    /// Straight, between two opposite sides.
    Corridor,
    /// From north down to south.
    Ramp,
    /// Square, with a stub of corridor to each open side, and so concave.
    Junction,
    /// The same, but eight-sided and domed.
    Chamber,
    /// Fills its square, and has no wall towards another hall.
    Hall,
}

pub(crate) struct Tile {
    /// The middle of its floor; for a ramp, at the height of its top.
    pub(crate) origin: Vec3,
    pub(crate) form: Form,
    /// The tile that each side opens into.
    pub(crate) links: [Option<usize>; 4],
    pub(crate) statics: Vec<(u32, Pose)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Opening {
    None,
    Arch,
    Whole,
}

/// Adds the tiles' environment to `records`, under `number`.
pub(crate) fn lay_out(tiles: &[Tile], number: u16, records: &mut Records) -> Layout {
    let mut environment = Environment { id: environment_id(number), cells: Vec::new() };
    let (mut shapes, mut cells) = (BTreeMap::new(), Vec::new());
    for tile in tiles {
        let openings = tile.links.map(|link| match link {
            None => Opening::None,
            Some(other) if tile.form == Form::Hall && tiles[other].form == Form::Hall => Opening::Whole,
            Some(_) => Opening::Arch,
        });
        let lining = (-tile.origin.z / DROP) as usize % LININGS.len();
        let (cell_structure, surfaces, room) = shapes.entry((tile.form, openings, lining)).or_insert_with(|| {
            let room = room(tile.form, openings, LININGS[lining]);
            let (key, (shape, surfaces)) = (environment.cells.len(), room.shape());
            environment.cells.push((key as u32, shape));
            (key as u16, surfaces, room)
        });
        let links = tile.links.iter().enumerate().filter_map(|(side, &link)| Some((side, link?)));
        for (portal, (side, other)) in room.portals.iter_mut().zip(links) {
            (portal.to, portal.back) =
                (Space::Room(other), tiles[other].links[..(side + 2) % 4].iter().flatten().count());
        }
        room.statics.clone_from(&tile.statics);
        cells.push(EnvCell {
            surfaces: surfaces.clone(),
            environment_id: environment.id,
            cell_structure: *cell_structure,
            position: frame(Pose::from_heading(tile.origin, 0.0)),
            cell_portals: room.portals.iter().enumerate().map(|(key, portal)| portal.record(key)).collect(),
            static_objects: room.stabs(),
            ..EnvCell::default()
        });
    }
    records.add(&environment);
    Layout::of_cells(cells)
}

/// An outline across one side, this far from the middle.
fn across(side: usize, distance: f32, profile: &[[f32; 2]]) -> Vec<Vec3> {
    upright(SIDES[side] * distance, SIDES[(side + 1) % 2], profile)
}

fn room(form: Form, openings: [Opening; 4], lining: Lining) -> Enclosure {
    const HALF: f32 = TILE / 2.0;
    let open = || (0..4).filter(|&side| openings[side] != Opening::None);
    let fall = at(0.0, 0.0, if form == Form::Ramp { -DROP } else { 0.0 });
    let square = |half: f32, height: f32| cuboid(at(-half, -half, 0.0), at(half, half, height));
    let (mut solid, reach) = match form {
        Form::Corridor | Form::Ramp => {
            let side = open().next().unwrap_or(0);
            (prism(&across(side, HALF, &ARCH), fall - SIDES[side] * TILE), HALF)
        }
        Form::Junction => (square(3.0, JUNCTION_HEIGHT), 3.0),
        Form::Chamber => (chamber(), 4.5),
        Form::Hall => (square(HALF, HALL_HEIGHT), HALF),
    };
    let mut room = Enclosure::default();
    for side in open() {
        if reach < HALF {
            room.joins.push(across(side, reach, &ARCH));
            solid.extend(prism(&across(side, reach, &ARCH), SIDES[side] * (HALF - reach)).into_iter().skip(1));
        }
        let whole = oblong(TILE, 0.0, HALL_HEIGHT);
        let outline = across(side, HALF, if openings[side] == Opening::Whole { &whole } else { &ARCH });
        let outline = crate::shape::moved(&outline, if side == SOUTH { fall } else { Vec3::zero() });
        let outline = facing(&outline, -SIDES[side]);
        room.portals.push(Portal { outline, to: Space::Outdoors, back: 0, filling: Filling::OPEN, exact: true });
    }
    Enclosure { faces: lining.line(&solid), ..room }
}

fn chamber() -> Vec<Vec<Vec3>> {
    const CORNERS: [[f32; 2]; 8] =
        [[4.5, -2.5], [4.5, 2.5], [2.5, 4.5], [-2.5, 4.5], [-4.5, 2.5], [-4.5, -2.5], [-2.5, -4.5], [2.5, -4.5]];
    let rings = [(1.0, 0.0), (1.0, 4.25), (0.5, HALL_HEIGHT)]
        .map(|(scale, z)| CORNERS.map(|[x, y]| at(x * scale, y * scale, z)));
    let band = |low: usize, corner: usize| {
        let next = (corner + 1) % CORNERS.len();
        vec![rings[low][corner], rings[low][next], rings[low + 1][next], rings[low + 1][corner]]
    };
    let sides = (0..CORNERS.len()).flat_map(|corner| [band(0, corner), band(1, corner)]);
    sides.chain([reversed(&rings[0]), rings[2].to_vec()]).collect()
}
