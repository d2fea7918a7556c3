//! A live server.

use storm_net::{Connection, Event, InputError, Request, Summary};
use storm_state::Source;

use crate::Link;

impl Link for Connection {
    fn source(&self) -> Source {
        Source::Server
    }

    fn doze(&mut self, is_dozing: bool) {
        Connection::doze(self, is_dozing);
    }

    fn poll(&mut self) -> Option<Event> {
        Connection::poll(self)
    }

    fn request(&mut self, request: Request) -> Result<(), InputError> {
        Connection::request(self, request)
    }

    fn close(self: Box<Self>) -> Option<Summary> {
        Some(Connection::close(*self))
    }
}
