//! Secure trade between two players, in ACE's order of messages.

use std::net::SocketAddr;

use crate::bytes::{In, words};
use crate::{Server, Site};

/// One player's side of a trade.
pub(crate) struct Side {
    partner: SocketAddr,
    offers: Vec<u32>,
    has_accepted: bool,
}

impl Server {
    pub(crate) fn open_trade(&mut self, address: SocketAddr, guid: u32) {
        let is_free = |player: &crate::world::Player| player.thing.guid == guid && player.trade.is_none();
        let partner = self.clients.iter().find(|(_, client)| client.player.as_ref().is_some_and(is_free));
        let Some(partner) = partner.map(|(&at, _)| at).filter(|&at| at != address) else {
            return self.event(address, 0x028A, words(&[0x1D]));
        };
        let own = self.player(address).thing.guid;
        for (at, partner, named) in [(address, partner, [own, guid]), (partner, address, [own, own])] {
            self.player(at).trade = Some(Side { partner, offers: Vec::new(), has_accepted: false });
            self.event(at, 0x01FD, words(&named).u32s(&[0, 0]));
        }
    }

    /// Takes any other action of a trade.
    pub(crate) fn trade(&mut self, address: SocketAddr, kind: u32, message: &mut In) -> Option<()> {
        let player = self.player(address);
        let (guid, Some(side)) = (player.thing.guid, &mut player.trade) else { return Some(()) };
        let both = [address, side.partner];
        match kind {
            0x01F8 => {
                let (item, _index) = (message.u32()?, message.u32()?);
                self.props.get(&item).filter(|thing| thing.site == Site::In(guid))?;
                self.side(address).offers.push(item);
                for (at, whose) in both.into_iter().zip([1, 2]) {
                    self.side(at).has_accepted = false;
                    self.event(at, 0x0200, words(&[item, whose, 0]));
                }
            }
            0x01FA | 0x01FB => {
                side.has_accepted = kind == 0x01FA;
                message.take(if side.has_accepted { 28 } else { 0 })?;
                both.into_iter().for_each(|at| self.event(at, kind + 8, words(&[guid])));
                if both.into_iter().all(|at| self.side(at).has_accepted) {
                    self.exchange(both);
                }
            }
            0x0204 => self.reset_trade(both, guid),
            _ => self.close_trade(address),
        }
        Some(())
    }

    pub(crate) fn close_trade(&mut self, address: SocketAddr) {
        let Some(side) = self.client(address).player.as_mut().and_then(|player| player.trade.take()) else { return };
        self.event(address, 0x01FF, words(&[1]));
        self.close_trade(side.partner);
    }

    fn side(&mut self, address: SocketAddr) -> &mut Side {
        self.player(address).trade.as_mut().expect("both are trading")
    }

    fn exchange(&mut self, [one, other]: [SocketAddr; 2]) {
        for (giver, taker) in [(one, other), (other, one)] {
            let owner = self.player(taker).thing.guid;
            for item in std::mem::take(&mut self.side(giver).offers) {
                let Some(thing) = self.props.get_mut(&item) else { continue };
                thing.site = Site::In(owner);
                let creation = thing.create();
                self.client(giver).peer.send(&words(&[0x0024, item]));
                self.client(taker).peer.send(&creation);
                self.event(taker, 0x0022, words(&[item, owner, 0, 0]));
            }
            self.event(giver, 0x028A, words(&[0x529]));
        }
        let guid = self.player(one).thing.guid;
        self.reset_trade([one, other], guid);
    }

    fn reset_trade(&mut self, both: [SocketAddr; 2], by: u32) {
        for at in both {
            let side = self.side(at);
            (side.offers, side.has_accepted) = Default::default();
            self.event(at, 0x0205, words(&[by]));
        }
    }
}
