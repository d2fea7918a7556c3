//! Stored polygons made into a mesh.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use storm_dat::VertexArray;
use storm_geometry::{Bounds, Pose, by_key};
use ultraviolet::Vec3;

use super::{Batch, BlendedRun, Facing, Mesh, Run, drawn};
use crate::detail::Usage;
use crate::layout::{Vertex, pack_normal};
use crate::light::{PointLight, bake};
use crate::material::{Cover, Material};
use crate::store::{Heap, Store};
use crate::{AssetError, TextureClass};

const SIDES_SHARED: i32 = 1;
const SIDES_OWN: i32 = 2;
const BACK_REPEATS: u8 = 2;

/// Polygons to be meshed.
pub(crate) struct Source<'a> {
    pub(crate) model: u32,
    pub(crate) vertices: &'a VertexArray,
    pub(crate) polygons: &'a [(u16, storm_dat::Polygon)],
    pub(crate) facing: Facing,
    pub(crate) usage: Usage,
    /// A room is meshed in place, with its lamps baked in.
    pub(crate) room: Option<(Pose, &'a [PointLight])>,
    pub(crate) sort_centre: Vec3,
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

/// One face of a polygon.
struct Side<'a> {
    key: u16,
    vertex_ids: &'a [i16],
    uv_indices: &'a [u8],
    is_back: bool,
    material: &'a Material,
}

/// What sets a run apart: its cover, its class and, for a room's panes, which polygon it is.
type RunKey = (Cover, TextureClass, u16);

#[derive(Default)]
struct Builder {
    vertices: Vec<Vertex>,
    /// Whether a polygon's triangles start at each vertex.
    is_claimed: Vec<bool>,
    shared: FxHashMap<(i16, u8, bool, u16), u32>,
    runs: BTreeMap<RunKey, Vec<u32>>,
    fan: Vec<u32>,
}

impl Builder {
    fn corner(&mut self, source: &Source<'_>, side: &Side<'_>, corner: usize) -> Option<u32> {
        let (id, uv_index) = (side.vertex_ids[corner], side.uv_indices.get(corner).copied().unwrap_or(0));
        let material = side.material.span.start() as u16;
        let key = (id, uv_index, side.is_back, material);
        // Flat attributes come from a triangle's first vertex, so no two polygons may start at the same one.
        let index = match self.shared.get(&key).filter(|&&index| corner > 0 || !self.is_claimed[index as usize]) {
            Some(&index) => index,
            None => {
                let stored = sound_vertex(source.vertices, id)?;
                let (mut position, mut normal) =
                    (stored.origin, if side.is_back { -stored.normal } else { stored.normal });
                let mut light = [0; 4];
                if let Some((pose, lamps)) = source.room {
                    (position, normal) = (pose.apply(position), pose.rotation * normal);
                    light = bake(lamps, position, normal);
                }
                let mut normal = pack_normal(normal);
                normal[3] = source.facing as i8;
                let uv = stored.uvs.get(usize::from(uv_index)).copied().unwrap_or_default();
                self.vertices.push(Vertex { position, normal, uv, light, material, polygon: 0 });
                self.is_claimed.push(false);
                self.shared.insert(key, self.vertices.len() as u32 - 1);
                self.vertices.len() as u32 - 1
            }
        };
        if corner == 0 {
            (self.vertices[index as usize].polygon, self.is_claimed[index as usize]) = (side.key, true);
        }
        Some(index)
    }

    /// Leaves out a polygon with a corner that is missing or not finite.
    fn side(&mut self, source: &Source<'_>, side: &Side<'_>, usual_class: TextureClass) -> Option<()> {
        self.fan.clear();
        for corner in 0..side.vertex_ids.len() {
            let index = self.corner(source, side, corner)?;
            self.fan.push(index);
        }
        let (&mut first, rest) = self.fan.split_first_mut().filter(|(_, rest)| rest.len() >= 2)?;
        if side.is_back {
            rest.reverse();
        }
        let cover = side.material.cover;
        let pane = if cover > Cover::CutOut && source.room.is_some() { side.key } else { 0 };
        let run = self.runs.entry((cover, side.material.class().unwrap_or(usual_class), pane)).or_default();
        run.extend(rest.windows(2).flat_map(|pair| [first, pair[0], pair[1]]));
        Some(())
    }
}

impl Mesh {
    /// `materials` are those of the source's surface slots.
    pub(crate) fn new(
        store: &Store,
        source: &Source<'_>,
        materials: Vec<Option<Arc<Material>>>,
    ) -> Result<Self, AssetError> {
        let usual_class = materials.iter().flatten().find_map(|material| material.class()).unwrap_or_default();
        let mut builder = Builder::default();
        for (key, polygon) in source.polygons {
            let front = (polygon.pos_surface, &polygon.pos_uv_indices);
            let back = match polygon.sides_type {
                SIDES_SHARED => Some(front),
                SIDES_OWN => Some((polygon.neg_surface, &polygon.neg_uv_indices)),
                _ => None,
            };
            for ((slot, uvs), is_back) in [front].into_iter().chain(back).zip([false, true]) {
                if let Some(material) = drawn(&materials, slot, source.usage) {
                    let uv_indices = uvs.as_deref().unwrap_or_default();
                    let side = Side { key: *key, vertex_ids: &polygon.vertex_ids, uv_indices, is_back, material };
                    builder.side(source, &side, usual_class);
                }
            }
        }

        let vertices = store.add(Heap::Vertices, &builder.vertices)?;
        let indices = store.add(Heap::Indices, &builder.runs.values().flatten().copied().collect::<Vec<u32>>())?;
        let (mut solid, mut blended, mut first_index) = (Vec::new(), Vec::new(), indices.start());
        for (&(cover, class, _), triangles) in &builder.runs {
            let batch = if cover == Cover::CutOut { Batch::CutOut(class) } else { Batch::Opaque(class) }.index() as u8;
            let run = Run {
                batch,
                class,
                is_blended_clip_map: cover == Cover::BlendedCutOut,
                first_index,
                index_count: triangles.len() as u32,
                first_vertex: vertices.start(),
            };
            first_index += run.index_count;
            let middle =
                || Bounds::around(triangles.iter().map(|&index| builder.vertices[index as usize].position)).centre();
            match cover {
                Cover::Blended | Cover::BlendedCutOut => {
                    blended.push(BlendedRun { run, centre: source.room.map_or(source.sort_centre, |_| middle()) })
                }
                _ => solid.push(run),
            }
        }
        Ok(Self {
            model: source.model,
            facing: source.facing,
            solid,
            blended,
            openings: Vec::new(),
            bounds: Bounds::around(builder.vertices.iter().map(|vertex| vertex.position)),
            vertices,
            _indices: indices,
            materials,
        })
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
