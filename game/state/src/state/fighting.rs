//! Stances and attacks. The client fills the power bar for the first attack; the server repeats it.

use std::time::Duration;

use storm_net::{CombatAction, CombatMode, CombatNews, ErrorCode, Height, Switch, slot};

use super::State;
use crate::blows::{Blows, Harm};
use crate::chat::one_line;
use crate::words;

// The low 16 bits of motion commands.
const PEACE: u16 = 0x3D;
const TWO_WEAPONS: u16 = 0x46;
/// The seconds that the bar takes to fill with two weapons. Otherwise it takes one.
const TWO_WEAPONS_FILL: f32 = 0.8;
/// For a stance to be taken, a run to end, or its next swing to begin.
const PATIENCE: Duration = Duration::from_secs(4);
/// For a swing to end. ACE gives the walk before it 15 s.
const PATIENCE_FOR_A_SWING: Duration = Duration::from_secs(20);

/// What the player means to do as soon as it can. A newer aim replaces an older one.
#[derive(Clone, Copy)]
pub(super) enum Aim {
    Peace,
    Readiness,
    Attack(u32),
    Cast(CombatAction),
}

#[derive(Clone, Copy, Default)]
enum Attack {
    #[default]
    Idle,
    Filling {
        since: Duration,
    },
    Running {
        /// Between two swings.
        refills_since: Option<Duration>,
        deadline: Duration,
    },
    /// A server takes no other target until it has ended the run.
    Stopping {
        deadline: Duration,
    },
}

pub(super) struct Fight {
    stance: u16,
    mode: CombatMode,
    pub(super) height: Height,
    pub(super) power: f32,
    /// With when its stance was asked for.
    aim: Option<(Aim, Option<Duration>)>,
    attack: Attack,
    /// Of the last attack. Servers name it only in words.
    pub(super) target: Option<u32>,
    pub(super) attacker: Option<u32>,
    pub(super) wants_target: bool,
    pub(super) blows: Blows,
}

impl Default for Fight {
    fn default() -> Self {
        let (mode, height, aim, attack, target, attacker, wants_target, blows) = Default::default();
        Self { stance: PEACE, mode, height, power: 0.5, aim, attack, target, attacker, wants_target, blows }
    }
}

impl State {
    /// What the server says that the player is ready for.
    pub fn mode(&self) -> CombatMode {
        self.fight.mode
    }

    /// The low 16 bits of its stance, which the server chooses by the weapon.
    pub fn stance(&self) -> u16 {
        self.fight.stance
    }

    /// The mode that goes with what the player holds.
    pub fn suitable_mode(&self) -> CombatMode {
        match self.worn().fold(0, |slots, worn| slots | worn.1) {
            slots if slots & slot::CASTER != 0 => CombatMode::Magic,
            slots if slots & slot::MISSILE_WEAPON != 0 => CombatMode::Missile,
            _ => CombatMode::Melee,
        }
    }

    /// Where attacks are aimed.
    pub fn height(&self) -> Height {
        self.fight.height
    }

    /// Where the power bar's mark is, from 0 to 1. For a missile it is accuracy.
    pub fn power(&self) -> f32 {
        self.fight.power
    }

    /// How far the bar has filled, while an attack waits for it. It changes without the revision.
    pub fn power_bar(&self) -> Option<f32> {
        let (Attack::Filling { since } | Attack::Running { refills_since: Some(since), .. }) = self.fight.attack else {
            return None;
        };
        let whole = if self.fight.stance == TWO_WEAPONS { TWO_WEAPONS_FILL } else { 1.0 };
        Some((self.now.saturating_sub(since).as_secs_f32() / whole).min(self.fight.power))
    }

    /// The guid of what the player is attacking.
    pub fn attacked(&self) -> Option<u32> {
        self.fight.target.filter(|_| matches!(self.fight.attack, Attack::Filling { .. } | Attack::Running { .. }))
    }

