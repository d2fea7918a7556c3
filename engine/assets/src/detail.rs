//! The region's detail textures: a fine grain over the walls of buildings and rooms.

use storm_dat::TexMerge;

use crate::texture::Texture;
use crate::{Assets, Encoding, TextureClass};

/// The game's own is this size.
const CLASS: TextureClass = TextureClass { side: 256, encoding: Encoding::Rgba };

/// What a mesh is, which decides its grain and whether its untextured polygons are portals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Usage {
    Object,
    Shell,
    Room,
}

/// Where a detail texture lies on the device.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Detail {
    /// The number of its page, which both share.
    pub page: u8,
    /// In that page.
    pub layer: u32,
    /// Multiplies a surface's texture coordinates.
    pub scale: [f32; 2],
}

/// That of shells, and that of rooms.
#[derive(Default)]
pub(crate) struct Details([Option<(Detail, Texture)>; 2]);

impl Details {
    /// As in the original, they come from the second and third ground textures, whatever their terrain types.
    pub(crate) fn load(assets: &Assets, region: &TexMerge) -> Self {
        let mut layers = assets.warnings.once(assets.store.reserve_together(CLASS, 2)).into_iter().flatten();
        Self([1, 2].map(|index| {
            let entry = &region.terrain_desc.get(index)?.terrain_tex;
            if entry.detail_texture_id == 0 || entry.detail_tex_tiling == 0 {
                return None;
            }
            let (pixels, _) = assets.warnings.once(assets.pixels(entry.detail_texture_id, false, None))?;
            let texture = Texture::tiled(&assets.store, layers.next()?, pixels);
            let scale = texture.shrink.map(|doublings| entry.detail_tex_tiling as f32 / f32::from(1_u16 << doublings));
            Some((Detail { page: texture.page.number, layer: texture.layer.start(), scale }, texture))
        }))
    }

    /// Which of [`Self::both`] lies over meshes of that usage, if any does.
    pub(crate) fn index_for(&self, usage: Usage) -> Option<usize> {
        [Usage::Shell, Usage::Room].iter().position(|&it| it == usage).filter(|&index| self.0[index].is_some())
    }

    pub(crate) fn both(&self) -> [Detail; 2] {
        self.0.each_ref().map(|loaded| loaded.as_ref().map(|loaded| loaded.0).unwrap_or_default())
    }
}
