//! The player's stance, and its runs of blows and shots. The messages come in ACE's order.

use storm_demo::command::{self, seconds, sound};
use storm_demo::{Good, Role};
use storm_geometry::Position;
use storm_net::key::integer;
use storm_net::{
    Change, CombatAction, CombatMode, CombatNews, ErrorCode, Height, Hold, Motion, Switch, Value, Vital, slot,
};

use crate::items::RIGHT_HAND;
use crate::messages::{change, charge, coded, doing, face, moves, sounds};
use crate::{Host, PLAYER, between};

/// With no wall between, a blow can start from so many metres. The player slides the rest.
const MELEE_RANGE: f32 = 4.0;
const MISSILE_RANGE: f32 = 45.0;
/// Seconds that a walk to the target may take, and that a turn to it is given.
const LONGEST_WALK: f32 = 15.0;
pub(crate) const TURN: f32 = 0.3;
/// With less power, a blade thrusts.
const THRUSTING_POWER: f32 = 0.25;
/// Factors on the pace of animations.
const FASTEST_SWING: f32 = 1.5;
const PUNCH: f32 = 1.3;
const CHARGING_RATE: f32 = 1.5;

#[derive(Clone, Copy, PartialEq)]
enum Step {
    /// Before each attack of a run.
    Waiting,
    Closing,
    Swinging,
    Turning,
    Aiming,
    Reloading,
    Recovering,
}

#[derive(Clone, Copy)]
pub(crate) struct Attack {
    target: u32,
    height: Height,
    power: f32,
    step: Step,
    /// Seconds until the step ends.
    left: f32,
    is_first: bool,
    /// Set once the player has asked to stop. A swing that has begun is finished.
    is_last: bool,
}

impl Host {
    pub(crate) fn fight(&mut self, action: CombatAction) {
        match action {
            CombatAction::SetMode(mode) => self.take_stance(mode),
            CombatAction::Strike { target, height, power } => {
                self.start_attack(CombatMode::Melee, target, height, power)
            }
            CombatAction::Shoot { target, height, power } => {
                self.start_attack(CombatMode::Missile, target, height, power)
            }
            CombatAction::StopAttacking => match &mut self.attack {
                Some(attack) if !matches!(attack.step, Step::Waiting | Step::Closing) => attack.is_last = true,
                _ => self.end_attack(),
            },
            CombatAction::WatchHealth(guid) => self.watch(guid),
            CombatAction::Cast(spell) => self.start_cast(spell, PLAYER),
            CombatAction::CastAt { target, spell } => self.start_cast(spell, target),
        }
    }

    fn watch(&mut self, guid: u32) {
        let own = self.character.vitals[0].current as f32 / self.most(Vital::Health).max(1) as f32;
        let share = self
            .monster(guid)
            .map_or(if guid == PLAYER { own } else { 1.0 }, |it| it.health as f32 / it.kind().health as f32);
        self.watched = guid;
        self.messages.extend((guid != 0).then(|| CombatNews::Health { guid, share }.into()));
    }

    /// The mode and stance of fighting with what is held.
    fn suitable_stance(&self) -> (CombatMode, u32) {
        let role = |slots| self.worn_in(slots).map(|(_, item)| item.good.make().role);
        match (role(slot::MAIN_HAND), role(slot::SHIELD)) {
            (Some(Role::Bow(_)), _) => (CombatMode::Missile, command::BOW),
            (Some(Role::Wand), _) => (CombatMode::Magic, command::MAGIC),
            (Some(Role::Weapon { slots: slot::TWO_HANDED, .. }), _) => (CombatMode::Melee, command::TWO_HANDED_STAFF),
            (Some(_), Some(Role::Shield(_))) => (CombatMode::Melee, command::SWORD_AND_SHIELD),
            (Some(_), Some(_)) => (CombatMode::Melee, command::TWO_WEAPONS),
            (Some(_), None) => (CombatMode::Melee, command::SWORD),
            (None, _) => (CombatMode::Melee, command::FISTS),
        }
    }

