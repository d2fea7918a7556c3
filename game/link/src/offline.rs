//! A host in this process.

use std::collections::VecDeque;
use std::time::Duration;

use storm_host::{Host, Sightings};
use storm_net::chat_type::BROADCAST;
use storm_net::{Chat, ChatKind, Event, InputError, Ledger, Phase, Request};
use storm_state::Source;

use crate::{Link, SaveFile};

/// The offline world. Its messages go through a ledger, as a server's do.
pub struct Offline {
    host: Host,
    ledger: Ledger,
    /// What comes before anything that the host has to say.
    opening: VecDeque<Event>,
    file: Option<SaveFile>,
}

impl Offline {
    /// There is no logging in.
    pub fn new(host: Host) -> Self {
        Self { host, ledger: Ledger::for_playing(), opening: [Event::Phase(Phase::Playing)].into(), file: None }
    }

    /// The adventure as the window has it: the player is told what to do next, and its progress is saved now and then,
    /// and when this is dropped.
    pub fn saved_in(mut host: Host, file: SaveFile) -> Self {
        host.welcome();
        let mut it = Self::new(host);
        it.file = Some(file);
        it
    }

    /// To the client it is as if one character had left the world and another had entered.
    fn restart(&mut self, mut fresh: Host) {
        let kept = self.file.as_mut().and_then(|file| {
            file.save_now(&self.host);
            file.set_aside("old")
        });
        fresh.welcome();
        (self.host, self.ledger) = (fresh, Ledger::for_playing());
        self.opening.extend([Phase::Choosing, Phase::Playing].map(Event::Phase));
        let note = |path: std::path::PathBuf| format!("Your earlier progress is kept in {}.", path.display());
        self.opening.extend(kept.map(|path| Event::Chat(Chat::unspoken(ChatKind::System(BROADCAST), note(path)))));
    }
}

impl Drop for Offline {
    fn drop(&mut self) {
        if let Some(file) = &mut self.file {
            file.save_now(&self.host);
            file.take_trouble();
        }
    }
}

impl Link for Offline {
    fn source(&self) -> Source {
        Source::Offline
    }

    fn advance(&mut self, seconds: f32, sightings: &Sightings<'_>) {
        self.host.update(seconds, sightings);
        if let Some(file) = &mut self.file {
            file.advance(seconds, &mut self.host);
            self.opening.extend(file.take_trouble().map(|words| Event::Chat(Chat::unspoken(ChatKind::Popup, words))));
        }
    }

    fn poll(&mut self) -> Option<Event> {
        loop {
            match self.opening.pop_front().or_else(|| self.ledger.poll()) {
                None => self.ledger.accept(Duration::ZERO, self.host.poll()?),
                event => return event,
            }
        }
    }

    fn request(&mut self, request: Request) -> Result<(), InputError> {
        if let Request::Act(action) = request.checked()? {
            self.host.act(action);
            self.host.restarted().into_iter().for_each(|fresh| self.restart(fresh));
        }
        Ok(())
    }
}
