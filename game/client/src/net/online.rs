//! Playing on a server: its events into the game, and the player's movement back.

use std::time::Duration;

use storm_geometry::Place;
use storm_life::Life;
use storm_net::{Action, CharacterList, Connection, Ending, Event, InputError, Phase, Request, Summary};
use storm_sim::{Intent, Jump, Player, Skills};

use super::chat::Log;
use super::mirror::Mirror;
use super::place_of;
use super::reporter::Reporter;
use crate::game::Errand;

/// A [`Connection`], or for tests a session in simulated time.
pub(crate) trait Line: Send {
    fn poll(&mut self) -> Option<Event>;
    fn request(&self, request: Request) -> Result<(), InputError>;
    fn close(self: Box<Self>) -> Summary;
}

impl Line for Connection {
    fn poll(&mut self) -> Option<Event> {
        Connection::poll(self)
    }

    fn request(&self, request: Request) -> Result<(), InputError> {
        Connection::request(self, request)
    }

    fn close(self: Box<Self>) -> Summary {
        Connection::close(*self)
    }
}

pub(crate) struct Online {
    pub(crate) connection: Box<dyn Line>,
    pub(crate) phase: Phase,
    pub(crate) characters: Option<CharacterList>,
    /// Why a character was refused, or the session is over.
    pub(crate) trouble: Option<String>,
    /// Set if the session ended other than by leaving.
    pub(crate) has_failed: bool,
    /// The server's clock, when it has just been told.
    pub(crate) time: Option<f64>,
    errand: Option<Errand>,
    mirror: Mirror,
    reporter: Reporter,
    /// Whether the server has said where the player is, since entering or the start of a teleport.
    is_placed: bool,
    owes_arrival: bool,
    /// The frames' time since connecting.
    now: Duration,
}

impl Online {
    pub(crate) fn new(connection: impl Line + 'static) -> Self {
        Self {
            connection: Box::new(connection),
            phase: Phase::Connecting,
            characters: None,
            trouble: None,
            has_failed: false,
            time: None,
            errand: None,
            mirror: Mirror::default(),
            is_placed: false,
            owes_arrival: false,
            reporter: Reporter::default(),
            now: Duration::ZERO,
        }
    }

    /// The player's guid while it is in the world.
    pub(crate) fn player(&self) -> Option<u32> {
        self.mirror.player
    }

    /// Takes in all that has come in a frame of `time`. Gives the last place that the server has put the player at,
    /// if it has.
    pub(crate) fn receive(
        &mut self,
        time: Duration,
        life: &mut Life,
        skills: &mut Skills,
        chat: &mut Log,
    ) -> Option<Place> {
        self.now += time;
        let mut placed = None;
        while let Some(event) = self.connection.poll() {
            match event {
                Event::Phase(phase) => self.enter(phase, life),
                Event::WorldName(name) => chat.add(format_args!("Connected to {name}.")),
                Event::Characters(list) => {
                    // As in the original, a new character goes straight in.
                    let created = list.characters.last().filter(|_| self.phase == Phase::Creating);
                    created.inspect(|created| _ = self.request(Request::Enter(created.guid)));
                    self.characters = Some(list);
                }
                Event::Refused(why) => self.trouble = Some(super::chat::printable(&why)),
                Event::Time(seconds) => self.time = Some(seconds),
                Event::Ended(ending) => {
                    (self.has_failed, self.trouble) =
                        (ending != Ending::Left, Some(super::chat::printable(&ending.to_string())));
                    self.enter(Phase::Ended, life);
                }
                Event::Player(guid) => self.mirror.player = Some(guid),
                Event::Create(object) => self.mirror.create(&object, life),
                Event::Change(guid, change) => {
                    self.mirror.change(guid, &change, life, |event| Errand::update(&mut self.errand, event))
                }
                Event::Teleporting => (self.is_placed, self.errand) = (false, None),
                Event::Placed { location, teleported } => {
                    (self.is_placed, self.owes_arrival, placed) =
                        (true, self.owes_arrival || teleported, Some(place_of(&location)));
                    self.mirror.follow(location.position.cell.landblock(), self.now, life);
                }
                Event::Abilities(new) => {
                    *skills = Skills { run: new.run, jump: new.jump, burden: new.burden, stamina: new.stamina }
                }
                Event::Chat(line) => chat.add(line),
                Event::UseDone => _ = self.errand.take_if(|errand| errand.is_travelling()),
            }
        }
        placed
    }

    fn enter(&mut self, phase: Phase, life: &mut Life) {
        self.phase = phase;
        if matches!(phase, Phase::Choosing | Phase::Ended) {
            self.mirror.clear(life);
            (self.is_placed, self.errand, self.reporter) = (false, None, Reporter::default());
        }
    }

    /// The player could not be put where the server said, so its position must not be reported.
    pub(crate) fn lose_place(&mut self) {
        self.is_placed = false;
    }

    /// Says why not, if the server could not take its text.
    pub(crate) fn request(&self, request: impl Into<Request>) -> Option<String> {
        self.connection.request(request.into()).err().map(|why| why.to_string())
    }

    /// The user's own `wish`, unless the server holds the player still or has sent it somewhere.
    pub(crate) fn steer(&mut self, wish: Intent, player: &mut Player, life: &Life, seconds: f32) -> Intent {
        if !self.is_placed || self.owes_arrival {
            player.cancel_jump();
            return Intent::default();
        }
        let Some(errand) = &mut self.errand else { return wish };
        let is_idle = [wish.forward, wish.sideways, wish.turn] == [0.0; 3] && !wish.jump_held;
        is_idle.then(|| errand.steer(player, life, seconds)).flatten().unwrap_or_else(|| {
            // The server is waiting to see the player arrive.
            (self.errand, self.reporter.is_urgent) = (None, true);
            wish
        })
    }

    /// Tells the server what the player has done in this frame, and which `keys` the user holds. `has_loaded` is
    /// whether its place can be seen.
    pub(crate) fn report(
        &mut self,
        player: &Player,
        keys: Intent,
        jump: Option<Jump>,
        has_loaded: bool,
        life: &mut Life,
    ) {
        if !self.is_placed || player.is_teleporting() || (self.owes_arrival && !has_loaded) {
            return;
        }
        if std::mem::take(&mut self.owes_arrival) {
            self.request(Action::Arrived);
        }
        self.mirror.follow(player.body().cell.landblock(), self.now, life);
        self.reporter.actions(self.now, player.body(), keys, jump).for_each(|action| _ = self.request(action));
    }
}