    pub(crate) fn stance(&self) -> u32 {
        if self.mode == CombatMode::Peace { command::AT_PEACE } else { self.suitable_stance().1 }
    }

    /// Like ACE, it falls back to peace if the mode does not suit what is held, or there is nothing to shoot.
    pub(crate) fn take_stance(&mut self, wanted: CombatMode) {
        let arrows = self.worn_in(slot::AMMUNITION).map(|it| it.0);
        let lacks_arrows = wanted == CombatMode::Missile && arrows.is_none();
        self.messages.extend(lacks_arrows.then(|| coded(ErrorCode::NO_AMMUNITION)));
        self.end_attack();
        self.break_cast();
        let is_fit = wanted == self.suitable_stance().0 && !lacks_arrows && self.is_alive();
        let old = std::mem::replace(&mut self.mode, if is_fit { wanted } else { CombatMode::Peace });
        self.messages.extend(self.is_alive().then(|| moves(PLAYER, doing(self.stance(), None))));
        self.set(integer::COMBAT_MODE, Value::Integer(self.mode as i32));
        let nocked =
            Change::Attach { parent: Hold { guid: PLAYER, location: RIGHT_HAND }, parent_instance: 0, placement: 1 };
        match arrows {
            Some(arrows) if self.mode == CombatMode::Missile => self.messages.push_back(change(arrows, nocked)),
            Some(arrows) if old == CombatMode::Missile => self.messages.push_back(change(arrows, Change::PickUp)),
            _ => {}
        }
    }

    /// After a change to what is held.
    pub(crate) fn suit_stance(&mut self) {
        if self.mode != CombatMode::Peace {
            self.take_stance(self.suitable_stance().0);
        }
    }

    fn start_attack(&mut self, mode: CombatMode, target: u32, height: Height, power: f32) {
        let power = if power.is_nan() { 0.5 } else { power.clamp(0.0, 1.0) };
        match &mut self.attack {
            Some(attack) => (attack.height, attack.power) = (height, power),
            None if self.mode != mode => self.messages.push_back(CombatNews::Swung(ErrorCode::CANCELLED).into()),
            None => {
                self.attack = Some(Attack {
                    target,
                    height,
                    power,
                    step: Step::Waiting,
                    left: 0.0,
                    is_first: true,
                    is_last: false,
                })
            }
        }
    }

    pub(crate) fn end_attack(&mut self) {
        let Some(Attack { step, .. }) = self.attack.take() else { return };
        let is_posed = matches!(step, Step::Closing | Step::Aiming | Step::Reloading);
        self.messages.extend(is_posed.then(|| moves(PLAYER, doing(self.stance(), None))));
        self.messages.push_back(CombatNews::Swung(ErrorCode::CANCELLED).into());
    }

    /// The player's own keys call off a walk to the target.
    pub(crate) fn stop_closing(&mut self) {
        if self.attack.take_if(|attack| attack.step == Step::Closing).is_some() {
            self.messages.push_back(CombatNews::Swung(ErrorCode::CANCELLED).into());
        }
    }

    pub(crate) fn press_attack(&mut self, dt: f32) {
        let Some(attack) = &mut self.attack else { return };
        attack.left -= dt;
        let attack = *attack;
        if attack.left <= 0.0 || attack.step == Step::Closing {
            match self.next_step(attack) {
                Some((step, left)) => self.attack.iter_mut().for_each(|it| {
                    (it.step, it.left, it.is_first) = (step, left, it.is_first && step != Step::Waiting);
                }),
                None => self.end_attack(),
            }
        }
    }

    fn weapon(&self) -> Option<Role> {
        self.worn_in(slot::MAIN_HAND).map(|(_, item)| item.good.make().role)
    }

