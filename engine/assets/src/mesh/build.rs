//! Stored polygons made into triangles, slot by slot.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use storm_dat::VertexArray;
use storm_geometry::{Pose, by_key};
use ultraviolet::Vec3;

use super::Facing;
use super::trim::trimmed;
use crate::layout::{Vertex, pack_normal};
use crate::light::{PointLight, bake};
use crate::texture::Outline;
use crate::{AssetError, Cover, TextureClass};

const SIDES_SHARED: i32 = 1;
const SIDES_OWN: i32 = 2;
const BACK_REPEATS: u8 = 2;

/// Polygons to be meshed.
pub(crate) struct Source<'a> {
    pub(crate) vertices: &'a VertexArray,
    pub(crate) polygons: &'a [(u16, storm_dat::Polygon)],
    pub(crate) facing: Facing,
    /// A room is meshed in place, with its lamps baked in.
    pub(crate) room: Option<(Pose, &'a [PointLight])>,
}

impl Source<'_> {
    /// For each of `slots` surfaces: `None` if unused, else whether it is clamped. One repeating polygon decides.
    pub(crate) fn addressing(&self, slots: usize) -> Vec<Option<bool>> {
        let mut clamped = vec![None; slots];
        for (_, polygon) in self.polygons {
            let back =
                (polygon.sides_type == SIDES_OWN).then_some((polygon.neg_surface, polygon.stippling & BACK_REPEATS));
            for (slot, repeats) in [(polygon.pos_surface, polygon.stippling)].into_iter().chain(back) {
                if let Some(clamped) = clamped.get_mut(slot as usize) {
                    *clamped = Some(clamped.unwrap_or(true) && repeats == 0);
                }
            }
        }
        clamped
    }
}

/// What meshing needs to know of a surface that is drawn. None of it depends on dyes.
pub(crate) struct Coat {
    /// Its place in the table.
    pub(crate) slot: u16,
    pub(crate) cover: Cover,
    /// Coats that agree in this and in their cover lie together, since they are likely to make one run.
    pub(crate) kin: (bool, Option<TextureClass>),
    /// What its polygons may be trimmed to.
    pub(crate) outline: Option<Arc<Outline>>,
}

/// One face of a polygon.
struct Side<'a> {
    key: u16,
    vertex_ids: &'a [i16],
    uv_indices: &'a [u8],
    is_back: bool,
    coat: &'a Coat,
}

/// What sets some triangles apart, and orders them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Patch {
    pub(super) cover: Cover,
    kin: (bool, Option<TextureClass>),
    /// For a room's panes, which polygon it is.
    pane: u16,
    pub(super) slot: u16,
}

/// A mesh on the host.
#[derive(Default)]
pub(crate) struct Triangles {
    pub(super) vertices: Vec<Vertex>,
    /// The vertices that trimming has moved, as they were.
    pub(super) untrimmed: Vec<(u32, Vertex)>,
    pub(super) patches: BTreeMap<Patch, Vec<u32>>,
}

#[derive(Default)]
struct Builder {
    made: Triangles,
    /// Whether a polygon's triangles start at each vertex.
    is_claimed: Vec<bool>,
    /// By their bytes, so that corners which are stored twice are shaded once.
    shared: FxHashMap<[u8; size_of::<Vertex>()], u32>,
}

impl Side<'_> {
    fn uv_index(&self, corner: usize) -> u8 {
        self.uv_indices.get(corner).copied().unwrap_or(0)
    }

    fn vertex(&self, source: &Source<'_>, corner: usize) -> Option<Vertex> {
        let stored = sound_vertex(source.vertices, self.vertex_ids[corner])?;
        let (mut position, mut normal) = (stored.origin, if self.is_back { -stored.normal } else { stored.normal });
        let mut light = [0; 3];
        if let Some((pose, lamps)) = source.room {
            (position, normal) = (pose.apply(position), pose.rotation * normal);
            light = bake(lamps, position, normal);
        }
        let mut normal = pack_normal(normal);
        normal[3] = source.facing as i8;
        let uv = stored.uvs.get(usize::from(self.uv_index(corner))).copied().unwrap_or_default();
        Some(Vertex { position, normal, uv, light, copy: 0, material: self.coat.slot, polygon: 0 })
    }

    /// Whether it is the side of a turning card that never faces the eye.
    fn is_always_turned_away(&self, source: &Source<'_>) -> bool {
        // The axis that each kind of turn points away from the eye.
        let away = match source.facing {
            Facing::Fixed => return false,
            Facing::Freely | Facing::AboutZ => 1,
            Facing::AboutX => 2,
            Facing::AboutY => 0,
        };
        let corners = self.vertex_ids.iter().map(|&id| Some(sound_vertex(source.vertices, id)?.origin));
        let Some(corners) = corners.collect::<Option<Vec<Vec3>>>().filter(|it| it.len() >= 3) else { return false };
        let is_square_on = corners.iter().all(|it| (it[away] - corners[0][away]).abs() < 1e-5 && it[away] > -1e-5);
        let front = |pair: &[Vec3]| (pair[0] - corners[0]).cross(pair[1] - corners[0])[away];
        is_square_on && corners[1..].windows(2).all(|pair| (front(pair) > 0.0) != self.is_back)
    }
}

