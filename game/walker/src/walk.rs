//! A human walking from point to point, with no window.

use std::sync::Arc;

use storm_dat::Dats;
use storm_geometry::{CellId, Landblock, Place, Pose, heading_of};
use storm_physics::{Body, PlacementError, TICK};
use ultraviolet::{Vec2, Vec3};

use crate::skills::WALK_SPEED;
use crate::{Scenery, Surroundings};

/// A point is reached from this near.
const ARRIVAL: f32 = 0.02;
/// A walker is blocked after a second on the ground that brings it less than a millimetre nearer.
const PROGRESS: f32 = 0.001;
const PATIENCE_TICKS: u32 = 30;
/// A fall or slide that lasts longer, a minute, is taken to be endless.
const FALL_TICKS: u32 = 1800;
/// No coordinate of a target may be larger: twice the width of the map.
const FARTHEST: f32 = 100_000.0;

/// How a [`walk`] ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Walked {
    /// The last cell.
    pub cell: CellId,
    /// The feet, from the corner of that cell's landblock.
    pub position: Vec3,
    /// Each cell as it was entered, beginning with the first.
    pub cells: Vec<CellId>,
    /// Whether every target was reached.
    pub arrived: bool,
    /// Whether the walker ended on something that can be walked on.
    pub on_ground: bool,
}

/// Why a [`walk`] could not begin.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum WalkError {
    /// The region could not be read.
    #[error(transparent)]
    Dats(#[from] storm_dat::Error),
    /// There is nowhere to stand at the start.
    #[error(transparent)]
    Start(#[from] PlacementError),
    /// A target is not a point of the map.
    #[error("cannot walk to {0},{1}: coordinates must be numbers between -100000 and 100000")]
    Target(f32, f32),
}

/// Walks a human straight towards each target in turn, until within 2 cm of it or blocked. Targets count from the
/// landblock of `from`. Being blocked is not an error: the walk goes on to the next target.
pub fn walk(dats: Arc<Dats>, scenery: Scenery, from: Place, targets: &[Vec2]) -> Result<Walked, WalkError> {
    if let Some(bad) = targets.iter().find(|target| !(target.x.abs() <= FARTHEST && target.y.abs() <= FARTHEST)) {
        return Err(WalkError::Target(bad.x, bad.y));
    }
    let (mut world, mut body) = (Surroundings::new(dats, scenery)?, Body::human());
    world.load_now(from.cell);
    world.space().place(&mut body, from)?;
    let mut walker = Walker { world, body, cells: vec![body.cell] };
    walker.land();
    let reached = targets.iter().filter(|&&target| walker.go_to(target, from.cell.landblock())).count();
    let Walker { body, cells, .. } = walker;
    Ok(Walked {
        cell: body.cell,
        position: body.pose.origin,
        cells,
        arrived: reached == targets.len(),
        on_ground: body.on_ground(),
    })
}

struct Walker {
    world: Surroundings,
    body: Body,
    cells: Vec<CellId>,
}

impl Walker {
    fn tick(&mut self, displacement: Vec3) {
        self.world.space().step(&mut self.body, displacement, TICK);
        if self.cells.last() != Some(&self.body.cell) {
            self.cells.push(self.body.cell);
            self.world.load_now(self.body.cell);
        }
    }

    /// Waits until the walker stands still on the ground, and says whether it came to.
    fn land(&mut self) -> bool {
        self.body.stride = Vec3::zero();
        (0..FALL_TICKS).any(|_| {
            let has_landed = self.body.on_ground() && self.body.velocity == Vec3::zero();
            if !has_landed {
                self.tick(Vec3::zero());
            }
            has_landed
        })
    }

    fn go_to(&mut self, target: Vec2, landblock: Landblock) -> bool {
        let (mut nearest, mut idle_ticks) = (f32::MAX, 0);
        while idle_ticks < PATIENCE_TICKS && self.land() {
            let way =
                (target.xyz() + landblock.offset_from(self.body.cell.landblock()) - self.body.pose.origin).xy().xyz();
            let distance = way.mag();
            if distance <= ARRIVAL {
                return true;
            }
            let is_nearer = nearest - distance > PROGRESS;
            (nearest, idle_ticks) = if is_nearer { (distance, 0) } else { (nearest, idle_ticks + 1) };
            self.body.pose = Pose::from_heading(self.body.pose.origin, heading_of(way));
            self.body.stride = way * (WALK_SPEED / distance);
            self.tick(way * (WALK_SPEED * TICK / distance).min(1.0));
        }
        self.land();
        false
    }
}
