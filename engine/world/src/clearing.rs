//! Spares whoever walks in the open the search for rooms.

use storm_geometry::{Bounds, Landblock};
use ultraviolet::Vec3;

use crate::block::{Blocks, home_and_neighbours};
use crate::reach::MARGIN;

/// How far round an entity exits are looked for.
const WIDEST: f32 = 8.0;
/// One who is in no clearing looks for one again after going this far.
const STRIDE: f32 = 0.25;

/// A ball outdoors that no exit meets. Whatever is inside it is in no room.
#[derive(Clone, Copy)]
pub(crate) struct Clearing {
    landblock: Landblock,
    centre: Vec3,
    radius: f32,
}

impl Clearing {
    /// Says whether `sphere` is in a clearing. `last` is the one that was found for it before.
    pub(crate) fn keep_round(last: &mut Option<Self>, home: Landblock, sphere: (Vec3, f32), blocks: &Blocks) -> bool {
        let (centre, radius) = sphere;
        match last {
            Some(clearing) if clearing.holds(home, sphere) => true,
            Some(clearing) if (centre - clearing.centre).mag_sq() < STRIDE * STRIDE => false,
            _ => last.insert(Self::find(home, centre, radius.max(0.0) + WIDEST, blocks)).holds(home, sphere),
        }
    }

    /// The widest round `centre`, up to `radius`.
    fn find(landblock: Landblock, centre: Vec3, mut radius: f32, blocks: &Blocks) -> Self {
        for block in home_and_neighbours(landblock, blocks).filter(|block| block.interior.has_exits) {
            let centre = centre + landblock.offset_from(block.landblock);
            let near = block.interior.near(Bounds { min: centre, max: centre }.grown(radius));
            for exit in near.flat_map(|(_, cell)| cell.exits()) {
                radius = radius.min(Bounds::around(exit.polygon.corners.iter().copied()).distance_to(centre));
            }
        }
        Self { landblock, centre, radius }
    }

    fn holds(&self, landblock: Landblock, (centre, radius): (Vec3, f32)) -> bool {
        landblock == self.landblock && (centre - self.centre).mag() + radius + 4.0 * MARGIN < self.radius
    }
}
