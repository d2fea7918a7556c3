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

/// The images of a GfxObj as stored, before any swap.
pub(super) struct PartImages {
    /// That of the first paletted image of its nearest level, which speaks for the whole part.
    palette: Option<u32>,
    /// The SurfaceTextures of all its levels.
    textures: Vec<u32>,
}

impl Assets {
    fn palette_use(&self, texture: u32) -> Option<Arc<PaletteUse>> {
        self.palettes_used.get(texture, || {
            let image = self.dats.get(texture).and_then(|texture| self.dats.image_of(&texture));
            Some(PaletteUse::of(&self.warnings.once(image)?))
        })
    }

    /// What cannot be read is reported when it is meshed.
    fn part_images(&self, id: u32) -> Option<PartImages> {
        let degrade = self.dats.get::<GfxObj>(id).ok()?.did_degrade;
        let degrade = degrade.and_then(|id| self.dats.get::<GfxObjDegradeInfo>(id).ok());
        let textures_of = |level: u32| -> Vec<u32> {
            let surfaces = self.dats.get::<GfxObj>(level).map(|object| object.surfaces).unwrap_or_default();
            surfaces.iter().filter_map(|&surface| self.dats.get::<Surface>(surface).ok()?.orig_texture_id).collect()
        };
        let levels = degrade.iter().flat_map(|record| &record.degrades).map(|level| level.id).chain([id]);
        let levels: Vec<Vec<u32>> = levels.map(textures_of).collect();
        let palette = levels[0].iter().find_map(|&texture| self.palette_use(texture)?.palette);
        Some(PartImages { palette, textures: levels.concat() })
    }

    /// What of a finish's colours the GfxObj `id` takes and shows.
    pub(super) fn recolour_of_part(&self, id: u32, finish: &Finish) -> Option<Arc<Recolour>> {
        let recolour = finish.recolour.as_ref()?;
        let part =
            self.textures_used.get(id, || self.part_images(id)).filter(|it| it.palette == Some(recolour.base))?;
        let images = part.textures.iter().filter_map(|&stored| self.palette_use(finish.texture_for(stored)));
        recolour.as_shown_by(&Vec::from_iter(images))
    }

    pub(super) fn material(
        &self,
        id: u32,
        clamped: bool,
        detail: Option<usize>,
        finish: &Finish,
    ) -> Option<Arc<Material>> {
        let stand_in = || Arc::new(Surface { r#type: Surface::IMAGE, ..Default::default() });
        let surface = self.surfaces.get(id, || self.warnings.once(self.dats.get(id))).unwrap_or_else(stand_in);
        let key = surface.orig_texture_id.map(|stored| {
            let id = finish.texture_for(stored);
            let recolour =
                finish.recolour.as_ref().and_then(|recolour| recolour.as_shown_by(self.palette_use(id).as_slice()));
            TextureKey { id, is_clip_map: surface.r#type & Surface::CLIP_MAP != 0, recolour }
        });
        self.materials.get((id, clamped, detail, key.clone()), || {
            self.warnings.once(Material::new(
                &self.store,
                &surface,
                key.and_then(|key| self.texture(key)),
                clamped,
                detail,
            ))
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
        let palette = image.default_palette_id.map(|own| {
            let new = recolour.and_then(|recolour| self.warnings.once(recolour.palette(&self.dats)));
            new.map_or_else(|| self.dats.get::<Palette>(own), Ok)
        });
        let palette = palette.transpose()?;
        let pixels = image.to_rgba(palette.as_ref(), is_clip_map);
        Ok((
            pixels.map_err(|fault| AssetError::Unusable(image.id, format!("is no image: {fault}")))?,
            palette.is_some(),
        ))
    }
}
