//! Two layers of the sky that lie on the same triangles, made into one mesh.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use ultraviolet::Vec3;

use super::build::Triangles;
use super::{Mesh, Run};
use crate::layout::Vertex;
use crate::{AssetError, Cover, Heap, Span, Store};

/// The material of a corner that the upper layer does not reach; see `shaders/sky.wgsl`.
const UNVEILED: u16 = u16::MAX;

/// A mesh with another over it. Each corner is two vertices: the lower layer's, and then the upper's.
pub struct Veiled {
    /// Its page is the lower layer's, and its first vertex counts corners.
    pub run: Run,
    /// The number of the upper layer's page.
    pub upper_page: u8,
    _spans: [Arc<Span>; 2],
}

/// To the centimetre.
fn spot(vertex: &Vertex) -> [i32; 3] {
    vertex.position.as_array().map(|metres| (metres * 100.0).round() as i32)
}

fn only_page(mesh: &Mesh) -> Option<u8> {
    let page = mesh.runs().next()?.page();
    mesh.runs().all(|run| run.page() == page).then_some(page)
}

impl Triangles {
    /// If they are opaque and shut the origin in, how far from it an eye can be and still see nothing else.
    pub(crate) fn hollow(&self) -> Option<f32> {
        let (mut edges, mut radius): (FxHashMap<[[i32; 3]; 2], i32>, f32) = (FxHashMap::default(), f32::INFINITY);
        for triangle in self.corners(|cover| cover == Cover::Opaque) {
            let ([a, b, c], spots) = (triangle.map(|it| it.position), triangle.map(spot));
            for (from, to) in [0, 1, 2].map(|index| (spots[index], spots[(index + 1) % 3])) {
                *edges.entry([from.min(to), from.max(to)]).or_default() += from.cmp(&to) as i32;
            }
            if spots[0] != spots[1] && spots[1] != spots[2] && spots[2] != spots[0] {
                radius = radius.min((b - a).cross(c - a).normalized().dot(Vec3::zero() - a));
            }
        }
        (radius > 0.0 && radius.is_finite() && edges.values().all(|&balance| balance == 0)).then_some(radius)
    }
}

impl Veiled {
    /// `None` unless each reads one page, and every triangle of the upper is one of the lower.
    pub(crate) fn new(store: &Store, [lower, upper]: [(&Triangles, &Mesh); 2]) -> Option<Result<Self, AssetError>> {
        let (page, upper_page) = (only_page(lower.1)?, only_page(upper.1)?);
        let mut veils: FxHashMap<[[i32; 3]; 3], [&Vertex; 3]> = FxHashMap::default();
        for triangle in upper.0.corners(|_| true) {
            veils.insert(triangle.map(spot), triangle).is_none().then_some(())?;
        }
        let (mut corners, mut indices): (Vec<[Vertex; 2]>, Vec<u32>) = Default::default();
        let mut known: FxHashMap<[u8; 64], u32> = FxHashMap::default();
        for triangle in lower.0.corners(|_| true) {
            let veil = veils.remove(&triangle.map(spot));
            for (index, &under) in triangle.into_iter().enumerate() {
                let over = veil.map_or(Vertex { material: UNVEILED, ..under }, |veil| *veil[index]);
                let corner = [under, over].map(|vertex| Vertex { polygon: 0, ..vertex });
                indices.push(*known.entry(bytemuck::cast(corner)).or_insert_with(|| {
                    corners.push(corner);
                    corners.len() as u32 - 1
                }));
            }
        }
        veils.is_empty().then(|| {
            let (vertices, indices) = (store.add_pairs(&corners)?, store.add(Heap::Indices, &indices)?);
            let run = Run::new(Cover::Blended, page, indices.range(), vertices.start().div_ceil(2));
            Ok(Self { run, upper_page, _spans: [vertices, indices] })
        })
    }
}
