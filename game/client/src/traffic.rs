//! What a server has sent, in words.

use std::fmt;

use serde::Serialize;
use storm_net::Summary;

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
