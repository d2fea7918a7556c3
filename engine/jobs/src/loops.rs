//! Parallel loops over borrowed data.

use std::{array, slice};

use crate::batch::{Batch, Turn};
use crate::board::Join;
use crate::ranges::Ranges;
use crate::{Pool, job_span};

/// With a sensible grain, a loop of this many pieces is sure to be worth sharing.
const LONG_LOOP_PIECES: usize = 32;
/// How many of the jobs that are given to [`Pool::share`] wait on its stack at a time.
const JOBS_PER_ROUND: usize = 64;

/// The start of a slice whose pieces go to different threads.
struct Items<T>(*mut T);

// SAFETY: each piece is lent mutably to one thread, which needs no more than sending its items there would.
unsafe impl<T: Send> Sync for Items<T> {}

impl<T> Items<T> {
    fn at(&self, index: usize) -> *mut T {
        self.0.wrapping_add(index)
    }
}

impl Pool {
    /// Calls `body` with each item and its index, in parallel, and returns when all are done.
    ///
    /// Threads take `grain` items at a time (0 counts as 1); aim at a few microseconds of work. With no more items
    /// than that, the loop runs on the caller and wakes nobody. Loops may be nested and started from any job. While
    /// it waits for its helpers the caller runs only work nested in this loop, so it may hold locks.
    ///
    /// # Panics
    /// If `body` does, once no thread is using the items. Some of them may not have been visited.
    ///
    /// # Misuse that does not compile
    /// Items that must stay on their thread:
    /// ```compile_fail,E0277
    /// storm_jobs::Pool::new(2).for_each("clone", &mut [std::rc::Rc::new(1)], 1, |_, item| drop(item.clone()));
    /// ```
    /// Unsynchronised shared state:
    /// ```compile_fail,E0277
    /// let sum = std::cell::Cell::new(0);
    /// storm_jobs::Pool::new(2).for_each("sum", &mut [1, 2], 1, |_, item| sum.set(sum.get() + *item));
    /// ```
    /// Reading the items while they are lent:
    /// ```compile_fail,E0502
    /// let mut items = [1, 2];
    /// storm_jobs::Pool::new(2).for_each("copy", &mut items, 1, |_, item| *item = items[0]);
    /// ```
    /// Keeping an item:
    /// ```compile_fail,E0521
    /// let kept = std::sync::Mutex::new(Vec::new());
    /// storm_jobs::Pool::new(2).for_each("keep", &mut [1, 2], 1, |_, item| kept.lock().unwrap().push(item));
    /// ```
    pub fn for_each<T: Send>(
        &self,
        name: &'static str,
        items: &mut [T],
        grain: usize,
        body: impl Fn(usize, &mut T) + Sync,
    ) {
        let visit = |start: usize, items: &mut [T]| {
            items.iter_mut().enumerate().for_each(|(offset, item)| body(start + offset, item));
        };
        let length = items.len();
        // Pieces are numbered in 32 bits.
        let grain = grain.max(length / u32::MAX as usize + 1);
        if length <= grain || self.workers() == 1 {
            let _span = job_span(name);
            return visit(0, items);
        }
        let items = Items(items.as_mut_ptr());
        self.run_pieces(name, length.div_ceil(grain), &|piece| {
            let start = piece * grain;
            // SAFETY: the piece lies inside the slice, which is borrowed mutably until `run_pieces` returns. Pieces
            // do not overlap, and each is run once.
            visit(start, unsafe { slice::from_raw_parts_mut(items.at(start), grain.min(length - start)) });
        });
    }

    /// Calls `body` with each of `jobs`, in parallel, and returns when all are done. It suits work that is not one
    /// slice: matching chunks of several, or pieces of uneven size. A single job wakes nobody.
    ///
    /// ```
    /// let (mut places, speeds) = (vec![0.0; 10_000], vec![2.0; 10_000]);
    /// storm_jobs::Pool::new(2).share("move", places.chunks_mut(512).zip(speeds.chunks(512)), |(places, speeds)| {
    ///     places.iter_mut().zip(speeds).for_each(|(place, speed)| *place += speed);
    /// });
    /// assert_eq!(places, speeds);
    /// ```
    ///
    /// # Panics
    /// As [`Self::for_each`].
    pub fn share<T: Send>(&self, name: &'static str, jobs: impl IntoIterator<Item = T>, body: impl Fn(T) + Sync) {
        let mut jobs = jobs.into_iter().fuse().peekable();
        while jobs.peek().is_some() {
            let mut round: [Option<T>; JOBS_PER_ROUND] = array::from_fn(|_| jobs.next());
            let count = round.partition_point(Option::is_some);
            self.for_each(name, &mut round[..count], 1, |_, job| job.take().into_iter().for_each(&body));
        }
    }

    /// Runs both: side by side if that `is_worth_sharing`, and otherwise in turn on the caller, with no span.
    ///
    /// # Panics
    /// As [`Self::for_each`].
    pub fn join(
        &self,
        name: &'static str,
        is_worth_sharing: bool,
        mut first: impl FnMut() + Send,
        mut second: impl FnMut() + Send,
    ) {
        if is_worth_sharing {
            let both: &mut [&mut (dyn FnMut() + Send)] = &mut [&mut first, &mut second];
            self.for_each(name, both, 1, |_, job| job());
        } else {
            first();
            second();
        }
    }

    /// Converts each item in parallel, and returns the results in order. This allocates, and each item is a job of
    /// its own, so it suits loaders and tools.
    ///
    /// # Panics
    /// If `convert` does.
    pub fn map<'a, T: Sync, U: Send>(
        &self,
        name: &'static str,
        items: &'a [T],
        convert: impl Fn(&'a T) -> U + Sync,
    ) -> Vec<U> {
        let mut results: Vec<Option<U>> = items.iter().map(|_| None).collect();
        self.for_each(name, &mut results, 1, |index, result| *result = Some(convert(&items[index])));
        results.into_iter().map(|result| result.expect("every item was visited")).collect()
    }

    /// Calls `run` at most once with each number below `pieces`.
    fn run_pieces(&self, name: &'static str, pieces: usize, run: &(dyn Fn(usize) + Sync)) {
        let mut ranges = Ranges::new();
        ranges.fill(pieces as u32);
        let work = |turn: &Turn| {
            let (mut done, mut span) = (0, None);
            while let Some(piece) = ranges.pop(turn).or_else(|| ranges.steal(turn)) {
                span.get_or_insert_with(|| job_span(name));
                turn.run(|| run(piece));
                done += 1;
                if turn.brief {
                    break;
                }
            }
            done
        };
        let join = if pieces >= LONG_LOOP_PIECES { Join::AtOnce } else { Join::AfterHeadStart };
        self.shared.board.run(Batch::new(pieces, self.workers(), &work), pieces, join);
    }
}
