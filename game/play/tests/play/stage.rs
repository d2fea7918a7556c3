//! Games, their server and the network between them. Every frame waits for its world, so every run is the same.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use storm_dat::{Dats, EnvCell};
use storm_demo::Body;
use storm_frame::Director;
use storm_geometry::{Landblock, Place, Pose, Position};
use storm_jobs::Pool;
use storm_link::Link;
use storm_net::{Choice, Event, InputError, Login, Port, Request, Session};
use storm_play::{Controls, Play};
use storm_state::{Outlook, Source, Wish};
use storm_test_server::{Config, Datagram, Happening, Kind, Model, Prop, Room, Server, Site, Spot, Wire};
use storm_world::{Land, Live, World};
use ultraviolet::Vec3;

/// The first player's guid.
pub(crate) const ADA: u32 = 0x5000_0001;
pub(crate) const FRAME: f32 = 1.0 / 60.0;
/// The demo's dungeon, far from the town.
pub(crate) const DUNGEON: Spot = Spot { cell: 0x0280_0100, point: [0.0, 0.0, 0.005], rotation: [0.0, 0.0, 0.0, -1.0] };
pub(crate) const TOWN: Landblock = Landblock { x: 0x80, y: 0x80 };
/// Players start here, facing north up a level street that is clear for 40 m.
const START: Vec3 = Vec3::new(119.5, 88.0, 44.005);

/// So far from the start, facing north.
pub(crate) fn beside(offset: [f32; 3]) -> Spot {
    let point = START + offset.into();
    Spot { cell: TOWN.land_cell(point).0, point: point.into(), rotation: [1.0, 0.0, 0.0, 0.0] }
}

pub(crate) fn forward() -> Controls {
    Controls { forward: 1.0, ..Default::default() }
}

pub(crate) fn model(body: Body) -> Model {
    Model { setup: body.setup, motion_table: body.motion_table }
}

#[track_caller]
pub(crate) fn assert_near(found: impl Into<Vec3>, expected: Spot, within: f32) {
    let (found, expected) = (found.into(), Vec3::from(expected.point));
    assert!((found - expected).mag() <= within, "{found:?} is not within {within} of {expected:?}");
}

struct Shared(Arc<Mutex<Session>>);

impl Link for Shared {
    fn source(&self) -> Source {
        Source::Server
    }

    fn poll(&mut self) -> Option<Event> {
        self.0.lock().poll()
    }

    fn request(&mut self, request: Request) -> Result<(), InputError> {
        self.0.lock().request(request)
    }
}

pub(crate) struct Client {
    pub(crate) game: Play,
    pub(crate) world: World,
    pub(crate) live: Live,
    seen: Vec<u32>,
}

pub(crate) fn demo_folder() -> std::path::PathBuf {
    storm_demo::cached(Path::new(env!("CARGO_TARGET_TMPDIR")), storm_demo::Scale::Normal, &Pool::new(1)).unwrap()
}

pub(crate) fn demo_land() -> Arc<Land> {
    Arc::new(Land::open(Arc::new(Dats::open(demo_folder()).unwrap())).unwrap())
}

impl Client {
    pub(crate) fn new(land: Arc<Land>, link: Box<dyn Link>, start: Place, pool: &Pool) -> Self {
        let mut world = World::new(land, Default::default(), pool).unwrap();
        let mut game = Play::new(&mut world, link, start, 53.6).unwrap();
        (game.seconds, game.size) = (FRAME, [640, 480]);
        Self { game, world, live: Live::default(), seen: Vec::new() }
    }

    pub(crate) fn say(&mut self, line: &str) {
        self.game.grant(Wish::Say(line.into()));
    }

    pub(crate) fn frame(&mut self, pool: &Pool) {
        let Self { game, world, live, seen } = self;
        let (viewer, uploads) = (game.advance(world, live, pool).camera.eye, &mut Vec::new());
        world.stream(viewer.cell, 0, usize::MAX, uploads, pool);
        while pool.run_background_job() || !world.is_loaded() {
            world.stream(viewer.cell, 0, usize::MAX, uploads, pool);
        }
        game.mirror.actors.finish_loading(world, live, game.mirror.surroundings.space_mut(), viewer, uploads, pool);
        live.relist(world, pool);
        seen.clear();
        seen.extend((0..).zip(live.entities()).filter(|(_, entity)| !entity.is_hidden).map(|it| it.0));
        game.mirror.actors.pose(live, seen, pool);
    }

    /// Often enough for everything to have had its turn.
    pub(crate) fn survey(&mut self, pointer: Option<[f32; 2]>, outlook: &mut Outlook) {
        let (mut scene, state) = self.game.split();
        (0..32).for_each(|_| scene.survey(state, pointer, outlook));
    }

    pub(crate) fn feet(&self) -> Vec3 {
        self.game.place().unwrap().pose.origin
    }

