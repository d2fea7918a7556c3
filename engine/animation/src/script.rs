//! Scripts: hooks on a time line.

use std::collections::VecDeque;
use std::sync::Arc;

use storm_dat::{HookKind, PhysicsScript, PhysicsScriptTable};

/// Further scripts are not played while this many wait.
const MOST_SCRIPTS: usize = 16;

/// A PhysicsScript in order of time.
pub struct Script(Vec<(f64, HookKind)>);

impl Script {
    pub(crate) fn new(record: PhysicsScript) -> Self {
        let steps = record.script_data.into_iter().map(|step| (step.start_time.max(0.0), step.hook.kind));
        let mut steps = Vec::from_iter(steps);
        steps.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self(steps)
    }
}

/// Scripts by effect and intensity.
pub struct ScriptTable(pub(crate) PhysicsScriptTable);

impl ScriptTable {
    /// The id of the first of an effect's scripts that is meant for at least this intensity.
    pub fn choose(&self, effect: u32, intensity: f32) -> Option<u32> {
        let (_, choices) = self.0.script_table.iter().find(|(key, _)| *key == effect)?;
        choices.iter().find(|choice| choice.r#mod >= intensity).map(|choice| choice.script_id)
    }
}

/// One object's scripts. As in the original, each starts when the one before it ends.
#[derive(Default)]
pub struct ScriptQueue {
    scripts: VecDeque<Arc<Script>>,
    /// Into the first.
    seconds: f64,
    next_step: usize,
}

impl ScriptQueue {
    /// Plays `script` after those that are already there.
    pub fn push(&mut self, script: Arc<Script>) {
        if self.scripts.len() < MOST_SCRIPTS {
            self.scripts.push_back(script);
        }
    }

    /// Makes room for so many.
    pub fn reserve(&mut self, scripts: usize) {
        self.scripts.reserve(scripts);
    }

    /// Whether nothing is playing.
    pub fn is_empty(&self) -> bool {
        self.scripts.is_empty()
    }

    /// Moves on by `seconds`, passing `fire` each hook whose time comes.
    pub fn advance(&mut self, seconds: f32, mut fire: impl FnMut(&HookKind)) {
        self.seconds += f64::from(seconds);
        while let Some(script) = self.scripts.front() {
            match script.0.get(self.next_step) {
                Some((time, _)) if *time > self.seconds => return,
                Some((_, hook)) => {
                    fire(hook);
                    self.next_step += 1;
                }
                None => {
                    (self.seconds, self.next_step) = (self.seconds - script.0.last().map_or(0.0, |last| last.0), 0);
                    self.scripts.pop_front();
                }
            }
        }
        self.seconds = 0.0;
    }
}
