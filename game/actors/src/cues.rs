//! Things that happen once: hooks, scripts, sounds and actions. They keep their order while records load.

use std::collections::VecDeque;

use storm_animation::{Command, TICK};
use storm_dat::HookKind;

/// An object drops further cues while it has this many.
const MOST_CUES: usize = 512;
/// And further calls of scripts while this many are put off.
const MOST_PUT_OFF: usize = 32;

#[derive(Clone)]
pub(crate) enum Cue {
    Hook(HookKind),
    Script(u32),
    Effect { effect: u32, intensity: f32 },
    Sound { key: u32, volume: f32 },
    Action(Command),
}

pub(crate) struct Cues {
    due: VecDeque<Cue>,
    put_off: Vec<(f64, Cue)>,
}

impl Default for Cues {
    /// With room for a footstep, so that the first one allocates nothing.
    fn default() -> Self {
        Self { due: VecDeque::with_capacity(4), put_off: Vec::new() }
    }
}

impl Cues {
    pub(crate) fn push(&mut self, cue: Cue) {
        if self.due.len() < MOST_CUES {
            self.due.push_back(cue);
        }
    }

    pub(crate) fn push_hook(&mut self, hook: &HookKind) {
        self.push(Cue::Hook(hook.clone()));
    }

    pub(crate) fn push_first(&mut self, cue: Cue) {
        self.due.push_front(cue);
    }

    /// By at least a step of the original's, so that a script that calls itself cannot stall a frame.
    pub(crate) fn put_off(&mut self, cue: Cue, now: f64, seconds: f32) {
        if self.put_off.len() < MOST_PUT_OFF {
            self.put_off.push((now + f64::from(seconds.max(TICK)), cue));
        }
    }

    /// Those that were put off until `now` join the rest.
    pub(crate) fn ripen(&mut self, now: f64) {
        self.due.extend(self.put_off.extract_if(.., |(time, _)| *time <= now).map(|(_, cue)| cue));
    }

    pub(crate) fn pop(&mut self) -> Option<Cue> {
        self.due.pop_front()
    }

    pub(crate) fn due(&self) -> impl Iterator<Item = &Cue> {
        self.due.iter()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.due.is_empty() && self.put_off.is_empty()
    }
}
