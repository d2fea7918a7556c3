//! A landblock's ground: the triangles that drawing, collision and scenery all share.

use storm_dat::LandBlock;
use ultraviolet::Vec3;

use crate::{CELL_SIDE, Landblock};

/// The corners of a land cell: south-west, south-east, north-east, north-west.
const CORNERS: [(usize, usize); 4] = [(0, 0), (1, 0), (1, 1), (0, 1)];

/// How much of a land cell or landblock is water.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Water {
    /// None of it.
    Dry,
    /// Some of it.
    Partly,
    /// All of it.
    Wholly,
}

/// The ground at one spot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    /// Of the drawn surface.
    pub height: f32,
    /// Of the triangle there.
    pub normal: Vec3,
}

/// The 9 x 9 vertices of one landblock. Vertex `(x, y)` has index `9 * x + y`.
#[derive(Clone, Debug)]
pub struct Terrain {
    /// Whose ground this is.
    pub landblock: Landblock,
    heights: [f32; 81],
    words: [u16; 81],
}

impl Terrain {
    /// The terrain types from running water to deep sea.
    pub const WATERS: std::ops::RangeInclusive<u8> = 16..=20;

    /// Looks the record's heights up in the region's table.
    pub fn new(landblock: Landblock, record: &LandBlock, height_table: &[f32]) -> Self {
        let height = |index: u8| height_table.get(usize::from(index)).copied().filter(|height| height.is_finite());
        Self { landblock, heights: record.height.map(|index| height(index).unwrap_or(0.0)), words: record.terrain }
    }

    /// The position of a vertex.
    pub fn vertex(&self, index: usize) -> Vec3 {
        Vec3::new((index / 9) as f32 * CELL_SIDE, (index % 9) as f32 * CELL_SIDE, self.heights[index])
    }

    /// A vertex's terrain type, from 0 to 31.
    pub fn kind(&self, index: usize) -> u8 {
        (self.words[index] >> 2 & 31) as u8
    }

    /// A vertex's two road bits; anything but 0 is road.
    pub fn road(&self, index: usize) -> u8 {
        (self.words[index] & 3) as u8
    }

    /// Which of its terrain type's 32 scene lists a vertex takes.
    pub fn scene_slot(&self, index: usize) -> u8 {
        (self.words[index] >> 11) as u8
    }

    /// The whole-map coordinates of vertex or land cell `(x, y)`.
    pub fn global(&self, x: usize, y: usize) -> (u32, u32) {
        (u32::from(self.landblock.x) * 8 + x as u32, u32::from(self.landblock.y) * 8 + y as u32)
    }

    /// The land cell under a point, or the nearest one.
    pub fn cell_at(x: f32, y: f32) -> (usize, usize) {
        (((x / CELL_SIDE) as usize).min(7), ((y / CELL_SIDE) as usize).min(7))
    }

    /// The vertices of land cell `(x, y)`: south-west, south-east, north-east, north-west.
    pub fn cell_corners(x: usize, y: usize) -> [usize; 4] {
        CORNERS.map(|(east, north)| 9 * (x + east) + y + north)
    }

    /// Whether land cell `(x, y)` is cut into its two triangles from south-west to north-east.
    pub fn cut_rises_eastward(&self, x: usize, y: usize) -> bool {
        let (x, y) = self.global(x, y);
        let hash = (0x0CCA_C033_u32.wrapping_mul(x).wrapping_add(0x6C1A_C587).wrapping_mul(y))
            .wrapping_sub(0x421B_E3BD_u32.wrapping_mul(x))
            .wrapping_sub(0x519B_8F25);
        hash >> 31 == 1
    }

    /// The vertices of the two triangles of land cell `(x, y)`, counter-clockwise from above, the southern one first.
    pub fn cell_triangles(&self, x: usize, y: usize) -> [[usize; 3]; 2] {
        let [sw, se, ne, nw] = Self::cell_corners(x, y);
        if self.cut_rises_eastward(x, y) { [[sw, se, ne], [sw, ne, nw]] } else { [[sw, se, nw], [ne, nw, se]] }
    }

    /// All 128 triangles.
    pub fn triangles(&self) -> impl Iterator<Item = [usize; 3]> {
        (0..64).flat_map(|cell| self.cell_triangles(cell / 8, cell % 8))
    }

    /// The ground under a point of the landblock.
    pub fn ground(&self, x: f32, y: f32) -> Ground {
        let (cell_x, cell_y) = Self::cell_at(x, y);
        let (u, v) = (x / CELL_SIDE - cell_x as f32, y / CELL_SIDE - cell_y as f32);
        let southern = if self.cut_rises_eastward(cell_x, cell_y) { u >= v } else { u + v <= 1.0 };
        self.on_triangle(self.cell_triangles(cell_x, cell_y)[usize::from(!southern)], x, y)
    }

    /// How far the straight line between two points of the landblock is above the ground, at least and at most.
    /// `None` if it leaves the landblock.
    pub fn clearance_of(&self, from: Vec3, to: Vec3) -> Option<[f32; 2]> {
        let is_inside = |point: Vec3| [point.x, point.y].iter().all(|it| (0.0..=8.0 * CELL_SIDE).contains(it));
        (is_inside(from) && is_inside(to)).then_some(())?;
        // The ground bends only on the grid's lines and diagonals.
        let bends =
            [(1.0, 0.0), (0.0, 1.0), (1.0, 1.0), (1.0, -1.0)].into_iter().flat_map(|(east, north): (f32, f32)| {
                let [start, end] = [from, to].map(|point| (point.x * east + point.y * north) / CELL_SIDE);
                (start.min(end).floor() as i32 + 1..start.max(end).ceil() as i32)
                    .map(move |line| (line as f32 - start) / (end - start))
            });
        let points = bends.chain([0.0, 1.0]).map(|share| from + (to - from) * share);
        let heights = points.map(|point| point.z - self.ground(point.x, point.y).height);
        Some(heights.fold([f32::INFINITY, f32::NEG_INFINITY], |[least, most], it| [least.min(it), most.max(it)]))
    }

