//! From login to log-off.

mod cells;
mod download;
mod lobby;
mod patching;

use std::collections::VecDeque;
use std::time::Duration;

use self::patching::Patching;
use crate::limits::{FAREWELL, QUIET, TIMEOUT};
use crate::pilot::Pilot;
use crate::transport::Transport;
use crate::{
    Action, CharacterList, Chat, ChatAction, ChatKind, ClientMessage, Ending, Event, InputError, Ledger, Login, News,
    PatchMessage, Phase, Port, QuestionId, Request, RoomLine, ServerMessage, Summary, WorldMessage,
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
    patching: Patching,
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
    /// As [`News::Rooms`] last gave them.
    rooms: [u32; 10],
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
            transport: Transport::new(&login),
            ledger: Ledger::for_playing(),
            questions: Vec::new(),
            rooms: [0; 10],
            is_quiet: false,
            listening: None,
            login,
            pilot: Pilot::default(),
            patching: Patching::default(),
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
                None if PatchMessage::is_essential(&bytes) && self.phase == Phase::Connecting => {
                    self.end(now, Ending::Patch("what it sends cannot be read".into()));
                }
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
            (Request::Create(name), Phase::Choosing) => self.create(self.login.rules.new_character(&name)),
            (Request::CreateAs(character), Phase::Choosing) => self.create(*character),
            (Request::Delete(guid), Phase::Choosing) => self.delete(guid),
            (Request::Restore(guid), Phase::Choosing) => self.send(ClientMessage::Restore(guid)),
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
        self.tick_patching(now);
        // ACE keeps the connection alive while it drops a request that it cannot serve.
        let unanswered = match self.phase {
            Phase::Connecting if self.patching.is_downloading() => "the server stopped sending its changes",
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
            if phase != Phase::Playing {
                self.stop_asking();
            }
            self.events.push_back(Event::Phase(phase));
        }
    }

    fn send(&mut self, message: ClientMessage) {
        let bytes = message.encode();
        if self.login.summarise {
            self.summary.count_sent(&bytes);
        }
        self.transport.send(message.queue(), &bytes);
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
                Event::News(News::Rooms(rooms)) => self.rooms = rooms,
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
            self.announce(event);
        }
    }

    fn act(&mut self, action: Action, placements_seen: u32) {
        if let Action::Answer(id, _) = action {
            // ACE takes a second answer for a mistake.
            let Some(index) = self.questions.iter().position(|&open| open == id) else { return };
            self.questions.swap_remove(index);
            self.announce(Event::Settled(id));
        }
        if let Action::Chat(ChatAction::Say { channel, ref text }) = action
            && let Some(index) = channel.room_index()
        {
            let (number, room, text) = (self.actions_sent, self.rooms[index], text.clone());
            if room == 0 {
                let words = format!("You are not in the {} room.", channel.name());
                return self.events.push_back(Event::Chat(Chat::unspoken(ChatKind::Notice, words)));
            }
            return self.send(ClientMessage::Room(RoomLine { number, room, text, speaker: self.character, channel }));
        }
        for action in self.pilot.vet(action, placements_seen).into_iter().flatten() {
            self.actions_sent += 1;
            if let Action::Position { location, .. } = &action {
                self.patching.follow(location.position.cell);
            }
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
