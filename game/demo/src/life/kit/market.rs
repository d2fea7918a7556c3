//! What stands near the start for a player to try.

use storm_geometry::{Place, Pose, heading_of};

use super::gear::Gear;
use super::goods::Good;
use super::tables::FIXTURE_ICONS;
use crate::life::human::HUMAN;
use crate::life::{Body, Outfit};
use crate::map::{HOME, TOWN_LEVEL};
use crate::models::Thing;
use crate::places::FEET;
use crate::records::image_id;
use crate::shape::at;

/// Something or someone that stays where it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Fixture {
    /// To show to the player.
    pub name: &'static str,
    /// What it is made from.
    pub body: Body,
    /// Empty for a thing.
    pub outfit: Outfit,
    /// A RenderSurface.
    pub icon: u32,
    /// Facing the start.
    pub place: Place,
}

/// They are clear of every townsperson's round.
#[derive(Clone, Debug, PartialEq)]
pub struct Market {
    /// Buys and sells.
    pub merchant: Fixture,
    /// Trades as another player would.
    pub pedlar: Fixture,
    /// Holds things.
    pub chest: Fixture,
    /// Has one page.
    pub sign: Fixture,
    /// Has several.
    pub book: Fixture,
    /// Has a task for the player.
    pub captain: Fixture,
    /// Brings the player back to life.
    pub lifestone: Fixture,
    /// Where it does so.
    pub sanctuary: Place,
}

/// The market by the place `town`.
pub fn market() -> Market {
    let fixture = |name, setup, icon: u16, [x, y]: [f32; 2]| {
        let point = at(x, y, TOWN_LEVEL) + FEET;
        let pose = Pose::from_heading(point, heading_of(at(114.0, 76.0, TOWN_LEVEL) - point));
        let (body, place) =
            (Body { setup, ..Body::default() }, Place { cell: HOME.land_cell(point), pose, on_ground: false });
        Fixture { name, body, outfit: Outfit::default(), icon: image_id(FIXTURE_ICONS + icon), place }
    };
    let person =
        |name, outfit, spot| Fixture { body: HUMAN, outfit: Outfit::numbered(outfit), ..fixture(name, 0, 0, spot) };
    Market {
        merchant: person("Mirela the Merchant", 21, [113.2, 81.4]),
        pedlar: person("Sable the Pedlar", 34, [115.6, 83.2]),
        chest: fixture("Chest", Thing::Chest.id(), 1, [115.2, 80.6]),
        sign: fixture("Signpost", Gear::Signpost.setup(), 2, [109.8, 77.2]),
        book: fixture("Town Chronicle", Gear::Lectern.setup(), 3, [109.7, 79.0]),
        captain: Fixture {
            outfit: Outfit::of([Good::Tunic, Good::Breeches, Good::Boots, Good::Surcoat]),
            ..person("Captain Aldis", 0, [110.2, 81.4])
        },
        lifestone: fixture("Lifestone", Gear::Lifestone.setup(), 4, [107.0, 88.4]),
        sanctuary: fixture("", 0, 0, [110.6, 84.2]).place,
    }
}

/// A glowing arrow on the floor, which points ahead.
pub fn waymark() -> Body {
    Body { setup: Gear::Waymark.setup(), ..Body::default() }
}
