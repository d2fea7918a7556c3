//! From a recording's messages to events, with no clock.

use std::collections::VecDeque;

use storm_net::{Action, ClientMessage, Event, Ledger, Note, Opening, Phase, Recorded, ServerMessage, Traffic};

/// What a recording's messages mean to someone who only watches.
#[derive(Default)]
pub struct Viewing {
    /// What the recording last said of itself, if it is one of our own.
    pub opening: Option<Opening>,
    ledger: Ledger,
    /// They come before the ledger's.
    events: VecDeque<Event>,
}

impl Viewing {
    /// Takes in the next message, once all events of the last have been polled.
    pub fn take(&mut self, recorded: Recorded) {
        self.events.extend(recorded.server_time.map(Event::Time));
        match recorded.traffic {
            Traffic::Server(Ok(ServerMessage::World(message))) => self.ledger.accept(recorded.time, message),
            Traffic::Server(Ok(ServerMessage::Note(note))) => match note {
                Note::Opening(opening) => {
                    self.empty();
                    self.opening = Some(opening);
                }
                Note::Time(seconds) => self.events.push_back(Event::Time(seconds)),
                Note::Sky(sky) => self.events.push_back(Event::Sky(sky)),
                Note::Overlay(mark) => self.events.push_back(Event::Overlay(mark)),
                Note::Tick => {}
            },
            Traffic::Client(Some(ClientMessage::Action { action, .. })) => self.events.extend(match action {
                Action::Move { location, .. } | Action::Position { location, .. } => Some(Event::Reported(location)),
                Action::Answer(id, _) => Some(Event::Settled(id)),
                Action::Jump { .. } | Action::Arrived => None,
                other => Some(Event::Acted(other)),
            }),
            _ => {}
        }
    }

    /// The next event, if there is one.
    pub fn poll(&mut self) -> Option<Event> {
        self.events.pop_front().or_else(|| self.ledger.poll())
    }

    /// To the client it is as if one character had left the world and another had entered.
    pub(crate) fn empty(&mut self) {
        self.ledger = Ledger::for_watching();
        self.events.clear();
        self.events.extend([Phase::Choosing, Phase::Playing].map(Event::Phase));
    }

    pub(crate) fn add(&mut self, event: Event) {
        self.events.push_back(event);
    }
}
