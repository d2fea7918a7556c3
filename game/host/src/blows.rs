//! Whether an attack lands, and what it does.

use storm_demo::command::{effect, sound};
use storm_demo::{Bolt, Magic, Role};
use storm_geometry::Position;
use storm_net::key::guid;
use storm_net::{Attribute, CombatNews, Height, Hit, Value, Vital, slot};

use crate::bestiary::{BLUDGEONING, Kind, PIERCING, SLASHING};
use crate::items::Site;
use crate::messages::{magic_text, shows, sounds};
use crate::task::Hint;
use crate::{FIRST_MONSTER, Host, PLAYER, between};

// Skills.
const MELEE_DEFENCE: u32 = 6;
const UNARMED: u32 = 45;

/// Of the odds that a blow lands, for each point of skill.
const BLOW_STEEPNESS: f32 = 0.03;
const CRITICAL_CHANCE: f32 = 0.1;
/// The armour level that halves a blow.
const HALVING_ARMOUR: f32 = 200.0 / 3.0;
/// What Sunder takes from a monster's armour, and Keen Edge adds to a weapon's damage.
const SUNDERED: f32 = 60.0;
pub(crate) const KEENNESS: u32 = 4;
/// A player who has stepped this far out of a monster's reach is missed.
const LUNGE: f32 = 1.5;

/// The player's blow or shot, as it sets out.
#[derive(Clone, Copy)]
pub(crate) struct Blow {
    skill: f32,
    /// The most, before armour.
    damage: f32,
    damage_type: u32,
    height: Height,
}

/// The game's curve, which gives even odds for even skills.
pub(crate) fn odds(lead: f32, steepness: f32) -> f32 {
    1.0 - 1.0 / (1.0 + (steepness * lead).exp())
}

fn through(armour: f32) -> f32 {
    HALVING_ARMOUR / (HALVING_ARMOUR + armour.max(0.0))
}

impl Host {
    /// With what the player holds. Power makes a blow harder, and a shot surer.
    pub(crate) fn blow(&self, height: Height, power: f32) -> Blow {
        let held = self.worn_in(slot::MAIN_HAND);
        let keenness = if held.is_some_and(|(guid, _)| self.is_keen(guid)) { KEENNESS as f32 } else { 0.0 };
        // As in the game, each point of an attribute above 55 adds its share.
        let bonus = |attribute, each: f32| 1.0 + each * (self.attribute(attribute) - 55.0).max(0.0);
        let force = (0.5 + power) * bonus(Attribute::Strength, 0.011);
        let arrows = self.worn_in(slot::AMMUNITION).map(|(_, it)| it.good.make().role);
        let (skill, damage, damage_type) = match (held.map(|(_, it)| it.good.make().role), arrows) {
            (Some(Role::Bow(factor)), Some(Role::Arrows(damage))) => {
                let damage = (damage as f32 + keenness) * factor * bonus(Attribute::Coordination, 0.008);
                (self.skill(crate::wares::MISSILE_WEAPONS) * (0.6 + power), damage, PIERCING)
            }
            (Some(Role::Weapon { damage, skill, slots, .. }), _) => {
                let damage_type = if slots == slot::TWO_HANDED { BLUDGEONING } else { SLASHING };
                (self.skill(skill), (damage as f32 + keenness) * force, damage_type)
            }
            _ => (self.skill(UNARMED), 4.0 * force, BLUDGEONING),
        };
        let is_spent = self.character.vitals[Vital::Stamina.index()].current == 0;
        Blow { skill: if is_spent { skill / 2.0 } else { skill }, damage, damage_type, height }
    }

    /// Between half of `most` and all of it, or twice all of it; and whether it was that.
    fn roll_damage(&mut self, most: f32) -> (u32, bool) {
        let is_critical = self.dice.chance(CRITICAL_CHANCE);
        let damage = most * if is_critical { 2.0 } else { self.dice.between(0.5, 1.0) };
        (damage.round().max(1.0) as u32, is_critical)
    }

    pub(crate) fn land(&mut self, blow: Blow, target: u32) {
        let Some(monster) = self.monster(target) else { return };
        let kind = monster.kind();
        let armour = kind.armour - if monster.sundered_for > 0.0 { SUNDERED } else { 0.0 };
        if !self.dice.chance(odds(blow.skill - kind.defence, BLOW_STEEPNESS)) {
            self.wound(target, 0);
            return self.messages.push_back(CombatNews::Missed(kind.name.into()).into());
        }
        let (damage, is_critical) = self.roll_damage(blow.damage * through(armour));
        self.messages.extend([sounds(target, sound::HIT), shows(target, effect::SPLATTERS[blow.height as usize - 1])]);
        if self.wound(target, damage) {
            let (share, damage_type) = (f64::from(damage) / f64::from(kind.health), blow.damage_type);
            let hit = Hit { name: kind.name.into(), damage_type, share, damage, is_critical, ..Hit::default() };
            self.messages.push_back(CombatNews::Dealt(hit).into());
        }
    }

