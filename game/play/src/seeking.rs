//! Selecting by key.

use storm_geometry::behaviour;
use storm_state::{Object, Quarry, Step};

use crate::Play;
use crate::mirror::is_listed;
use crate::survey::RADAR_METRES;

/// The original's radar reaches no farther indoors.
const INDOOR_METRES: f32 = 25.0;

impl Play {
    /// All that stands in the world and can be selected, with its distance from the player. In no particular order.
    pub fn around(&self) -> impl Iterator<Item = (&Object, f32)> {
        let (state, feet) = (&self.mirror.state, self.place().map(|place| place.position()));
        state.objects.iter().filter(|it| is_listed(it) && Some(it.guid) != state.player).filter_map(move |object| {
            let (there, feet) = (self.mirror.actors.figure(object.guid)?.place.position(), feet?);
            let is_in_flight = object.physics.state & storm_geometry::state::MISSILE != 0;
            (!is_in_flight).then(|| (object, (there.seen_from(feet.cell.landblock()) - feet.point).mag()))
        })
    }

    fn is_of(&self, quarry: Quarry, Object { guid, weenie, .. }: &Object) -> bool {
        match quarry {
            Quarry::Monster => self.mirror.state.is_foe(*guid),
            Quarry::Player => weenie.is(behaviour::PLAYER),
            Quarry::Item => !weenie.is_creature(),
            Quarry::Corpse => weenie.is(behaviour::CORPSE),
            Quarry::Fellow => self.mirror.state.company.fellow(*guid).is_some(),
            Quarry::Anything => true,
        }
    }

    /// The guid of what a [`Wish::Seek`](storm_state::Wish::Seek) selects.
    pub fn sought(&self, quarry: Quarry, step: Step) -> Option<u32> {
        let range = if self.place()?.cell.is_indoor() { INDOOR_METRES } else { RADAR_METRES };
        // A distance's bits have its order.
        let all = || {
            let near = self.around().filter(|&(it, metres)| metres <= range && self.is_of(quarry, it));
            near.map(|(it, metres)| (metres.to_bits(), it.guid))
        };
        let found = match (step, all().find(|it| Some(it.1) == self.mirror.state.selection)) {
            (Step::Next, Some(old)) => all().filter(|&it| it > old).min().or_else(|| all().min()),
            (Step::Previous, Some(old)) => all().filter(|&it| it < old).max().or_else(|| all().max()),
            (Step::Previous, None) => all().max(),
            _ => all().min(),
        };
        found.map(|it| it.1)
    }

    pub(crate) fn choose_next_target(&mut self) {
        if self.mirror.state.take_want_of_target() {
            let next = self.mirror.state.latest_attacker().or_else(|| self.sought(Quarry::Monster, Step::Nearest));
            self.mirror.state.selection = next.or(self.mirror.state.selection);
        }
    }
}
