//! All that is known, said again from the start: what a clip of a session begins with.

use storm_net::{
    Action, CombatAction, CombatNews, Event, ItemNews, Location, Motion, Movement, Object, Physics, Scribe,
};

use super::State;
use crate::inventory::Spot;

/// What the scene knows of a creature, and no event has said.
#[derive(Clone, Copy)]
pub struct Glimpse {
    /// Where it has got to.
    pub location: Location,
    /// Whether it is still walking or turning as it was told to.
    pub is_on_errand: bool,
}

/// Without the jump or the walk that it has finished. What it holds says so itself.
fn body_now(Object { physics, .. }: &Object, glimpse: Option<Glimpse>) -> Physics {
    let mut body = Physics { children: Vec::new(), motion: physics.motion.clone(), ..*physics };
    if let Some(Motion { movement, .. }) = &mut body.motion {
        match movement {
            Movement::State { gestures, .. } => gestures.clear(),
            _ if glimpse.is_some_and(|it| !it.is_on_errand) => *movement = Movement::of([None; 3]),
            _ => {}
        }
    }
    glimpse.inspect(|it| (body.location, body.velocity) = (Some(it.location), None));
    body
}

impl State {
    /// The creatures that stand in the world.
    pub fn creatures(&self) -> impl Iterator<Item = &Object> {
        self.objects.iter().filter(|it| it.weenie.is_creature() && it.physics.location.is_some())
    }

    /// Writes what would make an empty state into this one, less its chat, company and open windows. It allocates
    /// nothing. Once the scribe has written `most` bytes, further objects are left out.
    pub fn retell(&self, scribe: &mut Scribe, most: usize, glimpse: &dyn Fn(u32) -> Option<Glimpse>) {
        self.player.inspect(|&player| scribe.hear(&Event::Player(player)));
        if let Some(player) = self.player.filter(|_| self.character.is_described()) {
            self.character.retell(scribe, player, &self.options, self.now.as_secs_f64());
        }
        if let Some(own) = self.own() {
            let heard = self.whereabouts.map(|it| Location::new(it.cell, &it.pose));
            let heard = heard.map(|location| Glimpse { location, is_on_errand: false });
            scribe.create(own, &body_now(own, glimpse(own.guid).or(heard)), false);
        }
        let has_room = |scribe: &Scribe| scribe.written().len() < most;
        for object in self.objects.iter().filter(|it| Some(it.guid) != self.player) {
            if !has_room(scribe) {
                break;
            }
            let (guid, stands) = (object.guid, object.weenie.is_creature() && object.physics.location.is_some());
            scribe.create(object, &body_now(object, glimpse(guid).filter(|_| stands)), false);
            // Its description names where it was when that came.
            if self.spot(guid).is_none() && object.weenie.container.or(object.weenie.wielder).is_some() {
                scribe.items(&ItemNews::Dropped(guid));
            }
        }
        self.opened.inspect(|&container| scribe.items(&ItemNews::Contents { container, contents: Vec::new() }));
        for (item, spot, stowage, index) in self.inventory.all() {
            match spot {
                _ if !has_room(scribe) => break,
                Spot::In(container) => scribe.items(&ItemNews::Stowed { item, container, index, stowage }),
                Spot::Worn { by, slots } if Some(by) == self.player => scribe.items(&ItemNews::Worn { item, slots }),
                Spot::Worn { .. } => {}
            }
        }
        self.selection.inspect(|&guid| scribe.act(&Action::Combat(CombatAction::WatchHealth(guid))));
        self.health.inspect(|&(guid, share)| scribe.hear(&Event::News(CombatNews::Health { guid, share }.into())));
    }
}
