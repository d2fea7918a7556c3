//! Questions. As on ACE, one of each kind is open at a time, and most stay open after they have been withdrawn.

use std::net::SocketAddr;
use std::time::Duration;

use crate::Server;
use crate::bytes::{In, words};

const TIME_TO_ANSWER: Duration = Duration::from_secs(30);
/// Allegiance and fellowship.
const CLOSED_BY_WITHDRAWAL: [u32; 2] = [1, 4];

pub(crate) struct Open {
    context: u32,
    /// `None` once it has been withdrawn.
    until: Option<Duration>,
}

impl Server {
    /// Asks the first player a question of this kind, and says whether it could.
    ///
    /// # Panics
    /// If nobody is in the world.
    pub fn ask(&mut self, kind: u32, text: &str) -> bool {
        let (&address, _) = self.clients.iter().find(|(_, client)| client.player.is_some()).expect("there is a player");
        let (until, player) = (Some(self.now + TIME_TO_ANSWER), self.player(address));
        let (context, is_free) = (player.events, !player.questions.contains_key(&kind));
        if is_free {
            player.questions.insert(kind, Open { context, until });
            self.event(address, 0x0274, words(&[kind, context]).text(text));
        }
        is_free
    }

    /// Each answer so far, with the kind of its question.
    pub fn answers(&self) -> &[(u32, bool)] {
        &self.answers
    }

    pub(crate) fn take_answer(&mut self, address: SocketAddr, message: &mut In) -> Option<()> {
        let (kind, context, answer) = (message.u32()?, message.u32()?, message.u32()?);
        self.player(address).questions.remove(&kind).filter(|open| open.context == context)?;
        self.answers.push((kind, answer != 0));
        Some(())
    }

    pub(crate) fn withdraw_questions(&mut self, address: SocketAddr) {
        let (now, questions) = (self.now, &mut self.player(address).questions);
        let due =
            |(&kind, open): (&u32, &mut Open)| open.until.take_if(|until| now >= *until).map(|_| [kind, open.context]);
        let withdrawn: Vec<_> = questions.iter_mut().filter_map(due).collect();
        questions.retain(|kind, open| open.until.is_some() || !CLOSED_BY_WITHDRAWAL.contains(kind));
        withdrawn.iter().for_each(|id| self.event(address, 0x0276, words(id)));
    }
}
