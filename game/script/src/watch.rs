//! What a bot remembers of the events.

use storm_net::{CombatMode, ErrorCode};

/// Of the events that a `wait` can still find; the oldest go first.
const REMEMBERED: usize = 4096;

/// What has been told.
#[derive(Default)]
pub(crate) struct Watch {
    pub(crate) lines: u64,
    pub(crate) vitals: [u32; 3],
    pub(crate) mode: CombatMode,
    pub(crate) is_dead: bool,
    pub(crate) creatures: Vec<u32>,
    /// Each event's kind and text since the last order but one began, and how many came before the last did.
    recent: Vec<(&'static str, String)>,
    earlier: usize,
    /// The last notice since the order began.
    pub(crate) objection: Option<String>,
    /// How the last use or spell since then has ended.
    pub(crate) use_end: Option<ErrorCode>,
    pub(crate) has_fizzled: bool,
    /// The guid in the last appraisal since then.
    pub(crate) appraised: Option<u32>,
    pub(crate) teleports: u32,
}

impl Watch {
    pub(crate) fn begin_order(&mut self) {
        self.recent.drain(..self.earlier);
        self.appraised = None;
        (self.earlier, self.objection, self.use_end, self.has_fizzled) = (self.recent.len(), None, None, false);
    }

    pub(crate) fn remember(&mut self, kind: &'static str, text: &str) {
        self.recent.push((kind, text.to_lowercase()));
        if self.recent.len() > REMEMBERED {
            self.forget(0);
        }
    }

    /// Whether there has been such an event. None is found twice.
    pub(crate) fn take(&mut self, kind: Option<&str>, text: Option<&str>) -> bool {
        let text = text.unwrap_or_default().to_lowercase();
        let is_meant = |it: &(&str, String)| kind.is_none_or(|kind| it.0 == kind) && it.1.contains(&text);
        self.recent.iter().position(is_meant).inspect(|&index| self.forget(index)).is_some()
    }

    fn forget(&mut self, index: usize) {
        self.recent.remove(index);
        self.earlier -= usize::from(index < self.earlier);
    }
}
