//! The record of patches that every file has.

use crate::Fault;
use crate::wire::{Reader, Wire, Writer};

structs! {
    /// The set of patches that have been applied to a file.
    struct Iteration {
        /// Not stored.
        #[cfg_attr(feature = "serde", serde(skip))]
        id: u32,
        /// How many patches there are: in effect, the file's version.
        total: i32,
        /// Minus the length of each run of patches, and its first number. A lone patch reads as a run of one.
        runs: Vec<(i32, i32)>,
    }
}

impl Iteration {
    /// Its id in every file.
    pub const ID: u32 = 0xFFFF_0001;

    /// That of a file with no patches.
    pub fn none() -> Self {
        Self { id: Self::ID, total: 0, runs: Vec::new() }
    }

    /// With these patches too. Runs that meet become one.
    pub fn with(self, patches: &[u32]) -> Self {
        let own = self.runs.iter().map(|&(length, first)| (i64::from(first), i64::from(first) - i64::from(length)));
        let mut spans = Vec::from_iter(own.chain(patches.iter().map(|&it| (it.into(), i64::from(it) + 1))));
        spans.sort_unstable();
        spans.dedup_by(|next, last| {
            let meets = next.0 <= last.1;
            if meets {
                last.1 = last.1.max(next.1);
            }
            meets
        });
        let runs = Vec::from_iter(spans.iter().map(|&(first, end)| ((first - end) as i32, first as i32)));
        Self { total: runs.iter().fold(0, |total: i32, run| total.saturating_sub(run.0)), runs, ..self }
    }
}

impl Wire for Iteration {
    const MIN_SIZE: usize = 4;

    fn read(r: &mut Reader) -> Result<Self, Fault> {
        let total: i32 = r.read()?;
        let mut runs = Vec::new();
        let mut left = total;
        while left > 0 {
            let word: i32 = r.read()?;
            let run = if word < 0 { (word, r.read()?) } else { (-1, word) };
            left += run.0;
            runs.push(run);
        }
        Ok(Self { id: Self::ID, total, runs })
    }

    fn write(&self, w: &mut Writer) {
        w.put(&self.total).many(&self.runs);
    }
}
