//! Whether a run will end sooner side by side, going by the runs before it.

use std::time::Duration;

/// What it takes to wake a thread. A fork that could save no more is never tried.
const WAKING_NANOSECONDS: u64 = 35_000;
/// Of so many runs that could save more, one is run the other way, so that the times of both ways stay fresh.
const RUNS_PER_TRIAL: u32 = 32;

/// The last three times, in nanoseconds.
#[derive(Clone, Copy, Default)]
struct Recent([u64; 3]);

impl Recent {
    #[inline]
    fn add(&mut self, time: u64) {
        self.0 = [self.0[1], self.0[2], time];
    }

    /// The median, which one stall does not move.
    #[inline]
    fn usual(self) -> u64 {
        let [first, second, third] = self.0;
        third.clamp(first.min(second), first.max(second))
    }
}

pub(crate) struct Forecast {
    /// From runs in turn only. Side by side, a job also pays for fetching its data from another core.
    jobs: Vec<Recent>,
    /// The longest way from the start of each job to the end of the coming run.
    times_from: Vec<u64>,
    /// What that run would take if forking cost nothing.
    ideal: u64,
    /// How much longer than their ideal forked runs took: for waking, for caches, and for want of a free core.
    overrun: Recent,
    chances: u32,
}

impl Forecast {
    pub(crate) fn new(jobs: usize) -> Self {
        let (jobs, times_from) = (vec![Recent::default(); jobs], vec![0; jobs]);
        Self { jobs, times_from, ideal: 0, overrun: Recent::default(), chances: 0 }
    }

    #[inline]
    pub(crate) fn add_job(&mut self, job: usize, nanoseconds: u64) {
        self.jobs[job].add(nanoseconds);
    }

    pub(crate) fn add_forked_run(&mut self, time: Duration) {
        self.overrun.add((time.as_nanos() as u64).saturating_sub(self.ideal));
    }

    pub(crate) fn time_from(&self, job: usize) -> u64 {
        self.times_from[job]
    }

    /// For a run of the jobs that are `wanted`. A job's successors have higher numbers.
    pub(crate) fn should_fork<'a>(
        &mut self,
        wanted: impl Iterator<Item = usize>,
        successors: impl Fn(usize) -> &'a [usize],
        workers: usize,
    ) -> bool {
        self.times_from.fill(0);
        wanted.for_each(|job| self.times_from[job] = self.jobs[job].usual());
        let in_turn: u64 = self.times_from.iter().sum();
        if in_turn <= WAKING_NANOSECONDS {
            return false;
        }
        self.ideal = in_turn / workers as u64;
        for job in (0..self.jobs.len()).rev() {
            self.times_from[job] += successors(job).iter().map(|&next| self.times_from[next]).max().unwrap_or(0);
            self.ideal = self.ideal.max(self.times_from[job]);
        }
        let saving = in_turn - self.ideal;
        if saving <= WAKING_NANOSECONDS {
            return false;
        }
        self.chances = (self.chances + 1) % RUNS_PER_TRIAL;
        (saving > self.overrun.usual()) != (self.chances == 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Jobs 0 and 1 are side by side, and 2 waits for both.
    const SUCCESSORS: [&[usize]; 3] = [&[2], &[2], &[]];
    const RUNS: usize = 4 * RUNS_PER_TRIAL as usize;

    /// Says whether it forked. All times are microseconds, and a job of none is not wanted.
    fn run(forecast: &mut Forecast, jobs: [u64; 3], forked: u64) -> bool {
        let wanted = || (0..3).filter(|&job| jobs[job] > 0);
        let forks = forecast.should_fork(wanted(), |job| SUCCESSORS[job], 2);
        if forks {
            forecast.add_forked_run(Duration::from_micros(forked));
        } else {
            wanted().for_each(|job| forecast.add_job(job, jobs[job] * 1000));
        }
        forks
    }

    /// How many of [`RUNS`] fork, after as many in which it has settled.
    fn forks(forecast: &mut Forecast, jobs: [u64; 3], forked: u64) -> usize {
        [(); 2].map(|()| (0..RUNS).filter(|_| run(forecast, jobs, forked)).count())[1]
    }

    #[test]
    fn what_could_save_less_than_a_waking_never_forks_even_after_a_stall() {
        for jobs in [[5, 5, 5], [30, 30, 1000], [5000, 30, 10]] {
            let mut forecast = Forecast::new(3);
            for index in 0..RUNS {
                assert!(!run(&mut forecast, if index % 3 == 0 { [9000; 3] } else { jobs }, 0), "{jobs:?}");
            }
        }
    }

    #[test]
    fn it_follows_the_jobs_times_and_what_forks_turn_out_to_take() {
        let mut forecast = Forecast::new(3);
        assert_eq!(forks(&mut forecast, [200, 300, 50], 390), RUNS - 4);
        // No core is free, so only trials fork.
        assert_eq!(forks(&mut forecast, [200, 300, 50], 560), 4);
        assert_eq!(forks(&mut forecast, [200, 300, 50], 390), RUNS - 4);
        assert_eq!(forks(&mut forecast, [10, 10, 10], 60), 0);
    }

    #[test]
    fn a_large_job_that_is_seldom_wanted_forks_only_its_own_runs() {
        let mut forecast = Forecast::new(3);
        let forked = (0..100).filter(|index| run(&mut forecast, [100, if index % 10 == 0 { 400 } else { 0 }, 9], 450));
        assert_eq!(Vec::from_iter(forked), [20, 30, 40, 50, 60, 70, 80, 90]);
    }
}
