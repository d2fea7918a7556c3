//! The median and the tail of many frames' times.

use std::fmt;

use serde::Serialize;

/// Percentiles by nearest rank.
#[derive(Clone, Copy, Default, Serialize)]
#[expect(missing_docs, reason = "the fields are the results' keys")]
pub struct Percentiles {
    pub p50: f64,
    pub p99: f64,
    pub p999: f64,
    pub max: f64,
}

impl Percentiles {
    /// All zero if there are no samples.
    pub fn of(samples: Vec<f64>) -> Self {
        Self::of_any(samples).unwrap_or_default()
    }

    pub(crate) fn of_any(mut samples: Vec<f64>) -> Option<Self> {
        samples.sort_by(f64::total_cmp);
        let rank = |per_mille: usize| samples.get((samples.len() * per_mille).div_ceil(1000).checked_sub(1)?).copied();
        Some(Self { p50: rank(500)?, p99: rank(990)?, p999: rank(999)?, max: rank(1000)? })
    }
}

impl fmt::Display for Percentiles {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "median {:.3} ms, p99 {:.3} ms, worst {:.3} ms", self.p50, self.p99, self.max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let Percentiles { p50, p99, p999, max } = Percentiles::of((1..=2000).rev().map(f64::from).collect());
        assert_eq!([p50, p99, p999, max], [1000.0, 1980.0, 1998.0, 2000.0]);
    }
}