    /// The height of vertex `(x, y)`.
    #[inline]
    pub fn height(&self, x: usize, y: usize) -> f32 {
        self.heights[9 * x + y]
    }

    fn on_triangle(&self, triangle: [usize; 3], x: f32, y: f32) -> Ground {
        let [a, b, c] = triangle.map(|index| self.vertex(index));
        let up = (b - a).cross(c - a);
        Ground { height: a.z - (up.x * (x - a.x) + up.y * (y - a.y)) / up.z, normal: up.normalized() }
    }

    /// Each vertex's normal, from this landblock's triangles alone, as in the original.
    pub fn vertex_normals(&self) -> [Vec3; 81] {
        let mut sums = [Vec3::zero(); 81];
        for triangle in self.triangles() {
            let normal = self.on_triangle(triangle, 0.0, 0.0).normal;
            triangle.into_iter().for_each(|index| sums[index] += normal);
        }
        sums.map(|sum| sum.normalized())
    }

    /// The most by which [`coarse_triangles`] lie above or below the true ground.
    pub fn coarse_error(&self) -> f32 {
        // Two triangulations differ most at a vertex or where their edges cross: at halves and thirds of fine edges.
        const SPOTS: [(f32, f32); 12] = [
            (0., 0.),
            (3., 0.),
            (0., 3.),
            (3., 3.),
            (2., 2.),
            (4., 4.),
            (2., 4.),
            (4., 2.),
            (6., 3.),
            (3., 6.),
            (6., 0.),
            (0., 6.),
        ];
        let mut worst = 0.0_f32;
        for triangle in coarse_triangles() {
            let corners = triangle.map(|index| self.vertex(index));
            let least = corners[0].min_by_component(corners[1]).min_by_component(corners[2]);
            for (east, north) in CORNERS {
                for (sixths_x, sixths_y) in SPOTS {
                    let x = least.x + (east as f32 + sixths_x / 6.0) * CELL_SIDE;
                    let y = least.y + (north as f32 + sixths_y / 6.0) * CELL_SIDE;
                    let spot = Vec3::new(x, y, 0.0);
                    if (0..3).all(|i| (corners[(i + 1) % 3] - corners[i]).cross(spot - corners[i]).z >= -0.01) {
                        worst = worst.max((self.on_triangle(triangle, x, y).height - self.ground(x, y).height).abs());
                    }
                }
            }
        }
        worst
    }

    fn is_water(&self, index: usize) -> bool {
        Self::WATERS.contains(&self.kind(index))
    }

    fn water_among(&self, vertices: impl ExactSizeIterator<Item = usize>) -> Water {
        let all = vertices.len();
        match vertices.filter(|&index| self.is_water(index)).count() {
            0 => Water::Dry,
            wet if wet == all => Water::Wholly,
            _ => Water::Partly,
        }
    }

    /// How much of the landblock is water. One that wholly is stops walkers.
    pub fn water(&self) -> Water {
        self.water_among(0..81)
    }

    /// How much of land cell `(x, y)` is water.
    pub fn cell_water(&self, x: usize, y: usize) -> Water {
        self.water_among(Self::cell_corners(x, y).into_iter())
    }

    /// How far below the drawn surface a body walks.
    pub fn water_depth(&self, x: f32, y: f32) -> f32 {
        let (cell_x, cell_y) = Self::cell_at(x, y);
        let nearest = |metres: f32| ((metres / CELL_SIDE + 0.5) as usize).min(8);
        match self.cell_water(cell_x, cell_y) {
            Water::Dry => 0.0,
            Water::Partly if self.is_water(9 * nearest(x) + nearest(y)) => 0.45,
            Water::Partly => 0.1,
            Water::Wholly => 0.9,
        }
    }
}

/// The 48 triangles that stand in for a distant landblock. They keep every vertex of its border, so they meet any
/// neighbour, coarse or fine, without a crack.
pub fn coarse_triangles() -> impl Iterator<Item = [usize; 3]> {
    const RING: [(usize, usize); 8] = [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1)];
    (0..16).flat_map(|square: usize| {
        let (west, south) = (square / 4 * 2, square % 4 * 2);
        // Fan out from the corner nearest the middle of the landblock, which is never on its border.
        let hub = match (west < 4, south < 4) {
            (false, false) => 0,
            (true, false) => 2,
            (true, true) => 4,
            (false, true) => 6,
        };
        let ring = (0..8)
            .map(move |step| RING[(hub + step) % 8])
            .map(move |(east, north)| (west + east, south + north))
            .filter(|&(x, y)| (x % 2 == 0 && y % 2 == 0) || x % 8 == 0 || y % 8 == 0)
            .map(|(x, y)| 9 * x + y);
        let first = 9 * (west + RING[hub].0) + south + RING[hub].1;
        ring.clone().skip(1).zip(ring.skip(2)).map(move |(second, third)| [first, second, third])
    })
}
