//! From login to log-off.

use std::collections::VecDeque;
use std::time::Duration;

use crate::ending::{account_error, creation_error, is_about_entering};
use crate::limits::{FAREWELL, QUIET, TIMEOUT};
use crate::login::character_name;
use crate::pilot::Pilot;
use crate::transport::Transport;
use crate::{
    Action, CharacterList, Choice, ClientMessage, Ending, Event, InputError, Ledger, LobbyMessage, Login, NewCharacter,
    Phase, Port, QuestionId, Request, ServerMessage, Summary, WorldMessage,
};

/// One visit to a server, as a state machine with no socket and no clock. Times count from any fixed moment.
///
/// Give it each datagram with [`receive`](Self::receive), send what [`transmit`](Self::transmit) returns at least ten
/// times a second, and [`poll`](Self::poll) for events. A [`Connection`](crate::Connection) does this on a thread.
pub struct Session {
    login: Login,
    transport: Transport,
    ledger: Ledger,
    pilot: Pilot,
    phase: Phase,
    /// When the wait for the server's answer in this phase began.
    waiting_since: Option<Duration>,
    /// Set once the client wants to go; holds the deadline once the time is known.
    leaving: Option<Option<Duration>>,
    characters: CharacterList,
    /// The character that is entering or has entered.
    character: u32,
    actions_sent: u32,
    /// The server's open questions.
    questions: Vec<QuestionId>,
    is_quiet: bool,
    /// Set by [`Request::Listen`], to when the server had last been heard.
    listening: Option<Duration>,
    placements_polled: u32,
    events: VecDeque<Event>,
    summary: Summary,
}

impl Session {
    /// Starts logging in.
    pub fn new(login: Login) -> Self {
        Self {
            transport: Transport::new(&login.account, &login.password),
            ledger: Ledger::for_playing(),
            questions: Vec::new(),
            is_quiet: false,
            listening: None,
            login,
            pilot: Pilot::default(),
            phase: Phase::Connecting,
            waiting_since: None,
            leaving: None,
            characters: CharacterList::default(),
            character: 0,
            actions_sent: 0,
            placements_polled: 0,
            events: VecDeque::new(),
            summary: Summary::default(),
        }
    }

    /// How far it has got.
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// What the server has sent; empty unless [`Login::summarise`] was set.
    pub fn into_summary(self) -> Summary {
        self.summary
    }

    /// Takes in a datagram from one of the server's ports. One that is damaged or repeated is ignored.
    pub fn receive(&mut self, now: Duration, from: Port, datagram: &[u8]) {
        if self.phase == Phase::Ended {
            return;
        }
        self.transport.receive(now, from, datagram);
        self.events.extend(self.transport.take_server_time().map(Event::Time));
        while let Some(bytes) = self.transport.next_message() {
            let message = ServerMessage::decode(&bytes).ok();
            if self.login.summarise {
                self.summary.count(&bytes, message.as_ref());
            }
            match message {
                Some(ServerMessage::Lobby(message)) => self.hear_lobby(now, message),
                Some(ServerMessage::World(message)) => self.hear_world(now, message),
                _ => {}
            }
        }
    }

    /// The next datagram to send, and to which port. Call it until there is none.
    pub fn transmit(&mut self, now: Duration) -> Option<(Port, Vec<u8>)> {
        self.transport.next_datagram().or_else(|| {
            if self.phase != Phase::Ended
                && let Err(ending) = self.tick(now)
            {
                self.end(now, ending);
            }
            self.transport.next_datagram()
        })
    }

    /// The next event, if there is one.
    pub fn poll(&mut self) -> Option<Event> {
        let event = self.events.pop_front()?;
        self.placements_polled += u32::from(matches!(event, Event::Placed { .. }));
        Some(event)
    }

    /// Asks for something.
    ///
    /// # Errors
    /// If its text is empty, too long or not ASCII.
    pub fn request(&mut self, request: Request) -> Result<(), InputError> {
        self.request_as_of(request.checked()?, self.placements_polled);
        Ok(())
    }

