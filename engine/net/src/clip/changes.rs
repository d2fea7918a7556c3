//! An object's creation, and what happens to it afterwards.

use ultraviolet::Vec3;

use super::objects::{write_access, write_appearance, write_motion, write_physics, write_weenie};
use super::scribe::Scribe;
use crate::message::ObjectCounters;
use crate::{Change, Location, Object, Physics, PositionUpdate};

/// Raises a counter, and gives it after the instance, which is always 0.
fn next(counter: &mut u16) -> [u16; 2] {
    *counter = counter.wrapping_add(1);
    [0, *counter]
}

fn resting(location: Location) -> PositionUpdate {
    PositionUpdate { location, velocity: None, placement: None, on_ground: true, teleport: 0, force_position: 0 }
}

impl Scribe {
    /// Describes an object with this body in place of its own.
    pub fn create(&mut self, object: &Object, physics: &Physics, rebuild: bool) {
        let (guid, counters) = (object.guid, self.known.entry(object.guid).or_default().counters);
        self.message(|w| {
            write_appearance(&object.appearance, w.words(&[if rebuild { 0xF7DB } else { 0xF745 }, guid]));
            write_physics(physics, counters, w);
            write_weenie(&object.weenie, w);
        });
        // A creation has room for only one of the two.
        match (physics.placement.filter(|_| physics.motion.is_some()), physics.parent, physics.location) {
            (Some(placement), Some(parent), _) => {
                self.change(guid, &Change::Attach { parent, parent_instance: 0, placement });
            }
            (placement @ Some(_), None, Some(location)) => {
                self.position(guid, PositionUpdate { placement, velocity: physics.velocity, ..resting(location) });
            }
            _ => {}
        }
    }

    /// Says where an object has got to by itself, unless that is where it was last said to be. It has a `velocity`
    /// while it is in the air. Says whether anything was written.
    pub fn track(&mut self, guid: u32, location: Location, velocity: Option<Vec3>) -> bool {
        let has_moved = self.known.get(&guid).is_some_and(|known| known.location != Some(location));
        if has_moved {
            self.position(guid, PositionUpdate { velocity, on_ground: velocity.is_none(), ..resting(location) });
        }
        has_moved
    }

    pub(super) fn place_player(&mut self, location: Location, teleported: bool) {
        let Some(counters) = self.known.get_mut(&self.player).map(|known| &mut known.counters) else { return };
        next(if teleported { &mut counters.teleport } else { &mut counters.force_position });
        self.position(self.player, resting(location));
    }

    fn position(&mut self, guid: u32, PositionUpdate { location, velocity, placement, on_ground, .. }: PositionUpdate) {
        let Some(known) = self.known.get_mut(&guid) else { return };
        known.location = Some(location);
        let (counter, ObjectCounters { teleport, force_position, .. }) =
            (next(&mut known.counters.position), known.counters);
        let flags = u32::from(velocity.is_some()) | u32::from(placement.is_some()) << 1 | u32::from(on_ground) << 2;
        self.message(|w| {
            location.write(w.words(&[0xF748, guid, flags]));
            velocity.inspect(|velocity| _ = w.put(velocity));
            w.words(placement.as_slice()).halves(&counter).halves(&[teleport, force_position]);
        });
    }

    /// Nothing is said of an object that has not been created.
    pub fn change(&mut self, guid: u32, change: &Change) {
        let Some(known) = self.known.get_mut(&guid) else { return };
        let counters = &mut known.counters;
        match *change {
            Change::Delete => {
                self.known.remove(&guid);
                self.message(|w| _ = w.words(&[0xF747, guid, 0]));
            }
            Change::Position(update) => {
                // The player's teleports have come as events of their own.
                let has_leapt = std::mem::replace(&mut known.teleports_heard, update.teleport) != update.teleport;
                counters.teleport = counters.teleport.wrapping_add((has_leapt && guid != self.player).into());
                self.position(guid, update);
            }
            Change::Motion { ref motion, .. } => {
                let counter = next(&mut counters.movement);
                self.message(|w| {
                    write_motion(
                        motion,
                        w.words(&[0xF74C, guid]).halves(&counter).halves(&[0, motion.autonomous.into()]),
                    );
                });
            }
            Change::Vector { velocity, angular_velocity } => {
                let counter = next(&mut counters.vector);
                self.message(|w| _ = w.words(&[0xF74E, guid]).put(&velocity).put(&angular_velocity).halves(&counter));
            }
            Change::State(bits) => {
                let counter = next(&mut counters.state);
                self.message(|w| _ = w.words(&[0xF74B, guid, bits]).halves(&counter));
            }
            Change::Appearance(ref looks) => {
                let counter = next(&mut counters.visual);
                self.message(|w| {
                    write_appearance(looks, w.words(&[0xF625, guid]));
                    w.halves(&counter);
                });
            }
            Change::Attach { parent, placement, .. } => {
                let counter = next(&mut counters.position);
                self.message(|w| {
                    _ = w.words(&[0xF749, parent.guid, guid, parent.location, placement]).halves(&counter)
                });
            }
            Change::PickUp => {
                let counter = next(&mut counters.position);
                self.message(|w| _ = w.words(&[0xF74A, guid]).halves(&counter));
            }
            Change::Sound { key, volume } => self.message(|w| _ = w.words(&[0xF750, guid, key]).put(&volume)),
            Change::Effect { key, intensity } => self.message(|w| _ = w.words(&[0xF755, guid, key]).put(&intensity)),
            Change::Script(id) => self.message(|w| _ = w.words(&[0xF754, guid, id])),
            Change::Update(ref update) => self.update(Some(guid), update),
            Change::Access(ref access) => self.event(0x0248, |w| write_access(access, w.bytes(&[0]).put(&guid))),
        }
    }
}
