//! The handshake and the reliable, ordered stream of messages, with no socket and no clock.

mod inbound;
pub(crate) mod join;
pub(crate) mod keys;
mod outbound;
pub(crate) mod packet;
#[cfg(test)]
mod vectors;

use std::collections::VecDeque;
use std::time::Duration;

use self::inbound::Inbound;
use self::outbound::Outbound;
use self::packet::{Draft, Offer, Packet, Stamp, flag};
use crate::limits::{LOGIN_TIMEOUT, TIMEOUT};
use crate::message::is_refusal;
use crate::wire::Writer;
use crate::{Emulator, Ending, Login};

/// A request repeated while ACE is still looking the account up ends the login, so this must not be short.
const LOGIN_RETRY: Duration = Duration::from_secs(2);
/// A repeated login request makes ACE discard the half-open connection, so its password check gets time first.
const LOGIN_RESTART: Duration = Duration::from_secs(4);
/// Of the login, before the other is tried.
const TRIES_OF_A_FORM: usize = 3;
const RESPONSE_RETRY: Duration = Duration::from_millis(200);
const IDLE_BEAT: Duration = Duration::from_secs(2);
/// ACE asks for a lost packet only once two later ones have come, so they follow a message quickly.
const BUSY_BEAT: Duration = Duration::from_millis(400);
/// A gap is given this long to close by itself, as it does after mere reordering.
const REQUEST_DELAY: Duration = Duration::from_millis(30);
const REQUEST_RETRY: Duration = Duration::from_millis(300);
/// Keeps a home router's mapping for the second port open.
const SECOND_PORT_BEAT: Duration = Duration::from_secs(25);
/// Nothing acknowledges a disconnect.
const DISCONNECT_COPIES: usize = 3;

/// One of the server's two ports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Port {
    /// The one in the server's address.
    Main,
    /// The one after it.
    Second,
}

pub(crate) struct Transport {
    /// The forms of the login, which take turns until one is answered. The first is the one in use.
    login_requests: Vec<Vec<u8>>,
    logins_unanswered: usize,
    channel: Option<Channel>,
    due: Due,
    started: Option<Duration>,
    /// The server's clock, as the last packet told it.
    server_time: Option<f64>,
    /// A refusal that came before the keys to verify it.
    refusal: Option<Vec<u8>>,
    datagrams: VecDeque<(Port, Vec<u8>)>,
}

/// When each kind of packet is next sent.
#[derive(Default)]
struct Due {
    login: Duration,
    response: Duration,
    beat: Duration,
    request: Option<Duration>,
    second_port: Duration,
}

struct Channel {
    offer: Offer,
    inbound: Inbound,
    outbound: Outbound,
    established: bool,
    closed: bool,
    heard: Duration,
    /// The message that holds up the rest, and since when.
    stuck: Option<(u32, Duration)>,
}

impl Channel {
    fn new(offer: Offer, now: Duration) -> Self {
        let (inbound, outbound) = (Inbound::new(offer.server_seed), Outbound::new(offer.client_seed));
        Self { offer, inbound, outbound, established: false, closed: false, heard: now, stuck: None }
    }

    fn stamp(&self, now: Duration) -> Stamp {
        Stamp { id: self.offer.client_id, time: now.as_secs() as u16, iteration: 1 }
    }

    fn check(&mut self, now: Duration) -> Result<(), Ending> {
        let since = |message| self.stuck.filter(|stuck| stuck.0 == message).unwrap_or((message, now));
        self.stuck = self.inbound.awaited().map(since);
        let cause = if self.closed {
            "the server closed it"
        } else if now.saturating_sub(self.heard) > TIMEOUT {
            "nothing has come from the server for a minute"
        } else if self.inbound.is_overfull() || self.stuck.is_some_and(|(_, since)| now > since + TIMEOUT) {
            "a message from the server never arrived"
        } else if self.outbound.is_overfull() {
            "the server is not taking what is sent to it"
        } else {
            return Ok(());
        };
        Err(Ending::Lost(cause))
    }
}

fn login_request(login: &Login, emulator: Emulator, timestamp: u32) -> Vec<u8> {
    const BY_ACCOUNT: u32 = 1;
    const BY_PASSWORD: u32 = 2;
    let (account, password, mut body) = (&login.account, login.password.reveal(), Writer::default());
    if emulator == Emulator::Gdle {
        body.words(&[BY_ACCOUNT, 0, timestamp]).text(&format!("{account}:{password}")).text("").words(&[0]);
    } else {
        body.words(&[BY_PASSWORD, 0, timestamp]).text(account).text("");
        body.words(&[password.len() as u32 + 1]).bytes(&[password.len() as u8]).bytes(password.as_bytes());
    }
    let options = Writer::default().text(&login.client_version).words(&[body.0.len() as u32]).bytes(&body.0).finish();
    Draft::plain(0, flag::LOGIN, options).seal(Stamp::default())
}

impl Transport {
    pub(crate) fn new(login: &Login) -> Self {
        let forms = match login.emulator {
            Emulator::Either => vec![Emulator::Ace, Emulator::Gdle],
            one => vec![one],
        };
        Self {
            login_requests: forms.into_iter().map(|form| login_request(login, form, 0)).collect(),
            logins_unanswered: 0,
            channel: None,
            due: Due::default(),
            started: None,
            server_time: None,
            refusal: None,
            datagrams: VecDeque::new(),
        }
    }

    pub(crate) fn is_established(&self) -> bool {
        self.channel.as_ref().is_some_and(|channel| channel.established)
    }

    /// When the last packet came, once there is a connection.
    pub(crate) fn heard(&self) -> Option<Duration> {
        self.channel.as_ref().filter(|channel| channel.established).map(|channel| channel.heard)
    }

