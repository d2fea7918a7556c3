//! Games, their server and the network between them. Every frame waits for its world, so every run is the same.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use storm_dat::Dats;
use storm_demo::Body;
use storm_geometry::{Landblock, Place, Pose, Position};
use storm_jobs::Pool;
use storm_net::{Choice, Event, InputError, Login, Port, Request, Session, Summary};
use storm_test_server::{Config, Datagram, Happening, Kind, Link as Network, Model, Prop, Server, Site, Spot};
use storm_world::{Land, World};
use ultraviolet::Vec3;

use crate::camera::DEFAULT_FOV;
use crate::engine::Director;
use crate::game::{Controls, Game, Link};
use crate::net::online::{Line, Online};

/// The first player's guid.
pub(super) const ADA: u32 = 0x5000_0001;
pub(super) const FRAME: f32 = 1.0 / 60.0;
/// The demo's dungeon, far from the town.
pub(super) const DUNGEON: Spot = Spot { cell: 0x0280_0100, point: [0.0, 0.0, 0.005], rotation: [0.0, 0.0, 0.0, -1.0] };
const TOWN: Landblock = Landblock { x: 0x80, y: 0x80 };
/// Players start here, facing north up a level street that is clear for 40 m.
const START: Vec3 = Vec3::new(119.5, 88.0, 44.005);

/// So far from the start, facing north.
pub(super) fn beside(offset: [f32; 3]) -> Spot {
    let point = START + offset.into();
    Spot { cell: TOWN.land_cell(point).0, point: point.into(), rotation: [1.0, 0.0, 0.0, 0.0] }
}

pub(super) fn forward() -> Controls {
    Controls { forward: 1.0, ..Default::default() }
}

pub(super) fn model(body: Body) -> Model {
    Model { setup: body.setup, motion_table: body.motion_table }
}

#[track_caller]
pub(super) fn assert_near(found: impl Into<Vec3>, expected: Spot, within: f32) {
    let (found, expected) = (found.into(), Vec3::from(expected.point));
    assert!((found - expected).mag() <= within, "{found:?} is not within {within} of {expected:?}");
}

struct Shared(Arc<Mutex<Session>>);

impl Line for Shared {
    fn poll(&mut self) -> Option<Event> {
        self.0.lock().poll()
    }

    fn request(&self, request: Request) -> Result<(), InputError> {
        self.0.lock().request(request)
    }

    fn close(self: Box<Self>) -> Summary {
        Summary::default()
    }
}

pub(super) struct Client {
    pub(super) game: Game,
    pub(super) world: World,
    session: Arc<Mutex<Session>>,
}

impl Client {
    fn frame(&mut self, pool: &Pool) {
        let Self { game, world, .. } = self;
        let (viewer, uploads) = (game.advance(world, pool).camera.eye, &mut Vec::new());
        world.stream(viewer.cell, 0, usize::MAX, uploads, pool);
        while pool.run_background_job() || !world.is_loaded() {
            world.stream(viewer.cell, 0, usize::MAX, uploads, pool);
        }
        game.living.life.finish_loading(world, game.living.surroundings.space_mut(), viewer, uploads, pool);
        world.list_live(pool);
        let seen: Vec<bool> = world.live.entities().iter().map(|entity| !entity.is_hidden).collect();
        game.pose(&mut world.live, &seen, pool);
    }

    pub(super) fn feet(&self) -> Vec3 {
        self.game.place().unwrap().pose.origin
    }

    /// Where an object is drawn, if it is.
    pub(super) fn sees(&self, guid: u32) -> Option<Vec3> {
        self.world.live.get(guid).filter(|entity| !entity.is_hidden).map(|entity| entity.position.point)
    }

    /// Whether it keeps an object at all.
    pub(super) fn keeps(&self, guid: u32) -> bool {
        self.world.live.get(guid).is_some()
    }

    pub(super) fn last_line(&self) -> &str {
        self.game.chat.lines.back().unwrap()
    }

