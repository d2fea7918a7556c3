//! What lets the sky be drawn in fewer layers.

use storm_dat::GfxObj;

use super::surfaces::Slots;
use crate::detail::Usage;
use crate::mesh::{Facing, Mesh, Triangles, Veiled};
use crate::{Assets, Shape};

impl Assets {
    /// The first level of `shape`, unless it turns. Its slots come first in the shape's table, so they agree.
    fn first_level<'a>(&self, shape: &'a Shape) -> Option<(Triangles, &'a Mesh)> {
        let mesh = shape.levels[0].mesh.as_deref().filter(|mesh| mesh.facing == Facing::Fixed)?;
        let object: GfxObj = self.dats.get(mesh.model).ok()?;
        Some((self.triangles(&object, Facing::Fixed, &mut Slots::new(Usage::Object, false)).0, mesh))
    }

    /// If `shape` is an opaque dome that is closed all round, how far from its origin an eye sees nothing else.
    pub fn hollow_of(&self, shape: &Shape) -> Option<f32> {
        self.first_level(shape)?.0.hollow()
    }

    /// `lower` with `upper` over it as one mesh, if they lie on the same triangles.
    pub fn veiled(&self, lower: &Shape, upper: &Shape) -> Option<Veiled> {
        // Nearly all pairs fail this, which spares reading them again.
        let (outer, inner) = (lower.bounds.grown(0.01), upper.bounds);
        (outer.union(&inner) == outer).then_some(())?;
        let (lower, upper) = (self.first_level(lower)?, self.first_level(upper)?);
        self.warnings.once(Veiled::new(&self.store, [(&lower.0, lower.1), (&upper.0, upper.1)])?)
    }
}