    pub(crate) fn is_delivered(&self) -> bool {
        self.channel.as_ref().is_none_or(|channel| channel.outbound.is_delivered())
    }

    /// The server's time, if it has been told since the last call.
    pub(crate) fn take_server_time(&mut self) -> Option<f64> {
        self.server_time.take()
    }

    pub(crate) fn receive(&mut self, now: Duration, port: Port, datagram: &[u8]) {
        let Ok(packet) = Packet::parse(datagram) else { return };
        if let Some(offer) = packet.offer {
            if self.channel.as_ref().is_none_or(|channel| !channel.established && channel.offer.cookie != offer.cookie)
            {
                self.channel = Some(Channel::new(offer, now));
                (self.due.login, self.due.response) = (now + LOGIN_RESTART, now);
            }
            return;
        }
        let Some(channel) = &mut self.channel else {
            // ACE keys some refusals with a seed that it has not told us.
            let refusal = packet.fragments.iter().find(|part| part.count == 1 && part.opcode().is_some_and(is_refusal));
            self.refusal = refusal.map(|part| part.data.to_vec());
            return;
        };
        if !channel.inbound.accept(&packet) {
            return;
        }
        channel.heard = now;
        channel.established |= port == Port::Second || packet.key.is_some();
        channel.closed |= packet.has(flag::DISCONNECT | flag::ERROR_DISCONNECT);
        self.server_time = packet.time.filter(|_| !packet.has(flag::RESENT));
        if let Some(ack) = packet.ack {
            channel.outbound.acknowledge(ack);
        }
        if !packet.requested.is_empty() {
            let stamp = channel.stamp(now);
            let wanted = channel.outbound.resend(|sequence| packet.requested.contains(&sequence));
            self.datagrams.extend(wanted.map(|packet| (Port::Main, packet.seal(stamp))));
        }
    }

    pub(crate) fn next_message(&mut self) -> Option<Vec<u8>> {
        self.refusal.take().or_else(|| self.channel.as_mut()?.inbound.next_message())
    }

    pub(crate) fn send(&mut self, queue: u16, message: &[u8]) {
        if let Some(channel) = &mut self.channel {
            channel.outbound.push(queue, message);
        }
    }

    pub(crate) fn next_datagram(&mut self) -> Option<(Port, Vec<u8>)> {
        self.datagrams.pop_front()
    }

    /// Queues whatever is due.
    pub(crate) fn tick(&mut self, now: Duration) -> Result<(), Ending> {
        let Some(channel) = self.channel.as_mut().filter(|channel| channel.established) else {
            return self.shake_hands(now);
        };
        channel.check(now)?;
        let stamp = channel.stamp(now);
        let mut send = |packet: &Draft| self.datagrams.push_back((Port::Main, packet.seal(stamp)));

        if channel.outbound.is_blocked() && is_due(&mut self.due.beat, now, IDLE_BEAT) {
            // With no new packet to show it a gap, the server would never ask.
            channel.outbound.resend(|_| true).for_each(&mut send);
        }
        while !channel.outbound.is_blocked() && (channel.outbound.has_unsent() || now >= self.due.beat) {
            send(channel.outbound.pack(channel.inbound.complete));
            self.due.beat = now + if channel.outbound.is_delivered() { IDLE_BEAT } else { BUSY_BEAT };
        }

        self.due.request = channel.inbound.has_gap().then(|| self.due.request.unwrap_or(now + REQUEST_DELAY));
        if self.due.request.as_mut().is_some_and(|due| is_due(due, now, REQUEST_RETRY)) {
            let missing = channel.inbound.missing();
            let options = Writer::default().words(&[missing.len() as u32]).words(&missing).finish();
            send(&Draft::plain(channel.outbound.last_packet, flag::REQUEST, options));
        }
        if is_due(&mut self.due.second_port, now, SECOND_PORT_BEAT) {
            let nothing = Draft::plain(0, flag::COMMAND, Writer::default().words(&[1, 0]).finish());
            self.datagrams.push_back((Port::Second, nothing.seal(Stamp::default())));
        }
        Ok(())
    }

    fn shake_hands(&mut self, now: Duration) -> Result<(), Ending> {
        if now > *self.started.get_or_insert(now) + LOGIN_TIMEOUT {
            return Err(if self.channel.is_some() { Ending::SecondPortSilent } else { Ending::Silent });
        }
        if is_due(&mut self.due.login, now, LOGIN_RETRY) {
            if self.channel.is_none() {
                if self.logins_unanswered == TRIES_OF_A_FORM {
                    self.login_requests.rotate_left(1);
                    self.logins_unanswered = 0;
                }
                self.logins_unanswered += 1;
            }
            self.datagrams.push_back((Port::Main, self.login_requests[0].clone()));
        }
        if let Some(channel) = &self.channel
            && is_due(&mut self.due.response, now, RESPONSE_RETRY)
        {
            let response = Draft::plain(0, flag::CONNECT_RESPONSE, channel.offer.cookie.to_le_bytes().to_vec());
            self.datagrams.push_back((Port::Second, response.seal(channel.stamp(now))));
            self.due.second_port = now + SECOND_PORT_BEAT;
        }
        Ok(())
    }

    pub(crate) fn disconnect(&mut self, now: Duration) {
        if let Some(channel) = self.channel.take() {
            let farewell = (Port::Main, Draft::plain(0, flag::DISCONNECT, Vec::new()).seal(channel.stamp(now)));
            self.datagrams.extend(std::iter::repeat_n(farewell, DISCONNECT_COPIES));
        }
    }
}

/// Whether a timer has run out; if so, it is set again.
fn is_due(due: &mut Duration, now: Duration, period: Duration) -> bool {
    let ran_out = now >= *due;
    if ran_out {
        *due = now + period;
    }
    ran_out
}
