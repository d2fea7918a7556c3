//! Connections: the handshake, time-outs and leaving.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::bytes::{In, Out, words};
use crate::describe::Thing;
use crate::hosting::Hosted;
use crate::packet::{CONNECT_RESPONSE, DISCONNECT, LOGIN, Packet};
use crate::peer::Peer;
use crate::world::Player;
use crate::{Config, DOOR, Kind, Prop, Report, Site};

const PASSWORD_CHECK: Duration = Duration::from_millis(100);
const FIRST_TIMEOUT: Duration = Duration::from_secs(15);
const TIMEOUT: Duration = Duration::from_secs(60);
/// A player who has not reported its arrival for this long is logged off.
const LONGEST_HIDING: Duration = Duration::from_secs(300);
const LINGER: Duration = Duration::from_secs(2);

/// A datagram between a client and the server, in either direction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Datagram {
    /// The client's address.
    pub client: SocketAddr,
    /// Whether the server's end is the port after its main one.
    pub second_port: bool,
    /// The payload.
    pub bytes: Vec<u8>,
}

/// The server, with no socket and no clock.
pub struct Server {
    pub(crate) config: Config,
    pub(crate) clients: BTreeMap<SocketAddr, Client>,
    /// Passwords, by lower-case name.
    accounts: BTreeMap<String, String>,
    /// Account and name; the index gives the guid.
    pub(crate) characters: Vec<(String, String)>,
    /// The guids of those that are marked for deletion.
    pub(crate) doomed: Vec<u32>,
    pub(crate) props: BTreeMap<u32, Thing>,
    pub(crate) last_guid: u32,
    pub(crate) reports: Vec<Report>,
    pub(crate) logins: u16,
    pub(crate) answers: Vec<(u32, bool)>,
    pub(crate) faults: Vec<String>,
    pub(crate) records_sent: Vec<u32>,
    pub(crate) log_offs: usize,
    pub(crate) now: Duration,
    random: Pcg32,
}

pub(crate) struct Client {
    pub(crate) peer: Peer,
    pub(crate) account: String,
    password: String,
    stage: Stage,
    /// Whether the handshake was finished, which moves replies to the second port.
    connected: bool,
    deadline: Duration,
    pub(crate) player: Option<Player>,
    pub(crate) hosted: Option<Hosted>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    CheckingUntil(Duration),
    AwaitingResponse,
    Open,
    Closing,
}

impl Client {
    /// Sends a last message, and lets go soon after.
    pub(crate) fn dismiss(&mut self, now: Duration, message: &Out) {
        self.peer.send(message);
        (self.stage, self.deadline) = (Stage::Closing, now + LINGER);
    }
}

impl Server {
    /// A server with no accounts.
    pub fn new(config: Config) -> Self {
        let (clients, accounts, characters, props, reports, faults, now) = Default::default();
        let (door, last_guid, random) = (config.door, DOOR - 1, Pcg32::seed_from_u64(config.seed));
        let (logins, log_offs) = (0, 0);
        let mut server = Self {
            config,
            clients,
            accounts,
            characters,
            props,
            last_guid,
            reports,
            logins,
            answers: Vec::new(),
            doomed: Vec::new(),
            records_sent: Vec::new(),
            faults,
            log_offs,
            now,
            random,
        };
        if let Some((model, spot)) = door {
            server.add(Prop { name: "Door".into(), kind: Kind::Door, model, site: Site::At(spot) });
        }
        server
    }

    /// What clients have done wrong, including mistakes that ACE would let pass.
    pub fn faults(&self) -> &[String] {
        &self.faults
    }

    /// How many connections are open.
    pub fn connections(&self) -> usize {
        self.clients.values().filter(|client| client.stage == Stage::Open).count()
    }

    /// Whether every account is free again, which takes a while after its connection has closed.
    pub fn is_idle(&self) -> bool {
        self.clients.is_empty()
    }

    /// How often a character has logged off, rather than just vanished.
    pub fn log_offs(&self) -> usize {
        self.log_offs
    }

    /// Ends every connection, as a server does that shuts down.
    pub fn boot_all(&mut self) {
        self.clients.values_mut().for_each(|client| client.dismiss(self.now, &words(&[0xF659, 4])));
    }

