//! Surfaces made into materials.

use std::sync::Arc;

use storm_dat::Surface;

use crate::layout::{MaterialRecord, to_byte};
use crate::store::{Heap, Span, Store};
use crate::texture::Texture;
use crate::{AssetError, Page};

// The flags of `shaders/materials.wgsl`.
const CLAMPED: u32 = 1 << 20;
const UNTEXTURED: u32 = 1 << 21;
const ADDITIVE: u32 = 1 << 22;
const IGNORES_ALPHA: u32 = 1 << 23;
const INVERTS_ALPHA: u32 = 1 << 24;
/// For the detail texture of shells, and for that of rooms.
const DETAILED: [u32; 2] = [0, 1 << 26];

/// Stands in for an image that cannot be read, so that a wall is still a wall.
const MISSING_IMAGE_GREY: u32 = 0x0080_8080;

/// How a surface hides what is behind it, which decides its pipeline. They are drawn in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Cover {
    /// Opaque, with a detail texture.
    Detailed,
    /// Opaque.
    Opaque,
    /// With an alpha test.
    CutOut,
    /// Terrain, which has the dearest shader and so comes after all that may hide it.
    Ground,
    /// Has the alpha test and writes depth, and what passes is blended.
    BlendedCutOut,
    /// Blended, with no depth written.
    Blended,
}

impl Cover {
    /// Whether it is drawn far to near, after all that is not.
    #[inline]
    pub fn is_blended(self) -> bool {
        self >= Self::BlendedCutOut
    }

    /// `None` if `surface` cannot be seen. `has_image` is whether its image could be read.
    pub(crate) fn of(surface: &Surface, has_image: bool, has_detail: bool) -> Option<Self> {
        let has = |bits: u32| surface.r#type & bits != 0;
        let cuts_out = has(Surface::CLIP_MAP) && !surface.is_translucent() && has_image;
        Some(match (uses_alpha(surface) || has(Surface::ADDITIVE), cuts_out) {
            _ if surface.translucency >= 1.0 && !has(Surface::INVERSE_ALPHA) => return None,
            (true, true) => Self::BlendedCutOut,
            (true, false) => Self::Blended,
            (false, true) => Self::CutOut,
            (false, false) if has_image && has_detail => Self::Detailed,
            (false, false) => Self::Opaque,
        })
    }

    /// Whether it has the alpha test.
    #[inline]
    pub fn cuts_out(self) -> bool {
        matches!(self, Self::CutOut | Self::BlendedCutOut)
    }
}

fn uses_alpha(surface: &Surface) -> bool {
    surface.is_translucent() || surface.r#type & (Surface::ALPHA | Surface::INVERSE_ALPHA) != 0
}

/// A surface as a mesh uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Slot {
    pub(crate) surface: u32,
    pub(crate) is_clamped: bool,
    /// Which detail texture lies over it.
    pub(crate) detail: Option<usize>,
}

pub(crate) struct Material {
    pub(crate) cover: Cover,
    pub(crate) is_additive: bool,
    record: MaterialRecord,
    texture: Option<Arc<Texture>>,
}

/// The materials of some slots, side by side on the device.
pub(crate) struct Table {
    pub(crate) materials: Vec<Material>,
    span: Arc<Span>,
}

impl Table {
    pub(crate) fn new(store: &Store, materials: Vec<Material>) -> Result<Self, AssetError> {
        let records: Vec<MaterialRecord> = materials.iter().map(|material| material.record).collect();
        Ok(Self { span: store.add(Heap::Materials, &records)?, materials })
    }

    pub(crate) fn start(&self) -> u16 {
        self.span.start() as u16
    }
}

impl Material {
    pub(crate) fn new(surface: &Surface, slot: Slot, texture: Option<Arc<Texture>>, is_paletted: bool) -> Self {
        let has = |bits: u32| surface.r#type & bits != 0;
        let cover = Cover::of(surface, texture.is_some(), slot.detail.is_some()).unwrap_or(Cover::Blended);
        let flags = [
            (slot.is_clamped, CLAMPED),
            (texture.is_none(), UNTEXTURED),
            (has(Surface::ADDITIVE), ADDITIVE),
            (!uses_alpha(surface), IGNORES_ALPHA),
            (has(Surface::INVERSE_ALPHA), INVERTS_ALPHA),
        ];
        let flat = if texture.is_some() { u32::MAX } else { surface.color_value.unwrap_or(MISSING_IMAGE_GREY) };
        let [_, red, green, blue] = flat.to_be_bytes();
        let mut record = MaterialRecord {
            texture: flags.into_iter().map(|(set, flag)| if set { flag } else { 0 }).sum(),
            colour: [red, green, blue, to_byte(1.0 - surface.translucency.max(0.0))],
            luminosity: surface.luminosity.max(0.0),
            ..Default::default()
        };
        if let Some(texture) = &texture {
            record.texture |= texture.layer.start();
            record.texture |= slot.detail.filter(|_| cover == Cover::Detailed).map_or(0, |index| DETAILED[index]);
            record.shrink = texture.shrink;
            record.alpha_reference = if cover.cuts_out() { Surface::alpha_reference(is_paletted) } else { 0 };
        }
        Self { cover, is_additive: has(Surface::ADDITIVE), record, texture }
    }

    /// `None` for a flat colour, which can be drawn with any page bound.
    pub(crate) fn page(&self) -> Option<Page> {
        self.texture.as_ref().map(|texture| texture.page)
    }
}
