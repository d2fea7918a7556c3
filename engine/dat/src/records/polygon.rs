//! Polygons, and what each of their sides shows.

use super::Vertex;
use crate::Fault;
use crate::wire::{Reader, Wire, Writer};
use smallvec::SmallVec;

// The bits of `stippling`.
const BACK_REPEATS: u8 = 2;
const NO_POS_UVS: u8 = 4;
const NO_NEG_UVS: u8 = 8;

structs! {
    /// A convex polygon whose front is counter-clockwise.
    #[derive(Default)]
    struct Polygon {
        /// 1 and 2: the front and back textures repeat; 4 and 8: there are no front and back UV indices.
        stippling: u8,
        /// 0 for a front alone, [`Self::SHARED_BACK`] or [`Self::OWN_BACK`].
        sides_type: i32,
        /// An index into the owner's surfaces, or −1.
        pos_surface: i16,
        neg_surface: i16,
        /// Vertex keys.
        vertex_ids: SmallVec<[i16; 8]>,
        /// Which UV of its vertex each corner takes. Without these, each takes the first.
        pos_uv_indices as "PosUVIndices": Option<SmallVec<[u8; 16]>>,
        /// Stored only with [`Self::OWN_BACK`].
        neg_uv_indices as "NegUVIndices": Option<SmallVec<[u8; 16]>>,
    }
}

/// A polygon's front, or a back that has a surface of its own.
#[derive(Clone, Copy, Debug)]
pub struct PolygonSide<'a> {
    /// Whose it is.
    pub polygon: &'a Polygon,
    /// An index into the owner's surfaces, which may be out of range.
    pub surface: usize,
    /// Whether it faces away from the front.
    pub is_back: bool,
    /// Whether it is a front that also shows from behind.
    pub is_two_sided: bool,
    repeats: bool,
    uv_indices: &'a [u8],
}

impl Polygon {
    /// The `sides_type` whose back reuses the front's surface and UVs.
    pub const SHARED_BACK: i32 = 1;
    /// The `sides_type` whose back has its own.
    pub const OWN_BACK: i32 = 2;

    /// The front, and then the back if that has a surface of its own.
    pub fn sides(&self) -> impl Iterator<Item = PolygonSide<'_>> {
        let front = PolygonSide {
            polygon: self,
            surface: self.pos_surface as usize,
            is_back: false,
            is_two_sided: self.sides_type == Self::SHARED_BACK,
            repeats: self.stippling != 0,
            uv_indices: self.pos_uv_indices.as_deref().unwrap_or_default(),
        };
        let back = PolygonSide {
            surface: self.neg_surface as usize,
            is_back: true,
            repeats: self.stippling & BACK_REPEATS != 0,
            uv_indices: self.neg_uv_indices.as_deref().unwrap_or_default(),
            ..front
        };
        [front].into_iter().chain((self.sides_type == Self::OWN_BACK).then_some(back))
    }
}

impl PolygonSide<'_> {
    /// Which UV of its vertex a corner takes.
    pub fn uv_index(&self, corner: usize) -> u8 {
        self.uv_indices.get(corner).copied().unwrap_or(0)
    }

    /// The texture coordinates of the corner at `vertex`; zero if that lacks them.
    pub fn uv(&self, corner: usize, vertex: &Vertex) -> [f32; 2] {
        vertex.uvs.get(usize::from(self.uv_index(corner))).copied().unwrap_or_default()
    }
}

/// For each of so many `surfaces`, whether its texture repeats; `None` if no side has it. One that repeats decides.
pub fn repeats_by_surface(polygons: &[(u16, Polygon)], surfaces: usize) -> Vec<Option<bool>> {
    let mut all = vec![None; surfaces];
    for side in polygons.iter().flat_map(|(_, polygon)| polygon.sides()) {
        if let Some(repeats) = all.get_mut(side.surface) {
            *repeats.get_or_insert(false) |= side.repeats;
        }
    }
    all
}

impl Wire for Polygon {
    const MIN_SIZE: usize = 10;

    #[inline]
    fn read(r: &mut Reader) -> Result<Self, Fault> {
        let [corners, stippling]: [u8; 2] = r.read()?;
        let sides_type = r.read()?;
        let [pos_surface, neg_surface] = r.read()?;
        let vertex_ids = r.chunks(corners.into())?.iter().copied().map(i16::from_le_bytes).collect();
        let mut indices = |stored: bool| stored.then(|| r.bytes(corners.into()).map(SmallVec::from_slice)).transpose();
        let pos_uv_indices = indices(stippling & NO_POS_UVS == 0)?;
        let neg_uv_indices = indices(sides_type == Self::OWN_BACK && stippling & NO_NEG_UVS == 0)?;
        Ok(Self { stippling, sides_type, pos_surface, neg_surface, vertex_ids, pos_uv_indices, neg_uv_indices })
    }

    fn write(&self, w: &mut Writer) {
        let sides = [(NO_POS_UVS, &self.pos_uv_indices), (NO_NEG_UVS, &self.neg_uv_indices)];
        let sides = &sides[..if self.sides_type == Self::OWN_BACK { 2 } else { 1 }];
        let stippling = (sides.iter())
            .fold(self.stippling, |bits, (absent, list)| if list.is_some() { bits & !absent } else { bits | absent });
        w.count::<u8>(self.vertex_ids.len()).put(&stippling).put(&self.sides_type);
        w.put(&[self.pos_surface, self.neg_surface]).many(&self.vertex_ids);
        for indices in sides.iter().filter_map(|(_, list)| list.as_ref()) {
            assert_eq!(indices.len(), self.vertex_ids.len(), "a polygon needs one UV index for each corner");
            w.many(indices);
        }
    }
}
