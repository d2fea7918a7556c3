//! Keeps what is made from records.

mod cache;

pub use crate::cache::Cache;