    /// Clicks on what stands at `spot`, at chest height and clear of the gap between a door's leaves.
    pub(super) fn click(&mut self, spot: Spot) {
        let point = Vec3::from(spot.point) + Vec3::new(0.08, 0.0, 1.3);
        let camera = self.game.shot.unwrap().camera;
        self.game.controls.click = camera.project(Position { cell: camera.eye.cell, point });
    }
}

pub(super) struct Stage {
    pub(super) server: Server,
    pub(super) clients: Vec<Client>,
    /// To the server, and from it.
    pub(super) networks: [Network; 2],
    now: Duration,
    land: Arc<Land>,
    pool: Pool,
}

impl Stage {
    /// With one player, Ada, standing at the start.
    pub(super) fn new() -> Self {
        let mut stage = Self {
            server: Server::new(Config { start: beside([0.0; 3]), door: None, ..Config::default() }),
            clients: Vec::new(),
            networks: [1, 2].map(|seed| Network::new(0.0, seed)),
            now: Duration::ZERO,
            land: Arc::new(Land::open(Arc::new(Dats::open(super::demo_folder()).unwrap())).unwrap()),
            pool: Pool::new(1),
        };
        stage.join("Ada");
        stage
    }

    /// Returns once the new player stands in the world, with its guid.
    pub(super) fn join(&mut self, name: &str) -> u32 {
        let mut login = Login::new(name, "secret".to_owned().into()).unwrap();
        login.choice = Choice::Named(name.into());
        let session = Arc::new(Mutex::new(Session::new(login)));
        let mut world = World::new(self.land.clone(), 2048, &self.pool).unwrap();
        let offline =
            Place { cell: TOWN.land_cell(START), pose: Pose::from_heading(START * 0.9, 0.0), on_ground: true };
        let mut game = Game::new(&mut world, true, offline, [640, 480], DEFAULT_FOV).unwrap();
        game.join(Link::Server(Box::new(Online::new(Shared(session.clone())))), &world);
        game.seconds = FRAME;
        self.clients.push(Client { game, world, session });
        self.run(1.5);
        self.server.take_reports();
        self.clients.last().unwrap().game.guid
    }

    pub(super) fn ada(&mut self) -> &mut Client {
        &mut self.clients[0]
    }

    pub(super) fn add(&mut self, kind: Kind, body: Body, site: Site) -> u32 {
        let guid = self.server.add(Prop { name: "Thing".into(), kind, model: model(body), site });
        self.run(0.1);
        guid
    }

    /// Returns once the players have heard.
    pub(super) fn happen(&mut self, guid: u32, happening: Happening) {
        self.server.stage(guid, happening);
        self.run(0.1);
    }

    /// Ada holds these keys for so long, and then lets go.
    pub(super) fn hold(&mut self, controls: Controls, seconds: f32) {
        self.ada().game.controls = controls;
        self.run(seconds);
        self.ada().game.controls = Controls::default();
    }

    pub(super) fn run(&mut self, seconds: f32) {
        (0..(seconds / FRAME).round() as u32).for_each(|_| self.step());
    }

    /// A datagram takes one frame to arrive.
    pub(super) fn step(&mut self) {
        self.now += Duration::from_secs_f32(FRAME);
        let (now, [up, down]) = (self.now, &mut self.networks);
        while let Some(Datagram { client, second_port, bytes }) = down.collect(now) {
            let from = if second_port { Port::Second } else { Port::Main };
            self.clients[usize::from(client.port())].session.lock().receive(now, from, &bytes);
        }
        while let Some(datagram) = up.collect(now) {
            self.server.receive(now, &datagram);
        }
        self.server.transmit(now).into_iter().for_each(|datagram| down.post(now, datagram));
        for (port, client) in (0..).zip(&mut self.clients) {
            client.frame(&self.pool);
            while let Some((to, bytes)) = client.session.lock().transmit(now) {
                let client = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
                up.post(now, Datagram { client, second_port: to == Port::Second, bytes });
            }
        }
        assert_eq!(self.server.faults(), [""; 0]);
    }
}
