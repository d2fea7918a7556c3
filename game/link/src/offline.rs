//! A host in this process.

use std::time::Duration;

use storm_host::{Host, Sightings};
use storm_net::{Event, InputError, Ledger, Phase, Request};
use storm_state::Source;

use crate::Link;

/// The offline world. Its messages go through a ledger, as a server's do.
pub struct Offline {
    host: Host,
    ledger: Ledger,
    opening: Option<Event>,
}

impl Offline {
    /// There is no logging in.
    pub fn new(host: Host) -> Self {
        Self { host, ledger: Ledger::for_playing(), opening: Some(Event::Phase(Phase::Playing)) }
    }
}

impl Link for Offline {
    fn source(&self) -> Source {
        Source::Offline
    }

    fn advance(&mut self, seconds: f32, sightings: &Sightings<'_>) {
        self.host.update(seconds, sightings);
    }

    fn poll(&mut self) -> Option<Event> {
        loop {
            match self.opening.take().or_else(|| self.ledger.poll()) {
                None => self.ledger.accept(Duration::ZERO, self.host.poll()?),
                event => return event,
            }
        }
    }

    fn request(&mut self, request: Request) -> Result<(), InputError> {
        if let Request::Act(action) = request.checked()? {
            self.host.act(action);
        }
        Ok(())
    }
}
