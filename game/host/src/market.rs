//! The people and things that stand by the start, and what can be read there.

use storm_demo::{Fixture, Market};
use storm_geometry::{behaviour, state};
use storm_net::{Object, item_type};

use crate::items::ROOM;
use crate::messages::{appearance, creature, marked, thing};
use crate::{BOOK, CAPTAIN, CHEST, LIFESTONE, MERCHANT, PEDLAR, SIGN};

/// The original's colours for those who do not fight, and for lifestones.
pub(crate) const YELLOW: u8 = 8;
const BLUE: u8 = 1;
const SIGN_TEXT: &[&str] =
    &["Welcome, traveller.\n\nMirela buys and sells. Sable swaps one thing for another. What is in \
    the chest is free to all.\n\nThe portal leads to the dungeon. See Captain Aldis before you go."];
const CHRONICLE: &[&str] = &[
    "The town began as one hut by the lake, which is now the inn's kitchen.",
    "In the year of the two red moons a portal opened by the market. The council voted to ignore it.",
    "The mill on the hill has been turning ever since, although nobody remembers bringing it any grain.",
];

pub(crate) fn pages(guid: u32) -> &'static [&'static str] {
    match guid {
        SIGN => SIGN_TEXT,
        BOOK => CHRONICLE,
        _ => &[],
    }
}

pub(crate) fn fixtures(market: &Market) -> [(u32, &Fixture); 7] {
    [
        (MERCHANT, &market.merchant),
        (PEDLAR, &market.pedlar),
        (CHEST, &market.chest),
        (SIGN, &market.sign),
        (BOOK, &market.book),
        (CAPTAIN, &market.captain),
        (LIFESTONE, &market.lifestone),
    ]
}

pub(crate) fn creation(guid: u32, fixture: &Fixture) -> Object {
    let mut it = thing(guid, fixture.name, fixture.body, fixture.place);
    (it.appearance, it.weenie.icon, it.weenie.behaviour) =
        (appearance(&fixture.outfit), fixture.icon, behaviour::STUCK);
    match guid {
        MERCHANT => return creature(it, behaviour::STUCK | behaviour::VENDOR),
        PEDLAR => return creature(it, behaviour::STUCK | behaviour::PLAYER),
        CAPTAIN => {
            it.weenie.radar_colour = Some(YELLOW);
            return creature(it, behaviour::STUCK);
        }
        LIFESTONE => {
            it.weenie.radar_colour = Some(BLUE);
            return marked(it, state::LIT, behaviour::STUCK | behaviour::LIFESTONE);
        }
        CHEST => {
            (it.weenie.item_type, it.weenie.behaviour) = (item_type::CONTAINER, behaviour::STUCK | behaviour::OPENABLE);
            [it.weenie.item_capacity, it.weenie.container_capacity] = ROOM.map(Some);
        }
        _ => it.weenie.item_type = item_type::WRITING,
    }
    it.physics.state = state::LIT;
    it
}
