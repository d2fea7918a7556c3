//! A session on its own thread and socket.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, ToSocketAddrs, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::address::{local_address, split_address};
use crate::limits::UNREAD_EVENTS;
use crate::{Ending, Event, InputError, Login, Phase, Port, Request, Session, Summary};

/// The longest that a request waits for the thread to wake.
const NAP: Duration = Duration::from_millis(5);
/// The same while the game [dozes](Connection::doze). A datagram wakes the thread at once all the same.
const LONG_NAP: Duration = Duration::from_millis(80);
/// Larger than any packet; what a longer datagram loses does not matter.
const DATAGRAM: usize = 2048;

/// A [`Session`] kept alive by its own thread, however long the game takes over a frame.
///
/// Dropping it logs off and disconnects, which takes up to a second. It also waits for a look-up of the host's name
/// that is under way.
pub struct Connection {
    requests: Sender<(Request, u32)>,
    events: Receiver<Event>,
    unread: Arc<AtomicUsize>,
    is_dozing: Arc<AtomicBool>,
    placements_polled: u32,
    thread: Option<JoinHandle<Summary>>,
}

impl Connection {
    /// Starts logging in to `HOST:PORT`, or `HOST` on port 9000, and returns at once. A host that cannot be found is
    /// reported by [`Event::Ended`].
    ///
    /// # Errors
    /// If the address is not of that form.
    pub fn open(address: &str, login: Login) -> Result<Self, InputError> {
        let (host, port) = split_address(address)?;
        let ((requests, inbox), (outbox, events)) = (mpsc::channel(), mpsc::channel());
        let (unread, is_dozing) = <(Arc<AtomicUsize>, Arc<AtomicBool>)>::default();
        let worker = Worker {
            session: Session::new(login),
            inbox,
            outbox,
            unread: unread.clone(),
            is_dozing: is_dozing.clone(),
            start: Instant::now(),
        };
        let thread = thread::Builder::new().name("network".into()).spawn(move || worker.run(&host, port));
        let thread = thread.map_err(|cause| InputError(format!("cannot start the network thread: {cause}")))?;
        Ok(Self { requests, events, unread, is_dozing, placements_polled: 0, thread: Some(thread) })
    }

    /// The next event, if one has come. Never blocks or allocates.
    pub fn poll(&mut self) -> Option<Event> {
        let event = self.events.try_recv().ok()?;
        self.unread.fetch_sub(1, Ordering::Relaxed);
        self.placements_polled += u32::from(matches!(event, Event::Placed { .. }));
        Some(event)
    }

    /// Asks for something. After the session has ended, nothing comes of it.
    ///
    /// # Errors
    /// If its text is empty, too long or not ASCII.
    pub fn request(&self, request: Request) -> Result<(), InputError> {
        _ = self.requests.send((request.checked()?, self.placements_polled));
        Ok(())
    }

    /// While this is set, the thread wakes seldom, and a request may wait a tenth of a second.
    pub fn doze(&self, is_dozing: bool) {
        self.is_dozing.store(is_dozing, Ordering::Relaxed);
    }

    /// Logs off and disconnects. Returns what the server sent, if [`Login::summarise`] was set.
    pub fn close(mut self) -> Summary {
        self.finish().unwrap_or_default()
    }

    fn finish(&mut self) -> Option<Summary> {
        _ = self.request(Request::Leave);
        self.thread.take()?.join().ok()
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.finish();
    }
}

struct Worker {
    session: Session,
    inbox: Receiver<(Request, u32)>,
    outbox: Sender<Event>,
    unread: Arc<AtomicUsize>,
    is_dozing: Arc<AtomicBool>,
    start: Instant,
}

impl Worker {
    fn run(mut self, host: &str, port: u16) -> Summary {
        if let Err(cause) = self.serve(host, port) {
            self.session.end(self.start.elapsed(), Ending::Network(format!("cannot reach {host}:{port}: {cause}")));
            self.hand_over();
        }
        self.session.into_summary()
    }

    fn serve(&mut self, host: &str, port: u16) -> io::Result<()> {
        // ACE listens on IPv4, and `localhost` often resolves to IPv6 first.
        let main = (host, port).to_socket_addrs()?.min_by_key(SocketAddr::is_ipv6).ok_or(ErrorKind::NotFound)?;
        let ports = [(Port::Main, main), (Port::Second, SocketAddr::new(main.ip(), port + 1))];
        let socket = UdpSocket::bind((local_address(main.ip()), 0))?;
        let (mut buffer, mut last_nap) = ([0; DATAGRAM], None);
        loop {
            let nap = Some(if self.is_dozing.load(Ordering::Relaxed) { LONG_NAP } else { NAP });
            if std::mem::replace(&mut last_nap, nap) != nap {
                socket.set_read_timeout(nap)?;
            }
            for (request, placements_seen) in self.inbox.try_iter() {
                self.session.request_as_of(request, placements_seen);
            }
            while let Some((to, datagram)) = self.session.transmit(self.start.elapsed()) {
                // A failure is one more lost packet: the network may be back before the time-out.
                _ = socket.send_to(&datagram, ports[to as usize].1);
            }
            self.hand_over();
            if self.session.phase() == Phase::Ended {
                return Ok(());
            }
            match socket.recv_from(&mut buffer) {
                Ok((size, from)) => {
                    if let Some(&(port, _)) = ports.iter().find(|(_, address)| *address == from) {
                        self.session.receive(self.start.elapsed(), port, &buffer[..size]);
                    }
                }
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {}
                // Windows reports an unreachable port as a reset, and an overlong datagram as an error too.
                Err(_) => thread::sleep(NAP),
            }
            if self.unread.load(Ordering::Relaxed) > UNREAD_EVENTS {
                self.session.end(self.start.elapsed(), Ending::Lost("the game has stopped reading what arrives"));
            }
        }
    }

    fn hand_over(&mut self) {
        while let Some(event) = self.session.poll() {
            self.unread.fetch_add(1, Ordering::Relaxed);
            _ = self.outbox.send(event);
        }
    }
}