    /// Whether a change of stance, an attack or a spell is under way, or waits to begin.
    pub fn is_fighting(&self) -> bool {
        self.fight.aim.is_some() || !matches!(self.fight.attack, Attack::Idle) || self.casting().is_some()
    }

    /// Ends the attack, or forgets one that has not begun. Moving does this.
    pub fn stop_attacking(&mut self) {
        self.fight.aim.take_if(|aim| matches!(aim.0, Aim::Attack(_)));
        self.end_run();
    }

    fn end_run(&mut self) {
        match self.fight.attack {
            Attack::Filling { .. } => self.set_attack(Attack::Idle),
            Attack::Running { .. } => {
                self.set_attack(Attack::Stopping { deadline: self.now + PATIENCE });
                self.send(CombatAction::StopAttacking);
            }
            Attack::Idle | Attack::Stopping { .. } => {}
        }
    }

    fn set_attack(&mut self, attack: Attack) {
        (self.fight.attack, self.revision) = (attack, self.revision + 1);
    }

    pub(super) fn aim_at(&mut self, aim: Aim) {
        self.fight.aim = Some((aim, None));
        self.fight_on();
    }

    pub(super) fn attack_selection(&mut self, height: Height) {
        self.fight.height = height;
        match self.selection.and_then(|guid| Some((guid, self.weenie(guid)?))) {
            Some((guid, _)) if self.is_foe(guid) => self.aim_at(Aim::Attack(guid)),
            Some((_, it)) => self.chat.note(format!("You cannot attack {}.", it.name)),
            None => self.chat.note("Select something to attack."),
        }
    }

    pub(super) fn set_power(&mut self, power: f32) {
        self.fight.power = if power > 0.0 { power.min(1.0) } else { 0.0 };
        // Between swings a request might cross the end of the run, and start another.
        if let Attack::Running { refills_since: None, .. } = self.fight.attack {
            self.send_attack();
        }
    }

    /// Once a frame.
    pub(super) fn fight_on(&mut self) {
        if let Attack::Running { deadline, .. } | Attack::Stopping { deadline } = self.fight.attack
            && self.now >= deadline
        {
            self.set_attack(Attack::Idle);
        }
        if let Some((aim, asked)) =
            self.fight.aim.filter(|_| !self.errands.is_busy() && !self.errands.is_resting(self.now))
        {
            self.pursue(aim, asked);
        }
        if matches!(self.fight.attack, Attack::Filling { .. }) && self.power_bar() >= Some(self.fight.power) {
            self.send_attack();
            self.begin_swing();
        }
    }

