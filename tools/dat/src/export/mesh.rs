//! Polygons as a glTF mesh, with a primitive for each material.

use super::gltf::{Document, y_up};
use super::material::{Finish, Materials};
use crate::id::Id;
use anyhow::Result;
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashMap};
use storm_dat::{Polygon, PolygonSide, VertexArray, repeats_by_surface};
use storm_geometry::{by_key, corners_of};

/// The drawing polygons of a model or room.
pub(super) struct Shape<'a> {
    pub(super) id: u32,
    pub(super) vertices: &'a VertexArray,
    pub(super) polygons: &'a [(u16, Polygon)],
    pub(super) surfaces: &'a [u32],
    /// A room or a building's shell.
    pub(super) is_architecture: bool,
}

impl Shape<'_> {
    /// The index of the mesh, unless it would draw nothing.
    pub(super) fn add_to(&self, document: &mut Document, materials: &mut Materials) -> Result<Option<usize>> {
        let repeats = repeats_by_surface(self.polygons, self.surfaces.len());
        let mut groups = BTreeMap::<Finish, Triangles>::new();
        for side in self.polygons.iter().flat_map(|(_, polygon)| polygon.sides()) {
            let Some(&surface) = self.surfaces.get(side.surface) else { continue };
            if materials.is_drawn(surface, self.is_architecture) {
                let finish =
                    Finish { surface, repeats: repeats[side.surface] == Some(true), is_two_sided: side.is_two_sided };
                groups.entry(finish).or_default().add(&side, self.vertices);
            }
        }
        let mut primitives = Vec::new();
        for (finish, triangles) in groups.into_iter().filter(|(_, triangles)| !triangles.indices.is_empty()) {
            let material = materials.index_of(document, finish)?;
            primitives.push(triangles.primitive(document, material)?);
        }
        let is_drawn = !primitives.is_empty();
        is_drawn.then(|| document.add("meshes", &json!({"name": Id(self.id), "primitives": primitives}))).transpose()
    }
}

#[derive(Default)]
struct Triangles {
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    indices: Vec<u32>,
    /// By vertex key, UV index and normal.
    known: HashMap<(i16, u8, [u32; 3]), u32>,
}

impl Triangles {
    /// Leaves out a polygon that has no area, or a corner that is missing or not finite.
    fn add(&mut self, side: &PolygonSide, vertices: &VertexArray) -> Option<()> {
        let flat = storm_geometry::Polygon::new(corners_of(side.polygon, vertices)?)?.normal;
        let mut fan = Vec::new();
        for (corner, &key) in side.polygon.vertex_ids.iter().enumerate() {
            let (vertex, uv_index) = (by_key(&vertices.vertices, key as u16)?, side.uv_index(corner));
            // glTF demands unit normals, and the game's files hold zero ones.
            let normal = if vertex.normal.mag_sq().is_normal() { vertex.normal.normalized() } else { flat };
            let normal = y_up(if side.is_back { -normal } else { normal });
            fan.push(*self.known.entry((key, uv_index, normal.map(f32::to_bits))).or_insert_with(|| {
                let uv = Some(side.uv(corner, vertex)).filter(|uv| uv.iter().all(|part| part.is_finite()));
                self.positions.push(y_up(vertex.origin));
                self.normals.push(normal);
                self.uvs.push(uv.unwrap_or_default());
                self.positions.len() as u32 - 1
            }));
        }
        if side.is_back {
            fan[1..].reverse();
        }
        let triangles = fan[1..].windows(2).map(|pair| [fan[0], pair[0], pair[1]]);
        self.indices.extend(triangles.filter(|[a, b, c]| a != b && b != c && c != a).flatten());
        Some(())
    }

    fn primitive(&self, document: &mut Document, material: usize) -> Result<Value> {
        let attributes = json!({
            "POSITION": document.add_attribute(&self.positions)?,
            "NORMAL": document.add_attribute(&self.normals)?,
            "TEXCOORD_0": document.add_attribute(&self.uvs)?,
        });
        Ok(json!({"attributes": attributes, "indices": document.add_indices(&self.indices)?, "material": material}))
    }
}
