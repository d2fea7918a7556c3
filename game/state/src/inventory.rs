//! What is in what, and in which order. It follows the server's events and creations, never its properties, and can
//! know an item's place before the item.

use rustc_hash::FxHashMap;
use storm_net::{Content, Stowage};

/// Places kept; further items are nowhere.
const MOST_ITEMS: usize = 1 << 16;

/// Where an item is, unless it lies in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot {
    /// In the container with this guid. The player is its own main pack.
    In(u32),
    /// Worn or held.
    Worn {
        /// The guid of its wearer.
        by: u32,
        /// Bits of [`slot`](crate::slot).
        slots: u32,
    },
}

/// Guids in order.
#[derive(Default)]
pub(crate) struct Holdings {
    pub(crate) items: Vec<u32>,
    /// And foci.
    pub(crate) packs: Vec<u32>,
    pub(crate) worn: Vec<u32>,
}

#[derive(Default)]
pub(crate) struct Inventory {
    spots: FxHashMap<u32, Spot>,
    holdings: FxHashMap<u32, Holdings>,
}

impl Spot {
    /// The guid of its container or wearer.
    pub fn holder(self) -> u32 {
        match self {
            Self::In(holder) | Self::Worn { by: holder, .. } => holder,
        }
    }
}

impl Inventory {
    pub(crate) fn spot(&self, item: u32) -> Option<Spot> {
        self.spots.get(&item).copied()
    }

    pub(crate) fn of(&self, holder: u32) -> &Holdings {
        static NOTHING: Holdings = Holdings { items: Vec::new(), packs: Vec::new(), worn: Vec::new() };
        self.holdings.get(&holder).unwrap_or(&NOTHING)
    }

    /// Each item with its place, and those of one container in their order.
    pub(crate) fn all(&self) -> impl Iterator<Item = (u32, Spot, Stowage, u32)> {
        let lists = self.holdings.values().flat_map(|Holdings { items, packs, worn }| {
            [(items, Stowage::Item), (packs, Stowage::Pack), (worn, Stowage::Item)]
        });
        lists.flat_map(move |(list, stowage)| {
            list.iter().zip(0..).filter_map(move |(&item, index)| Some((item, self.spot(item)?, stowage, index)))
        })
    }

    /// Whether `holder` has it, or has the pack that it is in. Packs do not nest, so a ring of them is nobody's.
    pub(crate) fn is_with(&self, item: u32, holder: u32) -> bool {
        let above = |item: u32| self.spot(item).map(Spot::holder);
        item != holder && above(item).is_some_and(|pack| pack == holder || above(pack) == Some(holder))
    }

    /// An `index` past the end is the end.
    pub(crate) fn put(&mut self, item: u32, spot: Spot, stowage: Stowage, index: usize) {
        self.take(item);
        if self.spots.len() < MOST_ITEMS && item != spot.holder() {
            let holdings = self.holdings.entry(spot.holder()).or_default();
            let list = match (spot, stowage) {
                (Spot::Worn { .. }, _) => &mut holdings.worn,
                (Spot::In(_), Stowage::Item) => &mut holdings.items,
                (Spot::In(_), _) => &mut holdings.packs,
            };
            list.insert(index.min(list.len()), item);
            self.spots.insert(item, spot);
        }
    }

    pub(crate) fn take(&mut self, item: u32) {
        let Some(holder) = self.spots.remove(&item).map(Spot::holder) else { return };
        let Some(Holdings { items, packs, worn }) = self.holdings.get_mut(&holder) else { return };
        for list in [&mut *items, packs, worn] {
            list.iter().position(|&it| it == item).inspect(|&index| _ = list.remove(index));
        }
        if items.is_empty() && packs.is_empty() && worn.is_empty() {
            self.holdings.remove(&holder);
        }
    }

    /// Puts these first, in this order. What else is there stays: its own event may have overtaken the list.
    pub(crate) fn list(&mut self, container: u32, contents: &[Content]) {
        let mut counts = [0; 2];
        for &Content { guid, stowage } in contents {
            let count = &mut counts[usize::from(stowage != Stowage::Item)];
            self.put(guid, Spot::In(container), stowage, *count);
            *count += 1;
        }
    }

    /// Forgets all that `holder` has, however deep, and gives the guids.
    pub(crate) fn empty(&mut self, holder: u32) -> Vec<u32> {
        let (mut gone, mut next, mut holder) = (Vec::new(), 0, Some(holder));
        while let Some(guid) = holder {
            let Holdings { items, packs, worn } = self.holdings.remove(&guid).unwrap_or_default();
            gone.extend(items.into_iter().chain(packs).chain(worn).inspect(|item| _ = self.spots.remove(item)));
            (holder, next) = (gone.get(next).copied(), next + 1);
        }
        gone
    }
}
