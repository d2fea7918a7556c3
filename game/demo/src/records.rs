//! Encoded records on their way to a file, and how images become records.
//!
//! One number gives a material or a model all its ids, so jobs need not agree on anything else.

use storm_dat::{
    DatWriter, Degrade, Frame, GfxObjDegradeInfo, Palette, Record, RenderSurface, Surface, SurfaceTexture,
};
use storm_geometry::Pose;

use crate::art::Picture;
use crate::art::encode::{Format, encode};
use crate::art::material::{Finish, Look, Material};

// Where each family's numbers start. Those below the first belong to the named materials.
pub(crate) const FIRST_GROUND: u16 = 0x80;
pub(crate) const FIRST_THING: u16 = 0x100;
pub(crate) const FIRST_SKY_OBJECT: u16 = 0x180;
pub(crate) const FIRST_STRUCTURE: u16 = 0x200;
pub(crate) const FIRST_EXTRA: u16 = 0x300;

/// The alpha of a stored colour.
pub(crate) const OPAQUE: u32 = 0xFF00_0000;
/// The mode of a level of detail that does not turn to the viewer.
pub(crate) const FIXED: u32 = 1;
const FLAT_IMAGE: u8 = 2;
pub(crate) const HAS_PHYSICS_TREE: u32 = 8;

pub(crate) fn texture_id(number: u16) -> u32 {
    0x0500_0000 + u32::from(number)
}

pub(crate) const fn palette_id(number: u16) -> u32 {
    0x0400_0000 + number as u32
}

pub(crate) fn image_id(number: u16) -> u32 {
    0x0600_0000 + u32::from(number)
}

pub(crate) fn surface_id(number: u16) -> u32 {
    0x0800_0000 + u32::from(number)
}

pub(crate) fn setup_id(number: u16) -> u32 {
    0x0200_0000 + u32::from(number)
}

/// Of a model's fullest level.
pub(crate) fn gfx_obj_id(number: u16) -> u32 {
    0x0100_0000 + u32::from(number)
}

/// One that ends at the same distance whatever the player's settings.
pub(crate) fn level(id: u32, degrade_mode: u32, until: f32) -> Degrade {
    Degrade { id, degrade_mode, min_dist: until, ideal_dist: until, max_dist: until }
}

pub(crate) fn frame(pose: Pose) -> Frame {
    Frame { origin: pose.origin, orientation: pose.quaternion() }
}

#[derive(Default)]
pub(crate) struct Records(Vec<(u32, Vec<u8>)>);

impl Records {
    pub(crate) fn made_by(make: impl FnOnce(&mut Self)) -> Self {
        let mut records = Self::default();
        make(&mut records);
        records
    }

    pub(crate) fn add(&mut self, record: &impl Record) {
        self.0.push((record.id(), record.encode()));
    }

    pub(crate) fn extend(&mut self, batches: impl IntoIterator<Item = Self>) {
        self.0.extend(batches.into_iter().flat_map(|batch| batch.0));
    }

    pub(crate) fn move_to(self, writer: &mut DatWriter) {
        self.0.into_iter().for_each(|(id, bytes)| writer.insert_bytes(id, bytes));
    }

    /// Gives its id.
    pub(crate) fn add_image(&mut self, number: u16, picture: &Picture, format: Format) -> u32 {
        let (palette_id, image_id) = (palette_id(number), image_id(number));
        let (source_data, colors) = encode(picture, format);
        let (side, default_palette_id) = (picture.side as i32, colors.as_ref().map(|_| palette_id));
        if let Some(colors) = colors {
            self.add(&Palette { id: palette_id, colors });
        }
        let (width, height, format) = (side, side, format as u32);
        self.add(&RenderSurface {
            id: image_id,
            data_category: 0,
            width,
            height,
            format,
            source_data,
            default_palette_id,
        });
        image_id
    }

    pub(crate) fn add_texture(&mut self, number: u16, picture: &Picture, format: Format) {
        let image_id = self.add_image(number, picture, format);
        self.add_texture_of(number, vec![image_id]);
    }

    /// Of images that are added apart, the sharpest first.
    pub(crate) fn add_texture_of(&mut self, number: u16, textures: Vec<u32>) {
        self.add(&SurfaceTexture { id: texture_id(number), data_category: 0, r#type: FLAT_IMAGE, textures });
    }

    pub(crate) fn add_material(&mut self, material: Material, finish: Finish, look: Look) {
        match look {
            Look::Image(side, format, pattern) => {
                self.add_texture(material.number, &Picture::paint(side, pattern), format);
                self.add_surface(material.number, finish, None);
            }
            Look::Flat(colour) => self.add_surface(material.number, finish, Some(colour)),
        }
    }

    /// With no `colour`, it shows the texture of the same number.
    pub(crate) fn add_surface(&mut self, number: u16, finish: Finish, colour: Option<u32>) {
        let base = if colour.is_some() { Surface::SOLID } else { Surface::IMAGE };
        let (r#type, translucency, luminosity) = match finish {
            Finish::Opaque => (base, 0.0, 0.0),
            Finish::Glowing => (base, 0.0, 1.0),
            Finish::CutOut => (Surface::CLIP_MAP, 0.0, 0.0),
            Finish::AdditiveCutOut => (Surface::CLIP_MAP | Surface::ADDITIVE, 0.0, 1.0),
            Finish::Alpha => (base | Surface::ALPHA, 0.0, 1.0),
            Finish::Translucent(translucency) => (base | Surface::TRANSLUCENT, translucency, 1.0),
            Finish::Additive => (base | Surface::ADDITIVE, 0.0, 1.0),
        };
        self.add(&Surface {
            id: surface_id(number),
            r#type,
            orig_texture_id: colour.is_none().then(|| texture_id(number)),
            orig_palette_id: colour.is_none().then_some(0),
            color_value: colour.map(|colour| OPAQUE | colour),
            translucency,
            luminosity,
            diffuse: 1.0,
        });
    }

    /// Beyond the last of `degrades` nothing is drawn. Gives the record's id.
    pub(crate) fn add_levels(&mut self, number: u16, mut degrades: Vec<Degrade>) -> u32 {
        let id = 0x1100_0000 + u32::from(number);
        degrades.push(level(0, FIXED, f32::MAX));
        self.add(&GfxObjDegradeInfo { id, degrades });
        id
    }
}
