//! The last few blows, to show as numbers over those who took them.

use std::time::Duration;

/// A blow, shot or spell that the player dealt or took.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blow {
    /// The guid of who it was aimed at.
    pub victim: u32,
    /// What came of it.
    pub harm: Harm,
    /// Whether it did extra damage.
    pub is_critical: bool,
    /// On the clock of [`State::now`](crate::State::now).
    pub time: Duration,
}

/// What a blow did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Harm {
    /// It took so many points of health.
    Points(u32),
    /// Nothing.
    Evaded,
    /// No server says how much damage that took.
    Killed,
}

#[derive(Default)]
pub(crate) struct Blows([Option<Blow>; Blow::MOST]);

impl Blow {
    /// How long one is shown.
    pub const LIFE: Duration = Duration::from_millis(1500);
    /// More within that time push the oldest out.
    pub const MOST: usize = 16;
}

impl Blows {
    pub(crate) fn add(&mut self, blow: Blow) {
        self.0.rotate_left(1);
        self.0[Blow::MOST - 1] = Some(blow);
    }

    pub(crate) fn recent(&self, now: Duration) -> impl Iterator<Item = &Blow> {
        self.0.iter().flatten().filter(move |blow| now < blow.time + Blow::LIFE)
    }
}

/// A spell's damage comes only as a sentence. Gives whether the player took it, the points, and whether it was critical.
pub(crate) fn read_spell_damage(sentence: &str) -> Option<(bool, u32, bool)> {
    let (before, after) = sentence.split_once(" points ")?;
    let (who, points) = before.rsplit_once(' ')?;
    let is_taken = match after {
        _ if after.starts_with("with ") && who.ends_with(" for") => who.ends_with(" you for"),
        _ if after.starts_with("of health from ") && who.ends_with(" you drain") => false,
        _ if after.starts_with("of your health") && who.ends_with(" and drains") => true,
        _ => return None,
    };
    Some((is_taken, points.parse().ok()?, sentence.starts_with("Critical hit")))
}
