//! A recording, played in time.

use std::iter::Peekable;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use storm_net::{
    Action, Chat, ChatKind, ClientMessage, Event, InOrder, InputError, Ledger, Recorded, Recording, Request,
    ServerMessage, Summary, Traffic, WorldMessage,
};
use storm_state::Source;

use crate::{Link, Sightings};

/// A longer silence, as at a hole in the recording, is skipped.
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

/// Each message of a capture, with errors that name the file.
pub fn read(path: &Path) -> Result<impl Iterator<Item = Result<Recorded>> + Send + use<>> {
    let path: PathBuf = path.to_owned();
    let recording = Recording::open(&path).with_context(|| format!("could not play {}", path.display()))?;
    Ok(InOrder::new(recording)
        .map(move |recorded| recorded.with_context(|| format!("could not play {}", path.display()))))
}

/// A capture's events, each when it falls due.
pub struct Replay {
    messages: Peekable<Box<dyn Iterator<Item = Result<Recorded>> + Send>>,
    now: Duration,
    /// So many more messages are played without waiting.
    hurried: usize,
    /// Until there is, nothing is waited for.
    has_somewhere_to_look: bool,
    /// Until time first passes.
    is_paused: bool,
    ledger: Ledger,
    summary: Summary,
}

impl Replay {
    /// The first `hurried` messages come at once.
    pub fn open(path: &Path, hurried: usize) -> Result<Self> {
        let messages: Box<dyn Iterator<Item = _> + Send> = Box::new(read(path)?);
        Ok(Self {
            messages: messages.peekable(),
            now: Duration::ZERO,
            hurried,
            has_somewhere_to_look: false,
            is_paused: true,
            ledger: Ledger::for_watching(),
            summary: Summary::default(),
        })
    }

    fn notify(&mut self, text: String) {
        let chat = Chat { kind: ChatKind::Notice, speaker: String::new(), guid: 0, text };
        self.ledger.accept(self.now, WorldMessage::Chat(chat));
    }

    /// Gives an event for what the recorded client did, if that is one.
    fn take(&mut self, recorded: Recorded) -> Option<Event> {
        self.now = self.now.max(recorded.time);
        self.summary.add(&recorded);
        match recorded.traffic {
            Traffic::Server(Ok(ServerMessage::World(message))) => self.ledger.accept(recorded.time, message),
            Traffic::Client(Some(ClientMessage::Action { action, .. })) => match action {
                Action::Move { location, .. } | Action::Position { location, .. } => {
                    return Some(Event::Reported(location));
                }
                Action::Answer(id, _) => return Some(Event::Settled(id)),
                Action::Jump { .. } | Action::Arrived => {}
                other => return Some(Event::Acted(other)),
            },
            _ => {}
        }
        None
    }

    fn next_event(&mut self) -> Option<Event> {
        loop {
            if let Some(event) = self.ledger.poll() {
                return Some(event);
            }
            let next = self.messages.next_if(|next| {
                let due = next.as_ref().map_or(self.now, |recorded| recorded.time);
                let is_awaited = self.hurried > 0 || !self.has_somewhere_to_look;
                is_awaited || (!self.is_paused && (due <= self.now || due > self.now + LONGEST_PAUSE))
            })?;
            self.hurried = self.hurried.saturating_sub(1);
            let own = next.map_err(|error| self.notify(format!("{error:#}"))).ok().and_then(|it| self.take(it));
            if self.messages.peek().is_none() {
                self.notify("The recording ends here.".into());
            }
            if own.is_some() {
                return own;
            }
        }
    }
}

impl Link for Replay {
    fn source(&self) -> Source {
        Source::Recording
    }

    fn advance(&mut self, seconds: f32, _: &Sightings<'_>) {
        self.now += Duration::try_from_secs_f32(seconds).unwrap_or_default();
        self.is_paused = false;
    }

    fn clock(&self) -> Option<Duration> {
        Some(self.now)
    }

    fn poll(&mut self) -> Option<Event> {
        let event = self.next_event()?;
        self.has_somewhere_to_look |= match &event {
            Event::Create(object) => object.physics.location.is_some(),
            event => matches!(event, Event::Placed { .. } | Event::Reported(_)),
        };
        Some(event)
    }

    fn request(&mut self, request: Request) -> Result<(), InputError> {
        if let Request::Act(
            Action::Talk(_) | Action::Tell { .. } | Action::Chat(_) | Action::Use(_) | Action::Recall(_),
        ) = request
        {
            self.notify("This is a recording: nothing that you do changes it.".into());
        }
        Ok(())
    }

    fn close(self: Box<Self>) -> Option<Summary> {
        Some(self.summary)
    }
}
