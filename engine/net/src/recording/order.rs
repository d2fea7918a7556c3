//! Puts a recording's game events back into the order in which they were sent.

use std::collections::{HashMap, VecDeque};
use std::iter::Fuse;

use super::{Recorded, RecordingError, Traffic};
use crate::limits::{FLOWS, LATE_MESSAGES, LATENESS};
use crate::message::GAME_EVENT;
use crate::wire::Reader;

/// A retail server's events overtake each other. One that is late is brought forward to just before the first that
/// overtook it, which is never before it was sent; all else keeps its place.
pub struct InOrder<I> {
    rest: Fuse<I>,
    ahead: VecDeque<Result<Recorded, RecordingError>>,
    /// By player, the number of its latest event.
    latest: HashMap<u32, u32>,
}

/// Of a game event: its player and its number.
fn numbering(message: &Result<Recorded, RecordingError>) -> Option<(u32, u32)> {
    let recorded = message.as_ref().ok().filter(|recorded| matches!(recorded.traffic, Traffic::Server(_)))?;
    let [opcode, player, number] = Reader::new(&recorded.bytes).array(Reader::u32).ok()?;
    (opcode == GAME_EVENT).then_some((player, number))
}

impl<I: Iterator<Item = Result<Recorded, RecordingError>>> InOrder<I> {
    /// Of a [`Recording`](super::Recording)'s messages.
    pub fn new(messages: I) -> Self {
        Self { rest: messages.fuse(), ahead: VecDeque::new(), latest: HashMap::new() }
    }

    /// The earliest event that the next message has overtaken.
    fn take_overtaken(&mut self) -> Option<Recorded> {
        let next = self.ahead.front()?;
        let ((player, number), &Recorded { time, frame, .. }) = (numbering(next)?, next.as_ref().ok()?);
        let missing = self.latest.get(&player).map_or(0, |latest| latest.saturating_add(1))..number;
        let is_soon = |last: &I::Item| last.as_ref().is_ok_and(|last| last.time <= time + LATENESS);
        while !missing.is_empty() && self.ahead.len() < LATE_MESSAGES && self.ahead.back().is_some_and(is_soon) {
            let Some(more) = self.rest.next() else { break };
            self.ahead.push_back(more);
        }
        let candidates = self.ahead.iter().take(if missing.is_empty() { 0 } else { LATE_MESSAGES }).enumerate();
        let late = candidates.filter_map(|(at, it)| Some((numbering(it)?, at)));
        let (_, at) = late.filter(|((whose, number), _)| *whose == player && missing.contains(number)).min()?;
        Some(Recorded { time, frame, ..self.ahead.remove(at)?.ok()? })
    }
}

impl<I: Iterator<Item = Result<Recorded, RecordingError>>> Iterator for InOrder<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ahead.is_empty() {
            self.ahead.push_back(self.rest.next()?);
        }
        let next = self.take_overtaken().map(Ok).or_else(|| self.ahead.pop_front())?;
        // No more players are followed than connections.
        if self.latest.len() > FLOWS {
            self.latest.clear();
        }
        self.latest.extend(numbering(&next));
        Some(next)
    }
}