    /// Takes in a client's datagram.
    pub fn receive(&mut self, now: Duration, datagram: &Datagram) {
        self.now = now;
        let Some(packet) = Packet::parse(&datagram.bytes) else { return };
        let address = datagram.client;
        if packet.flags & LOGIN != 0 && !datagram.second_port {
            return self.log_in(address, &packet.body);
        }
        let Some(client) = self.clients.get_mut(&address) else { return };
        if datagram.second_port {
            let is_response = packet.flags & CONNECT_RESPONSE != 0 && packet.body == client.peer.cookie.to_le_bytes();
            if is_response && client.stage == Stage::AwaitingResponse {
                (client.stage, client.connected) = (Stage::Open, true);
                self.greet(address);
            }
            return;
        }
        let leaves = packet.flags & DISCONNECT != 0;
        if !client.connected || packet.id != client.peer.id || !client.peer.receive(now, packet) {
            return;
        }
        let messages = std::mem::take(&mut client.peer.messages);
        if client.stage == Stage::Open {
            (client.stage, client.deadline) =
                if leaves { (Stage::Closing, now + LINGER) } else { (Stage::Open, now + TIMEOUT) };
            for message in messages {
                if self.hear(address, &mut In(&message)).is_none() {
                    self.faults.push(format!("a short, unknown or untimely message: {message:02X?}"));
                }
            }
        }
    }

    /// Does what is due, and returns the datagrams to send.
    pub fn transmit(&mut self, now: Duration) -> Vec<Datagram> {
        self.now = now;
        for address in self.clients.keys().copied().collect::<Vec<_>>() {
            let client = &self.clients[&address];
            if client.peer.broken {
                self.faults.push("a client's packets got too far ahead".into());
            }
            if now > client.deadline || client.peer.broken {
                self.leave_world(address);
                self.clients.remove(&address);
            } else if matches!(client.stage, Stage::CheckingUntil(done) if now >= done) {
                self.check_password(address);
            } else if client.player.as_ref().is_some_and(|player| player.leaves_at.is_some_and(|time| now >= time)) {
                self.finish_log_off(address);
            } else if client.player.is_some() {
                self.withdraw_questions(address);
                let (now, player) = (self.now, self.player(address));
                player.leaves_at = player
                    .leaves_at
                    .or(player.hidden_since.map(|since| since + LONGEST_HIDING).filter(|&end| now >= end));
            }
        }
        self.look_around();
        self.advance_adventures();
        let mut datagrams = Vec::new();
        for (&address, client) in &mut self.clients {
            client.peer.flush(now, client.connected);
            let wrap = |bytes| Datagram { client: address, second_port: client.connected, bytes };
            datagrams.extend(client.peer.datagrams.drain(..).map(wrap));
        }
        datagrams
    }

    pub(crate) fn client(&mut self, address: SocketAddr) -> &mut Client {
        self.clients.get_mut(&address).expect("the client is connected")
    }

    fn log_in(&mut self, address: SocketAddr, body: &[u8]) {
        if let Some(client) = self.clients.get(&address) {
            if matches!(client.stage, Stage::CheckingUntil(_) | Stage::AwaitingResponse) {
                self.clients.remove(&address);
            }
            return;
        }
        let Some((account, password, is_gdle)) = read_login(&mut In(body), self.config.client_version) else {
            return self.faults.push("a malformed login request".into());
        };
        if is_gdle != self.config.is_gdle {
            // GDLE says nothing. ACE writes the account, and so the password, into its log.
            return self.faults.extend(is_gdle.then(|| "a login in GDLE's form".into()));
        }
        let peer = Peer::new(self.random.random(), self.random.random(), self.random.random(), self.now);
        let (stage, deadline) = (Stage::CheckingUntil(self.now + PASSWORD_CHECK), self.now + FIRST_TIMEOUT);
        self.clients.insert(
            address,
            Client { peer, account, password, stage, connected: false, deadline, player: None, hosted: None },
        );
    }

    fn check_password(&mut self, address: SocketAddr) {
        let (now, client) = (self.now, self.client(address));
        client.stage = Stage::AwaitingResponse;
        let (account, password) = (client.account.clone(), client.password.clone());
        if *self.accounts.entry(account.clone()).or_insert(password.clone()) != password {
            let reason = " because the password entered for this account was not correct";
            return self.client(address).dismiss(now, &words(&[0xF7DC]).text(reason));
        }
        let sharing: Vec<_> = self.clients.values_mut().filter(|client| client.account == account).collect();
        if sharing.iter().any(|client| client.connected) {
            sharing.into_iter().for_each(|client| client.dismiss(now, &words(&[0xF659, 1])));
        }
    }
}

/// The account, in lower case, the password, and whether they are joined as GDLE takes them.
fn read_login(body: &mut In, wanted_version: &str) -> Option<(String, String, bool)> {
    let (version, size, left) = (body.text()?, body.u32()? as usize, body.0.len());
    let (method, mut account, _, outer) = (body.u32s(3)?[0], body.text()?, body.text()?, body.u32()?);
    let password = match method {
        1 if outer == 0 => account.split_off(account.find(':')?)[1..].to_owned(),
        2 => {
            let length = body.take(1).map(|it| it[0]).filter(|&length| outer == u32::from(length) + 1)?;
            String::from_utf8_lossy(body.take(length.into())?).into_owned()
        }
        _ => return None,
    };
    (version == wanted_version && size == left && account.len() <= 50)
        .then(|| (account.to_lowercase(), password, method == 1))
}
