//! What exists for the player: all that is in its landblock, or next to it.

use storm_geometry::{Landblock, Position, behaviour, state};
use storm_net::{Change, Object, WorldMessage};

use crate::doors::Door;
use crate::items::Site;
use crate::messages::{appearance, change, creature, door_motion, marked, thing};
use crate::townsfolk::standing;
use crate::{FIRST_DOOR, FIRST_PERSON, FIRST_PORTAL, Host, market};

impl Host {
    /// Creates what comes within range of `centre`, and removes what leaves it.
    pub(crate) fn follow(&mut self, old: Option<Landblock>, centre: Landblock) {
        let messages = &mut self.messages;
        let mut sync = |guid: u32, home: Position, create: &dyn Fn() -> Object| match [old, Some(centre)]
            .map(|from| from.is_some_and(|from| from.rings_from(home.cell.landblock()) <= 1))
        {
            [false, true] => messages.push_back(WorldMessage::Create(Box::new(create()))),
            [true, false] => messages.push_back(change(guid, Change::Delete)),
            _ => {}
        };
        for ((guid, it), door) in (FIRST_DOOR..).zip(&self.population.doors).zip(&mut self.doors) {
            sync(guid, it.place.position(), &|| {
                let mut object = thing(guid, &it.name, it.body, it.place);
                (object.physics.motion, object.weenie.behaviour) = (Some(door_motion(door.is_open())), behaviour::DOOR);
                object.physics.state = if door.is_open() { state::ETHEREAL } else { 0 };
                object
            });
            if centre.rings_from(it.place.cell.landblock()) > 1 {
                *door = Door::default();
            }
        }
        for (guid, it) in self.market.iter().flat_map(market::fixtures) {
            sync(guid, it.place.position(), &|| market::creation(guid, it));
        }
        for (&guid, it) in &self.corpses {
            sync(guid, it.place.position(), &|| it.creation(guid));
        }
        for (&guid, it) in &self.items {
            if let Site::Ground(place) = it.site {
                sync(guid, place.position(), &|| it.object(guid));
            }
        }
        for (guid, it) in (FIRST_PORTAL..).zip(&self.population.portals) {
            let portal = || thing(guid, &it.name, it.body, it.place);
            sync(guid, it.place.position(), &|| marked(portal(), state::ETHEREAL | state::LIT, behaviour::PORTAL));
        }
        for ((guid, it), walker) in (FIRST_PERSON..).zip(&self.population.townsfolk).zip(&mut self.walkers) {
            let Some(first) = it.route.first() else { continue };
            sync(guid, first.position, &|| {
                let mut person = creature(thing(guid, &it.name, it.body, standing(&it.route, walker.stop)), 0);
                person.weenie.radar_colour = Some(market::YELLOW);
                (person.appearance, person.physics.counters.teleport) = (appearance(&it.outfit), walker.teleports);
                person
            });
            if centre.rings_from(first.position.cell.landblock()) > 1 {
                (walker.is_walking, walker.timer) = (false, 0.0);
            }
        }
    }
}
