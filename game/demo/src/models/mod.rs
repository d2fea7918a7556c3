//! The things that stand about in the world.

mod card;
mod furniture;
mod garden;
mod plants;
mod script;
mod store;
mod street;

use ultraviolet::Vec3;

use crate::art::material::*;
use crate::records::{FIRST_THING, setup_id};
use crate::shape::mesh::Mesh;

pub(crate) use plants::rock;
pub(crate) use script::Script;

/// Dim, because it adds to the daylight that rooms above ground have.
const CANDLELIGHT: u32 = 0x583818;

/// What is drawn at one level of detail.
pub(crate) enum Detail {
    Full,
    Coarse(Mesh),
    /// A picture of the full model that turns to the viewer.
    Card,
}

pub(crate) struct Light {
    pub(crate) at: Vec3,
    /// 0xRRGGBB.
    pub(crate) colour: u32,
    pub(crate) intensity: f32,
    pub(crate) falloff: f32,
}

/// A model stands on its origin and faces +y.
#[derive(Default)]
pub(crate) struct Model {
    pub(crate) drawn: Mesh,
    /// Closed solids to collide with.
    pub(crate) solid: Mesh,
    /// The radius and height of a cylinder to collide with instead.
    pub(crate) cylinder: Option<[f32; 2]>,
    /// The radius of a sphere round its origin, for what flies.
    pub(crate) ball: Option<f32>,
    pub(crate) light: Option<Light>,
    pub(crate) script: Option<Script>,
    /// Near to far, each with the distance at which it ends. With none, the model is always drawn in full.
    pub(crate) details: Vec<(Detail, f32)>,
}

impl Model {
    /// Collides as its bounding box, so that nobody is caught between its legs.
    fn boxed(drawn: Mesh) -> Self {
        let (bounds, mut solid) = (drawn.bounds(), Mesh::default());
        solid.block(bounds.min.into(), bounds.max.into(), OPENING);
        Self { drawn, solid, ..Self::default() }
    }

    /// Collides as an upright cylinder.
    pub(crate) fn round(drawn: Mesh, radius: f32, height: f32) -> Self {
        Self { drawn, cylinder: Some([radius, height]), ..Self::default() }
    }

    pub(crate) fn intangible(drawn: Mesh) -> Self {
        Self { drawn, ..Self::default() }
    }

    fn lit(self, at: [f32; 3], colour: u32, falloff: f32) -> Self {
        Self { light: Some(Light { at: at.into(), colour, intensity: 24.0, falloff }), ..self }
    }

    pub(crate) fn running(self, script: Script) -> Self {
        Self { script: Some(script), ..self }
    }

    /// Small things are not worth drawing from afar.
    fn seen_within(self, distance: f32) -> Self {
        Self { details: vec![(Detail::Full, distance)], ..self }
    }
}

macro_rules! things {
    ($($name:ident: $model:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) enum Thing { $($name),* }

        impl Thing {
            pub(crate) const ALL: &[Self] = &[$(Self::$name),*];

            pub(crate) fn model(self) -> Model {
                match self { $(Self::$name => $model),* }
            }
        }
    };
}

things! {
    Table: furniture::table(),
    Bench: furniture::bench(),
    Bed: furniture::bed(),
    Chest: furniture::chest(),
    Bookcase: furniture::bookcase(),
    Counter: furniture::counter(),
    Hearth: furniture::hearth().running(Script::Hearth),
    Rug: furniture::rug(),
    Stairs: furniture::stairs(),
    Railing: furniture::railing(),
    Lamp: furniture::hanging_lamp(0.35, CANDLELIGHT),
    LongLamp: furniture::hanging_lamp(2.2, CANDLELIGHT),
    DungeonLamp: furniture::hanging_lamp(0.35, 0xD89C60),
    HallLamp: furniture::hanging_lamp(1.6, 0xD8A870),
    ColdLamp: furniture::hanging_lamp(0.6, 0x6C9CE0),
    Brazier: furniture::brazier().running(Script::Brazier),
    Pillar: furniture::pillar(),
    Barrel: street::barrel(),
    Crate: street::wooden_crate(),
    Well: street::well(),
    Fence: street::fence(),
    LampPost: street::lamp_post(),
    Cart: street::cart(),
    RedStall: street::stall(RED_STRIPES),
    BlueStall: street::stall(BLUE_STRIPES),
    Haystack: street::haystack(),
    Pier: street::pier(),
    Boat: street::boat(),
    Windmill: street::windmill(),
    Marker: street::marker(),
    Oak: plants::broadleaf(17.0, 7.0, [BARK, OAK_FOLIAGE, OAK_SPRAY]),
    Birch: plants::broadleaf(14.0, 4.0, [BIRCH_BARK, BIRCH_FOLIAGE, BIRCH_SPRAY]),
    Maple: plants::broadleaf(12.0, 4.8, [BARK, MAPLE_FOLIAGE, MAPLE_SPRAY]),
    Fir: plants::fir(),
    Bush: plants::bush(),
    Poppies: plants::tuft(POPPIES, 0.4),
    Reeds: plants::tuft(REEDS, 0.9),
    Boulder: plants::rock(1, 1.8, ROCK),
    Stone: plants::rock(2, 0.6, ROCK),
    Cherry: plants::broadleaf(7.0, 2.9, [BARK, BLOSSOM, BLOSSOM_SPRAY]),
    LongGrass: garden::drift(LONG_GRASS, 0.3),
    Daisies: garden::drift(DAISIES, 0.3),
    Buttercups: garden::drift(BUTTERCUPS, 0.34),
    Cornflowers: garden::drift(CORNFLOWERS, 0.4),
    FlowerBed: garden::flower_bed(),
    SteppingStones: garden::stepping_stones(),
    Roundel: garden::roundel(),
    Pavement: garden::pavement(),
    DoorLantern: garden::door_lantern(),
    PierLamp: garden::pier_lamp(),
    Bunting: garden::bunting(),
    RowingBoat: garden::rowing_boat(),
}

impl Thing {
    pub(crate) fn number(self) -> u16 {
        FIRST_THING + self as u16
    }

    pub(crate) fn id(self) -> u32 {
        setup_id(self.number())
    }
}
