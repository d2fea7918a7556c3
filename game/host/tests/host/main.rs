//! The adventure's rules, with no client: actions in, messages out.

mod fights;
mod progress;

use std::collections::BTreeMap;

use storm_geometry::{Place, Position};
use storm_host::{Host, PLAYER, Sightings};
use storm_net::{Action, Change, ItemAction, Object, WorldMessage, slot};

const STEP: f32 = 1.0 / 30.0;

/// A host, and all that it has said.
struct Table {
    host: Host,
    feet: Position,
    objects: BTreeMap<u32, Object>,
    heard: Vec<WorldMessage>,
}

impl Table {
    fn of(host: Host, start: Place) -> Self {
        let mut it = Self { host, feet: start.position(), objects: BTreeMap::new(), heard: Vec::new() };
        it.run(STEP);
        it
    }

    fn in_town() -> Self {
        let start = storm_demo::place("town").unwrap();
        Self::of(Host::default().with_traveller(start, 0), start)
    }

    fn run(&mut self, seconds: f32) {
        for _ in 0..(seconds / STEP).round() as u32 {
            let of = |guid| Some(self.objects.get(&guid)?.physics.location?.position);
            self.host.update(STEP, &Sightings { viewer: self.feet, of: &of });
            while let Some(message) = self.host.poll() {
                match &message {
                    WorldMessage::Create(object) => _ = self.objects.insert(object.guid, (**object).clone()),
                    WorldMessage::Change { guid, change: Change::Delete, .. } => _ = self.objects.remove(guid),
                    WorldMessage::Change { guid: PLAYER, change: Change::Position(it), .. } => {
                        self.feet = it.location.position
                    }
                    WorldMessage::Change { guid, change: Change::Position(it), .. } => {
                        self.objects.get_mut(guid).unwrap().physics.location = Some(it.location);
                    }
                    _ => {}
                }
                self.heard.push(message);
            }
        }
    }

    fn act(&mut self, action: impl Into<Action>) {
        self.host.act(action.into());
        self.run(STEP);
    }

    fn named(&self, name: &str) -> Option<u32> {
        self.objects.values().find(|it| it.weenie.name == name).map(|it| it.guid)
    }

    fn position(&self, guid: u32) -> Position {
        self.objects[&guid].physics.location.unwrap().position
    }

    /// Stands on it, and uses it.
    fn visit(&mut self, guid: u32) {
        self.feet = self.position(guid);
        self.act(Action::Use(guid));
    }

    /// In place of the dagger.
    fn hold(&mut self, name: &str, slots: u32) {
        if slots & slot::MAIN_HAND != 0 {
            self.act(ItemAction::Move { item: self.named("Dagger").unwrap(), container: PLAYER, index: 0 });
        }
        self.act(ItemAction::Wear { item: self.named(name).unwrap(), slots });
    }
}
