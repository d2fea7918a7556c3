//! Faces as the dats store them.

use std::collections::HashMap;

use storm_dat::{CellStruct, GfxObj, Polygon, Vertex, VertexArray};
use ultraviolet::Vec3;

use super::mesh::{Corner, Face};
use super::trees::{cell_tree, drawing_tree, physics_tree};
use crate::art::material::{Look, MATERIALS};
use crate::records::surface_id;

const CLAMP: u8 = 0;
const REPEAT: u8 = 1;
const NO_UVS: u8 = 4;

#[derive(Default)]
struct Store {
    vertices: Vec<(u16, Vertex)>,
    /// The vertices at each position.
    known: HashMap<[u32; 3], Vec<usize>>,
    surfaces: Vec<u32>,
}

impl Store {
    /// A vertex at the corner's position and, if that matters, with its normal.
    fn vertex(&mut self, corner: &Corner, lit: bool) -> usize {
        let there = self.known.entry(<[f32; 3]>::from(corner.point).map(f32::to_bits)).or_default();
        let fits = |&index: &usize| !lit || (self.vertices[index].1.normal - corner.normal).mag() < 0.001;
        there.iter().copied().find(fits).unwrap_or_else(|| {
            let index = self.vertices.len();
            self.vertices
                .push((index as u16, Vertex { origin: corner.point, normal: corner.normal, ..Vertex::default() }));
            there.push(index);
            index
        })
    }

    fn drawn(&mut self, face: &Face) -> Polygon {
        let flat =
            MATERIALS.iter().any(|(material, _, look)| *material == face.material && matches!(look, Look::Flat(_)));
        let vertices: Vec<_> = face.corners.iter().map(|corner| self.vertex(corner, true)).collect();
        let uv_index = |(corner, &vertex): (&Corner, &usize)| {
            let (uvs, uv) = (&mut self.vertices[vertex].1.uvs, corner.uv.into());
            uvs.iter().position(|&known| known == uv).unwrap_or_else(|| {
                uvs.push(uv);
                uvs.len() - 1
            }) as u8
        };
        let pos_uv_indices = (!flat).then(|| face.corners.iter().zip(&vertices).map(uv_index).collect());
        let within =
            face.corners.iter().all(|corner| corner.uv.component_min() >= 0.0 && corner.uv.component_max() <= 1.0);
        let surface = surface_id(face.material.number);
        if !self.surfaces.contains(&surface) {
            self.surfaces.push(surface);
        }
        Polygon {
            stippling: if flat {
                NO_UVS
            } else if within {
                CLAMP
            } else {
                REPEAT
            },
            sides_type: face.two_sided.into(),
            pos_surface: self.surfaces.iter().position(|&known| known == surface).map_or(-1, |slot| slot as i16),
            neg_surface: -1,
            vertex_ids: vertices.into_iter().map(|vertex| vertex as i16).collect(),
            pos_uv_indices,
            neg_uv_indices: None,
        }
    }

    fn solid(&mut self, face: &Face) -> Polygon {
        let vertex_ids = face.corners.iter().map(|corner| self.vertex(corner, false) as i16).collect();
        Polygon { stippling: NO_UVS, pos_surface: -1, neg_surface: -1, vertex_ids, ..Polygon::default() }
    }

    fn polygons(&mut self, faces: &[Face], store: fn(&mut Self, &Face) -> Polygon) -> Vec<(u16, Polygon)> {
        faces.iter().enumerate().map(|(key, face)| (key as u16, store(self, face))).collect()
    }

    fn finish(self) -> (VertexArray, Vec<u32>) {
        (VertexArray { vertex_type: 1, vertices: self.vertices }, self.surfaces)
    }
}

fn outlines<'a>(faces: impl IntoIterator<Item = &'a Face>) -> Vec<Vec<Vec3>> {
    faces.into_iter().map(Face::outline).collect()
}

/// The first `portals` of the `drawn` faces are a shell's openings. `solid` and `gaps` together are closed.
pub(crate) fn gfx_obj(id: u32, drawn: &[Face], portals: usize, solid: &[Face], gaps: &[Face]) -> GfxObj {
    let mut store = Store::default();
    let polygons = store.polygons(drawn, Store::drawn);
    let physics_polygons = (!solid.is_empty()).then(|| store.polygons(solid, Store::solid));
    let physics_bsp = (!solid.is_empty()).then(|| physics_tree(&outlines(solid.iter().chain(gaps)), solid.len(), true));
    let drawing_bsp = drawing_tree(&outlines(drawn), portals);
    let (vertex_array, surfaces) = store.finish();
    GfxObj {
        id,
        surfaces,
        vertex_array,
        physics_polygons,
        physics_bsp,
        sort_center: drawing_bsp.nodes[0].sphere.origin,
        polygons: Some(polygons),
        drawing_bsp: Some(drawing_bsp),
        ..GfxObj::default()
    }
}

/// A room's shape and the surfaces that it indexes. The first `portals` of the `drawn` faces are its openings.
pub(crate) fn cell_struct(drawn: &[Face], portals: usize, solid: &[Face]) -> (CellStruct, Vec<u32>) {
    let mut store = Store::default();
    let (polygons, physics_polygons) = (store.polygons(drawn, Store::drawn), store.polygons(solid, Store::solid));
    let (vertex_array, surfaces) = store.finish();
    let shape = CellStruct {
        vertex_array,
        polygons,
        portals: (0..portals as u16).collect(),
        cell_bsp: cell_tree(&outlines(drawn)),
        physics_polygons,
        physics_bsp: physics_tree(&outlines(solid), solid.len(), false),
        drawing_bsp: Some(drawing_tree(&outlines(drawn), 0)),
    };
    (shape, surfaces)
}
