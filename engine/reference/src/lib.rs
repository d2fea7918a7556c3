//! A ray caster that says what each pixel must show, and judges rendered frames by it.
//!
//! A pixel's ray starts in the viewer's cell, or outdoors. It ends at the nearest opaque surface of that space, and
//! changes space at each portal that it meets first. The polygons come straight from the dat files; the engine gives
//! only poses and levels of detail. This crate must never depend on the engine's meshes, world or visibility code:
//! its worth is that it reads the rules a second time.

mod cutout;
mod judge;
mod library;
mod mesh;
mod part;
mod rooms;
mod scene;
mod shadows;
mod stage;
mod tree;
mod walk;

use storm_geometry::{Bounds, Landblock, ObjectId, Pose, Position};
use ultraviolet::{Rotor3, Vec3};

pub use judge::{Judgement, Verdict};
pub use scene::Scene;
pub use shadows::Sunlight;

/// A camera. Rays pass through the centres of square pixels, which are listed row by row from the top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// At least 1 mm inside the portals of its cell. The near plane is 0.1 mm ahead of it.
    pub eye: Position,
    /// Of unit length.
    pub right: Vec3,
    /// Of unit length.
    pub up: Vec3,
    /// Of unit length. Depth is measured along it.
    pub forward: Vec3,
    /// In radians.
    pub vertical_fov: f32,
    /// Width and height in pixels.
    pub size: [u32; 2],
}

/// What the engine chose for one frame. It can be asked about things that it did not draw.
///
/// By default everything is at its finest, and there are no live objects.
pub trait Details: Sync {
    /// An index into this part's list of detail levels; too large a one means the last.
    fn level(&self, _object: ObjectId, _part: u16) -> usize {
        0
    }

    /// Whether this part is left out, because it is beyond the objects' distance, or far and hidden by fog.
    fn is_lost(&self, _object: ObjectId, _part: u16) -> bool {
        false
    }

    /// Whether this landblock's ground is [`storm_geometry::coarse_triangles`].
    fn ground_is_coarse(&self, _landblock: Landblock) -> bool {
        false
    }

    /// The objects that are not in the dat files.
    fn live(&self) -> &[LiveObject] {
        &[]
    }
}

/// An object that can move, as posed for one frame.
#[derive(Clone, Debug, PartialEq)]
pub struct LiveObject {
    /// Its [`ObjectId::Live`].
    pub guid: u32,
    /// The cell is its home.
    pub position: Position,
    /// Of the whole object.
    pub rotation: Rotor3,
    /// In its own frame. It is seen from the spaces that this box reaches.
    pub reach: Bounds,
    /// What is drawn of it.
    pub parts: Vec<LivePart>,
}

/// One rigid piece of a [`LiveObject`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LivePart {
    /// Its place among the object's parts.
    pub index: u16,
    /// The GfxObj drawn.
    pub model: u32,
    /// That of its detail level: 2 to 5 turn it towards the eye.
    pub mode: u32,
    /// In the object's landblock, before any such turn.
    pub pose: Pose,
    /// Along its own axes.
    pub scale: Vec3,
}

/// What a pixel shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shown {
    /// The sky.
    Nothing,
    /// A portal to a missing cell, or the sixteenth crossing between outdoors and indoors.
    Fog,
    /// A polygon.
    Surface {
        /// Whose it is. Coarse ground may name any land cell of its landblock.
        object: ObjectId,
        /// 0 for ground and rooms.
        part: u16,
        /// The GfxObj drawn; 0 for ground and rooms.
        model: u32,
        /// The polygon's key; 0 for ground.
        polygon: u16,
    },
}
