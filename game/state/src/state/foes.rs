//! Who can be fought, who has attacked, and who has been hit.

use storm_geometry::behaviour;
use storm_net::{CombatMode, Movement, Switch, Update, Value, key};

use super::State;
use crate::blows::{Blow, Harm};

/// The low 16 bits of a motion command.
const DEAD: u16 = 0x11;

impl State {
    /// The guid of the last that attacked the player, while it is there and alive.
    pub fn latest_attacker(&self) -> Option<u32> {
        self.fight.attacker.filter(|&guid| self.is_alive(guid))
    }

    /// Whether it is a creature that has not fallen.
    pub fn is_alive(&self, guid: u32) -> bool {
        self.objects.get(guid).is_some_and(|it| {
            let movement = it.physics.motion.as_ref().map(|motion| &motion.movement);
            let has_fallen = matches!(movement, Some(Movement::State { forward: Some(it), .. }) if it.command == DEAD);
            it.weenie.is_creature() && !has_fallen
        })
    }

    /// Whether the player lies dead.
    pub fn has_died(&self) -> bool {
        self.own().is_some_and(|own| own.weenie.is_creature() && !self.is_alive(own.guid))
    }

    /// Whether it is a monster, or a player whom the player may fight.
    pub fn is_foe(&self, guid: u32) -> bool {
        let Some(it) = self.weenie(guid).filter(|_| self.is_alive(guid) && Some(guid) != self.player) else {
            return false;
        };
        if it.is(behaviour::PLAYER) {
            self.own().is_some_and(|own| it.is(own.weenie.behaviour & (behaviour::KILLER | behaviour::LITE_KILLER)))
        } else {
            it.is(behaviour::ATTACKABLE) && it.pet_owner.is_none_or(|owner| owner == 0)
        }
    }

    /// Those of the last [`Blow::LIFE`], oldest first.
    pub fn blows(&self) -> impl Iterator<Item = &Blow> {
        self.fight.blows.recent(self.now)
    }

    /// Whether the nearest foe is to be selected, because the last has died. It says so once.
    pub fn take_want_of_target(&mut self) -> bool {
        std::mem::take(&mut self.fight.wants_target)
    }

    pub(super) fn show_blow(&mut self, victim: Option<u32>, harm: Harm, is_critical: bool) {
        victim.inspect(|&victim| self.fight.blows.add(Blow { victim, harm, is_critical, time: self.now }));
    }

    pub(super) fn update_character(&mut self, update: Update) {
        match update {
            Update::Set(key::integer::COMBAT_MODE, Value::Integer(mode)) => {
                CombatMode::numbered(mode as u32).into_iter().for_each(|mode| self.take_mode(mode));
            }
            Update::Set(key::guid::LATEST_ATTACKER, Value::Guid(attacker)) => {
                self.fight.attacker = Some(attacker);
                let is_choosy = self.options.has(Switch::ChooseNextTarget) && self.source.is_steered();
                self.selection = self.selection.or(self.latest_attacker().filter(|_| is_choosy));
            }
            _ => {}
        }
        self.character.update(update);
    }
}
