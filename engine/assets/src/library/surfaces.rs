//! Loads materials and their images, swapped and recoloured as a finish says.

use std::sync::Arc;

use storm_dat::{GfxObj, GfxObjDegradeInfo, Palette, Pixels, Surface};

use crate::appearance::{Finish, PaletteUse, Recolour};
use crate::material::Material;
use crate::texture::{Alpha, Texture};
use crate::{AssetError, Assets};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct TextureKey {
    id: u32,
    is_clip_map: bool,
    recolour: Option<Arc<Recolour>>,
}

impl Assets {
    fn palette_use(&self, texture: u32) -> Option<Arc<PaletteUse>> {
        self.palettes_used.get(texture, || {
            let image = self.dats.get(texture).and_then(|texture| self.dats.image_of(&texture));
            Some(PaletteUse::of(&self.warnings.once(image)?))
        })
    }

    /// Of every image of every detail level of a GfxObj. What cannot be read is reported when it is meshed.
    pub(super) fn palette_uses(&self, id: u32, finish: &Finish) -> Vec<Arc<PaletteUse>> {
        let textures = self.textures_used.get(id, || {
            let degrade = self
                .dats
                .get::<GfxObj>(id)
                .ok()
                .and_then(|named| self.dats.get::<GfxObjDegradeInfo>(named.did_degrade?).ok());
            let levels = degrade.iter().flat_map(|record| &record.degrades).map(|level| level.id).chain([id]);
            let surfaces =
                levels.filter_map(|level| self.dats.get::<GfxObj>(level).ok()).flat_map(|object| object.surfaces);
            Some(surfaces.filter_map(|surface| self.dats.get::<Surface>(surface).ok()?.orig_texture_id).collect())
        });
        textures
            .iter()
            .flat_map(|ids| ids.iter())
            .filter_map(|&stored| self.palette_use(finish.texture_for(stored)))
            .collect()
    }

    pub(super) fn material(&self, id: u32, clamped: bool, finish: &Finish) -> Option<Arc<Material>> {
        let stand_in = || Arc::new(Surface { r#type: Surface::IMAGE, ..Default::default() });
        let surface = self.surfaces.get(id, || self.warnings.once(self.dats.get(id))).unwrap_or_else(stand_in);
        let key = surface.orig_texture_id.map(|stored| {
            let id = finish.texture_for(stored);
            let recolour =
                finish.recolour.as_ref().and_then(|recolour| recolour.as_shown_by(self.palette_use(id).as_slice()));
            TextureKey { id, is_clip_map: surface.r#type & Surface::CLIP_MAP != 0, recolour }
        });
        self.materials.get((id, clamped, key.clone()), || {
            self.warnings.once(Material::new(&self.store, &surface, key.and_then(|key| self.texture(key)), clamped))
        })
    }

    fn texture(&self, key: TextureKey) -> Option<Arc<Texture>> {
        self.textures.get(key.clone(), || {
            let (pixels, paletted) =
                self.warnings.once(self.pixels(key.id, key.is_clip_map, key.recolour.as_deref()))?;
            let alpha = if key.is_clip_map { Alpha::CutOut } else { Alpha::Kept };
            self.warnings.once(Texture::new(&self.store, pixels, alpha, paletted))
        })
    }

    /// The image of a SurfaceTexture, and whether it has a palette.
    pub(crate) fn pixels(
        &self,
        id: u32,
        is_clip_map: bool,
        recolour: Option<&Recolour>,
    ) -> Result<(Pixels, bool), AssetError> {
        let image = self.dats.image_of(&self.dats.get(id)?)?;
        let mut palette = image.default_palette_id.map(|id| self.dats.get::<Palette>(id)).transpose()?;
        if let Some((palette, recolour)) = palette.as_mut().zip(recolour) {
            self.warnings.once(recolour.apply(palette, &self.dats));
        }
        let pixels = image.to_rgba(palette.as_ref(), is_clip_map);
        Ok((
            pixels.map_err(|fault| AssetError::Unusable(image.id, format!("is no image: {fault}")))?,
            palette.is_some(),
        ))
    }
}
