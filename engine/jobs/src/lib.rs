//! A work-stealing job graph.
//!
//! A [`Pool`] runs three kinds of work: a [`Graph`] that is built once and run every frame, parallel loops over
//! borrowed data ([`Pool::for_each`]), and background jobs ([`Pool::spawn_background`]). The calling thread works as
//! one of the pool, and graphs and loops allocate nothing once they have run once.
//!
//! ```
//! use std::sync::Mutex;
//! use storm_jobs::{GraphBuilder, Pool, Stages};
//!
//! struct Frame<'a> {
//!     heights: Mutex<&'a mut [f32]>,
//! }
//!
//! struct FrameStages;
//! impl Stages for FrameStages {
//!     type Context<'a> = Frame<'a>;
//! }
//!
//! let mut builder = GraphBuilder::<FrameStages>::new();
//! let fall = builder.job("fall", |frame, pool| {
//!     pool.for_each("drop", &mut frame.heights.lock().unwrap(), 256, |_, height| *height -= 2.0);
//! });
//! let land = builder.job("land", |frame, pool| {
//!     pool.for_each("clamp", &mut frame.heights.lock().unwrap(), 256, |_, height| *height = height.max(0.0));
//! });
//! builder.order(fall, land);
//! let mut graph = builder.build()?;
//!
//! let mut heights = [1.0, 5.0];
//! Pool::new(2).run(&mut graph, &Frame { heights: Mutex::new(&mut heights) });
//! assert_eq!(heights, [0.0, 3.0]);
//! # Ok::<(), storm_jobs::CycleError>(())
//! ```

mod background;
mod batch;
mod board;
mod builder;
mod diagram;
mod graph;
mod lineage;
mod loops;
mod pool;
mod ranges;
mod seats;
mod sleep;
mod span;
mod waiting;

pub use builder::{CycleError, GraphBuilder, JobId};
pub use graph::{Graph, Stages};
pub use pool::{Pool, cores};
pub use span::{JobSpan, job_span};

/// What `sleep` and `seats` are built on. The tests compile both again with loom's types under these names.
mod sync {
    pub(crate) use parking_lot::{Condvar, Mutex};
    pub(crate) use std::sync::atomic::AtomicU64;
}