impl Builder {
    fn push(&mut self, vertex: Vertex) -> u32 {
        self.made.vertices.push(vertex);
        self.is_claimed.push(false);
        self.made.vertices.len() as u32 - 1
    }

    /// Flat attributes come from a triangle's first vertex, so no two polygons may start at the same one. A fan starts
    /// at a free one if that leaves its triangles as they are.
    fn shared_corners(&mut self, source: &Source<'_>, side: &Side<'_>) -> Option<Vec<u32>> {
        let corners: Vec<Vertex> =
            (0..side.vertex_ids.len()).map(|at| side.vertex(source, at)).collect::<Option<_>>()?;
        let mut fan =
            Vec::from_iter(corners.iter().map(
                |&corner| match self.shared.get(&bytemuck::cast::<_, [u8; 32]>(corner)) {
                    Some(&index) => index,
                    None => {
                        self.shared.insert(bytemuck::cast(corner), self.made.vertices.len() as u32);
                        self.push(corner)
                    }
                },
            ));
        let starts: &[usize] = match fan.len() {
            0 => &[],
            3 => &[0, 1, 2],
            4 => &[0, 2],
            _ => &[0],
        };
        match starts.iter().find(|&&start| !self.is_claimed[fan[start] as usize]) {
            Some(&start) => fan.rotate_left(start),
            None => *fan.first_mut()? = self.push(*corners.first()?),
        }
        Some(fan)
    }

    fn trimmed_corners(&mut self, source: &Source<'_>, side: &Side<'_>) -> Option<Vec<u32>> {
        let outline = side.coat.outline.as_deref()?;
        let whole: Vec<Vertex> = (0..side.vertex_ids.len()).map(|at| side.vertex(source, at)).collect::<Option<_>>()?;
        let fan: Vec<u32> = trimmed(&whole, outline)?.into_iter().map(|vertex| self.push(vertex)).collect();
        self.made.untrimmed.extend(fan.iter().copied().zip(whole));
        Some(fan)
    }

    /// Leaves out a polygon with a corner that is missing or not finite.
    fn side(&mut self, source: &Source<'_>, side: &Side<'_>) -> Option<()> {
        let mut fan = self.trimmed_corners(source, side).or_else(|| self.shared_corners(source, side))?;
        let (&mut first, rest) = fan.split_first_mut().filter(|(_, rest)| rest.len() >= 2)?;
        (self.made.vertices[first as usize].polygon, self.is_claimed[first as usize]) = (side.key, true);
        if side.is_back {
            rest.reverse();
        }
        let Coat { slot, cover, kin, .. } = *side.coat;
        let pane = if cover.is_blended() && source.room.is_some() { side.key } else { 0 };
        let patch = self.made.patches.entry(Patch { cover, kin, pane, slot }).or_default();
        patch.extend(rest.windows(2).flat_map(|pair| [first, pair[0], pair[1]]));
        Some(())
    }
}

impl Triangles {
    /// `coats` are those of the source's surfaces.
    pub(crate) fn new(source: &Source<'_>, coats: &[Option<Coat>]) -> Self {
        let mut builder = Builder::default();
        for (key, polygon) in source.polygons {
            let front = (polygon.pos_surface, &polygon.pos_uv_indices);
            let back = match polygon.sides_type {
                SIDES_SHARED => Some(front),
                SIDES_OWN => Some((polygon.neg_surface, &polygon.neg_uv_indices)),
                _ => None,
            };
            for ((surface, uvs), is_back) in [front].into_iter().chain(back).zip([false, true]) {
                let Some(Some(coat)) = coats.get(surface as usize) else { continue };
                let uv_indices = uvs.as_deref().unwrap_or_default();
                let side = Side { key: *key, vertex_ids: &polygon.vertex_ids, uv_indices, is_back, coat };
                if !side.is_always_turned_away(source) {
                    builder.side(source, &side);
                }
            }
        }
        builder.made
    }

    /// The corners of those whose cover is `wanted`.
    pub(crate) fn corners(&self, wanted: impl Fn(Cover) -> bool) -> impl Iterator<Item = [&Vertex; 3]> {
        let indices =
            self.patches.iter().filter(move |(patch, _)| wanted(patch.cover)).flat_map(|(_, it)| it.as_chunks().0);
        indices.map(|triangle: &[u32; 3]| triangle.map(|index| &self.vertices[index as usize]))
    }
}

fn sound_vertex(vertices: &VertexArray, key: i16) -> Option<&storm_dat::Vertex> {
    by_key(&vertices.vertices, key as u16).filter(|vertex| vertex.origin.mag_sq().is_finite())
}

/// Says whether meshing will leave out a polygon of the record `id`.
pub(crate) fn check_corners(
    id: u32,
    polygons: &[(u16, storm_dat::Polygon)],
    vertices: &VertexArray,
) -> Result<(), AssetError> {
    if polygons.iter().flat_map(|(_, polygon)| &polygon.vertex_ids).all(|&key| sound_vertex(vertices, key).is_some()) {
        return Ok(());
    }
    Err(AssetError::Unusable(id, "has corners that are missing or not finite; their polygons are left out".into()))
}
