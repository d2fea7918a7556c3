//! Players who hunt together.

use crate::wire::{Field, Parsed, Reader, actions};

actions! {
    /// What the player does about a fellowship.
    pub enum FellowshipAction {
        0x00A2 => Found { name: String, shares_experience: bool },
        0x00A3 => Leave { disbands: bool },
        0x00A4 => Dismiss(fellow: u32),
        0x00A5 => Recruit(player: u32),
        /// The fellows' vitals come only while this is set.
        0x00A6 => WatchVitals(is_wanted: bool),
        0x0290 => MakeLeader(fellow: u32),
        /// Whether every fellow may recruit.
        0x0291 => SetOpen(is_open: bool),
    }
}

/// The player's own.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fellowship {
    /// The player among them.
    pub fellows: Vec<Fellow>,
    /// As its founder chose it.
    pub name: String,
    /// A guid.
    pub leader: u32,
    /// Whether what one earns goes to all.
    pub shares_experience: bool,
    /// Rather than by level.
    pub shares_evenly: bool,
    /// Whether every fellow may recruit.
    pub is_open: bool,
    /// Whether nobody new may join.
    pub is_locked: bool,
}

/// One member.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fellow {
    /// Its own object's.
    pub guid: u32,
    /// From 1.
    pub level: u32,
    /// Health, stamina and mana when rested.
    pub most: [u32; 3],
    /// What is left of them.
    pub current: [u32; 3],
    /// Whether the others may loot its kills.
    pub shares_loot: bool,
    /// A short one takes no allocation.
    pub name: smol_str::SmolStr,
}

/// A change to the player's fellowship.
#[derive(Clone, Debug, PartialEq)]
pub enum FellowshipNews {
    /// It replaces all that was known.
    Whole(Box<Fellowship>),
    /// One has joined or changed.
    Fellow(Fellow),
    /// The one with this guid has left, which may be the player.
    Left(u32),
    /// Likewise, but not by choice.
    Dismissed(u32),
    /// There is none any more.
    Disbanded,
}

impl Fellowship {
    /// How many it can have.
    pub const FELLOWS: usize = 9;
}

impl Field for Fellow {
    fn read(r: &mut Reader) -> Parsed<Self> {
        let [guid, _unshared_experience, _unshared_luminance, level] = r.get()?;
        Ok(Self { guid, level, most: r.get()?, current: r.get()?, shares_loot: r.get()?, name: r.get()? })
    }
}

impl Field for Fellowship {
    /// Stops before those who have left, and the locks.
    fn read(r: &mut Reader) -> Parsed<Self> {
        let [count, _buckets] = r.get::<[u16; 2]>()?;
        let (fellows, name, leader) = (r.list(count, Reader::get)?, r.get()?, r.get()?);
        let [shares_experience, shares_evenly, is_open, is_locked] = r.get()?;
        Ok(Self { fellows, name, leader, shares_experience, shares_evenly, is_open, is_locked })
    }
}

impl FellowshipNews {
    pub(super) fn read(event: u32, r: &mut Reader) -> Parsed<Option<Self>> {
        Ok(Some(match event {
            // ACE sends an empty one to a player who has none.
            0x02BE if r.left() > 0 => Self::Whole(Box::new(r.get()?)),
            0x02BE | 0x02BF => Self::Disbanded,
            0x02C0 => Self::Fellow(r.get()?),
            0x00A3 => Self::Left(r.get()?),
            0x00A4 => Self::Dismissed(r.get()?),
            _ => return Ok(None),
        }))
    }
}