    fn hindrance(&self, aim: Aim) -> Option<&'static str> {
        let held = |slots: u32| self.worn().find(|worn| worn.1 & slots != 0).map(|worn| &worn.0.weenie);
        let has_launcher = held(slot::MISSILE_WEAPON).is_some_and(|it| it.ammunition_type.is_some_and(|it| it != 0));
        match (aim, self.suitable_mode() == CombatMode::Magic) {
            (Aim::Peace, _) => None,
            (Aim::Cast(_), false) => Some("Hold a wand, an orb or a staff to cast a spell."),
            (Aim::Attack(_), true) => Some("You cannot attack with that in your hand. Cast a spell."),
            (Aim::Attack(target), _) if !self.is_alive(target) => Some("Your target is gone."),
            _ => (has_launcher && held(slot::AMMUNITION).is_none()).then_some("You have no ammunition ready."),
        }
    }

    fn pursue(&mut self, aim: Aim, asked: Option<Duration>) {
        let mode = if matches!(aim, Aim::Peace) { CombatMode::Peace } else { self.suitable_mode() };
        let (is_late, is_ready) = (asked.is_some_and(|asked| self.now >= asked + PATIENCE), self.fight.mode == mode);
        if let Some(why) = self.hindrance(aim).or((is_late && !is_ready).then_some("You cannot take that stance now."))
        {
            self.fight.aim = None;
            return self.chat.note(why);
        } else if !is_ready && asked.is_none() {
            self.fight.aim = Some((aim, Some(self.now)));
            return self.send(CombatAction::SetMode(mode));
        } else if !is_ready || asked.is_some() && self.is_performing && !is_late {
            return;
        }
        match (aim, self.fight.attack) {
            (Aim::Peace | Aim::Readiness, _) => {}
            (Aim::Cast(_), _) if self.casting().is_some() => return,
            (Aim::Cast(action), _) => self.start_casting(action),
            (Aim::Attack(target), Attack::Idle) => {
                self.fight.target = Some(target);
                self.set_attack(Attack::Filling { since: self.now });
            }
            (Aim::Attack(target), Attack::Filling { .. }) => self.fight.target = Some(target),
            (Aim::Attack(target), Attack::Running { .. }) if self.fight.target != Some(target) => {
                return self.end_run();
            }
            (Aim::Attack(_), Attack::Running { .. }) if self.options.has(Switch::RepeatAttacks) => self.send_attack(),
            (Aim::Attack(_), _) => return,
        }
        self.fight.aim = None;
    }

    fn send_attack(&mut self) {
        let Fight { target: Some(target), height, power, mode, .. } = self.fight else { return };
        self.send(match mode {
            CombatMode::Missile => CombatAction::Shoot { target, height, power },
            _ => CombatAction::Strike { target, height, power },
        });
    }

    pub(super) fn begin_swing(&mut self) {
        self.set_attack(Attack::Running { refills_since: None, deadline: self.now + PATIENCE_FOR_A_SWING });
    }

    pub(super) fn take_stance(&mut self, stance: u16) {
        if let Some(mode) = CombatMode::of_stance(stance) {
            self.fight.stance = stance;
            self.take_mode(mode);
        }
    }

    pub(super) fn take_mode(&mut self, mode: CombatMode) {
        if std::mem::replace(&mut self.fight.mode, mode) != mode {
            self.set_attack(Attack::Idle);
        }
    }

    /// A creature has fallen, or is gone. A retail server would swing on.
    pub(super) fn lose(&mut self, guid: u32) {
        if self.attacked() == Some(guid) {
            self.end_run();
        }
        if self.player == Some(guid) {
            self.fight.aim = None;
            self.errands.fail();
        }
        let is_choosy = self.fight.mode != CombatMode::Peace && self.options.has(Switch::ChooseNextTarget);
        self.fight.wants_target |= is_choosy && self.selection == Some(guid) && self.source.is_steered();
    }

    pub(super) fn hear_of_combat(&mut self, news: CombatNews) {
        if let Some((chat_type, line)) = words::of_combat(&news, self.player) {
            self.chat.tell(chat_type, one_line(&line));
        }
        let (now, target, own) = (self.now, self.fight.target, self.player);
        match (news, self.fight.attack) {
            (CombatNews::Health { guid, share }, _) => self.health = Some((guid, share.clamp(0.0, 1.0))),
            (CombatNews::Dealt(hit), _) => self.show_blow(target, Harm::Points(hit.damage), hit.is_critical),
            (CombatNews::Taken(hit), _) => self.show_blow(own, Harm::Points(hit.damage), hit.is_critical),
            (CombatNews::Missed(_), _) => self.show_blow(target, Harm::Evaded, false),
            (CombatNews::Evaded(_), _) => self.show_blow(own, Harm::Evaded, false),
            (CombatNews::Killed(_), _) => self.show_blow(target, Harm::Killed, false),
            (CombatNews::Swinging, Attack::Idle | Attack::Running { .. }) => self.begin_swing(),
            (CombatNews::Swung(ErrorCode::NONE), Attack::Running { .. }) if self.options.has(Switch::RepeatAttacks) => {
                self.set_attack(Attack::Running { refills_since: Some(now), deadline: now + PATIENCE })
            }
            (CombatNews::Swung(error), Attack::Running { .. } | Attack::Stopping { .. }) => {
                self.set_attack(Attack::Idle);
                if error != ErrorCode::CANCELLED {
                    self.chat.add_error(error);
                }
            }
            _ => {}
        }
    }
}
