//! A work-stealing job graph.
//!
//! A [`Pool`] runs three kinds of work: a [`Graph`] that is built once and run every frame, parallel loops over
//! borrowed data ([`Pool::for_each`]), and background jobs ([`Pool::spawn_background`]). The calling thread works as
//! one of the pool, and graphs and loops allocate nothing once they have run once.
//!
//! Jobs that change data are declared with [`jobs!`], which has an example. A [`Schedule`] makes their graph from what
//! each reads and writes, so they need no locks.

mod background;
mod batch;
mod board;
mod builder;
mod declare;
mod diagram;
mod forecast;
mod graph;
mod lineage;
mod loops;
mod pool;
mod ranges;
mod schedule;
mod seats;
mod sleep;
mod span;
mod waiting;

pub use builder::{CycleError, GraphBuilder, JobId};
pub use declare::{Declaration, Jobs, Use};
pub use graph::{Graph, Stages};
pub use pool::{Pool, cores};
pub use schedule::{Forks, Schedule};
pub use span::{JobSpan, job_span};

/// What `sleep` and `seats` are built on. The tests compile both again with loom's types under these names.
mod sync {
    pub(crate) use parking_lot::{Condvar, Mutex};
    pub(crate) use std::sync::atomic::AtomicU64;
}