    /// Where an object is drawn, if it is.
    pub(crate) fn sees(&self, guid: u32) -> Option<Vec3> {
        self.live.get(guid).filter(|entity| !entity.is_hidden).map(|entity| entity.position.point)
    }

    /// Whether it keeps an object at all.
    pub(crate) fn keeps(&self, guid: u32) -> bool {
        self.live.get(guid).is_some()
    }

    pub(crate) fn last_line(&self) -> &str {
        &self.game.mirror.state.chat.lines().back().unwrap().text
    }

    /// Clicks on what stands at `spot`, at chest height and clear of the gap between a door's leaves.
    pub(crate) fn click(&mut self, spot: Spot) {
        let point = Vec3::from(spot.point) + Vec3::new(0.08, 0.0, 1.3);
        let camera = self.game.camera().unwrap();
        self.game.controls.click =
            camera.project(Position { cell: camera.eye.cell, point }).map(|[x, y]| [x / 640.0, y / 480.0]);
    }
}

pub(crate) struct Stage {
    pub(crate) server: Server,
    pub(crate) clients: Vec<Client>,
    /// To the server, and from it.
    pub(crate) networks: [Wire; 2],
    sessions: Vec<Arc<Mutex<Session>>>,
    now: Duration,
    land: Arc<Land>,
    pub(crate) pool: Pool,
}

impl Stage {
    /// With one player, Ada, standing at the start.
    pub(crate) fn new() -> Self {
        Self::on(demo_land())
    }

    pub(crate) fn on(land: Arc<Land>) -> Self {
        let ids =
            [TOWN, Landblock { x: 0x02, y: 0x80 }].into_iter().flat_map(|it| land.dats.cell().entries(it.room_ids()));
        let room = |cell: EnvCell| (cell.id, Room { seen_outside: cell.flags & 1 != 0, visible: cell.visible_cells });
        let rooms = ids.map(|entry| room(land.dats.get(entry.unwrap().id).unwrap())).collect();
        let mut stage = Self {
            sessions: Vec::new(),
            server: Server::new(Config { start: beside([0.0; 3]), door: None, rooms, ..Config::default() }),
            clients: Vec::new(),
            networks: [1, 2].map(|seed| Wire::new(0.0, seed)),
            now: Duration::ZERO,
            land,
            pool: Pool::new(1),
        };
        stage.join("Ada");
        stage
    }

    /// Returns once the new player stands in the world, with its guid.
    pub(crate) fn join(&mut self, name: &str) -> u32 {
        let mut login = Login::new(name, "secret".to_owned().into()).unwrap();
        login.choice = Choice::NamedOrNew(name.into());
        let session = Arc::new(Mutex::new(Session::new(login)));

        let offline =
            Place { cell: TOWN.land_cell(START), pose: Pose::from_heading(START * 0.9, 0.0), on_ground: true };
        self.clients.push(Client::new(self.land.clone(), Box::new(Shared(session.clone())), offline, &self.pool));
        self.sessions.push(session);
        self.run(1.5);
        self.server.take_reports();
        self.clients.last().unwrap().game.mirror.state.player.unwrap()
    }

    pub(crate) fn ada(&mut self) -> &mut Client {
        &mut self.clients[0]
    }

    pub(crate) fn add(&mut self, kind: Kind, body: Body, site: Site) -> u32 {
        let guid = self.server.add(Prop { name: "Thing".into(), kind, model: model(body), site });
        self.run(0.1);
        guid
    }

    /// Returns once the players have heard.
    pub(crate) fn happen(&mut self, guid: u32, happening: Happening) {
        self.server.stage(guid, happening);
        self.run(0.1);
    }

    /// Ada holds these keys for so long, and then lets go.
    pub(crate) fn hold(&mut self, controls: Controls, seconds: f32) {
        self.ada().game.controls = controls;
        self.run(seconds);
        self.ada().game.controls = Controls::default();
    }

    pub(crate) fn run(&mut self, seconds: f32) {
        (0..(seconds / FRAME).round() as u32).for_each(|_| self.step());
    }

    /// A datagram takes one frame to arrive.
    pub(crate) fn step(&mut self) {
        self.now += Duration::from_secs_f32(FRAME);
        let (now, [up, down]) = (self.now, &mut self.networks);
        while let Some(Datagram { client, second_port, bytes }) = down.collect(now) {
            let from = if second_port { Port::Second } else { Port::Main };
            self.sessions[usize::from(client.port())].lock().receive(now, from, &bytes);
        }
        while let Some(datagram) = up.collect(now) {
            self.server.receive(now, &datagram);
        }
        self.server.transmit(now).into_iter().for_each(|datagram| down.post(now, datagram));
        for ((port, client), session) in (0..).zip(&mut self.clients).zip(&self.sessions) {
            client.frame(&self.pool);
            while let Some((to, bytes)) = session.lock().transmit(now) {
                let client = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
                up.post(now, Datagram { client, second_port: to == Port::Second, bytes });
            }
        }
        assert_eq!(self.server.faults(), [""; 0]);
    }
}
