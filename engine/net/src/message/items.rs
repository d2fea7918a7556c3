//! Moving items, and dealing with vendors.

use super::ErrorCode;
use crate::wire::{Parsed, Reader, Sent, Writer, actions, layouts, numbered};

numbered! {
    /// The kinds of place in a container. Packs and foci share theirs, which are numbered apart from the items'.
    #[derive(Default)]
    pub enum Stowage { #[default] Item = 0, Pack = 1, Focus = 2 }
}

layouts! {
    /// One of the things in a container.
    #[derive(Copy)]
    pub struct Content { pub guid: u32, pub stowage: Stowage }

    /// So many of one item.
    #[derive(Copy)]
    pub struct Lot { pub amount: u32, pub guid: u32 }
}

actions! {
    /// What the player does with an item. An `index` counts places from 0, and `slots` are bits of
    /// [`slot`](super::slot).
    pub enum ItemAction {
        /// Also picks up and takes off.
        0x0019 => Move { item: u32, container: u32, index: u32 },
        0x001A => Wear { item: u32, slots: u32 },
        0x001B => Drop(item: u32),
        0x0054 => Merge { from: u32, to: u32, amount: u32 },
        /// The part gets a new guid.
        0x0055 => Split { stack: u32, container: u32, index: u32, amount: u32 },
        0x0056 => DropPart { stack: u32, amount: u32 },
        0x00CD => Give { receiver: u32, item: u32, amount: u32 },
        0x0035 => UseOn { item: u32, target: u32 },
        0x0195 => Close(container: u32),
        /// 0 ends it.
        0x00C8 => Appraise(guid: u32),
        /// `currency` is the vendor's.
        0x005F => Buy { vendor: u32, goods: Vec<Lot>, currency: u32 },
        /// ACE takes the whole of each stack, whatever the amount.
        0x0060 => Sell { vendor: u32, goods: Vec<Lot> },
    }
}

/// Where items have gone. An item that is gone altogether is deleted like any object.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum ItemNews {
    /// It is not worn, and later items move up. The container may be someone else, and the item not yet created.
    Stowed { item: u32, container: u32, index: u32, stowage: Stowage },
    /// It is in no container.
    Worn { item: u32, slots: u32 },
    /// It is in the world.
    Dropped(u32),
    /// All that is in a container, in order. Their creations follow.
    Contents { container: u32, contents: Vec<Content> },
    /// Its contents are to be forgotten; no deletes come.
    Closed(u32),
    /// The item stays where it was. The error is often none, with the reason in a notice; a vendor names the player.
    Refused { item: u32, error: ErrorCode },
}

impl ItemNews {
    pub(super) fn read(event: u32, r: &mut Reader) -> Parsed<Option<Self>> {
        Ok(Some(match event {
            0x0022 => Self::Stowed { item: r.get()?, container: r.get()?, index: r.get()?, stowage: r.get()? },
            0x0023 => Self::Worn { item: r.get()?, slots: r.get()? },
            0x019A => Self::Dropped(r.get()?),
            0x0196 => Self::Contents { container: r.get()?, contents: r.get()? },
            0x0052 => Self::Closed(r.get()?),
            0x00A0 => Self::Refused { item: r.get()?, error: r.get()? },
            _ => return Ok(None),
        }))
    }
}

impl Sent for Lot {
    fn write(&self, w: &mut Writer) {
        w.words(&[self.amount, self.guid]);
    }
}
