//! A bad network.

use std::collections::BTreeMap;
use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::Datagram;

/// A datagram that is held back is late by up to this many milliseconds.
const LATEST: u64 = 250;

/// One direction of a network that loses, duplicates and reorders datagrams, the same ones for the same seed.
pub struct Wire {
    /// The chance of each of the three mishaps, from 0 to 1.
    pub loss: f64,
    random: Pcg32,
    posted: u64,
    in_flight: BTreeMap<(Duration, u64), Datagram>,
}

impl Wire {
    /// With nothing in flight.
    pub fn new(loss: f64, seed: u64) -> Self {
        Self { loss, random: Pcg32::seed_from_u64(seed), posted: 0, in_flight: BTreeMap::new() }
    }

    /// Sends a datagram, or loses it.
    pub fn post(&mut self, now: Duration, datagram: Datagram) {
        if self.random.random_bool(self.loss) {
            return;
        }
        let copies = 1 + usize::from(self.random.random_bool(self.loss));
        for copy in std::iter::repeat_n(datagram, copies) {
            let delay = if self.random.random_bool(self.loss) { self.random.random_range(1..=LATEST) } else { 0 };
            self.posted += 1;
            self.in_flight.insert((now + Duration::from_millis(delay), self.posted), copy);
        }
    }

    /// The next datagram that has arrived by `now`.
    pub fn collect(&mut self, now: Duration) -> Option<Datagram> {
        Some(self.in_flight.first_entry().filter(|entry| entry.key().0 <= now)?.remove())
    }
}
