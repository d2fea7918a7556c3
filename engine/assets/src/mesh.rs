//! Triangles on the device, in runs that each belong to one batch.

mod build;

use std::sync::Arc;

use storm_geometry::{Bounds, Polygon};
use ultraviolet::Vec3;

pub(crate) use build::{Source, check_corners};

use crate::TextureClass;
use crate::detail::Usage;
use crate::material::{Cover, Material};
use crate::store::Span;

/// Draws that share a pipeline and a texture array, and so go into one command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Batch {
    /// Solid surfaces.
    Opaque(TextureClass),
    /// Surfaces with an alpha test.
    CutOut(TextureClass),
    /// Terrain.
    Ground,
}

impl Batch {
    /// How many there are.
    pub const COUNT: usize = 2 * TextureClass::COUNT + 1;
    /// In drawing order.
    pub const ALL: [Self; Self::COUNT] = {
        let (mut all, mut class) = ([Self::Ground; Self::COUNT], 0);
        while class < TextureClass::COUNT {
            all[class] = Self::Opaque(TextureClass::ALL[class]);
            all[TextureClass::COUNT + class] = Self::CutOut(TextureClass::ALL[class]);
            class += 1;
        }
        all
    };

    /// Its place in [`Self::ALL`].
    pub fn index(self) -> usize {
        match self {
            Self::Opaque(class) => class.index(),
            Self::CutOut(class) => TextureClass::COUNT + class.index(),
            Self::Ground => Self::COUNT - 1,
        }
    }
}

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

/// Triangles that lie together in the index buffer.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// The index of their [`Batch`].
    pub batch: u8,
    /// The texture array that they read.
    pub class: TextureClass,
    /// Whether they are blended and yet write depth, as a clip map does whatever its blending.
    pub is_blended_clip_map: bool,
    /// Their first index.
    pub first_index: u32,
    /// Three for each.
    pub index_count: u32,
    /// Added to each index.
    pub first_vertex: u32,
}

impl Run {
    /// The same triangles, to be blended with no depth written.
    #[inline]
    pub fn without_depth(&self) -> Self {
        Self { is_blended_clip_map: false, ..*self }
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
    /// The doorways of a shell.
    pub openings: Vec<Opening>,
    /// Round all that it draws.
    pub bounds: Bounds,
    /// Its vertices.
    pub vertices: Arc<Span>,
    _indices: Arc<Span>,
    materials: Vec<Option<Arc<Material>>>,
}

impl Mesh {
    /// Each run, and whether it is blended.
    #[inline]
    pub fn runs(&self) -> impl Iterator<Item = (Run, bool)> {
        self.solid.iter().map(|&run| (run, false)).chain(self.blended.iter().map(|blended| (blended.run, true)))
    }

    /// Whether this room or shell draws `polygon`, one of its portals, as glass or a lattice.
    pub fn glazes(&self, polygon: &storm_dat::Polygon) -> bool {
        drawn(&self.materials, polygon.pos_surface, Usage::Room).is_some()
    }
}

/// In rooms and shells, untextured polygons are portals and are left out.
fn drawn(materials: &[Option<Arc<Material>>], slot: i16, usage: Usage) -> Option<&Material> {
    let material = materials.get(slot as usize)?.as_deref()?;
    (material.cover != Cover::Invisible && (material.is_textured || usage == Usage::Object)).then_some(material)
}
