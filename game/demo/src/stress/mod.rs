//! A small world of the arrangements that break portal renderers, one to a scene.

mod buildings;
mod rooms;

use std::io;
use std::path::Path;

use storm_dat::LandBlock;
use storm_geometry::{Landblock, Pose};
use storm_jobs::Pool;
use ultraviolet::Vec3;

use crate::art::material::*;
use crate::build::layout::{FIRST_ROOM, Layout, Site};
use crate::build::{Filling, Lining, Space, Structure};
use crate::land::ground::{Cover, Growth};
use crate::land::terrain_word;
use crate::models::Model;
use crate::places::FEET;
use crate::records::{FIRST_STRUCTURE, Records, setup_id};
use crate::shape::mesh::{Mesh, cuboid};
use crate::shape::{at, oblong, upright};
use crate::world;

/// One scene of [`generate_stress`](crate::generate_stress).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StressScene {
    /// What it holds, such as `hatch`.
    pub name: &'static str,
    /// A `/loc` line for where to stand to see it.
    pub place: String,
}

type Scene = (&'static str, fn(&mut Stage) -> View);

const OPEN_AIR: &[Scene] = &[
    ("row-of-buildings", buildings::row),
    ("wing", buildings::wing),
    ("hillside", buildings::hillside),
    ("hatch", buildings::hatch),
    ("cellar", buildings::cellar),
    ("threshold", buildings::threshold),
    ("overlapping-cells", buildings::overlapping),
    ("concave-room", buildings::concave),
    ("touching-buildings", |stage| buildings::touching(stage, 96.0)),
    ("touching-across-border", |stage| buildings::touching(stage, 192.0)),
    ("many-doorways", buildings::many_doorways),
    ("ten-corners", buildings::ten_corners),
    ("solid-portals", |stage| buildings::filled(stage, Filling::BARRED)),
    ("glass", |stage| buildings::filled(stage, Filling { pane: GLASS, solid: true })),
    ("lattice", |stage| buildings::filled(stage, Filling { pane: LATTICE, solid: true })),
    ("spanning-statics", buildings::spanning_statics),
    ("tall-object", buildings::tall_object),
    ("blend", buildings::blend),
    ("glowing-lattice", buildings::glowing_lattice),
];
const UNDERGROUND: &[Scene] = &[
    ("cell-across-portal", rooms::cell_across_portal),
    ("two-portals", rooms::two_portals),
    ("one-way-portal", rooms::one_way),
    ("unmatched-portals", rooms::unmatched),
    ("missing-cell", rooms::missing),
    ("inexact-portals", rooms::inexact),
    ("far-cells", rooms::far_cells),
    ("great-hall", rooms::great_hall),
];

/// Scenes lie in two rows from this landblock eastward, with empty landblocks between.
const FIRST_BLOCK: Landblock = Landblock { x: 0x40, y: 0x40 };
const SPACING: usize = 3;
const UNDERGROUND_ROW: u8 = 0x20;
/// Of the open-air scenes, in metres.
const GROUND: f32 = 20.0;
/// The hillside rises this much over the land cell north of y = 96.
const HILL: f32 = 12.0;
/// The thickness of an outer wall.
const WALL: f32 = 0.375;
/// Of a flat roof.
const HEIGHT: f32 = 3.5;
const CEILING: f32 = HEIGHT - 0.25;
const DOOR: [[f32; 2]; 4] = oblong(2.0, 0.0, 2.5);
const WINDOW: [[f32; 2]; 4] = oblong(2.0, 1.0, 2.5);
const NORTH: Vec3 = at(0.0, 1.0, 0.0);
const EAST: Vec3 = at(1.0, 0.0, 0.0);
const PANELLED: Lining = Lining { floor: FLOORBOARDS, wall: WAINSCOT, ceiling: JOISTS };
const BRICKED: Lining = Lining { floor: FLAGSTONES, wall: BRICK, ceiling: BOARDS };

/// Where to stand: in the room of this index or outdoors, at a point, with a heading.
struct View(Space, Vec3, f32);

/// What a scene is built on.
struct Stage {
    site: Site,
    /// The landblock to the east, if the scene reaches it.
    neighbour: Option<Site>,
    has_hill: bool,
    portal: Records,
    next_number: u16,
}

impl Stage {
    fn number(&mut self) -> u16 {
        self.next_number += 1;
        self.next_number - 1
    }

    fn layout(&mut self, structure: &Structure) -> Layout {
        Layout::of(structure, self.number(), &mut self.portal)
    }

    fn build(&mut self, structure: &Structure, origin: Vec3) {
        let layout = self.layout(structure);
        self.site.place(&layout, origin, 0.0);
    }

    fn model(&mut self, mesh: Mesh) -> u32 {
        let number = self.number();
        Model::intangible(mesh).store(number, &mut self.portal);
        setup_id(number)
    }
}

impl Structure {
    /// A room one storey high between two corners.
    fn box_room(&mut self, [west, south]: [f32; 2], [east, north]: [f32; 2], lining: Lining) -> Space {
        self.room(lining.line(&cuboid(at(west, south, 0.0), at(east, north, CEILING))))
    }

    /// Cuts through an outer wall, from its foot on the first space's side.
    fn pierce(
        &mut self,
        spaces: [Space; 2],
        [x, y]: [f32; 2],
        onward: Vec3,
        profile: &[[f32; 2]],
        filling: Filling,
    ) -> Space {
        let outline = upright(at(x, y, 0.0), at(onward.y, -onward.x, 0.0), profile);
        self.passage(spaces, &outline, onward * WALL, Lining::all(SANDSTONE), filling)
    }
}

pub(crate) fn generate(folder: &Path, pool: &Pool) -> io::Result<Vec<StressScene>> {
    let (mut portal, mut cell) = (world::library(pool), Records::default());
    let (mut scenes, mut next_number) = (Vec::new(), FIRST_STRUCTURE);
    for (row, level, list) in [(FIRST_BLOCK.y, GROUND, OPEN_AIR), (UNDERGROUND_ROW, 0.0, UNDERGROUND)] {
        for (x, &(name, build)) in (FIRST_BLOCK.x..=u8::MAX).step_by(SPACING).zip(list) {
            let landblock = Landblock { x, y: row };
            let mut stage = Stage { site: Site::new(landblock), neighbour: None, has_hill: false, portal, next_number };
            scenes.push(StressScene { name, place: place(landblock, build(&mut stage)) });
            add_land(&stage, level, &mut cell);
            cell.extend([Some(stage.site), stage.neighbour].into_iter().flatten().map(Site::into_records));
            (portal, next_number) = (stage.portal, stage.next_number);
        }
    }
    world::write(folder, portal, cell)?;
    Ok(scenes)
}

fn place(landblock: Landblock, View(space, feet, heading): View) -> String {
    let cell = match space {
        Space::Outdoors => landblock.land_cell(feet),
        Space::Room(index) => landblock.cell(FIRST_ROOM + index as u16),
    };
    let [w, x, y, z] = Pose::from_heading(feet, heading).quaternion();
    format!("0x{:08X} [{:.6} {:.6} {:.6}] {w:.6} {x:.6} {y:.6} {z:.6}", cell.0, feet.x, feet.y, feet.z + FEET.z)
}

/// The scene's landblock and the eight round it.
fn add_land(stage: &Stage, level: f32, cell: &mut Records) {
    let middle = stage.site.landblock;
    for landblock in middle.and_neighbours() {
        let height = |vertex: usize| {
            let raised = stage.has_hill
                && landblock == middle
                && (3..6).contains(&(vertex / 9))
                && (5..8).contains(&(vertex % 9));
            ((level + if raised { HILL } else { 0.0 }) / 2.0) as u8
        };
        cell.add(&LandBlock {
            id: landblock.terrain_id(),
            has_objects: landblock == middle
                || stage.neighbour.as_ref().is_some_and(|site| site.landblock == landblock),
            terrain: [terrain_word(Cover::Grass, Growth::Nothing); 81],
            height: std::array::from_fn(height),
        });
    }
}
