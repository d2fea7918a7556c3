//! What a server has sent, in words.

use std::fmt;

use serde::Serialize;
use storm_net::Summary;
use storm_state::{Skipped, Snapshot, State};

/// What `connect` and `replay` print.
#[derive(Serialize)]
#[serde(transparent)]
pub(crate) struct Report(pub(crate) Summary);

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Summary { server_messages, created_objects, position_updates, undecodable, .. } = &self.0;
        let (messages, objects) = (server_messages.values().sum::<u64>(), created_objects.len());
        write!(formatter, "{messages} messages from the server: {objects} objects created, ")?;
        write!(formatter, "{} positions, {undecodable} undecodable", position_updates.len())
    }
}

/// What the headless commands print: that, and what the player is and has at the end.
#[derive(Serialize)]
pub(crate) struct Findings {
    #[serde(flatten)]
    pub(crate) messages: Report,
    player: Option<Snapshot>,
    skipped: Skipped,
}

impl Findings {
    pub(crate) fn new(summary: Summary, state: &State) -> Self {
        Self { messages: Report(summary), player: state.snapshot(), skipped: state.skipped }
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.messages.fmt(formatter)
    }
}
