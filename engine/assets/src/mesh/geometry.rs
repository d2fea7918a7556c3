//! Triangles on the device, apart from what they are coloured with.

use std::ops::Range;
use std::sync::Arc;

use storm_geometry::Bounds;
use ultraviolet::Vec3;

use super::build::Triangles;
use super::occupancy::Occupancy;
use super::{Run, SHEAF};
use crate::layout::Vertex;
use crate::material::Table;
use crate::{AssetError, Heap, Span, Store};

/// A mesh with no more, and one surface, is tiny: a card, or both sides of one.
const MOST_TINY_VERTICES: usize = 8;

/// The triangles of one slot, or one pane of a room.
struct Stretch {
    slot: u16,
    indices: Range<u32>,
    centre: Vec3,
}

pub(crate) struct Geometry {
    pub(super) vertices: Arc<Span>,
    pub(super) bounds: Bounds,
    pub(super) occupancy: Occupancy,
    stretches: Vec<Stretch>,
    has_sheaf: bool,
    /// How far on the untrimmed copy of the vertices lies, if there is one.
    untrimmed: u16,
    _indices: Arc<Span>,
}

impl Triangles {
    fn is_tiny(&self) -> bool {
        self.patches.len() == 1 && self.vertices.len() <= MOST_TINY_VERTICES
    }

    /// For a tiny mesh, all that its geometry is made from. Most particles are the same square.
    pub(crate) fn fingerprint(&self) -> Option<Vec<u8>> {
        let whole = self.untrimmed.iter().flat_map(|(_, vertex)| bytemuck::bytes_of(vertex));
        let indices = self.patches.values().flatten().map(|&index| index as u8);
        let vertices = bytemuck::cast_slice::<Vertex, u8>(&self.vertices).iter().chain(whole).copied();
        self.is_tiny().then(|| vertices.chain(indices).collect())
    }
}

impl Geometry {
    /// A room has no instance of its own, so its vertices hold the address of its table: `materials`.
    pub(crate) fn new(store: &Store, triangles: &Triangles, materials: Option<u16>) -> Result<Self, AssetError> {
        let mut trimmed = triangles.vertices.clone();
        trimmed.iter_mut().for_each(|vertex| vertex.material += materials.unwrap_or(0));
        let mut whole = trimmed.clone();
        for &(index, vertex) in &triangles.untrimmed {
            whole[index as usize] = Vertex { polygon: whole[index as usize].polygon, ..vertex };
        }
        let has_sheaf = triangles.is_tiny() && materials.is_none();
        let (count, copies) = (whole.len() as u32, 0..=if has_sheaf { SHEAF } else { 0 });
        let untrimmed = u16::try_from(count * (copies.end() + 1)).ok().filter(|_| !triangles.untrimmed.is_empty());
        let mut vertices: Vec<Vertex> = Vec::new();
        for version in untrimmed.map(|_| &trimmed).into_iter().chain([&whole]) {
            vertices.extend(
                copies.clone().flat_map(|copy| version.iter().map(move |it| Vertex { copy: copy as u8, ..*it })),
            );
        }
        let indices =
            copies.flat_map(|copy| triangles.patches.values().flatten().map(move |index| copy * count + index));
        let indices = store.add(Heap::Indices, &Vec::from_iter(indices))?;

        let position = |index: u32| whole[index as usize].position;
        let mut next = indices.start();
        let stretches = triangles.patches.iter().map(|(patch, own)| {
            next += own.len() as u32;
            let centre = Bounds::around(own.iter().copied().map(position)).centre();
            Stretch { slot: patch.slot, indices: next - own.len() as u32..next, centre }
        });
        let bounds = Bounds::around(whole.iter().map(|vertex| vertex.position));
        let corners =
            triangles.patches.values().flat_map(|own| own.as_chunks().0).map(|it: &[u32; 3]| it.map(position));
        Ok(Self {
            vertices: store.add(Heap::Vertices, &vertices)?,
            bounds,
            occupancy: Occupancy::new(bounds, corners),
            stretches: stretches.collect(),
            has_sheaf,
            untrimmed: untrimmed.unwrap_or(0),
            _indices: indices,
        })
    }

    /// Each stretch as `table` has it drawn, with its middle.
    pub(super) fn runs(&self, table: &Table) -> impl Iterator<Item = (Run, Vec3)> {
        let material = |stretch: &Stretch| &table.materials[usize::from(stretch.slot)];
        self.stretches.iter().enumerate().map(move |(index, stretch)| {
            // Flat colours come first, and join the run after them.
            let page = self.stretches[index..].iter().find_map(|it| material(it).page()).map_or(0, |page| page.number);
            let run = Run::new(material(stretch).cover, page, stretch.indices.clone(), self.vertices.start());
            (run.with(self.has_sheaf, material(stretch).is_additive, self.untrimmed), stretch.centre)
        })
    }
}
