//! Roughly where a mesh has triangles.

use storm_geometry::Bounds;
use ultraviolet::Vec3;

/// A box cut into 8 x 8 x 8 cells, with a bit for each that a triangle may touch.
#[derive(Clone)]
pub(crate) struct Occupancy {
    bounds: Bounds,
    slices: [u64; 8],
}

impl Occupancy {
    pub(super) fn new(bounds: Bounds, triangles: impl Iterator<Item = [Vec3; 3]>) -> Self {
        let mut occupancy = Self { bounds, slices: [0; 8] };
        for triangle in triangles {
            let (bits, slices) = occupancy.cells(&Bounds::around(triangle));
            occupancy.slices[slices].iter_mut().for_each(|slice| *slice |= bits);
        }
        occupancy
    }

    /// The cells that `part` touches: their bits in a slice, and the slices.
    fn cells(&self, part: &Bounds) -> (u64, std::ops::RangeInclusive<usize>) {
        let per_metre =
            Vec3::broadcast(8.0) / (self.bounds.max - self.bounds.min).max_by_component(Vec3::broadcast(0.001));
        let cell = |point: Vec3| ((point - self.bounds.min) * per_metre).as_array().map(|it| (it as usize).min(7));
        let ([west, south, low], [east, north, high]) = (cell(part.min), cell(part.max));
        let row: u64 = (2 << east) - (1 << west);
        ((south..=north).map(|y| row << (8 * y)).sum(), low..=high)
    }

    pub(super) fn may_touch(&self, part: &Bounds) -> bool {
        self.bounds.overlaps(part) && {
            let (bits, slices) = self.cells(part);
            self.slices[slices].iter().any(|slice| slice & bits != 0)
        }
    }
}
