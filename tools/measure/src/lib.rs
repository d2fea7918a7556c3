//! What Portalstorm measures of itself: how fast its frames are, and whether their pictures are right.

pub mod ab;
mod allocator;
pub mod bench;
pub mod check;
mod crowd;
mod flight;
mod ground;
mod percentiles;
mod progress;
mod route;
#[cfg(test)]
mod test_files;
mod turns;

pub use crate::allocator::CountingAllocator;
pub use crate::crowd::crowd;
pub use crate::flight::{Flight, FlightRecorder};
pub use crate::ground::ground_of;
pub use crate::percentiles::Percentiles;
pub use crate::route::Route;
