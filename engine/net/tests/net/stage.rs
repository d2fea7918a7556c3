//! Sessions and the test server in simulated time.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use storm_net::{Action, Choice, Ending, Event, Location, Login, Port, Request, Session};
use storm_test_server::{Config, Datagram, Server, Wire};

const STEP: Duration = Duration::from_millis(20);

pub(crate) fn login(account: &str, password: &str, character: &str) -> Login {
    let mut login = Login::new(account, password.to_owned().into()).unwrap();
    login.choice = if character.is_empty() { Choice::Ask } else { Choice::NamedOrNew(character.into()) };
    login
}

/// Clients and a server, however they are joined.
pub(crate) trait Table {
    fn join(&mut self, login: Login) -> usize;
    fn request(&mut self, client: usize, request: Request);
    /// The client's next event. Fails the test if none comes.
    fn next(&mut self, client: usize) -> Event;

    fn act(&mut self, client: usize, action: Action) {
        self.request(client, action.into());
    }

    /// Passes over the client's events until `pick` takes one.
    fn expect<T>(&mut self, client: usize, mut pick: impl FnMut(Event) -> Option<T>) -> T {
        let mut events = std::iter::repeat_with(|| self.next(client)).take(10_000);
        let picked = events.find_map(|event| match (pick(event.clone()), event) {
            (None, Event::Ended(ending)) => panic!("client {client} ended: {ending}"),
            (picked, _) => picked,
        });
        picked.expect("the event never came")
    }

    fn wait_for(&mut self, client: usize, wanted: Event) {
        self.expect(client, |event| (event == wanted).then_some(()));
    }

    fn ending(&mut self, client: usize) -> Ending {
        self.expect(client, |event| if let Event::Ended(ending) = event { Some(ending) } else { None })
    }

    fn hear(&mut self, client: usize, line: &str) {
        self.expect(client, |event| matches!(event, Event::Chat(chat) if chat.to_string() == line).then_some(()));
    }

    /// Waits to be placed, and reports having arrived.
    fn arrive(&mut self, client: usize) -> Location {
        let location = self.expect(client, |event| match event {
            Event::Placed { location, teleported: true } => Some(location),
            _ => None,
        });
        self.act(client, Action::Arrived);
        location
    }
}

pub(crate) struct Stage {
    pub(crate) server: Server,
    pub(crate) sessions: Vec<Session>,
    /// To the server, and from it.
    pub(crate) links: [Wire; 2],
    pub(crate) now: Duration,
    /// Sees each datagram to a client, and says whether it gets through.
    pub(crate) meddle: Box<dyn FnMut(&mut Datagram) -> bool>,
}

impl Stage {
    pub(crate) fn new(config: Config) -> Self {
        let links = [0, 1].map(|direction| Wire::new(config.loss, 2 * config.seed + direction));
        Self {
            server: Server::new(config),
            sessions: Vec::new(),
            links,
            now: Duration::ZERO,
            meddle: Box::new(|_| true),
        }
    }

    /// With one client, 0, standing in the world.
    pub(crate) fn entered() -> (Self, Location) {
        let mut stage = Self::new(Config::default());
        stage.join(login("one", "secret", "Ada"));
        let location = stage.arrive(0);
        stage.run(1);
        (stage, location)
    }

    pub(crate) fn run(&mut self, seconds: u64) {
        let end = self.now + Duration::from_secs(seconds);
        while self.now < end {
            self.step();
        }
    }

    pub(crate) fn step(&mut self) {
        self.now += STEP;
        let (now, [up, down]) = (self.now, &mut self.links);
        for (port, session) in (0..).zip(&mut self.sessions) {
            while let Some((to, bytes)) = session.transmit(now) {
                let client = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
                up.post(now, Datagram { client, second_port: to == Port::Second, bytes });
            }
        }
        while let Some(datagram) = up.collect(now) {
            self.server.receive(now, &datagram);
        }
        self.server.transmit(now).into_iter().for_each(|datagram| down.post(now, datagram));
        while let Some(mut datagram) = down.collect(now) {
            if (self.meddle)(&mut datagram) {
                let from = if datagram.second_port { Port::Second } else { Port::Main };
                self.sessions[usize::from(datagram.client.port())].receive(now, from, &datagram.bytes);
            }
        }
    }
}

impl Table for Stage {
    fn join(&mut self, login: Login) -> usize {
        self.sessions.push(Session::new(login));
        self.sessions.len() - 1
    }

    fn request(&mut self, client: usize, request: Request) {
        self.sessions[client].request(request).unwrap();
    }

    fn next(&mut self, client: usize) -> Event {
        let deadline = self.now + Duration::from_secs(200);
        loop {
            if let Some(event) = self.sessions[client].poll() {
                return event;
            }
            assert!(self.now < deadline, "client {client} hears nothing");
            self.step();
        }
    }
}
