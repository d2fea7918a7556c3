//! Surfaces made into materials.

use std::sync::Arc;

use storm_dat::Surface;
use storm_geometry::EPSILON;

use crate::layout::{MaterialRecord, to_byte};
use crate::store::{Heap, Span, Store};
use crate::texture::Texture;
use crate::{AssetError, TextureClass};

// The flags of `shaders/mesh.wgsl`.
const CLAMPED: u32 = 1 << 20;
const UNTEXTURED: u32 = 1 << 21;
const ADDITIVE: u32 = 1 << 22;
const IGNORES_ALPHA: u32 = 1 << 23;
const INVERTS_ALPHA: u32 = 1 << 24;
/// With the detail texture of shells, and with that of rooms.
const DETAILED: [u32; 2] = [1 << 25, 1 << 26];

/// Stands in for an image that cannot be read, so that a wall is still a wall.
const MISSING_IMAGE_GREY: u32 = 0x0080_8080;

/// How a surface hides what is behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cover {
    Opaque,
    CutOut,
    /// Has the alpha test and writes depth, and what passes is blended.
    BlendedCutOut,
    Blended,
    Invisible,
}

pub(crate) struct Material {
    pub(crate) span: Arc<Span>,
    pub(crate) cover: Cover,
    /// Whether the surface names an image. In rooms and shells, one that does not marks a portal.
    pub(crate) is_textured: bool,
    texture: Option<Arc<Texture>>,
}

impl Material {
    pub(crate) fn new(
        store: &Store,
        surface: &Surface,
        texture: Option<Arc<Texture>>,
        clamped: bool,
        detail: Option<usize>,
    ) -> Result<Self, AssetError> {
        let has = |bits: u32| surface.r#type & bits != 0;
        let translucent = has(Surface::TRANSLUCENT) || surface.translucency > EPSILON;
        let uses_alpha = translucent || has(Surface::ALPHA | Surface::INVERSE_ALPHA);
        let cuts_out = has(Surface::CLIP_MAP) && !translucent && texture.is_some();
        let cover = match () {
            () if surface.translucency >= 1.0 && !has(Surface::INVERSE_ALPHA) => Cover::Invisible,
            () if cuts_out && (uses_alpha || has(Surface::ADDITIVE)) => Cover::BlendedCutOut,
            () if uses_alpha || has(Surface::ADDITIVE) => Cover::Blended,
            () if cuts_out => Cover::CutOut,
            () => Cover::Opaque,
        };
        let flags = [
            (clamped, CLAMPED),
            (texture.is_none(), UNTEXTURED),
            (has(Surface::ADDITIVE), ADDITIVE),
            (!uses_alpha, IGNORES_ALPHA),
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
            record.texture |= texture.layer.start() | (texture.class.index() as u32) << 16;
            record.texture |= detail.filter(|_| cover == Cover::Opaque).map_or(0, |index| DETAILED[index]);
            record.shrink = texture.shrink;
            record.alpha_reference = match (cuts_out, texture.paletted) {
                (false, _) => 0,
                (true, true) => 100,
                (true, false) => 200,
            };
        }
        let is_textured = has(Surface::IMAGE | Surface::CLIP_MAP);
        Ok(Self { span: store.add(Heap::Materials, &[record])?, cover, is_textured, texture })
    }

    /// `None` for a flat colour, which can be drawn with any array bound.
    pub(crate) fn class(&self) -> Option<TextureClass> {
        self.texture.as_ref().map(|texture| texture.class)
    }
}
