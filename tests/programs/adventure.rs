//! A scripted player finishes the adventure: in the program itself, and on the test server through a lossy network.

mod hero;

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use storm_dat::{Dats, EnvCell};
use storm_link::{Link, Sightings};
use storm_net::{Choice, Event, InputError, Login, Port, Request, Session};
use storm_script::{Bot, Pace};
use storm_state::Source;
use storm_test_server::{Config, Datagram, Loopback, Room, Server, Spot, Wire};
use storm_world::Land;

use self::hero::Hero;
use crate::program::portalstorm;

const LOSS: f64 = 0.1;

/// Gives every event.
fn play_in(command: &mut Command) -> Vec<serde_json::Value> {
    let mut program = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut orders, mut lines) =
        (program.stdin.take().unwrap(), BufReader::new(program.stdout.take().unwrap()).lines());
    let events = Hero::play(&mut |order| writeln!(orders, "{order}").unwrap(), &mut || lines.next().unwrap().unwrap());
    drop(orders);
    lines.for_each(drop);
    program.wait().unwrap();
    events
}

fn demo() -> Arc<Dats> {
    let folder = storm_demo::cached(
        Path::new(env!("CARGO_TARGET_TMPDIR")),
        storm_demo::Scale::Normal,
        &storm_jobs::Pool::new(1),
    );
    Arc::new(Dats::open(folder.unwrap()).unwrap())
}

fn config(dats: &Dats) -> Config {
    let [town, dungeon] = ["town", "dungeon"].map(|name| storm_demo::place(name).unwrap());
    let ids = [town, dungeon].into_iter().flat_map(|it| dats.cell().entries(it.cell.landblock().room_ids()));
    let room = |cell: EnvCell| (cell.id, Room { seen_outside: cell.flags & 1 != 0, visible: cell.visible_cells });
    let rooms = ids.map(|entry| room(dats.get(entry.unwrap().id).unwrap())).collect();
    let start = Spot { cell: town.cell.0, point: town.pose.origin.into(), rotation: town.pose.quaternion() };
    Config { start, rooms, is_adventure: true, loss: LOSS, ..Config::default() }
}

/// A session and its server in the frames' own time, with datagrams lost, repeated and reordered between them.
struct Network {
    session: Session,
    server: Server,
    /// To the server, and from it.
    wires: [Wire; 2],
    now: Duration,
}

impl Link for Network {
    fn source(&self) -> Source {
        Source::Server
    }

    fn advance(&mut self, seconds: f32, _: &Sightings<'_>) {
        self.now += Duration::from_secs_f32(seconds);
        let Self { session, server, wires: [up, down], now } = self;
        while let Some((to, bytes)) = session.transmit(*now) {
            up.post(
                *now,
                Datagram { client: SocketAddr::from((Ipv4Addr::LOCALHOST, 1)), second_port: to == Port::Second, bytes },
            );
        }
        while let Some(datagram) = up.collect(*now) {
            server.receive(*now, &datagram);
        }
        server.transmit(*now).into_iter().for_each(|datagram| down.post(*now, datagram));
        while let Some(Datagram { second_port, bytes, .. }) = down.collect(*now) {
            session.receive(*now, if second_port { Port::Second } else { Port::Main }, &bytes);
        }
        assert_eq!(server.faults(), [""; 0]);
    }

    fn poll(&mut self) -> Option<Event> {
        self.session.poll()
    }

    fn request(&mut self, request: Request) -> Result<(), InputError> {
        self.session.request(request)
    }
}

struct Pipe<'a>(&'a RefCell<std::collections::VecDeque<u8>>);

impl Write for Pipe<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_script_finishes_the_adventure_offline_and_every_run_is_the_same() {
    let run = || play_in(&mut portalstorm(&["--demo", "--script"]));
    let (first, second) = (run(), run());
    assert_eq!(first.iter().zip(&second).find(|(one, other)| one != other), None);
}

#[test]
fn a_script_finishes_the_adventure_on_a_server_that_loses_a_tenth_of_its_datagrams() {
    let (dats, mut login) = (demo(), Login::new("ada", "secret".to_owned().into()).unwrap());
    login.choice = Choice::NamedOrNew("Ada".into());
    let (session, server, wires) =
        (Session::new(login), Server::new(config(&dats)), [1, 2].map(|seed| Wire::new(LOSS, seed)));
    let (link, written) = (Box::new(Network { session, server, wires, now: Duration::ZERO }), RefCell::default());
    let (land, out) = (Arc::new(Land::open(dats).unwrap()), &mut Pipe(&written));
    let mut bot = Bot::new(land, link, storm_demo::place("town").unwrap(), Pace::Simulated, out).unwrap();
    Hero::play(&mut |order| bot.obey(order).unwrap(), &mut || {
        written.borrow_mut().by_ref().lines().next().unwrap().unwrap()
    });
}

#[test]
#[ignore = "it plays for ten minutes of real time"]
fn a_script_finishes_the_adventure_over_real_sockets() {
    let server = Loopback::start(config(&demo())).unwrap();
    let address = server.address().to_string();
    let arguments = ["connect", &address, "--demo", "--account", "ada", "--character", "Ada", "--create", "--script"];
    play_in(portalstorm(&arguments).env("PORTALSTORM_PASSWORD", "secret"));
    assert_eq!(server.server().faults(), [""; 0]);
}
