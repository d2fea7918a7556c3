//! A view's instances as they come, each under the run of triangles that it shows.

use std::ops::Range;

use storm_assets::Run;

/// A busy view has a few hundred runs.
const FIRST_PLACES: usize = 2048;

/// A run that a view shows.
#[derive(Clone, Copy)]
pub(crate) struct Sort {
    pub(crate) run: Run,
    /// Whether these instances lie beyond every doorway into the view, and need not be tested against them.
    pub(crate) is_clear: bool,
    /// Its place in the table.
    place: u32,
}

/// Neighbouring instances of one sort.
#[derive(Clone, Copy)]
pub(crate) struct Piece {
    pub(crate) sort: u32,
    pub(crate) first: u32,
    pub(crate) count: u32,
}

#[derive(Default)]
pub(crate) struct Gathering {
    /// In the order in which they came.
    pub(crate) sorts: Vec<Sort>,
    pub(crate) pieces: Vec<Piece>,
    /// A hash table of one more than each sort's number.
    table: Vec<u32>,
    /// The sort that was last added to. Particles come in long rows of one.
    latest: u32,
}

impl Gathering {
    /// Makes room for `count` more pieces.
    pub(crate) fn reserve(&mut self, count: usize) {
        self.pieces.reserve(count);
        if self.table.is_empty() {
            self.grow();
        }
    }

    pub(crate) fn clear(&mut self) {
        self.sorts.drain(..).for_each(|sort| self.table[sort.place as usize] = 0);
        self.pieces.clear();
    }

    #[cold]
    fn grow(&mut self) {
        self.table = vec![0; FIRST_PLACES.max(4 * self.table.len())];
        let sorts = std::mem::replace(&mut self.sorts, Vec::with_capacity(self.table.len() / 2));
        sorts.iter().for_each(|sort| _ = self.sort_of(&sort.run, sort.is_clear));
    }

    #[inline]
    pub(crate) fn sort_of(&mut self, run: &Run, is_clear: bool) -> u32 {
        if 2 * self.sorts.len() >= self.table.len() {
            self.grow();
        }
        let mut place = ((run.first_index + u32::from(run.page())).wrapping_mul(0x9E37_79B9) >> 12) as usize;
        loop {
            place &= self.table.len() - 1;
            let Some(number) = self.table[place].checked_sub(1) else {
                self.sorts.push(Sort { run: *run, is_clear, place: place as u32 });
                self.table[place] = self.sorts.len() as u32;
                return self.table[place] - 1;
            };
            let sort = &self.sorts[number as usize];
            if sort.run == *run && sort.is_clear == is_clear {
                return number;
            }
            place += 1;
        }
    }

    #[inline]
    pub(crate) fn add(&mut self, run: &Run, instances: Range<u32>, is_clear: bool) {
        if !self.sorts.get(self.latest as usize).is_some_and(|it| it.run == *run && it.is_clear == is_clear) {
            self.latest = self.sort_of(run, is_clear);
        }
        self.add_to(self.latest, instances);
    }

    #[inline]
    pub(crate) fn add_to(&mut self, sort: u32, instances: Range<u32>) {
        self.pieces.push(Piece { sort, first: instances.start, count: instances.end - instances.start });
    }

    /// Each piece's run and instances.
    pub(crate) fn contents(&self) -> impl Iterator<Item = (Run, Range<u32>)> {
        self.pieces.iter().map(|piece| (self.sorts[piece.sort as usize].run, piece.first..piece.first + piece.count))
    }
}
