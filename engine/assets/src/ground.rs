//! Terrain on the device: the region's textures, and the words that `shaders/ground.wgsl` builds a landblock from.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use storm_cache::warn_if_failed;
use storm_dat::{Pixels, TexMerge};
use storm_geometry::{Terrain, Water, coarse_triangles};
use storm_jobs::Pool;

use crate::layout::pack_normal;
use crate::merge::{ROAD, merge};
use crate::mesh::Run;
use crate::store::{Heap, Span, Store};
use crate::texture::Texture;
use crate::{AssetError, Assets, Cover, Encoding, TextureClass};

/// A cell's base and up to five overlays.
const RECIPE_WORDS: usize = 6;
const FINE_INDICES: u32 = 64 * 6;
const FIRST_COARSE_INDEX: u32 = 256;

/// A bit for each land cell that has water at a corner, in the order of their fine triangles.
pub fn wet_cells(terrain: &Terrain) -> u64 {
    (0..64).map(|cell| u64::from(terrain.cell_water(cell / 8, cell % 8) != Water::Dry) << cell).sum()
}

/// The region's ground textures and masks, all in one page.
pub struct GroundTextures {
    page: u8,
    /// By terrain type: the layer in bits 0 to 10, and the tiling in the top byte.
    kinds: [u32; ROAD as usize + 1],
    mask_codes: [Vec<u32>; 3],
    mask_layers: [Vec<u32>; 3],
    indices: Arc<Span>,
    _textures: FxHashMap<u32, Texture>,
}

impl GroundTextures {
    /// Loads them. One that cannot be read is grey, with a warning.
    pub fn load(assets: &Assets, region: &TexMerge, pool: &Pool) -> Result<Self, AssetError> {
        let terrain_masks =
            |masks: &[storm_dat::TerrainMask]| masks.iter().map(|mask| (mask.t_code, mask.texture_id)).collect();
        let masks: [Vec<(u32, u32)>; 3] = [
            terrain_masks(&region.corner_terrain_maps),
            terrain_masks(&region.side_terrain_maps),
            region.road_maps.iter().map(|mask| (mask.r_code, mask.texture_id)).collect(),
        ];
        let kinds: [(u32, u32); ROAD as usize + 1] = std::array::from_fn(|kind| {
            let entry = region
                .terrain_desc
                .iter()
                .find(|entry| entry.terrain_type as usize == kind)
                .or(region.terrain_desc.first());
            entry.map_or((1, 0), |entry| (entry.terrain_tex.tex_tiling, entry.terrain_tex.texture_id))
        });

        let ids: BTreeSet<u32> = kinds.iter().chain(masks.iter().flatten()).map(|pair| pair.1).collect();
        let images = pool.map("decode ground texture", &Vec::from_iter(ids), |&id| {
            let pixels = warn_if_failed(assets.pixels(id, false, None));
            (id, pixels.map_or(Pixels { width: 1, height: 1, rgba: vec![128; 4] }, |(pixels, _)| pixels))
        });
        let size = images.iter().map(|(_, pixels)| pixels.width.max(pixels.height)).max().unwrap_or(1);
        let layers =
            assets.store.reserve_together(TextureClass::fitting([size; 2], Encoding::Rgba), images.len() as u32)?;
        let page = layers.first().map_or(0, |(page, _)| page.number);
        let textures =
            pool.map("mip ground texture", &Vec::from_iter(images.iter().zip(layers)), |((id, pixels), layer)| {
                (*id, Texture::stretched(&assets.store, layer.clone(), pixels.clone()))
            });
        let textures: FxHashMap<u32, Texture> = textures.into_iter().collect();

        let fine = (0..64).flat_map(|cell| [0, 1, 2, 0, 2, 3].map(|corner| 4 * cell + corner));
        let coarse = coarse_triangles().flatten().map(|vertex| FIRST_COARSE_INDEX + vertex as u32);
        Ok(Self {
            page,
            kinds: kinds.map(|(tiling, id)| textures[&id].layer.start() | tiling.clamp(1, 255) << 24),
            mask_codes: masks.each_ref().map(|list| list.iter().map(|mask| mask.0).collect()),
            mask_layers: masks.each_ref().map(|list| list.iter().map(|mask| textures[&mask.1].layer.start()).collect()),
            indices: assets.store.add(Heap::Indices, &fine.chain(coarse).collect::<Vec<u32>>())?,
            _textures: textures,
        })
    }

    /// The triangles of any landblock. Draw them with the start of its words as the instance.
    pub fn triangles(&self, coarse: bool) -> Run {
        let all = self.indices.range();
        let range = if coarse { all.start + FINE_INDICES..all.end } else { all.start..all.start + FINE_INDICES };
        Run::new(Cover::Ground, self.page, range, 0)
    }

    /// Uploads a landblock: its coordinates, 64 bits of diagonals, each vertex's height and normal, each cell's recipe,
    /// and a byte for each cell with a bit for each step of its recipe that is water.
    pub fn add(&self, store: &Store, terrain: &Terrain) -> Result<Arc<Span>, AssetError> {
        let turned: u64 = (0..64).map(|cell| u64::from(!terrain.cut_rises_eastward(cell / 8, cell % 8)) << cell).sum();
        let mut words = vec![
            u32::from(terrain.landblock.x) | u32::from(terrain.landblock.y) << 16,
            turned as u32,
            (turned >> 32) as u32,
        ];
        for (index, normal) in terrain.vertex_normals().into_iter().enumerate() {
            words.extend([terrain.vertex(index).z.to_bits(), bytemuck::cast(pack_normal(normal))]);
        }
        let mut wet = [0_u8; 64];
        for (cell, wet) in wet.iter_mut().enumerate() {
            let corners = Terrain::cell_corners(cell / 8, cell % 8);
            let (base, overlays) = merge(
                corners.map(|index| terrain.kind(index)),
                corners.map(|index| terrain.road(index)),
                &self.mask_codes,
            );
            *wet = Terrain::WATERS.contains(&base).into();
            let overlays = overlays.zip(1..).map(|(overlay, step)| {
                *wet |= u8::from(Terrain::WATERS.contains(&overlay.kind)) << step;
                let mask = self.mask_layers[overlay.list as usize][overlay.mask];
                self.kinds[usize::from(overlay.kind)] | mask << 11 | u32::from(overlay.turns) << 22
            });
            words.extend(
                [self.kinds[usize::from(base)]]
                    .into_iter()
                    .chain(overlays)
                    .chain(std::iter::repeat(0))
                    .take(RECIPE_WORDS),
            );
        }
        words.extend(wet.as_chunks().0.iter().map(|&four| u32::from_le_bytes(four)));
        store.add(Heap::Words, &words)
    }
}
