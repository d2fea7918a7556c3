//! Interleaved sampling, so that whatever else the machine does falls on both sides alike.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Serialize;
use storm_jobs::Pool;

/// Of each side, however long they take.
const LEAST_SAMPLES: usize = 7;

/// What every case is given.
pub(crate) struct Bench {
    pub(crate) pool: Pool,
    /// Only outputs and counts matter, so a case may use less data.
    pub(crate) is_quick: bool,
    duration: Duration,
}

/// Us and one peer on one piece of work.
#[derive(Serialize)]
pub(crate) struct Comparison {
    pub(crate) peer: &'static str,
    /// Ours, where that matters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) vectors: Option<&'static str>,
    /// The median.
    pub(crate) ours_ns: u64,
    pub(crate) peer_ns: u64,
    /// Of the peer's time over ours in each pair of samples: the first and third.
    pub(crate) ratio_quartiles: [f64; 2],
    samples: usize,
    pub(crate) counts: BTreeMap<&'static str, Count>,
}

/// How much of something each side did.
#[derive(Serialize)]
pub(crate) struct Count {
    pub(crate) ours: u64,
    pub(crate) peer: u64,
}

impl Comparison {
    /// Adds a count to the report. Its name is a JSON key.
    pub(crate) fn with_count(mut self, name: &'static str, ours: u64, peer: u64) -> Self {
        self.counts.insert(name, Count { ours, peer });
        self
    }
}

impl Bench {
    pub(crate) fn new(duration: Duration, is_quick: bool) -> Self {
        Self { pool: portalstorm_benches::jobs::pool(), is_quick, duration }
    }

    /// Samples the two sides in turn, equally often. Each returns the time of its own sample, so it may do untimed
    /// work round it. Unless the run is quick, a first pair warms up and is not counted.
    pub(crate) fn compare(
        &self,
        peer: &'static str,
        mut ours: impl FnMut() -> Result<Duration>,
        mut theirs: impl FnMut() -> Result<Duration>,
    ) -> Result<Comparison> {
        let mut pairs = vec![(ours()?, theirs()?)];
        if !self.is_quick {
            pairs.clear();
            let start = Instant::now();
            while pairs.len() < LEAST_SAMPLES || start.elapsed() < self.duration {
                pairs.push((ours()?, theirs()?));
            }
        }
        let [_, ours_ns, _] = quartiles(pairs.iter().map(|pair| pair.0.as_nanos() as f64));
        let [_, peer_ns, _] = quartiles(pairs.iter().map(|pair| pair.1.as_nanos() as f64));
        let [low, _, high] = quartiles(pairs.iter().map(|(ours, theirs)| theirs.div_duration_f64(*ours)));
        Ok(Comparison {
            peer,
            ours_ns: ours_ns as u64,
            peer_ns: peer_ns as u64,
            vectors: None,
            ratio_quartiles: [low, high],
            samples: pairs.len(),
            counts: BTreeMap::new(),
        })
    }
}

fn quartiles(values: impl Iterator<Item = f64>) -> [f64; 3] {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| values[values.len() * quarter / 4])
}

/// Runs `work` once, and gives its time with its result.
pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let start = Instant::now();
    let result = black_box(work());
    (start.elapsed(), result)
}

/// A sample of short work: the mean of `repeats` runs. One before them wakes its threads and fills the caches, which
/// the other side has just used.
pub(crate) fn mean_of<T>(repeats: u32, mut work: impl FnMut() -> T) -> Duration {
    black_box(work());
    timed(|| (0..repeats).for_each(|_| _ = black_box(work()))).0 / repeats
}