    /// Takes a checked request from a game that had seen so many [`Event::Placed`].
    pub(crate) fn request_as_of(&mut self, request: Request, placements_seen: u32) {
        match (request, self.phase) {
            _ if self.leaving.is_some() => {}
            (Request::Enter(guid), Phase::Choosing) => self.enter(guid),
            (Request::Create(name), Phase::Choosing) => self.create(&name),
            (Request::Act(action), Phase::Playing) => self.act(action, placements_seen),
            (Request::Listen, _) => self.listening = self.transport.heard(),
            (Request::LogOff, _) => self.log_off(),
            (Request::Leave, _) => {
                self.log_off();
                self.leaving = Some(None);
            }
            _ => {}
        }
    }

    pub(crate) fn end(&mut self, now: Duration, ending: Ending) {
        if self.phase != Phase::Ended {
            self.transport.disconnect(now);
            self.set_phase(Phase::Ended);
            self.events.push_back(Event::Ended(ending));
        }
    }

    fn tick(&mut self, now: Duration) -> Result<(), Ending> {
        if let Some(deadline) = &mut self.leaving
            && (self.transport.is_delivered() || now >= *deadline.get_or_insert(now + FAREWELL))
        {
            return Err(Ending::Left);
        }
        self.transport.tick(now)?;
        self.note_silence(now);
        // ACE keeps the connection alive while it drops a request that it cannot serve.
        let unanswered = match self.phase {
            Phase::Connecting if self.transport.is_established() => "the server sent no list of characters",
            Phase::Creating => "the server did not answer the request for a new character",
            Phase::Entering => "the server did not answer the request to enter the world",
            Phase::Playing if self.pilot.is_adrift() => "the server did not say where the character is",
            Phase::LoggingOff => "the server did not answer the request to log off",
            _ => {
                self.waiting_since = None;
                return Ok(());
            }
        };
        if now > *self.waiting_since.get_or_insert(now) + TIMEOUT { Err(Ending::Lost(unanswered)) } else { Ok(()) }
    }

    fn note_silence(&mut self, now: Duration) {
        let Some(heard) = self.transport.heard() else { return };
        let is_quiet = now > heard + QUIET;
        let is_asked = self.listening.take_if(|before| is_quiet || heard > *before).is_some();
        if std::mem::replace(&mut self.is_quiet, is_quiet) != is_quiet || is_asked {
            self.events.push_back(Event::Quiet(is_quiet));
        }
    }

    fn set_phase(&mut self, phase: Phase) {
        if self.phase != phase {
            (self.phase, self.waiting_since) = (phase, None);
            self.events.push_back(Event::Phase(phase));
        }
    }

    fn send(&mut self, message: ClientMessage) {
        self.transport.send(message.queue(), &message.encode());
    }

    fn hear_lobby(&mut self, now: Duration, message: LobbyMessage) {
        match (message, self.phase) {
            (LobbyMessage::DataQuestion, _) => self.send(ClientMessage::DataVersions(self.login.versions.clone())),
            (LobbyMessage::DataAccepted, _) => self.send(ClientMessage::DataDone),
            (LobbyMessage::PatchOffered, _) => self.end(now, Ending::DataDiffers),
            (LobbyMessage::WorldName(name), _) => self.events.push_back(Event::WorldName(name)),
            (LobbyMessage::Characters(list), _) => {
                self.characters = list;
                self.offer_characters();
            }
            (LobbyMessage::Created(Ok(character)), Phase::Creating) => {
                // As in the original, it goes straight in. The server may have spelled the name its own way.
                self.login.choice = Choice::Named(character.name.clone());
                self.characters.characters.push(character);
                self.offer_characters();
            }
            (LobbyMessage::Created(Err(code)), Phase::Creating) => self.refuse(creation_error(code)),
            (LobbyMessage::ReadyToEnter, Phase::Entering) => {
                self.send(ClientMessage::Enter { guid: self.character, account: self.characters.account.clone() });
            }
            (LobbyMessage::LoggedOff, Phase::Playing | Phase::LoggingOff)
                if !self.pilot.is_adrift() || self.phase == Phase::LoggingOff =>
            {
                self.set_phase(Phase::Choosing)
            }
            (LobbyMessage::LoggedOff, Phase::Entering | Phase::Playing) => {
                self.refuse("the server logged the character off before it had arrived".into())
            }
            (LobbyMessage::Error(code), Phase::Creating | Phase::Entering) if is_about_entering(code) => {
                self.refuse(account_error(code));
            }
            (LobbyMessage::Error(code), _) => self.end(now, Ending::from_code(code)),
            (LobbyMessage::Booted(reason), _) => self.end(now, Ending::booted(&reason)),
            (LobbyMessage::Banned { seconds, reason }, _) => self.end(now, Ending::banned(seconds, &reason)),
            _ => {}
        }
    }

