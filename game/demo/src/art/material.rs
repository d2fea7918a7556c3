//! Every material of the demo world: how it looks, how it is stored and how large it lies on a wall.

use super::encode::Format::{self, *};
use super::{Pattern, built, nature, sky};

/// How a surface meets what is behind it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Finish {
    Opaque,
    /// Opaque, and bright without light.
    Glowing,
    CutOut,
    /// Cut out, and what is left is added.
    AdditiveCutOut,
    /// Blended by the image's own opacity.
    Alpha,
    /// Blended with this translucency.
    Translucent(f32),
    Additive,
}

#[derive(Clone, Copy)]
pub(crate) enum Look {
    /// A square image of this side.
    Image(usize, Format, Pattern),
    /// 0xRRGGBB. Cells and shells do not draw these.
    Flat(u32),
}

/// A surface record, and the size of one repeat of its image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Material {
    /// The low half of the ids of its surface, texture, image and palette.
    pub(crate) number: u16,
    pub(crate) metres: [f32; 2],
}

impl Material {
    /// Of one of the constants below.
    pub(crate) fn look(self) -> Look {
        MATERIALS[usize::from(self.number) - 1].2
    }
}

macro_rules! materials {
    ($($name:ident: $metres:expr, $finish:expr, $look:expr;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($name),* }
        $(pub(crate) const $name: Material = Material { number: Position::$name as u16 + 1, metres: $metres };)*
        pub(crate) const MATERIALS: &[(Material, Finish, Look)] = {
            use {Finish::*, Look::*};
            &[$(($name, $finish, $look)),*]
        };
    };
}

const BAY: [f32; 2] = [2.5, 3.5];
const WALL: [f32; 2] = [2.5, 2.5];
const ROOF: [f32; 2] = [3.5, 3.5];
const SMALL: [f32; 2] = [1.25, 1.25];
const OAK_TONES: [u32; 2] = [0x35601F, 0x6A9434];
const BIRCH_TONES: [u32; 2] = [0x62902E, 0xA4C04C];
const BLOSSOM_TONES: [u32; 2] = [0xE890B0, 0xFCDCE6];
const MAPLE_TONES: [u32; 2] = [0xB0501C, 0xE0A030];

