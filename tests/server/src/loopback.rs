//! The server on real sockets.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::thread;
use std::time::{Duration, Instant};

use crate::{Config, Datagram, Server, Wire};

const NAP: Duration = Duration::from_millis(2);
const ATTEMPTS: usize = 100;

/// A [`Server`] on two neighbouring loopback ports that the system picked. It stops when dropped.
pub struct Loopback {
    address: SocketAddr,
    server: Arc<Mutex<Server>>,
}

impl Loopback {
    /// Starts serving.
    ///
    /// # Errors
    /// If no two neighbouring ports can be had.
    pub fn start(config: Config) -> io::Result<Self> {
        let sockets = (0..ATTEMPTS).find_map(|_| bind_pair().ok()).map_or_else(bind_pair, Ok)?;
        let address = sockets[0].local_addr()?;
        let links = [0, 1].map(|direction| Wire::new(config.loss, config.seed + direction));
        let server = Arc::new(Mutex::new(Server::new(config)));
        let shared = Arc::downgrade(&server);
        thread::Builder::new().name("test server".into()).spawn(move || serve(&sockets, links, &shared))?;
        Ok(Self { address, server })
    }

    /// The main port.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The server, which stands still while this is held.
    pub fn server(&self) -> MutexGuard<'_, Server> {
        self.server.lock().expect("the server has not panicked")
    }
}

fn bind_pair() -> io::Result<[UdpSocket; 2]> {
    let main = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
    let next = main.local_addr()?.port().checked_add(1).ok_or(io::ErrorKind::AddrNotAvailable)?;
    let sockets = [main, UdpSocket::bind((Ipv4Addr::LOCALHOST, next))?];
    sockets.iter().try_for_each(|socket| socket.set_nonblocking(true))?;
    Ok(sockets)
}

fn serve(sockets: &[UdpSocket; 2], [mut inward, mut outward]: [Wire; 2], shared: &Weak<Mutex<Server>>) {
    let (start, mut buffer) = (Instant::now(), [0; 2048]);
    while let Some(server) = shared.upgrade() {
        let Ok(mut server) = server.lock() else { return };
        let now = start.elapsed();
        for (socket, second_port) in sockets.iter().zip([false, true]) {
            while let Ok((size, client)) = socket.recv_from(&mut buffer) {
                inward.post(now, Datagram { client, second_port, bytes: buffer[..size].to_vec() });
            }
        }
        while let Some(datagram) = inward.collect(now) {
            server.receive(now, &datagram);
        }
        server.transmit(now).into_iter().for_each(|datagram| outward.post(now, datagram));
        drop(server);
        while let Some(datagram) = outward.collect(now) {
            _ = sockets[usize::from(datagram.second_port)].send_to(&datagram.bytes, datagram.client);
        }
        thread::sleep(NAP);
    }
}
