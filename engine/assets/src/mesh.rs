//! Triangles on the device with their materials, in runs.

mod build;
mod geometry;
mod occupancy;
mod run;
mod trim;
mod veiled;

use std::sync::Arc;

use storm_geometry::{Bounds, Polygon};
use ultraviolet::Vec3;

pub(crate) use self::build::{Coat, Source, Triangles, check_corners};
pub(crate) use self::geometry::Geometry;
pub use self::run::{Run, SHEAF};
pub use self::veiled::Veiled;
use crate::material::Table;
use crate::store::Span;

/// How a detail level turns towards the eye. The values are the stored degrade modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Facing {
    /// It does not.
    Fixed = 1,
    /// Its y axis points away from the eye.
    Freely = 2,
    /// It swings round its x axis.
    AboutX = 3,
    /// It swings round its y axis.
    AboutY = 4,
    /// It swings round its z axis, as foliage cards do.
    AboutZ = 5,
}

impl Facing {
    pub(crate) fn from_mode(mode: u32) -> Self {
        let turning = [Self::Freely, Self::AboutX, Self::AboutY, Self::AboutZ];
        turning.into_iter().find(|&facing| facing as u32 == mode).unwrap_or(Self::Fixed)
    }
}

/// Blended triangles, which are sorted as one.
#[derive(Clone, Copy, Debug)]
pub struct BlendedRun {
    /// The triangles.
    pub run: Run,
    /// The point that they are sorted by.
    pub centre: Vec3,
}

/// A portal polygon of a building's shell.
#[derive(Clone, Debug)]
pub struct Opening {
    /// An index into the building's portals.
    pub portal: u16,
    /// As stored, so facing either way.
    pub polygon: Polygon,
    /// Whether the polygon is also drawn.
    pub is_glazed: bool,
}

/// What a shell shows to the outdoors.
#[derive(Default)]
pub struct Facade {
    /// Its doorways.
    pub openings: Vec<Opening>,
    /// Its opaque triangles, anticlockwise from the front.
    pub opaque: Vec<[Vec3; 3]>,
}

/// Triangles on the device.
pub struct Mesh {
    /// The GfxObj that it was made from; 0 for a room.
    pub model: u32,
    /// How it turns.
    pub facing: Facing,
    /// Its opaque and cut-out triangles.
    pub solid: Vec<Run>,
    /// The rest.
    pub blended: Vec<BlendedRun>,
    /// Empty unless it is a shell.
    pub facade: Arc<Facade>,
    /// Round all that it draws.
    pub bounds: Bounds,
    geometry: Arc<Geometry>,
    _table: Arc<Table>,
}

impl Mesh {
    /// A room's panes are sorted one by one; whatever has a `sort_centre` is sorted as a whole.
    pub(crate) fn new(geometry: Arc<Geometry>, table: Arc<Table>, sort_centre: Option<Vec3>) -> Self {
        let (mut solid, mut blended): (Vec<Run>, Vec<BlendedRun>) = Default::default();
        for (run, middle) in geometry.runs(&table) {
            if !run.cover().is_blended() {
                if !solid.last_mut().is_some_and(|last| last.absorbs(&run)) {
                    solid.push(run);
                }
            } else if !blended.last_mut().is_some_and(|last| sort_centre.is_some() && last.run.absorbs(&run)) {
                blended.push(BlendedRun { run, centre: sort_centre.unwrap_or(middle) });
            }
        }
        let (facade, bounds) = (Arc::default(), geometry.bounds);
        Self { model: 0, facing: Facing::Fixed, solid, blended, facade, bounds, geometry, _table: table }
    }

    pub(crate) fn of_model(self, model: u32, facing: Facing, facade: Arc<Facade>) -> Self {
        Self { model, facing, facade, ..self }
    }

    /// The solid runs, and then the blended.
    #[inline]
    pub fn runs(&self) -> impl Iterator<Item = Run> {
        self.solid.iter().copied().chain(self.blended.iter().map(|blended| blended.run))
    }

    /// Its vertices, which other meshes may share.
    pub fn vertices(&self) -> &Span {
        &self.geometry.vertices
    }

    /// Whether any of it, as it is stored and not as it turns, may lie in a box of its own space.
    pub fn may_touch(&self, part: &Bounds) -> bool {
        self.geometry.occupancy.may_touch(part)
    }
}
