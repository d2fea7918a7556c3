//! Wiring a graph, and refusing one that could never finish.

use std::cmp::Reverse;
use std::iter;

use crate::graph::Job;
use crate::{Graph, Pool, Stages};

/// A job of the builder that returned it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JobId(usize);

/// The jobs of a graph wait for each other.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("jobs wait for each other in a cycle: {} -> {}", .jobs.join(" -> "), .jobs[0])]
pub struct CycleError {
    /// Each is ordered before the next, and the last before the first.
    jobs: Vec<&'static str>,
}

/// Collects the jobs of a [`Graph`].
pub struct GraphBuilder<S: Stages> {
    jobs: Vec<Job<S>>,
}

impl<S: Stages> Default for GraphBuilder<S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: Stages> GraphBuilder<S> {
    /// A builder with no jobs.
    pub fn new() -> Self {
        Self { jobs: Vec::new() }
    }

    /// Adds a job. Each run gives it the context, and the pool for nested loops.
    ///
    /// A job cannot keep what the context borrows:
    /// ```compile_fail,E0521
    /// struct Reading;
    /// impl storm_jobs::Stages for Reading {
    ///     type Context<'a> = &'a str;
    /// }
    /// let kept = std::sync::Mutex::new("");
    /// storm_jobs::GraphBuilder::<Reading>::new().job("keep", move |text, _| *kept.lock().unwrap() = *text);
    /// ```
    pub fn job(
        &mut self,
        name: &'static str,
        body: impl for<'a> Fn(&S::Context<'a>, &Pool) + Send + Sync + 'static,
    ) -> JobId {
        // Unlike `push`, this builds the job in its place. Copying one that was just written stalls the processor.
        self.jobs.extend(iter::once(body).map(|body| Job::new(name, Box::new(body))));
        JobId(self.jobs.len() - 1)
    }

    /// Makes `after` wait for `before`, and see all that it wrote.
    ///
    /// # Panics
    /// May panic if either job is from another builder.
    pub fn order(&mut self, before: JobId, after: JobId) {
        self.jobs[after.0].predecessors += 1;
        self.jobs[before.0].successors.push(after.0);
    }

    /// Finishes the graph.
    ///
    /// # Errors
    /// If the order has a cycle.
    pub fn build(mut self) -> Result<Graph<S>, CycleError> {
        let mut sorted = self.sort()?;
        // A thread goes on with the first job that it can, which should be the one that most is waiting behind.
        let mut chain = vec![0; sorted.len()];
        for &index in sorted.iter().rev() {
            let successors = &mut self.jobs[index].successors;
            successors.sort_by_key(|&successor| Reverse(chain[successor]));
            chain[index] = successors.first().map_or(0, |&successor| chain[successor] + 1);
        }
        let roots = sorted.partition_point(|&index| self.jobs[index].predecessors == 0);
        sorted[..roots].sort_by_key(|&root| Reverse(chain[root]));
        Ok(Graph::new(self.jobs, sorted))
    }

    /// Lists the jobs that wait for nothing, then each other job once its predecessors are listed.
    fn sort(&self) -> Result<Vec<usize>, CycleError> {
        let mut waiting_for: Vec<usize> = self.jobs.iter().map(|job| job.predecessors).collect();
        let mut sorted: Vec<usize> = (0..self.jobs.len()).filter(|&index| waiting_for[index] == 0).collect();
        let mut place = 0;
        while let Some(&index) = sorted.get(place) {
            for &successor in &self.jobs[index].successors {
                waiting_for[successor] -= 1;
                if waiting_for[successor] == 0 {
                    sorted.push(successor);
                }
            }
            place += 1;
        }
        if sorted.len() == self.jobs.len() { Ok(sorted) } else { Err(self.find_cycle(&waiting_for)) }
    }

    /// Every job that is still waiting has a predecessor that is too, so walking backwards must come round.
    fn find_cycle(&self, waiting_for: &[usize]) -> CycleError {
        let mut blocker = vec![0; self.jobs.len()];
        let mut start = 0;
        for (index, job) in self.jobs.iter().enumerate().filter(|&(index, _)| waiting_for[index] > 0) {
            job.successors.iter().for_each(|&successor| blocker[successor] = index);
            start = index;
        }
        // After as many steps as there are jobs, the walk has left behind those that merely wait for the cycle.
        let start = (0..self.jobs.len()).fold(start, |index, _| blocker[index]);
        let step = |&index: &usize| Some(blocker[index]).filter(|&next| next != start);
        let mut cycle: Vec<usize> = iter::successors(Some(start), step).collect();
        cycle.reverse();
        let first_added = (0..cycle.len()).min_by_key(|&place| cycle[place]).unwrap_or(0);
        cycle.rotate_left(first_added);
        CycleError { jobs: cycle.into_iter().map(|index| self.jobs[index].name).collect() }
    }
}