materials! {
    OPENING: SMALL, Translucent(1.0), Flat(0);
    TIMBER_WHITE: BAY, Opaque, Image(256, Index16, |u, v| built::half_timber(u, v, 0xF4ECD8, 0x4C3422));
    TIMBER_OCHRE: BAY, Opaque, Image(256, Index16, |u, v| built::half_timber(u, v, 0xEECB88, 0x54341E));
    TIMBER_RED: BAY, Opaque, Image(256, Rgb, |u, v| built::half_timber(u, v, 0xF2E4CE, 0x7A3424));
    STONE: WALL, Opaque, Image(256, Dxt1, |u, v| built::masonry(u, v, [4, 7], [0x96948E, 0xB4AA98], 0x5E5A52));
    SANDSTONE: WALL, Opaque, Image(256, Dxt1, |u, v| built::masonry(u, v, [3, 6], [0xC4A87C, 0xD8C8A4], 0x84745A));
    BRICK: SMALL, Opaque, Image(128, Dxt1, |u, v| built::masonry(u, v, [4, 10], [0x96482E, 0xB8704A], 0xA89C88));
    MOSSY_STONE: WALL, Opaque, Image(256, Dxt1, |u, v| {
        built::mossy(u, v, built::masonry(u, v, [3, 5], [0x8A9094, 0xA4A498], 0x40443E))
    });
    FLAGSTONES: WALL, Opaque, Image(256, Rgb, |u, v| built::cobbles(u, v, 4, [0x8E8A82, 0xACA290], 0x504A42));
    WAINSCOT: BAY, Opaque, Image(256, Index16, built::wainscot);
    JOISTS: WALL, Opaque, Image(128, Argb, built::joists);
    FLOORBOARDS: WALL, Opaque, Image(256, Rgb, |u, v| built::planks(u, v, 10, 0x7E5C3C));
    BOARDS: WALL, Opaque, Image(128, Dxt1, |u, v| built::planks(u, v, 8, 0x86643E));
    DARK_WOOD: SMALL, Opaque, Image(64, Index8, |u, v| built::wood(u, v, 0x563C26));
    PALE_WOOD: SMALL, Opaque, Image(128, Index16, |u, v| built::planks(u, v, 5, 0xC49C64));
    GREEN_BOARDS: SMALL, Opaque, Image(64, Rgb565, |u, v| built::planks(u, v, 8, 0x44704E));
    BLUE_BOARDS: SMALL, Opaque, Image(64, Rgb565, |u, v| built::planks(u, v, 8, 0x46688E));
    THATCH: ROOF, Opaque, Image(256, Index16, built::thatch);
    RED_TILES: ROOF, Opaque, Image(256, Dxt1, |u, v| built::shingles(u, v, [0xA4482C, 0xCC7444], 0.3));
    SLATES: ROOF, Opaque, Image(256, Dxt1, |u, v| built::shingles(u, v, [0x566278, 0x78849A], 0.0));
    SHINGLES: ROOF, Opaque, Image(256, Argb, |u, v| built::shingles(u, v, [0x7A5C3E, 0xA08058], 0.1));
    IRON: SMALL, Opaque, Image(64, Dxt1, |u, v| built::plaster(u, v, 0x38383E));
    LINEN: SMALL, Opaque, Image(64, Index8, |u, v| built::plaster(u, v, 0xF0E8D6));
    STAVES: [1.1, 1.1], Opaque, Image(128, Index16, built::staves);
    CRATE: SMALL, Opaque, Image(128, Dxt1, built::crate_side);
    RED_STRIPES: WALL, Opaque, Image(64, Index16, |u, v| built::stripes(u, v, 0xB83A30));
    BLUE_STRIPES: WALL, Opaque, Image(64, Index16, |u, v| built::stripes(u, v, 0x3A62A0));
    RUG: SMALL, Opaque, Image(128, Index16, built::rug);
    BOOKS: SMALL, Opaque, Image(128, Rgb, built::books);
    SIGN: SMALL, Opaque, Image(64, Rgb, built::inn_sign);
    FIRE: SMALL, Glowing, Image(64, Rgb, built::fire);
    FLAME: SMALL, Additive, Image(64, Rgb, built::flame);
    LANTERN: SMALL, Glowing, Image(64, Rgb, built::lantern);
    GLASS: SMALL, Alpha, Image(128, Argb4, built::glass);
    LATTICE: SMALL, CutOut, Image(128, Index16, built::lattice);
    WHEEL: SMALL, CutOut, Image(128, Index16, built::wheel);
    WELL_WATER: WALL, Opaque, Image(64, Rgb, |u, v| nature::water(u, v, [0x1E3E52, 0x2C5870]));
    ROCK: ROOF, Opaque, Image(128, Dxt1, nature::crag);
    BARK: [1.5, 3.0], Opaque, Image(64, Dxt1, nature::bark);
    BIRCH_BARK: [1.5, 3.0], Opaque, Image(64, Index16, nature::birch_bark);
    OAK_FOLIAGE: [4.0, 4.0], Opaque, Image(128, Dxt1, |u, v| nature::foliage(u, v, OAK_TONES));
    OAK_SPRAY: SMALL, CutOut, Image(128, Index16, |u, v| nature::spray(u, v, OAK_TONES));
    BIRCH_FOLIAGE: [3.0, 3.0], Opaque, Image(128, Dxt1, |u, v| nature::foliage(u, v, BIRCH_TONES));
    BIRCH_SPRAY: SMALL, CutOut, Image(128, Index16, |u, v| nature::spray(u, v, BIRCH_TONES));
    MAPLE_FOLIAGE: [3.0, 3.0], Opaque, Image(128, Dxt1, |u, v| nature::foliage(u, v, MAPLE_TONES));
    MAPLE_SPRAY: SMALL, CutOut, Image(128, Index16, |u, v| nature::spray(u, v, MAPLE_TONES));
    BOUGHS: [4.0, 4.0], CutOut, Image(128, Index16, nature::boughs);
    POPPIES: SMALL, CutOut, Image(128, Index16, |u, v| nature::blades(u, v, 0xE04434));
    REEDS: SMALL, CutOut, Image(128, Index16, |u, v| nature::blades(u, v, 0x6A4A2A));
    DAY_SKY: SMALL, Glowing, Image(128, Rgb, |_, v| sky::gradient(v, 0x3468C0, 0x6CA2E0, sky::DAY_HAZE));
    DUSK_SKY: SMALL, Glowing, Image(128, Rgb, |_, v| sky::gradient(v, 0x28305E, 0x8A6690, sky::DUSK_HAZE));
    NIGHT_SKY: SMALL, Glowing, Image(256, Rgb, sky::night);
    FAIR_CLOUDS: SMALL, Alpha, Image(256, Argb, |u, v| sky::clouds(u, v, 0.42));
    HEAVY_CLOUDS: SMALL, Alpha, Image(256, Argb, |u, v| sky::clouds(u, v, 0.58));
    SUN: SMALL, Additive, Image(128, Rgb, sky::sun);
    PALE_MOON: SMALL, Alpha, Image(64, Argb, |u, v| sky::moon(u, v, 0xE8ECF0));
    RED_MOON: SMALL, Alpha, Image(64, Argb, |u, v| sky::moon(u, v, 0xE0A888));
    MARKER_PINK: SMALL, Opaque, Flat(0xFF00FF);
    BACKDROP_GREY: SMALL, Glowing, Flat(0x404040);
    PANE_RED: SMALL, Translucent(0.5), Flat(0xFF0000);
    PANE_GREEN: SMALL, Translucent(0.5), Flat(0x00FF00);
    PANE_BLUE: SMALL, Translucent(0.5), Flat(0x0000FF);
    GLOW_RED: SMALL, Additive, Flat(0x400000);
    GLOW_GREEN: SMALL, Additive, Flat(0x004000);
    GLOW_BLUE: SMALL, Additive, Flat(0x000040);
    GLOWING_LATTICE: SMALL, AdditiveCutOut, Image(128, Index16, built::lattice);
    BLOSSOM: [2.0, 2.0], Opaque, Image(128, Dxt1, |u, v| nature::foliage(u, v, BLOSSOM_TONES));
    BLOSSOM_SPRAY: SMALL, CutOut, Image(128, Index16, |u, v| nature::spray(u, v, BLOSSOM_TONES));
    LONG_GRASS: SMALL, CutOut, Image(128, Index16, |u, v| nature::blades(u, v, 0x94B050));
    DAISIES: SMALL, CutOut, Image(128, Index16, |u, v| nature::flowers(u, v, [0xFCFAF0, 0xF0C030], 1));
    BUTTERCUPS: SMALL, CutOut, Image(128, Index16, |u, v| nature::flowers(u, v, [0xFAD830, 0xE09A20], 1));
    CORNFLOWERS: SMALL, CutOut, Image(128, Index16, |u, v| nature::flowers(u, v, [0x6C90F4, 0x34409C], 1));
    ROSES: SMALL, CutOut, Image(128, Index16, |u, v| nature::flowers(u, v, [0xEC4450, 0x8C1C2C], 1));
    LUPINS: SMALL, CutOut, Image(128, Index16, |u, v| nature::flowers(u, v, [0xB078E8, 0xE0C4F8], 5));
    COBBLES: [6.0, 6.0], Opaque, Image(256, Rgb, built::street);
    WORN_STONE: WALL, Opaque, Image(128, Dxt1, |u, v| nature::mottled(u, v, [0x9C968A, 0xC4B8A0], 0.12));
    PAPER_LANTERN: SMALL, Glowing, Flat(0xFFD488);
}
