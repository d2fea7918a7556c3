//! The player's spells, and the enchantments that they leave.

use storm_dat::Spell;
use storm_demo::command::{effect, seconds};
use storm_demo::{Good, Magic, Role};
use storm_net::{Attribute, Chat, ChatKind, CombatMode, Enchantment, ErrorCode, Layer, MagicNews, Vital, WorldMessage};

use crate::blows::odds;
use crate::fighting::TURN;
use crate::items::Site;
use crate::messages::{coded, doing, face, held, magic_text, moves, shows};
use crate::task::Hint;
use crate::{FIRST_MONSTER, Host, PLAYER, between, wares};

/// ACE plays a player's gestures so much faster.
const HASTE: f32 = 2.0;
/// The skills of war, life, item and creature magic.
const SCHOOLS: [u32; 4] = [34, 33, 32, 31];
/// Of the odds that a spell works, for each point of skill.
const SPELL_STEEPNESS: f32 = 0.07;
const FIZZLE_MANA: u32 = 5;
/// A bit of an enchantment's type.
const ON_ARMOUR: u32 = 0x80;

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Turning,
    WindingUp,
    Casting,
    Recovering,
}

#[derive(Clone, Copy)]
pub(crate) struct Cast {
    magic: Magic,
    target: u32,
    step: Step,
    /// Seconds until the step ends.
    left: f32,
}

/// What a spell on the player leaves, if it lasts.
pub(crate) fn enchantment(magic: Magic) -> Option<Enchantment> {
    let (flags, key, value) = match magic {
        Magic::OxStrength => (Enchantment::ON_ATTRIBUTE, Attribute::Strength as u32, 20.0),
        Magic::Vigour => (Enchantment::ON_ATTRIBUTE, Attribute::Strength as u32, 15.0),
        Magic::Stoneskin => (ON_ARMOUR | Enchantment::ON_ALL, 0, 50.0),
        _ => return None,
    };
    let Spell { category, power, duration, .. } = magic.record();
    let (id, flags) = (Layer { spell: magic as u16, layer: 1 }, flags | Enchantment::ADDS | Enchantment::HELPFUL);
    Some(Enchantment {
        id,
        category: category as u16,
        power,
        duration,
        caster: PLAYER,
        flags,
        key,
        value,
        ..Enchantment::default()
    })
}

impl Host {
    /// How much a spell that is on the player adds.
    pub(crate) fn boon(&self, magic: Magic) -> f32 {
        let worn = self.items.iter().filter(|(_, item)| matches!(item.site, Site::Worn(_)));
        let mut worn = worn.filter(|(_, item)| matches!(item.good.make().role, Role::Jewel { is_magical: true, .. }));
        let ring = worn.next().filter(|_| magic == Magic::OxStrength).map(|_| wares::RING_STRENGTH);
        ring.or(self.character.enchantments.iter().find(|it| it.id.spell == magic as u16).map(|it| it.value))
            .unwrap_or(0.0)
    }

    pub(crate) fn is_keen(&self, weapon: u32) -> bool {
        self.keen.is_some_and(|(guid, left)| guid == weapon && left > 0.0)
    }

    pub(crate) fn enchant(&mut self, new: Enchantment) {
        self.character.enchantments.retain(|old| old.id != new.id);
        self.character.enchantments.push(new);
        self.messages.push_back(MagicNews::Enchanted(vec![new]).into());
    }

    pub(crate) fn wear_off(&mut self, dt: f32) {
        self.keen.iter_mut().for_each(|(_, left)| *left -= dt);
        let has_ended = |it: &mut Enchantment| {
            it.start -= f64::from(dt);
            (0.0..-it.start).contains(&it.duration)
        };
        let ended = self.character.enchantments.extract_if(.., has_ended);
        self.messages.extend(ended.map(|it| MagicNews::Expired(vec![it.id]).into()));
    }

    pub(crate) fn learn(&mut self, scroll: u32, spell: u32) {
        if self.character.spells.contains(&spell) {
            return self.messages.push_back(magic_text("You already know that spell.".into()));
        }
        self.character.spells.push(spell);
        self.resize(scroll, 0);
        self.messages.push_back(MagicNews::Learned(spell).into());
        self.messages.extend(Magic::numbered(spell).map(|it| magic_text(format!("You learn {}.", it.record().name))));
        self.hint(Hint::Spell);
    }

    fn component(&self, good: Good) -> Option<(u32, u32)> {
        self.carried().find(|(_, item)| item.good == good).map(|(guid, item)| (guid, item.count))
    }

