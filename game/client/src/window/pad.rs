//! The gamepad: signals in, orders and controls out. All but [`source`] is plain arithmetic, with no device or clock.

mod layout;
mod signal;
mod source;
mod sticks;
#[cfg(test)]
mod tests;

use storm_play::Controls;
use storm_settings::{Input, KeyAction};
use ultraviolet::Vec2;

use self::layout::Shifts;
pub(super) use self::layout::{Job, described};
use self::signal::{Button, Signal};
pub(super) use self::source::{Signals, listen};
use self::sticks::{Stride, beyond_dead_zone, eased};

/// A stick that is tilted so far along an axis is in somebody's hand.
const DELIBERATE: f32 = 0.5;
/// Of the speed of turning.
const TILTING_SHARE: f32 = 0.6;
/// After a stall, neither the view nor the pointer leaps.
const LONGEST_FRAME: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Order {
    Do(Job),
    /// The button that began a click has come up.
    EndClick,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Mode {
    /// The keyboard or the mouse was used last.
    #[default]
    Idle,
    Playing,
    Pointing,
}

/// What is on the screen.
#[derive(Clone, Copy, Default)]
pub(super) struct Situation {
    /// Whether a box must be dealt with first.
    pub(super) is_boxed: bool,
    /// How many panels are open that are worked with a pointer.
    pub(super) windows: usize,
}

#[derive(Default)]
pub(super) struct Pad {
    /// Of the one that is listened to. Steam shows one pad as two, so another takes over only while this one is at rest.
    number: Option<usize>,
    /// For each button that is down, what it began.
    down: [Option<Option<Job>>; Button::COUNT],
    sticks: [Vec2; 2],
    stride: Stride,
    /// Set when the left stick changes from legs to pointer or back, until it has been let go.
    must_centre: bool,
    situation: Situation,
    wants_pointer: bool,
    is_heeded: bool,
    is_in_use: bool,
    /// So that a tap lasts a frame.
    has_jumped: bool,
    has_lost_jump: bool,
    has_lost_click: bool,
}

impl Pad {
    fn is_pointing(&self) -> bool {
        self.wants_pointer || self.situation.is_boxed
    }

    pub(super) fn mode(&self) -> Mode {
        match self.is_in_use {
            true if self.is_pointing() => Mode::Pointing,
            true => Mode::Playing,
            false => Mode::Idle,
        }
    }

    fn is_down(&self, button: Button) -> bool {
        self.down[button as usize].is_some()
    }

    pub(super) fn is_doing(&self, job: Job) -> bool {
        self.down.contains(&Some(Some(job)))
    }

    fn is_at_rest(&self) -> bool {
        self.down.iter().all(Option::is_none) && self.sticks.map(beyond_dead_zone) == [Vec2::zero(); 2]
    }

    /// Ends what the buttons began, and leaves them down.
    fn interrupt(&mut self) {
        self.has_lost_jump |= std::mem::take(&mut self.has_jumped) | self.is_doing(Job::Key(KeyAction::Jump));
        self.has_lost_click |= self.is_doing(Job::Click);
        self.down.iter_mut().flatten().for_each(|job| *job = None);
        (self.stride, self.must_centre) = (Stride::default(), beyond_dead_zone(self.sticks[0]) != Vec2::zero());
    }

    /// Whether a click or a drag has ended with its button still down. It is to be called off, not completed.
    pub(super) fn take_lost_click(&mut self) -> bool {
        std::mem::take(&mut self.has_lost_click)
    }

    /// Every client hears the pad. One that does not heed it only keeps track of it.
    pub(super) fn heed(&mut self, is_heeded: bool) {
        if std::mem::replace(&mut self.is_heeded, is_heeded) && !is_heeded {
            self.interrupt();
            self.is_in_use = false;
        }
    }

    /// The keyboard or the mouse has been used.
    pub(super) fn give_way(&mut self) {
        self.is_in_use &= !self.is_at_rest();
    }

    /// The pointer comes with a panel that opens, and goes with the last that closes.
    pub(super) fn follow(&mut self, new: Situation) {
        let old = self.situation.windows;
        self.point(new, new.windows > old || self.wants_pointer && (new.windows > 0 || old == 0));
    }

    fn point(&mut self, situation: Situation, wants_pointer: bool) {
        let was_pointing = self.is_pointing();
        (self.situation, self.wants_pointer) = (situation, wants_pointer);
        if was_pointing != self.is_pointing() {
            self.interrupt();
        }
    }

    pub(super) fn hear(&mut self, number: usize, signal: Signal) -> Option<Order> {
        let is_meant =
            matches!(signal, Signal::Press(_)) || matches!(signal, Signal::Tilt(_, it) if it.abs() > DELIBERATE);
        if self.number != Some(number) {
            if !(self.number.is_none() || is_meant && self.is_at_rest()) {
                return None;
            }
            (self.number, self.sticks) = (Some(number), Default::default());
        }
        self.is_in_use |= is_meant && self.is_heeded;
        match signal {
            Signal::Press(button) if self.is_down(button) => None,
            Signal::Press(button) => self.press(button).map(Order::Do),
            Signal::Release(button) => (self.down[button as usize].take()?? == Job::Click).then_some(Order::EndClick),
            Signal::Tilt(axis, value) => {
                self.sticks[axis as usize / 2][axis as usize % 2] = if value.is_finite() { value } else { 0.0 };
                self.step()
            }
            Signal::Unplug => {
                (self.number, self.sticks) = Default::default();
                self.interrupt();
                self.down = Default::default();
                std::mem::take(&mut self.is_in_use).then_some(Order::Do(Job::Key(KeyAction::Stop)))
            }
        }
    }

    fn press(&mut self, button: Button) -> Option<Job> {
        let shifts =
            Shifts { lb: self.is_down(Button::LB), lt: self.is_down(Button::LT), is_pointing: self.is_pointing() };
        let job = layout::job_of(button, shifts).filter(|_| self.is_heeded);
        self.down[button as usize] = Some(job);
        match job? {
            Job::Key(KeyAction::Jump) => self.has_jumped = true,
            Job::SwitchPointer if !self.situation.is_boxed => self.point(self.situation, !self.wants_pointer),
            Job::Cancel if self.situation.windows == 0 => self.point(self.situation, false),
            _ => {}
        }
        job
    }

    /// As with the keys, a new step forward or back ends running on by oneself.
    fn step(&mut self) -> Option<Order> {
        self.must_centre &= beyond_dead_zone(self.sticks[0]) != Vec2::zero();
        let stick = if self.is_pointing() { Vec2::zero() } else { self.stick(0) };
        let new = self.stride.after(stick);
        let old = std::mem::replace(&mut self.stride, new);
        (new.forward != 0.0 && new.forward * old.forward <= 0.0).then_some(Order::Do(Job::Key(KeyAction::Stop)))
    }

    fn stick(&self, side: usize) -> Vec2 {
        let counts = self.is_heeded && !(side == 0 && self.must_centre);
        if counts { self.sticks[side] } else { Vec2::zero() }
    }

    /// Adds what it asks of a frame to what the `keys` and the mouse do.
    pub(super) fn steer(&mut self, mut keys: Controls, seconds: f32, input: &Input, is_flying: bool) -> Controls {
        let either = |ours: f32, theirs: f32| if ours == 0.0 { theirs } else { ours };
        let is_running_on = keys.forward != 0.0 && self.stride.forward == 0.0;
        (keys.forward, keys.sideways) =
            (either(self.stride.forward, keys.forward), either(self.stride.sideways, keys.sideways));
        // In flight, walking would mean going fast.
        keys.walk |= self.stride.is_moving() && !(self.stride.runs || is_flying || is_running_on);
        keys.jump |= std::mem::take(&mut self.has_jumped) || self.is_doing(Job::Key(KeyAction::Jump));
        keys.was_interrupted |= std::mem::take(&mut self.has_lost_jump);
        let right = if self.is_pointing() { Vec2::zero() } else { eased(self.stick(1)) };
        if self.is_down(Button::LB) {
            keys.approach = either(right.y, keys.approach);
        } else {
            let degrees = right * input.gamepad_speed as f32 * seconds.min(LONGEST_FRAME);
            keys.look[0] += degrees.x;
            keys.look[1] += degrees.y * if input.invert_gamepad { -TILTING_SHARE } else { TILTING_SHARE };
        }
        keys
    }

    /// How far to move the pointer and how far to scroll, to the right and up: each as seconds at full speed.
    pub(super) fn glide(&self, seconds: f32) -> [Vec2; 2] {
        let seconds = if self.mode() == Mode::Pointing { seconds.min(LONGEST_FRAME) } else { 0.0 };
        [0, 1].map(|side| eased(self.stick(side)) * seconds)
    }
}
