//! The changed records of the cell file, which a server sends only when asked, and only to a player in the world.

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::time::Duration;

use storm_dat::{DatKind, Error, Overlay};
use storm_geometry::{CellId, Landblock};

use crate::SentRecord;
use crate::limits::{ASKING_RINGS, OPEN_REQUESTS, RECORD_TIMEOUT, RECORD_TIMEOUTS};

/// The usual view distance. What has come from farther away is not worth loading the world again for.
const SEEN_RINGS: u32 = 8;

#[derive(Default)]
pub(super) struct Cells {
    player: Option<CellId>,
    /// To be asked for, nearest first.
    queue: VecDeque<u32>,
    asked: BTreeSet<u32>,
    /// When the wait for the next answer began.
    since: Option<Duration>,
    /// How often it has run out since the last one.
    timeouts: u32,
    given_up: HashSet<u32>,
    /// Where records have come that the game does not have yet.
    unshown: HashSet<Landblock>,
}

fn landblock(id: u32) -> Landblock {
    CellId(id).landblock()
}

impl Cells {
    pub(super) fn follow(&mut self, player: CellId, overlay: &Overlay) {
        let centre = player.landblock();
        if self.player.replace(player).map(CellId::landblock) == Some(centre) {
            return;
        }
        let across = || -ASKING_RINGS..=ASKING_RINGS;
        let blocks = across().flat_map(|east| across().filter_map(move |north| centre.step(east, north)));
        let ids = blocks.flat_map(|it| overlay.awaited(DatKind::Cell, *it.room_ids().start()..=it.terrain_id()));
        let mut ids = Vec::from_iter(ids.filter(|id| !self.asked.contains(id) && !self.given_up.contains(id)));
        // Within a landblock the terrain comes first, and then its buildings and rooms.
        ids.sort_by_key(|&id| (landblock(id).rings_from(centre), !id));
        self.queue = ids.into();
    }

    /// Nothing is answered between leaving the world and entering it again.
    pub(super) fn leave(&mut self) {
        (self.player, self.queue, self.since) = Default::default();
        self.asked.clear();
    }

    /// The next record to ask for, if it is time to.
    pub(super) fn next_request(&mut self, now: Duration, overlay: &Overlay) -> Option<u32> {
        if !self.asked.is_empty() && now > *self.since.get_or_insert(now) + RECORD_TIMEOUT {
            self.given_up.extend(std::mem::take(&mut self.asked));
            (self.since, self.timeouts) = (None, self.timeouts + 1);
            if self.timeouts >= RECORD_TIMEOUTS {
                self.queue.clear();
            }
        }
        while self.asked.len() < OPEN_REQUESTS {
            let id = self.queue.pop_front()?;
            let block = landblock(id);
            if overlay.awaits(DatKind::Cell, id).is_none() {
                // Another client has brought it.
                self.unshown.insert(block);
                continue;
            }
            self.asked.insert(id);
            // ACE sends a landblock's buildings along with its terrain.
            if id == block.terrain_id() && self.queue.pop_front_if(|next| *next == block.info_id()).is_some() {
                self.asked.insert(block.info_id());
            }
            return Some(id);
        }
        None
    }

    pub(super) fn take(&mut self, record: SentRecord, overlay: &mut Overlay) -> Result<(), Error> {
        if record.dat != DatKind::Cell {
            return Ok(());
        }
        let (was_asked, awaited) = (self.asked.remove(&record.id), overlay.awaits(record.dat, record.id));
        self.since.take_if(|_| was_asked);
        self.timeouts = 0;
        self.unshown.extend((was_asked || awaited.is_some()).then(|| landblock(record.id)));
        awaited.map_or(Ok(()), |it| overlay.add_record((record.dat, it), record.id, record.bytes, record.is_compressed))
    }

    pub(super) fn give_up(&mut self, id: u32) {
        self.given_up.extend(self.asked.take(&id));
        self.since.take_if(|_| self.asked.is_empty());
    }

    fn is_within(&self, rings: u32, block: Landblock) -> bool {
        self.player.is_some_and(|player| block.rings_from(player.landblock()) <= rings)
    }

    /// Whether the player could touch it.
    fn is_near(&self, block: Landblock) -> bool {
        self.is_within(self.player.is_some_and(|player| !player.is_indoor()).into(), block)
    }

    /// How many records the player's surroundings are waiting for.
    pub(super) fn missing_near(&self) -> usize {
        let is_near = |id: &&u32| self.is_near(landblock(**id));
        self.asked.iter().filter(is_near).count() + self.queue.iter().take_while(is_near).count()
    }

    /// Whether the game is to be given what has come, which makes it load its world again. So that happens when the
    /// player's surroundings are whole, and once more when all that can be seen is.
    pub(super) fn take_news(&mut self) -> bool {
        let is_idle = self.asked.is_empty() && self.queue.is_empty();
        let is_due = (self.unshown.iter().any(|&block| self.is_near(block)) && self.missing_near() == 0)
            || (is_idle && self.unshown.iter().any(|&block| self.is_within(SEEN_RINGS, block)));
        if is_due {
            self.unshown.clear();
        }
        is_due
    }
}
