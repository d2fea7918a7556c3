//! Selecting by key.

use storm_geometry::behaviour;
use storm_state::{Object, Quarry, Step};
use ultraviolet::Vec3;

use crate::Play;
use crate::mirror::is_listed;
use crate::survey::RADAR_METRES;

/// The original's radar reaches no farther indoors.
const INDOOR_METRES: f32 = 25.0;
/// Above the feet: where the player looks from for something to use or to fight.
const CHEST_HEIGHT: f32 = 1.0;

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
        let range = self.range()?;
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

    /// An attack on one that a wall hides would only run the player into that wall.
    fn nearest_foe_in_sight(&self) -> Option<u32> {
        let range = self.range()?;
        let foes = self.around().filter(|&(it, metres)| metres <= range && self.is_of(Quarry::Monster, it));
        foes.filter(|(it, _)| self.way_in_sight(it.guid, range).is_some())
            .min_by_key(|(it, metres)| (metres.to_bits(), it.guid))
            .map(|(it, _)| it.guid)
    }

    /// From the player's chest to the middle of an object, if that is within so many metres and nothing is between.
    pub(crate) fn way_in_sight(&self, guid: u32, metres: f32) -> Option<Vec3> {
        let (figure, space) = (self.mirror.actors.figure(guid)?, self.mirror.surroundings.space());
        let chest = space.follow(self.place()?.position(), Vec3::unit_z() * CHEST_HEIGHT);
        let middle = figure.place.position().seen_from(chest.cell.landblock()) + Vec3::unit_z() * figure.height / 2.0;
        Some(middle - chest.point).filter(|&way| way.mag() < metres && space.is_in_sight(guid, chest, way))
    }

    fn range(&self) -> Option<f32> {
        Some(if self.place()?.cell.is_indoor() { INDOOR_METRES } else { RADAR_METRES })
    }

    pub(crate) fn choose_next_target(&mut self) {
        if self.mirror.state.take_want_of_target() {
            let next = self.mirror.state.latest_attacker().or_else(|| self.nearest_foe_in_sight());
            self.mirror.state.selection = next.or(self.mirror.state.selection);
        }
    }
}
