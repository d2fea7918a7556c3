//! A game whose every event the test gives, and whose every action it sees.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use storm_geometry::{CellId, behaviour, state};
use storm_jobs::Pool;
use storm_link::Link;
use storm_net::{
    Action, Change, Command, Event, Gesture, InputError, Location, Motion, Movement, Object, Phase, Physics, Request,
    Weenie,
};
use storm_state::Source;

use crate::stage::{ADA, Client, FRAME, beside, demo_land};

#[derive(Clone, Default)]
struct Strings(Arc<Mutex<(VecDeque<Event>, Vec<Action>)>>);

impl Link for Strings {
    fn source(&self) -> Source {
        Source::Server
    }

    fn poll(&mut self) -> Option<Event> {
        self.0.lock().0.pop_front()
    }

    fn request(&mut self, request: Request) -> Result<(), InputError> {
        if let Request::Act(action) = request.checked()? {
            self.0.lock().1.push(action);
        }
        Ok(())
    }
}

pub(crate) struct Puppet {
    pub(crate) client: Client,
    strings: Strings,
    pool: Pool,
}

/// So far east and north of the start, facing north.
pub(crate) fn at([east, north]: [f32; 2]) -> Location {
    let spot = beside([east, north, 0.0]);
    Location {
        position: storm_geometry::Position { cell: CellId(spot.cell), point: spot.point.into() },
        rotation: spot.rotation,
    }
}

/// A state, with whole commands.
pub(crate) fn doing(forward: Option<u32>, gesture: Option<u32>, sticks_to: Option<u32>) -> Movement {
    let forward = forward.map(|it| Command { command: it as u16, speed: 1.0 });
    let gestures = gesture.map(|it| Gesture { command: it as u16, counter: 0, speed: 1.0 }).into_iter().collect();
    Movement::State { forward, sidestep: None, turn: None, gestures, sticks_to }
}

fn human(guid: u32, name: &str, behaviour: u32, location: Location) -> Box<Object> {
    let (setup, motion_table) = (Some(storm_host::HUMAN.setup), Some(storm_host::HUMAN.motion_table));
    let physics =
        Physics { setup, motion_table, state: state::CREATURE, location: Some(location), ..Physics::default() };
    let weenie = Weenie { name: name.into(), item_type: Weenie::CREATURE, behaviour, ..Weenie::default() };
    Box::new(Object { guid, physics, weenie, ..Object::default() })
}

impl Puppet {
    pub(crate) fn new() -> Self {
        let (strings, pool, location) = (Strings::default(), Pool::new(1), at([0.0; 2]));
        let client = Client::new(demo_land(), Box::new(strings.clone()), location.place(), &pool);
        let mut puppet = Self { client, strings, pool };
        [Event::Phase(Phase::Playing), Event::Player(ADA)].into_iter().for_each(|event| puppet.hear(event));
        puppet.add(ADA, "Ada", behaviour::PLAYER, [0.0; 2]);
        puppet.hear(Event::Placed { location, teleported: true });
        puppet.run(0.5);
        puppet.actions();
        puppet
    }

    pub(crate) fn hear(&mut self, event: Event) {
        self.strings.0.lock().0.push_back(event);
    }

    /// A human.
    pub(crate) fn add(&mut self, guid: u32, name: &str, behaviour: u32, offset: [f32; 2]) {
        self.add_at(guid, name, behaviour, at(offset));
    }

    pub(crate) fn add_at(&mut self, guid: u32, name: &str, behaviour: u32, location: Location) {
        self.hear(Event::Create(human(guid, name, behaviour, location)));
    }

    pub(crate) fn add_scaled(&mut self, guid: u32, location: Location, scale: f32) {
        let mut giant = human(guid, "Giant", behaviour::ATTACKABLE, location);
        giant.physics.scale = Some(scale);
        self.hear(Event::Create(giant));
    }

    pub(crate) fn order(&mut self, guid: u32, stance: u32, movement: Movement) {
        let motion = Motion { stance: stance as u16, autonomous: false, long_jump: false, movement };
        self.hear(Event::Change(guid, Change::Motion { motion, server_control: 0 }));
    }

    /// Gives how far the player has gone east and north meanwhile.
    pub(crate) fn run(&mut self, seconds: f32) -> [f32; 2] {
        let feet = |client: &Client| client.game.place().map(|it| it.pose.origin).unwrap_or_default();
        let before = feet(&self.client);
        (0..(seconds / FRAME).round() as u32).for_each(|_| self.client.frame(&self.pool));
        (feet(&self.client) - before).xy().into()
    }

    /// Since the last call, less the reports of positions.
    pub(crate) fn actions(&mut self) -> Vec<Action> {
        self.strings.0.lock().1.drain(..).filter(|it| !matches!(it, Action::Position { .. })).collect()
    }
}
