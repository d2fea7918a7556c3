//! Chance that is the same in every run.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

pub(crate) struct Dice(Pcg32);

impl Default for Dice {
    fn default() -> Self {
        Self::new(0)
    }
}

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    pub(crate) fn between(&mut self, least: f32, most: f32) -> f32 {
        self.0.random_range(least..most)
    }

    pub(crate) fn chance(&mut self, probability: f32) -> bool {
        self.between(0.0, 1.0) < probability
    }
}
