//! Loads materials and their images, swapped and recoloured as a finish says.

use std::sync::Arc;

use storm_dat::{GfxObj, GfxObjDegradeInfo, Palette, Pixels, RenderSurface, Surface, repeats_by_surface};

use crate::appearance::{Finish, PaletteUse, Recolour};
use crate::detail::Usage;
use crate::material::{Material, Slot, Table};
use crate::mesh::{Coat, Source};
use crate::texture::{Alpha, Outline, Texture};
use crate::{AssetError, Assets, Cover};

/// The surfaces that some meshes draw, each once.
pub(super) struct Slots {
    pub(super) usage: Usage,
    /// Whether cut-out polygons are trimmed to their images.
    trims: bool,
    list: Vec<Slot>,
}

impl Slots {
    pub(super) fn new(usage: Usage, trims: bool) -> Self {
        Self { usage, trims, list: Vec::new() }
    }

    fn place_of(&mut self, slot: Slot) -> Option<u16> {
        let place = self.list.iter().position(|&it| it == slot).unwrap_or(self.list.len());
        self.list.extend((place == self.list.len()).then_some(slot));
        place.try_into().ok()
    }
}

pub(super) type TableKey = Vec<(Slot, Option<TextureKey>)>;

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
    /// The SurfaceTextures of all its levels, and whether each is a clip map.
    textures: Vec<(u32, bool)>,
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
        let texture_of = |surface: Surface| Some((surface.orig_texture_id?, surface.r#type & Surface::CLIP_MAP != 0));
        let textures_of = |level: u32| -> Vec<(u32, bool)> {
            let surfaces = self.dats.get::<GfxObj>(level).map(|object| object.surfaces).unwrap_or_default();
            surfaces.iter().filter_map(|&surface| texture_of(self.dats.get(surface).ok()?)).collect()
        };
        let levels = degrade.iter().flat_map(|record| &record.degrades).map(|level| level.id).chain([id]);
        let levels: Vec<Vec<(u32, bool)>> = levels.map(textures_of).collect();
        let palette = levels[0].iter().find_map(|&(texture, _)| self.palette_use(texture)?.palette);
        Some(PartImages { palette, textures: levels.concat() })
    }

    /// What of a finish's colours the GfxObj `id` takes and shows.
    pub(super) fn recolour_of_part(&self, id: u32, finish: &Finish) -> Option<Arc<Recolour>> {
        let recolour = finish.recolour.as_ref()?;
        let part =
            self.textures_used.get(id, || self.part_images(id)).filter(|it| it.palette == Some(recolour.base))?;
        let images = part.textures.iter().filter_map(|&(stored, _)| self.palette_use(finish.texture_for(stored)));
        recolour.as_shown_by(&Vec::from_iter(images))
    }

    pub(super) fn is_clip_map_of(&self, id: u32, texture: u32) -> bool {
        self.textures_used.get(id, || self.part_images(id)).is_some_and(|part| part.textures.contains(&(texture, true)))
    }

    fn surface(&self, id: u32) -> Arc<Surface> {
        let stand_in = || Arc::new(Surface { r#type: Surface::IMAGE, ..Default::default() });
        self.surfaces.get(id, || self.warnings.once(self.dats.get(id))).unwrap_or_else(stand_in)
    }

    /// Whether a room or shell draws the surface `id`. There, one that names no image marks a portal.
    pub(super) fn is_drawn_in_rooms(&self, id: u32) -> bool {
        let surface = self.surface(id);
        surface.is_textured() && Cover::of(&surface, true, false).is_some()
    }

    /// One for each of `surfaces` that `source` draws, which are added to `slots`.
    pub(super) fn coats(&self, source: &Source<'_>, surfaces: &[u32], slots: &mut Slots) -> Vec<Option<Coat>> {
        let detail = self.details.index_for(slots.usage);
        let coat = |(&id, repeats): (&u32, Option<bool>)| {
            let (is_clamped, surface) = (!repeats?, self.surface(id));
            (slots.usage == Usage::Object || self.is_drawn_in_rooms(id)).then_some(())?;
            let cover = Cover::of(&surface, surface.orig_texture_id.is_some(), detail.is_some())?;
            let class = surface.orig_texture_id.and_then(|texture| Some(self.palette_use(texture)?.class));
            // An image that repeats may also be scrolled.
            let trimmed_to = surface.orig_texture_id.filter(|_| slots.trims && is_clamped && cover.cuts_out());
            Some(Coat {
                slot: slots.place_of(Slot { surface: id, is_clamped, detail })?,
                cover,
                kin: (surface.r#type & Surface::ADDITIVE != 0, class),
                outline: trimmed_to.and_then(|texture| self.outline(texture)),
            })
        };
        surfaces.iter().zip(repeats_by_surface(source.polygons, surfaces.len())).map(coat).collect()
    }

    fn outline(&self, texture: u32) -> Option<Arc<Outline>> {
        self.outlines.get(texture, || {
            let (pixels, image) = self.pixels(texture, true, None).ok()?;
            Outline::of(pixels, Surface::alpha_reference(image.default_palette_id.is_some()))
        })
    }

    pub(super) fn table(&self, slots: &Slots, finish: &Finish) -> Option<Arc<Table>> {
        let with_image = |&slot: &Slot| {
            let surface = self.surface(slot.surface);
            let image = surface.orig_texture_id.map(|stored| {
                let id = finish.texture_for(stored);
                let recolour = finish.recolour.as_ref().and_then(|it| it.as_shown_by(self.palette_use(id).as_slice()));
                TextureKey { id, is_clip_map: surface.r#type & Surface::CLIP_MAP != 0, recolour }
            });
            (slot, image)
        };
        let material = |(slot, image): &(Slot, Option<TextureKey>)| {
            let is_paletted = image.as_ref().and_then(|it| self.palette_use(it.id)?.palette).is_some();
            Material::new(
                &self.surface(slot.surface),
                *slot,
                image.as_ref().and_then(|it| self.texture(it)),
                is_paletted,
            )
        };
        let key: TableKey = slots.list.iter().map(with_image).collect();
        self.tables.get(key.clone(), || self.warnings.once(Table::new(&self.store, key.iter().map(material).collect())))
    }

    fn texture(&self, key: &TextureKey) -> Option<Arc<Texture>> {
        self.textures.get(key.clone(), || {
            let (pixels, image) = self.warnings.once(self.pixels(key.id, key.is_clip_map, key.recolour.as_deref()))?;
            let alpha = if key.is_clip_map { Alpha::CutOut } else { Alpha::Kept };
            self.warnings.once(Texture::new(&self.store, &image, pixels, alpha))
        })
    }

    /// The image of a SurfaceTexture, decoded and as stored.
    pub(crate) fn pixels(
        &self,
        id: u32,
        is_clip_map: bool,
        recolour: Option<&Recolour>,
    ) -> Result<(Pixels, RenderSurface), AssetError> {
        let image = self.dats.image_of(&self.dats.get(id)?)?;
        let palette = image.default_palette_id.map(|own| {
            let new = recolour.and_then(|recolour| self.warnings.once(recolour.palette(&self.dats)));
            new.map_or_else(|| self.dats.get::<Palette>(own), Ok)
        });
        let palette = palette.transpose()?;
        let pixels = image.to_rgba(palette.as_ref(), is_clip_map);
        Ok((pixels.map_err(|fault| AssetError::Unusable(image.id, format!("is no image: {fault}")))?, image))
    }
}
