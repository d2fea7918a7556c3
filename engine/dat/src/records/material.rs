//! From a polygon to its pixels: Surface, SurfaceTexture, RenderSurface, Palette. Colours are 0xAARRGGBB.

use crate::Fault;
use crate::wire::{Reader, Wire, Writer};

structs! {
    /// How a polygon looks: a texture or a plain colour.
    #[derive(Default)]
    struct Surface {
        /// Not stored.
        #[cfg_attr(feature = "serde", serde(skip))]
        id: u32,
        /// Flags, such as [`Self::CLIP_MAP`].
        r#type: u32,
        /// A [`SurfaceTexture`].
        orig_texture_id: Option<u32>,
        /// Present with the texture, and unused: an indexed image names its own palette.
        orig_palette_id: Option<u32>,
        /// Present when there is no texture.
        color_value: Option<u32>,
        /// 0 is opaque.
        translucency: f32,
        luminosity: f32,
        diffuse: f32,
    }

    /// One image without mip levels, top row first.
    #[derive(Default)]
    struct RenderSurface {
        id: u32,
        data_category: u32,
        /// 0 for a JPEG, which holds its own size.
        width: i32,
        height: i32,
        /// Such as [`Self::DXT1`].
        format: u32,
        source_data: Vec<u8>,
        /// Present for the two indexed formats.
        default_palette_id: Option<u32>,
    }
}

sequential_structs! {
    /// One picture at one or two levels of quality, best first.
    #[derive(Default)]
    struct SurfaceTexture {
        id: u32,
        data_category: u32,
        /// 2 is a flat image.
        r#type: u8,
        /// [`RenderSurface`]s.
        textures: Vec<u32>,
    }

    /// The colours of indexed images, as 0xAARRGGBB.
    #[derive(Default)]
    struct Palette { id: u32, colors: Vec<u32> }

    /// Palettes that are shades of one another.
    #[derive(Default)]
    struct PaletteSet { id: u32, palettes: Vec<u32> }
}

impl PaletteSet {
    /// The palette for a shade from 0 to 1.
    pub fn shade(&self, shade: f64) -> Option<u32> {
        let last = self.palettes.len().checked_sub(1)?;
        Some(self.palettes[(((self.palettes.len() as f64 - 1e-6) * shade) as usize).min(last)])
    }
}

impl Surface {
    /// Has a plain colour.
    pub const SOLID: u32 = 0x1;
    /// Has a texture.
    pub const IMAGE: u32 = 0x2;
    /// Has a texture with holes cut out.
    pub const CLIP_MAP: u32 = 0x4;
    /// Blends by its translucency.
    pub const TRANSLUCENT: u32 = 0x10;
    /// Blends by its texture's alpha.
    pub const ALPHA: u32 = 0x100;
    /// Blends by one minus its texture's alpha.
    pub const INVERSE_ALPHA: u32 = 0x200;
    /// Adds to what is behind it.
    pub const ADDITIVE: u32 = 0x1_0000;

    const TEXTURED: u32 = Self::IMAGE | Self::CLIP_MAP;
    /// The original takes a translucency up to this for none.
    const OPAQUE_UP_TO: f32 = 0.0002;

    /// Whether its type gives it a texture. In a room or a building's shell, one without marks a portal.
    pub fn is_textured(&self) -> bool {
        self.r#type & Self::TEXTURED != 0
    }

    /// Whether it is blended by its translucency. A clip map that is has no alpha test.
    pub fn is_translucent(&self) -> bool {
        self.r#type & Self::TRANSLUCENT != 0 || self.translucency > Self::OPAQUE_UP_TO
    }

    /// The least alpha that passes a clip map's test.
    pub fn alpha_reference(is_paletted: bool) -> u8 {
        if is_paletted { 100 } else { 200 }
    }
}

impl Wire for Surface {
    const MIN_SIZE: usize = 20;

    fn read(r: &mut Reader) -> Result<Self, Fault> {
        let flags: u32 = r.read()?;
        let textured = flags & Self::TEXTURED != 0;
        Ok(Self {
            id: 0,
            r#type: flags,
            orig_texture_id: r.read_if(textured)?,
            orig_palette_id: r.read_if(textured)?,
            color_value: r.read_if(!textured)?,
            translucency: r.read()?,
            luminosity: r.read()?,
            diffuse: r.read()?,
        })
    }

    fn write(&self, w: &mut Writer) {
        let image = if self.is_textured() { 0 } else { Self::IMAGE };
        match self.orig_texture_id {
            Some(texture) => w.put(&[self.r#type | image, texture, self.orig_palette_id.unwrap_or(0)]),
            None => w.put(&[self.r#type & !Self::TEXTURED, self.color_value.unwrap_or(0)]),
        };
        w.put(&[self.translucency, self.luminosity, self.diffuse]);
    }
}

impl RenderSurface {
    /// Bytes B, G, R.
    pub const R8G8B8: u32 = 20;
    /// Bytes B, G, R, A.
    pub const A8R8G8B8: u32 = 21;
    /// A u16 with red at the top.
    pub const R5G6B5: u32 = 23;
    /// A u16 with alpha at the top.
    pub const A4R4G4B4: u32 = 26;
    /// One byte.
    pub const A8: u32 = 28;
    /// A one-byte palette index.
    pub const P8: u32 = 41;
    /// A two-byte palette index.
    pub const INDEX16: u32 = 101;
    /// Bytes R, G, B.
    pub const LANDSCAPE_RGB: u32 = 243;
    /// One byte of a blend mask.
    pub const LANDSCAPE_ALPHA: u32 = 244;
    /// A whole JPEG file.
    pub const JPEG: u32 = 500;
    /// BC1.
    pub const DXT1: u32 = u32::from_le_bytes(*b"DXT1");
    /// BC2.
    pub const DXT3: u32 = u32::from_le_bytes(*b"DXT3");
    /// BC3.
    pub const DXT5: u32 = u32::from_le_bytes(*b"DXT5");
}

fn is_indexed(format: u32) -> bool {
    matches!(format, RenderSurface::P8 | RenderSurface::INDEX16)
}

impl Wire for RenderSurface {
    const MIN_SIZE: usize = 24;

    fn read(r: &mut Reader) -> Result<Self, Fault> {
        let (id, data_category, width, height, format) = (r.read()?, r.read()?, r.read()?, r.read()?, r.read()?);
        let (source_data, default_palette_id) = (r.read()?, r.read_if(is_indexed(format))?);
        Ok(Self { id, data_category, width, height, format, source_data, default_palette_id })
    }

    fn write(&self, w: &mut Writer) {
        w.put(&[self.id, self.data_category]).put(&[self.width, self.height]).put(&self.format).put(&self.source_data);
        w.put_some(&is_indexed(self.format).then(|| self.default_palette_id.unwrap_or(0)));
    }
}