    pub(crate) fn scorch(&mut self, magic: Magic, target: u32) {
        let Some(name) = self.monster(target).map(|it| it.kind().name) else { return };
        let (verb, [least, most]) =
            if magic == Magic::FrostBolt { ("chill", [34.0, 52.0]) } else { ("burn", [16.0, 28.0]) };
        let damage = self.dice.between(least, most).round() as u32;
        if self.wound(target, damage) {
            self.messages
                .push_back(magic_text(format!("You {verb} {name} for {damage} points with {}.", magic.record().name)));
        }
    }

    /// Rouses a monster, and says whether it lives. As on a server, a killing blow is told only as a kill.
    pub(crate) fn wound(&mut self, target: u32, damage: u32) -> bool {
        let Some(dungeon) = &mut self.dungeon else { return false };
        let monster = &mut dungeon.monsters[(target - FIRST_MONSTER) as usize];
        (monster.health, self.calm) = (monster.health.saturating_sub(damage), 0.0);
        let (kind, health) = (monster.kind(), monster.health);
        if health > 0 {
            monster.rouse(&mut self.messages)
        } else {
            monster.die(&mut self.messages)
        }
        if damage > 0 && self.watched == target {
            self.messages
                .push_back(CombatNews::Health { guid: target, share: health as f32 / kind.health as f32 }.into());
        }
        if health == 0 {
            self.messages.push_back(CombatNews::Killed(format!("You have slain {}!", kind.name)).into());
            self.reward(kind.experience);
        }
        health > 0
    }

    fn armour(&self) -> f32 {
        let worn = self.items.values().filter(|item| matches!(item.site, Site::Worn(_)));
        let level =
            |role| if let Role::Garment { armour, .. } | Role::Shield(armour) = role { armour as f32 } else { 0.0 };
        // Each piece covers only some of the body.
        worn.map(|item| level(item.good.make().role)).sum::<f32>() / 2.0 + self.boon(Magic::Stoneskin)
    }

    pub(crate) fn suffer_attack(&mut self, attacker: u32, kind: &'static Kind, from: Position) {
        let Some(feet) = self.viewer.filter(|_| self.is_alive() && self.is_in_sight(from)) else { return };
        self.calm = 0.0;
        if self.character.properties.guids.get(&guid::LATEST_ATTACKER) != Some(&attacker) {
            self.set(guid::LATEST_ATTACKER, Value::Guid(attacker));
        }
        if kind.casts() {
            return self.launch_at_player(Bolt::Flame, kind, from, feet);
        }
        if between(from, feet).mag() > kind.reach + LUNGE {
            return;
        }
        if self.dice.chance(odds(self.skill(MELEE_DEFENCE) - kind.attack, BLOW_STEEPNESS)) {
            return self.messages.push_back(CombatNews::Evaded(kind.name.into()).into());
        }
        let (damage, is_critical) = self.roll_damage(kind.damage * through(self.armour()));
        let (share, body_part) =
            (f64::from(damage) / f64::from(self.most(Vital::Health)), self.dice.between(0.0, 9.0) as u32);
        self.messages.extend([sounds(PLAYER, sound::HIT), shows(PLAYER, effect::SPLATTERS[body_part as usize / 3])]);
        if self.bleed(damage, kind) {
            let (name, damage_type, body_part) = (kind.name.into(), kind.damage_type, Some(body_part));
            self.messages.push_back(
                CombatNews::Taken(Hit { name, damage_type, share, damage, body_part, is_critical, conditions: 0 })
                    .into(),
            );
        }
    }

    pub(crate) fn suffer_bolt(&mut self, kind: &'static Kind) {
        let damage = (kind.damage * self.dice.between(0.5, 1.0)).round() as u32;
        if self.bleed(damage, kind) {
            self.messages
                .push_back(magic_text(format!("{} burns you for {damage} points with Flame Bolt.", kind.name)));
        }
    }

    /// Says whether the player lives.
    fn bleed(&mut self, damage: u32, attacker: &Kind) -> bool {
        let left = self.drain(Vital::Health, damage);
        if left == 0 {
            self.die(format!("{} has killed you!", attacker.name));
        } else if left < self.most(Vital::Health) * 2 / 5 {
            self.messages.push_back(sounds(PLAYER, sound::WOUND));
            self.hint(Hint::Hurt);
        }
        left > 0
    }
}