    /// Each point of a weapon's speed takes a hundredth off it.
    fn swing_speed(&self) -> f32 {
        if let Some(Role::Weapon { speed, .. }) = self.weapon() { FASTEST_SWING - speed as f32 / 100.0 } else { PUNCH }
    }

    fn swing_at(&mut self, target: u32, height: Height, power: f32) -> Motion {
        let blows = match self.weapon() {
            None => command::UNARMED_BLOWS,
            Some(_) if power < THRUSTING_POWER => command::THRUSTS,
            Some(_) => command::SLASHES,
        };
        self.drain(Vital::Stamina, 1 + (3.0 * power) as u32);
        self.gesture(self.stance(), blows[height as usize - 1], self.swing_speed(), Some(target))
    }

    /// `None` with no arrow to shoot.
    fn shoot_at(&mut self, target: u32, there: Position, height: Height, power: f32) -> Option<()> {
        let (arrows, stack) = self.worn_in(slot::AMMUNITION).filter(|(_, it)| it.good == Good::Arrow)?;
        self.messages.push_back(sounds(PLAYER, sound::BOWSTRING));
        self.loose_arrow(self.blow(height, power), target, there);
        self.drain(Vital::Stamina, 2);
        self.resize(arrows, stack.count - 1);
        self.tally();
        Some(())
    }

    /// With its seconds; `None` ends the run.
    fn next_step(
        &mut self,
        Attack { target, height, power, step, left, is_first, is_last }: Attack,
    ) -> Option<(Step, f32)> {
        let (stance, there) = (self.stance(), self.monster(target).map(|it| it.feet));
        let distance = self.viewer.zip(there).map_or(f32::INFINITY, |(here, there)| between(here, there).mag());
        let half_swing = seconds::BLOW / 2.0 / self.swing_speed();
        let (motion, next, seconds) = match step {
            Step::Waiting if self.mode == CombatMode::Missile => {
                let is_too_far = there.is_some() && distance > MISSILE_RANGE;
                self.messages.extend(is_too_far.then(|| coded(ErrorCode::OUT_OF_RANGE)));
                there.filter(|_| !is_too_far)?;
                self.messages.extend((!is_first).then(|| CombatNews::Swinging.into()));
                (face(stance, target), Step::Turning, TURN)
            }
            Step::Waiting | Step::Closing if distance <= MELEE_RANGE && self.is_in_sight(there?) => {
                self.messages.extend((!is_first).then(|| CombatNews::Swinging.into()));
                (self.swing_at(target, height, power), Step::Swinging, half_swing)
            }
            Step::Waiting => (charge(stance, there?, Some(target), CHARGING_RATE), Step::Closing, LONGEST_WALK),
            Step::Closing => {
                let is_blocked = there.is_some() && left <= 0.0;
                self.messages.extend(is_blocked.then(|| coded(ErrorCode::UNREACHABLE)));
                return there.filter(|_| !is_blocked).map(|_| (step, left));
            }
            Step::Swinging => {
                if distance <= 2.0 * MELEE_RANGE {
                    self.land(self.blow(height, power), target);
                }
                return Some((Step::Recovering, half_swing));
            }
            Step::Turning => (doing(stance, Some(command::AIM_LEVEL)), Step::Aiming, seconds::AIM),
            Step::Aiming => {
                self.shoot_at(target, there?, height, power)?;
                // With the last arrow, the stance and the run have ended.
                self.attack?;
                (doing(stance, Some(command::RELOAD)), Step::Reloading, seconds::CHANGE + seconds::RELOAD)
            }
            Step::Reloading => (doing(stance, None), Step::Recovering, seconds::CHANGE),
            Step::Recovering => {
                there.filter(|_| !is_last && self.character.options.has(Switch::RepeatAttacks))?;
                self.messages.push_back(CombatNews::Swung(ErrorCode::NONE).into());
                return Some((Step::Waiting, power));
            }
        };
        self.messages.push_back(moves(PLAYER, motion));
        Some((next, seconds))
    }
}
