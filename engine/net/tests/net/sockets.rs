//! Connections to a server of the test's own, on loopback.

use std::net::UdpSocket;
use std::thread::sleep;
use std::time::Duration;

use storm_net::{Connection, Event, Login, Request};
use storm_test_server::{Config, Datagram, Loopback, Server};
use storm_testkit::heap::allocations;

use crate::play::two_players;
use crate::stage::{Table, login};

/// Retries for a minute or more.
fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    for _ in 0..30_000 {
        match attempt() {
            Some(found) => return found,
            None => sleep(Duration::from_millis(2)),
        }
    }
    panic!("it never happened")
}

struct Lan {
    connections: Vec<Connection>,
    server: Loopback,
}

impl Table for Lan {
    fn join(&mut self, mut login: Login) -> usize {
        login.summarise = true;
        self.connections.push(Connection::open(&format!("localhost:{}", self.server.address().port()), login).unwrap());
        self.connections.len() - 1
    }

    fn request(&mut self, client: usize, request: Request) {
        self.connections[client].request(request).unwrap();
    }

    fn next(&mut self, client: usize) -> Event {
        eventually(|| self.connections[client].poll())
    }
}

fn played(loss: f64) -> Lan {
    let mut lan =
        Lan { connections: Vec::new(), server: Loopback::start(Config { loss, ..Config::default() }).unwrap() };
    two_players(&mut lan);
    assert_eq!(lan.server.server().faults(), [""; 0]);
    lan
}

#[test]
fn two_players_meet_and_log_off() {
    let mut lan = played(0.0);
    while lan.connections[0].poll().is_some() {}
    assert_eq!(allocations(|| (0..1000).for_each(|_| _ = lan.connections[0].poll())), 0);

    let summary = lan.connections.remove(0).close();
    let names: Vec<_> = summary.created_objects.iter().map(|object| &*object.name).collect();
    assert_eq!((names, summary.undecodable), (vec!["Ada", "Door", "Bo"], 0));
    lan.connections.clear();
    eventually(|| (lan.server.server().connections() == 0).then_some(()));
    assert_eq!(lan.server.server().log_offs(), 2);
}

#[test]
fn two_players_meet_despite_loss() {
    played(0.1);
}

#[test]
fn an_answer_from_another_address_is_ignored() {
    let bind = |port| UdpSocket::bind(("127.0.0.1", port)).ok();
    let (main, second) = eventually(|| {
        let main = bind(0)?;
        bind(main.local_addr().ok()?.port().checked_add(1)?).map(|second| (main, second))
    });
    let stranger = bind(0).unwrap();
    let _connection = Connection::open(&main.local_addr().unwrap().to_string(), login("one", "secret", "")).unwrap();
    let receive = |socket: &UdpSocket| {
        let mut buffer = [0; 1024];
        socket.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let (size, client) = socket.recv_from(&mut buffer).unwrap();
        Datagram { client, second_port: false, bytes: buffer[..size].to_vec() }
    };
    let request = receive(&main);
    let offer = |seed| {
        let mut server = Server::new(Config { seed, ..Config::default() });
        server.receive(Duration::ZERO, &request);
        server.transmit(Duration::ZERO).remove(0).bytes
    };
    stranger.send_to(&offer(1), request.client).unwrap();
    main.send_to(&offer(2), request.client).unwrap();
    assert_eq!(receive(&second).bytes[20..28], offer(2)[28..36], "the first cookie that comes back");
}
