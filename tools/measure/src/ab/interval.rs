//! A change and its confidence interval, from paired runs.
//!
//! Times have long tails, so this assumes no distribution: it is the Hodges-Lehmann estimate of the log ratio, with the
//! interval of Wilcoxon's signed-rank test. A few disturbed rounds move neither.

use serde::Serialize;

/// How often all the intervals of one comparison hold together.
pub(super) const CONFIDENCE: f64 = 0.95;
/// Enough to bear several disturbed rounds with the three dozen stages of the default scenes.
pub const USUAL_ROUNDS: u16 = 30;
/// A change of fewer per cent than this is no change: where the linker happens to put code can make one.
pub(super) const MARGIN_PERCENT: f64 = 2.0;
/// A stage is equal only if a change of more per cent than this is ruled out.
pub(super) const WIDEST_EQUAL_PERCENT: f64 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Verdict {
    Faster,
    Equal,
    Slower,
    /// The interval holds both no change and one that would matter.
    Unknown,
}

/// Of the new time against the old.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Change {
    pub(super) change_percent: f64,
    pub(super) interval_percent: [f64; 2],
    pub(super) verdict: Verdict,
}

/// The chance that one end of one of so many `intervals` may be wrong (Bonferroni).
fn risk(intervals: usize) -> f64 {
    (1.0 - CONFIDENCE) / 2.0 / intervals as f64
}

/// With fewer, even a build that is slower in every round could be so by chance.
pub(super) fn fewest_rounds(intervals: usize) -> usize {
    (-risk(intervals).log2()).ceil() as usize
}

/// The largest sum of positive ranks that is no likelier than `risk` to be reached from below, with no true change.
fn critical_sum(rounds: usize, risk: f64) -> usize {
    let mut chances = vec![0.0; rounds * (rounds + 1) / 2 + 1];
    chances[0] = 1.0;
    for rank in 1..=rounds {
        for sum in (0..chances.len()).rev() {
            chances[sum] = (chances[sum] + sum.checked_sub(rank).map_or(0.0, |less| chances[less])) / 2.0;
        }
    }
    let cumulative = chances.iter().scan(0.0, |total, chance| {
        *total += chance;
        Some(*total)
    });
    cumulative.take_while(|&total| total <= risk).count().saturating_sub(1)
}

pub(super) fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2].midpoint(values[(values.len() - 1) / 2])
}

impl Change {
    /// From each round's old and new time, which are positive, as one of so many `intervals`. There are at least
    /// [`fewest_rounds`].
    pub(super) fn of(rounds: &[[f64; 2]], intervals: usize) -> Self {
        let logs: Vec<f64> = rounds.iter().map(|[old, new]| (new / old).ln()).collect();
        let means_with =
            |first: usize| logs[first..].iter().map(|&other| other.midpoint(logs[first])).collect::<Vec<_>>();
        let mut means: Vec<f64> = (0..logs.len()).flat_map(means_with).collect();
        means.sort_by(f64::total_cmp);
        let (left_out, percent) = (critical_sum(logs.len(), risk(intervals)), |log: f64| log.exp_m1() * 100.0);
        let [low, high] = [means[left_out], means[means.len() - 1 - left_out]].map(percent);
        let verdict = match () {
            () if low > MARGIN_PERCENT => Verdict::Slower,
            () if high < -MARGIN_PERCENT => Verdict::Faster,
            () if low >= -WIDEST_EQUAL_PERCENT && high <= WIDEST_EQUAL_PERCENT => Verdict::Equal,
            () => Verdict::Unknown,
        };
        Self { change_percent: percent(median(means)), interval_percent: [low, high], verdict }
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;

    /// Rounds on a machine whose speed halves and doubles, where each run is off by up to 3% and one in fifty
    /// takes up to twice as long.
    fn rounds(factor: f64, random: &mut Pcg32) -> Vec<[f64; 2]> {
        let mut round = |_| {
            let drift = random.random_range(0.5..2.0);
            [1.0, factor].map(|time| {
                let stall = if random.random_ratio(1, 50) { random.random_range(1.0..2.0) } else { 1.0 };
                time * drift * stall * random.random_range(0.97..1.03)
            })
        };
        (0..USUAL_ROUNDS).map(&mut round).collect()
    }

    #[test]
    fn critical_sums_are_those_of_counting_every_pattern_of_signs() {
        for (rounds, risk) in [(8, 0.025), (12, 0.001), (14, 0.025)] {
            let sum =
                |signs: u32| (0..rounds).filter(|rank| signs >> rank & 1 == 1).map(|rank| rank + 1).sum::<usize>();
            let chance =
                |most| (0..1 << rounds).filter(|&signs| sum(signs) <= most).count() as f64 / f64::from(1 << rounds);
            let critical = critical_sum(rounds, risk);
            assert!(chance(critical) <= risk && chance(critical + 1) > risk);
        }
        assert_eq!([1, 36].map(fewest_rounds), [6, 11]);
    }

    #[test]
    fn equal_builds_compare_equal_and_ten_per_cent_either_way_is_caught() {
        let random = &mut Pcg32::seed_from_u64(8);
        for (factor, verdict, least) in
            [(1.0, Verdict::Equal, 194), (1.1, Verdict::Slower, 194), (0.9, Verdict::Faster, 194)]
        {
            let verdicts = Vec::from_iter((0..200).map(|_| Change::of(&rounds(factor, random), 36).verdict));
            assert!(factor != 1.0 || verdicts.iter().all(|it| [Verdict::Equal, Verdict::Unknown].contains(it)));
            let right = verdicts.iter().filter(|&&it| it == verdict).count();
            assert!(right >= least, "{verdict:?} in {right} of 200");
        }
    }

    #[test]
    fn an_interval_that_cannot_tell_is_unknown() {
        let rounds = [0.64, 0.7, 0.8, 0.9, 1.0, 1.1, 1.16].map(|new| [1.0, new]);
        assert_eq!(Change::of(&rounds, 1).verdict, Verdict::Unknown);
    }

    #[test]
    fn an_interval_holds_the_true_change_as_often_as_it_claims() {
        let random = &mut Pcg32::seed_from_u64(8);
        let holds = |[low, high]: [f64; 2]| (low..high).contains(&10.0);
        let held = (0..1000).filter(|_| holds(Change::of(&rounds(1.1, random), 1).interval_percent)).count();
        assert!((930..=975).contains(&held), "{held} of 1000");
    }
}
