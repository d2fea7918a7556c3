//! All actors. Those that have something to do come first, so a frame never looks at the rest.

use rustc_hash::FxHashMap;
use storm_geometry::{Place, Pose, by_key};

use crate::actor::Actor;

/// A longer chain of holders, or a ring of them, is not in the scene.
const MOST_HOLDERS: usize = 4;

#[derive(Default)]
pub(crate) struct Roster {
    actors: Vec<Actor>,
    index_of: FxHashMap<u32, usize>,
    awake: usize,
}

impl Roster {
    pub(crate) fn all(&self) -> &[Actor] {
        &self.actors
    }

    pub(crate) fn awake(&mut self) -> &mut [Actor] {
        &mut self.actors[..self.awake]
    }

    pub(crate) fn get(&self, guid: u32) -> Option<&Actor> {
        Some(&self.actors[*self.index_of.get(&guid)?])
    }

    /// It stays awake until it is put to sleep.
    pub(crate) fn wake(&mut self, guid: u32) -> Option<&mut Actor> {
        let mut index = *self.index_of.get(&guid)?;
        if index >= self.awake {
            self.swap(index, self.awake);
            (index, self.awake) = (self.awake, self.awake + 1);
        }
        self.actors[index].presence.is_only_moving = false;
        Some(&mut self.actors[index])
    }

    /// The last one that is awake takes its place.
    pub(crate) fn put_to_sleep(&mut self, index: usize) {
        self.awake -= 1;
        self.swap(index, self.awake);
    }

    /// No other has its guid.
    pub(crate) fn insert(&mut self, actor: Actor) {
        let guid = actor.guid;
        self.index_of.insert(guid, self.actors.len());
        self.actors.push(actor);
        self.wake(guid);
    }

    pub(crate) fn remove(&mut self, guid: u32) -> Option<Actor> {
        self.wake(guid)?;
        self.put_to_sleep(self.index_of[&guid]);
        self.swap(self.awake, self.actors.len() - 1);
        self.index_of.remove(&guid);
        self.actors.pop()
    }

    fn swap(&mut self, first: usize, second: usize) {
        self.actors.swap(first, second);
        self.index_of.extend([first, second].map(|index| (self.actors[index].guid, index)));
    }

    /// Where an actor is shown, and the one at the end of its chain of holders.
    pub(crate) fn locate<'a>(&'a self, actor: &'a Actor) -> Option<(Place, &'a Actor)> {
        self.locate_within(actor, MOST_HOLDERS)
    }

    fn locate_within<'a>(&'a self, actor: &'a Actor, holders: usize) -> Option<(Place, &'a Actor)> {
        let Some(holder) = actor.facts.holder else {
            return actor.facts.place.map(|_| (*actor.trajectory.shown(), actor));
        };
        let parent = self.get(holder.guid)?;
        let (place, bearer) = self.locate_within(parent, holders.checked_sub(1)?)?;
        let grip = by_key(&parent.setup()?.holding_locations, holder.location)?;
        let pose = parent.anchor(&place, grip.part_id as u32).compose(&Pose::from_frame(&grip.frame));
        Some((Place { pose, ..place }, bearer))
    }
}
