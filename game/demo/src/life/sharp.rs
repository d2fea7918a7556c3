//! The high-resolution file. As in the game, it holds images under ids of their own, which textures list first.

use storm_dat::RenderSurface;

use crate::art::Picture;
use crate::art::encode::encode;
use crate::art::material::{Look, Material, RED_TILES, SANDSTONE, STONE};
use crate::records::{Records, image_id};

/// None of them has a palette.
const SHARPENED: [Material; 3] = [STONE, SANDSTONE, RED_TILES];
const FIRST_SHARP_IMAGE: u16 = 0x8000;

/// For the portal file, in place of the materials' own textures.
pub(super) fn add(records: &mut Records) {
    for Material { number, .. } in SHARPENED {
        records.add_texture_of(number, [FIRST_SHARP_IMAGE + number, number].map(image_id).into());
    }
}

/// Each at twice its usual side.
pub(crate) fn sharp_images() -> Records {
    let mut records = Records::default();
    for material in SHARPENED {
        let Look::Image(side, format, pattern) = material.look() else { continue };
        records.add(&RenderSurface {
            id: image_id(FIRST_SHARP_IMAGE + material.number),
            width: 2 * side as i32,
            height: 2 * side as i32,
            format: format as u32,
            source_data: encode(&Picture::paint(2 * side, pattern), format).0,
            ..RenderSurface::default()
        });
    }
    records
}
