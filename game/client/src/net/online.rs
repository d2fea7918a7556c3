//! Playing on a server: its events into the game, and the player's movement back.

use std::time::{Duration, Instant};

use storm_geometry::Place;
use storm_life::{Event as LifeEvent, Life};
use storm_net::{Action, CharacterList, Connection, Drive, Ending, Event, Location, Phase, RawMotion, Request};
use storm_sim::{Intent, Jump, Player, Skills};

use super::chat::Log;
use super::mirror::Mirror;
use super::place_of;
use crate::game::Errand;

/// As often as the original reports a moving player.
const REPORT_PERIOD: Duration = Duration::from_secs(1);

// Whole motion commands. Each is followed by its opposite: back, left and left.
const WALK_FORWARD: u32 = 0x4500_0005;
const STEP_RIGHT: u32 = 0x6500_000F;
const TURN_RIGHT: u32 = 0x6500_000D;

pub(crate) struct Online {
    pub(crate) connection: Connection,
    pub(crate) phase: Phase,
    pub(crate) characters: Option<CharacterList>,
    /// Why a character was refused, or the session is over.
    pub(crate) trouble: Option<String>,
    /// Set if the session ended other than by leaving.
    pub(crate) has_failed: bool,
    /// The server's clock, when it has just been told.
    pub(crate) time: Option<f64>,
    pub(crate) errand: Option<Errand>,
    mirror: Mirror,
    /// Whether the server has said where the player is, since entering or the start of a teleport.
    is_placed: bool,
    owes_arrival: bool,
    /// What the server was last told.
    motion: RawMotion,
    reported: Option<(Instant, Location)>,
}

fn raw_motion(intent: Intent) -> RawMotion {
    let drive = |axis: f32, command: u32| Drive {
        command: (axis != 0.0).then_some(command + u32::from(axis < 0.0)),
        ..Default::default()
    };
    RawMotion {
        hold_key: (!intent.walk).then_some(RawMotion::RUN),
        forward: drive(intent.forward, WALK_FORWARD),
        sidestep: drive(intent.sideways, STEP_RIGHT),
        turn: drive(intent.turn, TURN_RIGHT),
        ..Default::default()
    }
}

impl Online {
    pub(crate) fn new(connection: Connection) -> Self {
        Self {
            connection,
            phase: Phase::Connecting,
            characters: None,
            trouble: None,
            has_failed: false,
            time: None,
            errand: None,
            mirror: Mirror::default(),
            is_placed: false,
            owes_arrival: false,
            motion: RawMotion::default(),
            reported: None,
        }
    }

    /// The player's guid while it is in the world and may move.
    pub(crate) fn player(&self) -> Option<u32> {
        self.mirror.player.filter(|_| self.is_placed)
    }

    /// Takes in all that has come. Gives the last place that the server has put the player at, if it has.
    pub(crate) fn receive(&mut self, life: &mut Life, skills: &mut Skills, chat: &mut Log) -> Option<Place> {
        let mut placed = None;
        while let Some(event) = self.connection.poll() {
            match event {
                Event::Phase(phase) => self.enter(phase, life),
                Event::WorldName(name) => chat.add(format_args!("Connected to {name}.")),
                Event::Characters(list) => self.characters = Some(list),
                Event::Refused(why) => self.trouble = Some(super::chat::printable(&why)),
                Event::Time(seconds) => self.time = Some(seconds),
                Event::Ended(ending) => {
                    (self.has_failed, self.trouble) =
                        (ending != Ending::Left, Some(super::chat::printable(&ending.to_string())));
                    self.enter(Phase::Ended, life);
                }
                Event::Player(guid) => self.mirror.player = Some(guid),
                Event::Create(object) => self.mirror.create(&object, life),
                Event::Change(guid, change) => self.mirror.change(guid, &change, life, |event| match *event {
                    LifeEvent::GoTo(journey) => self.errand = Some(Errand::GoTo(journey)),
                    LifeEvent::Face { object, heading, .. } => self.errand = Some(Errand::Face { object, heading }),
                    _ => {}
                }),
                Event::Teleporting => (self.is_placed, self.errand) = (false, None),
                Event::Placed { location, teleported } => {
                    (self.is_placed, self.owes_arrival, placed) =
                        (true, self.owes_arrival || teleported, Some(place_of(&location)));
                    self.mirror.follow(location.position.cell.landblock(), life);
                }
                Event::Abilities(new) => {
                    *skills = Skills { run: new.run, jump: new.jump, burden: new.burden, stamina: new.stamina }
                }
                Event::Chat(line) => chat.add(line),
                Event::UseDone => self.errand = None,
            }
        }
        placed
    }

    fn enter(&mut self, phase: Phase, life: &mut Life) {
        self.phase = phase;
        if matches!(phase, Phase::Choosing | Phase::Ended) {
            self.mirror.clear(life);
            (self.is_placed, self.errand) = (false, None);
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

    /// Tells the server what the player has done in this frame. `has_loaded` is whether its place can be seen.
    pub(crate) fn report(
        &mut self,
        player: &Player,
        intent: Intent,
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
        let body = player.body();
        let (location, on_ground) = (Location::new(body.cell, &body.pose), body.on_ground());
        self.mirror.follow(body.cell.landblock(), life);
        let motion = raw_motion(intent);
        let is_due = self.reported.is_none_or(|(then, there)| there != location && then.elapsed() >= REPORT_PERIOD);
        let actions = [
            jump.map(|Jump { power, velocity, .. }| Action::Jump { power, velocity, location }),
            (motion != self.motion).then(|| Action::Move {
                motion: motion.clone(),
                location,
                on_ground,
                long_jump: false,
            }),
            (is_due && on_ground).then_some(Action::Position { location, on_ground }),
        ];
        self.motion = motion;
        for action in actions.into_iter().flatten() {
            self.request(action);
            self.reported = Some((Instant::now(), location));
        }
    }
}
