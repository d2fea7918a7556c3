//! Has things at hand: what is made from records, and memory that a loop is about to read.

mod cache;
mod prefetch;

pub use crate::cache::Cache;
pub use crate::prefetch::{prefetch, prefetch_ahead};