    fn check_cast(&self, spell: u32, target: u32) -> Result<Magic, ErrorCode> {
        let magic = Magic::numbered(spell)
            .filter(|_| self.character.spells.contains(&spell))
            .ok_or(ErrorCode::UNKNOWN_SPELL)?;
        let (record, there) = (magic.record(), self.monster(target).map(|it| it.feet));
        let is_weapon = |item: crate::items::Item| matches!(item.good.make().role, Role::Weapon { .. } | Role::Bow(_));
        let is_fit = match magic {
            Magic::KeenEdge => self.root(target) == PLAYER && self.item(target).is_ok_and(is_weapon),
            _ if record.flags & Spell::HELPFUL != 0 => target == PLAYER,
            _ => there.is_some(),
        };
        match () {
            () if self.cast.is_some() => Err(ErrorCode::BUSY),
            () if !is_fit => Err(ErrorCode::NO_TARGET),
            () if self.viewer.zip(there).is_some_and(|(here, there)| between(here, there).mag() > record.range) => {
                Err(ErrorCode::OUT_OF_RANGE)
            }
            () if magic.formula().into_iter().any(|good| self.component(good).is_none()) => {
                Err(ErrorCode::NO_COMPONENTS)
            }
            () if self.character.vitals[Vital::Mana.index()].current < record.mana => Err(ErrorCode::NO_MANA),
            () => Ok(magic),
        }
    }

    /// Like ACE, outside magic mode it reports success and casts nothing.
    pub(crate) fn start_cast(&mut self, spell: u32, target: u32) {
        match self.check_cast(spell, target) {
            _ if self.mode != CombatMode::Magic => self.messages.push_back(WorldMessage::UseDone(ErrorCode::NONE)),
            Err(error) => self.messages.push_back(WorldMessage::UseDone(error)),
            Ok(magic) => {
                let turns = self.monster(target).is_some();
                self.messages.extend(turns.then(|| moves(PLAYER, face(self.stance(), target))));
                self.cast = Some(Cast { magic, target, step: Step::Turning, left: if turns { TURN } else { 0.0 } });
            }
        }
    }

    pub(crate) fn break_cast(&mut self) {
        self.messages.extend(self.cast.take().map(|_| WorldMessage::UseDone(ErrorCode::NONE)));
    }

    pub(crate) fn go_on_casting(&mut self, dt: f32) {
        self.cast.iter_mut().for_each(|cast| cast.left -= dt);
        let Some(Cast { magic, target, step, .. }) = self.cast.filter(|cast| cast.left <= 0.0) else { return };
        let (stance, (wind_up, release)) = (self.stance(), magic.gestures());
        let words = || Chat { kind: ChatKind::Incantation, speaker: "You".into(), guid: PLAYER, text: magic.words() };
        self.messages.extend((step == Step::Turning).then(|| words().into()));
        let (motion, next, seconds) = match (step, wind_up) {
            (Step::Turning, Some(wind_up)) => {
                (self.gesture(stance, wind_up, HASTE, None), Step::WindingUp, seconds::WIND_UP / HASTE)
            }
            (Step::Turning | Step::WindingUp, _) => {
                (held(stance, release, HASTE), Step::Casting, seconds::CAST / HASTE)
            }
            (Step::Casting, _) => (doing(stance, None), Step::Recovering, seconds::CHANGE),
            (Step::Recovering, _) => return self.break_cast(),
        };
        self.cast = Some(Cast { magic, target, step: next, left: seconds });
        self.messages.push_back(moves(PLAYER, motion));
        if step == Step::Casting {
            self.release(magic, target);
        }
    }

    fn release(&mut self, magic: Magic, target: u32) {
        let Spell { name, school, mana, power, effects, component_loss, duration, .. } = magic.record();
        let works = self.dice.chance(odds(self.skill(SCHOOLS[school as usize - 1]) - power as f32, SPELL_STEEPNESS));
        self.drain(Vital::Mana, if works { mana } else { FIZZLE_MANA });
        self.calm = 0.0;
        // The talisman, which comes last, is never used up.
        for good in &magic.formula()[..3] {
            if let Some((guid, count)) = self.component(*good).filter(|_| self.dice.chance(component_loss)) {
                self.resize(guid, count - 1);
                self.messages.push_back(magic_text(format!(
                    "The spell consumed the following components: {}",
                    good.make().name
                )));
            }
        }
        self.tally();
        if !works {
            return self.messages.extend([shows(PLAYER, effect::FIZZLE), coded(ErrorCode::FIZZLED)]);
        }
        let victim = self.monster(target).map(|it| (it.kind().name, it.feet));
        let outcome = match (magic, victim) {
            (Magic::FlameBolt | Magic::FrostBolt, Some((_, there))) => return self.hurl(magic, target, there),
            (Magic::FlameBolt | Magic::FrostBolt | Magic::Sunder, None) => return,
            (Magic::Homeward, _) => return self.send_home(),
            (Magic::Sunder, Some((victim, _))) => {
                self.dungeon
                    .iter_mut()
                    .for_each(|it| it.monsters[(target - FIRST_MONSTER) as usize].sundered_for = duration as f32);
                self.wound(target, 0);
                format!("on {victim}")
            }
            (Magic::Mend, _) => {
                let amount = self.dice.between(25.0, 41.0) as u32;
                format!("and restore {} points of your health", self.restore(Vital::Health, amount))
            }
            (Magic::KeenEdge, _) => {
                self.keen = Some((target, duration as f32));
                format!("on {}", self.item(target).map_or("nothing", |item| item.good.make().name))
            }
            _ => {
                enchantment(magic).into_iter().for_each(|it| self.enchant(it));
                "on yourself".into()
            }
        };
        self.messages.push_back(magic_text(format!("You cast {name} {outcome}.")));
        self.messages.push_back(shows(if victim.is_some() { target } else { PLAYER }, effects[1]));
    }
}