    fn hear_world(&mut self, now: Duration, message: WorldMessage) {
        let in_world = matches!(self.phase, Phase::Entering | Phase::Playing | Phase::LoggingOff);
        if !in_world && !matches!(message, WorldMessage::Chat(_)) {
            return;
        }
        self.ledger.accept(now, message);
        while let Some(event) = self.ledger.poll() {
            match event {
                Event::Player(_) if self.phase == Phase::Entering => self.set_phase(Phase::Playing),
                Event::Teleporting => self.pilot.depart(),
                Event::Placed { location, teleported } => self.pilot.place(location, teleported),
                Event::Question(ref question) => {
                    self.questions.retain(|open| open.kind != question.id.kind);
                    self.questions.push(question.id);
                }
                Event::Settled(id) if id.outlives_withdrawal() => {
                    self.act(Action::Answer(id, false), 0);
                    continue;
                }
                Event::Settled(id) => self.questions.retain(|&open| open != id),
                _ => {}
            }
            self.events.push_back(event);
        }
    }

    fn offer_characters(&mut self) {
        self.events.push_back(Event::Characters(self.characters.clone()));
        if matches!(self.phase, Phase::Entering | Phase::Playing) {
            return;
        }
        let is_named = |name: &str, wanted: &str| {
            name.trim_start_matches('+').eq_ignore_ascii_case(wanted.trim().trim_start_matches('+'))
        };
        let mut usable = self.characters.characters.iter().filter(|character| !character.being_deleted);
        let may_create = matches!(self.login.choice, Choice::NamedOrNew(_));
        match self.login.choice.clone() {
            Choice::Ask => self.set_phase(Phase::Choosing),
            Choice::First => match usable.next() {
                Some(character) => self.enter(character.guid),
                None => self.refuse("the account has no characters yet".into()),
            },
            Choice::Named(name) | Choice::NamedOrNew(name) => {
                let names: Vec<&str> = usable.clone().map(|character| character.name.as_str()).collect();
                match (usable.find(|character| is_named(&character.name, &name)), character_name(&name)) {
                    (Some(character), _) => self.enter(character.guid),
                    (None, Ok(name)) if may_create => self.create(&name),
                    (None, Ok(name)) => {
                        let others = if names.is_empty() { "none".into() } else { names.join(", ") };
                        self.refuse(format!("there is no character called {name:?}; the account has {others}"));
                    }
                    (None, Err(error)) => self.refuse(error.0),
                }
            }
        }
    }

    fn refuse(&mut self, reason: String) {
        self.login.choice = Choice::Ask;
        self.set_phase(Phase::Choosing);
        self.events.push_back(Event::Refused(reason));
    }

    fn create(&mut self, name: &str) {
        let slot = self.characters.characters.len() as u32;
        if slot >= self.characters.slots {
            return self.refuse(format!("the account already has {slot} characters, which is all that it may have"));
        }
        let character = self.login.rules.new_character(&self.characters.account, name);
        self.send(ClientMessage::Create(Box::new(NewCharacter { slot, ..character })));
        self.set_phase(Phase::Creating);
    }

    fn enter(&mut self, guid: u32) {
        (self.login.choice, self.character, self.actions_sent) = (Choice::Ask, guid, 0);
        (self.ledger, self.questions) = (Ledger::for_playing(), Vec::new());
        self.pilot.restart();
        self.send(ClientMessage::AskToEnter);
        self.set_phase(Phase::Entering);
    }

    fn act(&mut self, action: Action, placements_seen: u32) {
        if let Action::Answer(id, _) = action {
            // ACE takes a second answer for a mistake.
            let Some(index) = self.questions.iter().position(|&open| open == id) else { return };
            self.events.push_back(Event::Settled(self.questions.swap_remove(index)));
        }
        for action in self.pilot.vet(action, placements_seen).into_iter().flatten() {
            self.actions_sent += 1;
            let counters = self.ledger.counters().unwrap_or_default();
            self.send(ClientMessage::Action { sequence: self.actions_sent, action, counters });
        }
    }

    fn log_off(&mut self) {
        if self.phase == Phase::Playing {
            self.send(ClientMessage::LogOff(self.character));
            self.set_phase(Phase::LoggingOff);
        }
    }
}
