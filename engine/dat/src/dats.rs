//! The game's files as a set, and which of them a record comes from.

use crate::{
    Dat, DatKind, Error, GfxObj, GfxObjDegradeInfo, Kind, Patches, Pixels, Record, RenderSurface, SurfaceTexture,
};
use std::path::Path;

/// The dat files of one installation.
#[derive(Debug)]
pub struct Dats {
    pub(crate) portal: Dat,
    pub(crate) cell: Dat,
    pub(crate) highres: Option<Dat>,
    pub(crate) language: Option<Dat>,
}

impl Dats {
    /// The portal file.
    pub fn portal(&self) -> &Dat {
        &self.portal
    }

    /// The cell file.
    pub fn cell(&self) -> &Dat {
        &self.cell
    }

    /// The high-resolution file, if there is one.
    pub fn highres(&self) -> Option<&Dat> {
        self.highres.as_ref()
    }

    /// The language file, if there is one: the English one if there are several.
    pub fn language(&self) -> Option<&Dat> {
        self.language.as_ref()
    }

    /// All that there are, in the order portal, cell, high-resolution, language.
    pub fn files(&self) -> impl Iterator<Item = &Dat> {
        [&self.portal, &self.cell].into_iter().chain(&self.highres).chain(&self.language)
    }

    /// The file of this kind, if there is one.
    pub fn file(&self, kind: DatKind) -> Option<&Dat> {
        self.files().find(|dat| dat.kind() == kind)
    }

    /// The same files as a server has them. Any earlier patches are gone.
    pub fn patched(&self, patches: &Patches) -> Self {
        let patch = |dat: &Dat| dat.patched(patches);
        Self {
            portal: patch(&self.portal),
            cell: patch(&self.cell),
            highres: self.highres.as_ref().map(patch),
            language: self.language.as_ref().map(patch),
        }
    }

    /// Those that lie over the files.
    pub fn patches(&self) -> &Patches {
        &self.portal.patches
    }

    /// A file that has been written to, shortened or replaced since it was opened, so that opening it again would give
    /// something else. Takes two system calls for each file, and allocates nothing on Unix.
    pub fn changed_file(&self) -> Option<&Path> {
        self.files().find(|dat| dat.has_changed()).map(Dat::path)
    }

    /// [`Dat::ensure_intact`] for each file. A result counts only if this holds after the last read.
    pub fn ensure_intact(&self) -> Result<(), Error> {
        self.files().try_for_each(Dat::ensure_intact)
    }

    /// Decodes the record `id` from the file that holds its kind, or returns `None` if it is not there. An image that
    /// is in both files comes from the high-resolution one, as in the original client.
    pub fn find<T: Record>(&self, id: u32) -> Result<Option<T>, Error> {
        if T::KIND == Kind::RenderSurface
            && let Some(highres) = &self.highres
            && let Some(image) = highres.find(id)?
        {
            return Ok(Some(image));
        }
        self.file_for(T::KIND).find(id)
    }

    /// As [`find`](Self::find), with absence as an error.
    pub fn get<T: Record>(&self, id: u32) -> Result<T, Error> {
        self.find(id)?.ok_or_else(|| self.file_for(T::KIND).absent(T::KIND, id))
    }

    /// The best image of a texture that these files have. The first of two needs the high-resolution file.
    pub fn image_of(&self, texture: &SurfaceTexture) -> Result<RenderSurface, Error> {
        match texture.textures[..] {
            [] => Err(self.portal.error(texture.id, "it lists no image")),
            [only] => self.get(only),
            [best, plain, ..] if self.highres.is_some() => self.find(best)?.map_or_else(|| self.get(plain), Ok),
            [_, plain, ..] => self.get(plain),
        }
    }

    /// [`RenderSurface::to_rgba`] with the image's own palette.
    pub fn pixels_of(&self, image: &RenderSurface, is_clip_map: bool) -> Result<Pixels, Error> {
        let palette = image.default_palette_id.map(|id| self.get(id)).transpose()?;
        let holder =
            || self.highres.iter().find(|dat| matches!(dat.entry(image.id), Ok(Some(_)))).unwrap_or(&self.portal);
        image.to_rgba(palette.as_ref(), is_clip_map).map_err(|fault| holder().error(image.id, fault))
    }

    /// What is drawn for a model from close by, which can be a finer model. `None` for the filler that pads a human
    /// out to 34 parts, and for an editor's marker.
    pub fn nearest_detail(&self, model: GfxObj) -> Result<Option<GfxObj>, Error> {
        let levels = model.did_degrade.map(|id| self.find::<GfxObjDegradeInfo>(id)).transpose()?.flatten();
        if model.id == GfxObj::FILLER || levels.as_ref().is_some_and(GfxObjDegradeInfo::is_editor_marker) {
            return Ok(None);
        }
        match levels.as_ref().and_then(|levels| levels.degrades.first()) {
            Some(first) if first.id == 0 => Ok(None),
            Some(first) if first.id != model.id => self.get(first.id).map(Some),
            _ => Ok(Some(model)),
        }
    }

    fn file_for(&self, kind: Kind) -> &Dat {
        if matches!(kind, Kind::LandBlock | Kind::LandBlockInfo | Kind::EnvCell) { &self.cell } else { &self.portal }
    }
}
