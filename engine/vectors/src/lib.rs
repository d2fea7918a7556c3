//! What differs between processors: the loops that cull columns of spheres, and prefetching.

mod kernels;
mod prefetch;
mod spheres;
mod width;

pub use crate::kernels::{Planes, mark_bits, mark_low, mark_visible};
pub use crate::prefetch::{prefetch, prefetch_ahead};
pub use crate::spheres::Spheres;
pub use crate::width::Vectors;
