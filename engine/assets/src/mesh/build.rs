//! Stored polygons made into triangles, slot by slot.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use storm_dat::{PolygonSide, VertexArray};
use storm_geometry::{Pose, by_key};
use ultraviolet::Vec3;

use super::Facing;
use super::trim::trimmed;
use crate::layout::{Vertex, pack_normal};
use crate::light::{PointLight, bake};
use crate::texture::Outline;
use crate::{AssetError, Cover, TextureClass};

/// Polygons to be meshed.
pub(crate) struct Source<'a> {
    pub(crate) vertices: &'a VertexArray,
    pub(crate) polygons: &'a [(u16, storm_dat::Polygon)],
    pub(crate) facing: Facing,
    /// A room is meshed in place, with its lamps baked in.
    pub(crate) room: Option<(Pose, &'a [PointLight])>,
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
    stored: PolygonSide<'a>,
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
        let uv = self.stored.uv(corner, stored);
        Some(Vertex { position, normal, uv, light, copy: 0, material: self.coat.slot, polygon: 0 })
    }

    fn vertices(&self, source: &Source<'_>) -> Option<Vec<Vertex>> {
        (0..self.vertex_ids.len()).map(|corner| self.vertex(source, corner)).collect()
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

    fn share(&mut self, vertex: Vertex) -> u32 {
        let next = self.made.vertices.len() as u32;
        let index = *self.shared.entry(bytemuck::cast(vertex)).or_insert(next);
        if index == next { self.push(vertex) } else { index }
    }

    /// Flat attributes come from a triangle's first vertex, so no two polygons may start at the same one. A fan starts
    /// at a free one if that leaves its triangles as they are.
    fn shared_corners(&mut self, source: &Source<'_>, side: &Side<'_>) -> Option<Vec<u32>> {
        let corners = side.vertices(source)?;
        let mut fan: Vec<u32> = corners.iter().map(|&corner| self.share(corner)).collect();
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
        let whole = side.vertices(source)?;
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
            for stored in polygon.sides() {
                let Some(Some(coat)) = coats.get(stored.surface) else { continue };
                for is_back in [stored.is_back].into_iter().chain(stored.is_two_sided.then_some(true)) {
                    let side = Side { key: *key, vertex_ids: &polygon.vertex_ids, stored, is_back, coat };
                    if !side.is_always_turned_away(source) {
                        builder.side(source, &side);
                    }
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
