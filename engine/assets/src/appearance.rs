//! How a server dresses a model: other parts, other textures, other colours.

use std::iter::{Skip, Take};
use std::sync::Arc;

pub use storm_dat::SubPalette;
use storm_dat::{Dats, Palette, RenderSurface};

use crate::texture::stored_encoding;
use crate::{AssetError, TextureClass};

/// Changes to a model. The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Appearance {
    /// A part whose first paletted image has this palette takes it, with the sub-palettes, for all its images.
    pub base_palette: u32,
    /// Applied in order.
    pub sub_palettes: Vec<SubPalette>,
    /// A part's index, a SurfaceTexture that it uses, and the one to use instead.
    pub textures: Vec<(u8, u32, u32)>,
    /// A part's index and the GfxObj to use for it.
    pub parts: Vec<(u8, u32)>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Recolour {
    pub(crate) base: u32,
    sub_palettes: Vec<SubPalette>,
}

/// Which colours of which palette an image shows, and the class that it is likely to get.
pub(crate) struct PaletteUse {
    pub(crate) palette: Option<u32>,
    pub(crate) class: TextureClass,
    /// For each eight colours.
    is_shown: [bool; 256],
}

impl PaletteUse {
    pub(crate) fn of(image: &RenderSurface) -> Self {
        let (mut is_shown, bytes) = ([false; 256], if image.format == RenderSurface::INDEX16 { 2 } else { 1 });
        for texel in image.source_data.chunks_exact(bytes).filter(|_| image.default_palette_id.is_some()) {
            let index = texel.iter().rev().fold(0, |index, &byte| index << 8 | usize::from(byte));
            is_shown[(index / 8).min(255)] = true;
        }
        let class = TextureClass::fitting([image.width as u32, image.height as u32], stored_encoding(image));
        Self { palette: image.default_palette_id, class, is_shown }
    }
}

impl Recolour {
    /// What of it changes any of `images`, if any does. So a crowd has one image and one mesh for each colour of hair,
    /// and not one for each combination of that with skin and clothes.
    pub(crate) fn as_shown_by(&self, images: &[Arc<PaletteUse>]) -> Option<Arc<Self>> {
        let is_shown = |sub: &&SubPalette| {
            let shows = |image: &Arc<PaletteUse>| within(sub, 1, image.is_shown.iter()).any(|&is_shown| is_shown);
            images.iter().any(shows)
        };
        let sub_palettes: Vec<SubPalette> = self.sub_palettes.iter().filter(is_shown).copied().collect();
        let replaces_a_palette = images.iter().any(|image| image.palette.is_some_and(|own| own != self.base));
        (replaces_a_palette || !sub_palettes.is_empty()).then(|| Arc::new(Self { base: self.base, sub_palettes }))
    }

    pub(crate) fn palette(&self, dats: &Dats) -> Result<Palette, AssetError> {
        let mut palette: Palette = dats.get(self.base)?;
        for sub in &self.sub_palettes {
            let source: Palette = dats.get(sub.palette)?;
            within(sub, 8, palette.colors.iter_mut().zip(source.colors)).for_each(|(colour, new)| *colour = new);
        }
        Ok(palette)
    }
}

/// The items that `sub` covers, where `per_group` of them stand for eight colours. A length of 0 runs to the end.
fn within<I: Iterator>(sub: &SubPalette, per_group: usize, items: I) -> Take<Skip<I>> {
    let length = if sub.length == 0 { usize::MAX } else { per_group * usize::from(sub.length) };
    items.skip(per_group * usize::from(sub.offset)).take(length)
}

/// What of an appearance concerns the surfaces of one part.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Finish {
    textures: Vec<(u32, u32)>,
    pub(crate) recolour: Option<Arc<Recolour>>,
}

impl Finish {
    /// The stored images that it replaces.
    pub(crate) fn swapped(&self) -> impl Iterator<Item = u32> {
        self.textures.iter().map(|swap| swap.0)
    }

    pub(crate) fn texture_for(&self, stored: u32) -> u32 {
        self.textures.iter().rfind(|swap| swap.0 == stored).map_or(stored, |swap| swap.1)
    }
}

impl Appearance {
    /// The GfxObj and finish of the part with this index, which is stored as `stored`.
    pub(crate) fn dress(&self, index: usize, stored: u32) -> (u32, Finish) {
        let textures = self.textures.iter().filter(|swap| usize::from(swap.0) == index);
        let recolour = || Arc::new(Recolour { base: self.base_palette, sub_palettes: self.sub_palettes.clone() });
        let finish = Finish {
            textures: textures.map(|swap| (swap.1, swap.2)).collect(),
            recolour: (!self.sub_palettes.is_empty()).then(recolour),
        };
        (self.parts.iter().rfind(|swap| usize::from(swap.0) == index).map_or(stored, |swap| swap.1), finish)
    }
}
