//! Secure trade between two players.

use super::ErrorCode;
use crate::wire::{Parsed, Reader, actions};

actions! {
    /// What the player does in a trade. Both must be at peace.
    pub enum TradeAction {
        0x01F6 => Open(partner: u32),
        0x01F7 => Close,
        0x01F8 => Offer { item: u32, index: u32 },
        /// It repeats how the trade stands, which ACE does not compare.
        0x01FA => Accept {
            partner: u32, stamp: f64, status: u32, opener: u32, has_opener_accepted: bool, has_other_accepted: bool
        },
        /// Takes back an acceptance.
        0x01FB => Withdraw,
        /// Takes back all that both have offered.
        0x0204 => Reset,
    }
}

/// How a trade goes. When both have accepted, the items are deleted and created anew, and it is reset.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum TradeNews {
    /// The partner is whichever is not the player; ACE may name it twice.
    Opened { opener: u32, other: u32, stamp: f64 },
    /// By the player or by the partner. It clears both acceptances.
    Offered { item: u32, is_own: bool },
    /// It is no longer on offer.
    Removed(u32),
    /// It cannot be offered.
    Refused { item: u32, error: ErrorCode },
    /// By the one with this guid.
    Accepted(u32),
    /// The one with this guid no longer accepts.
    Withdrawn(u32),
    /// Neither does.
    AcceptancesCleared,
    /// Nothing is on offer any more, by the wish of the one with this guid.
    Reset(u32),
    /// 1 as usual, 2 because one began to fight, 0x51 cancelled.
    Closed(u32),
}

impl TradeNews {
    pub(super) fn read(event: u32, r: &mut Reader) -> Parsed<Option<Self>> {
        Ok(Some(match event {
            0x01FD => Self::Opened { opener: r.get()?, other: r.get()?, stamp: r.get()? },
            0x01FF => Self::Closed(r.get()?),
            0x0200 => Self::Offered { item: r.get()?, is_own: r.u32()? == 1 },
            0x0201 => Self::Removed(r.get()?),
            0x0202 => Self::Accepted(r.get()?),
            0x0203 => Self::Withdrawn(r.get()?),
            0x0205 => Self::Reset(r.get()?),
            0x0207 => Self::Refused { item: r.get()?, error: r.get()? },
            0x0208 => Self::AcceptancesCleared,
            _ => return Ok(None),
        }))
    }
}
