//! Keeps what is made from records, and warns once of what cannot be made.

mod cache;
mod warnings;

pub use crate::cache::Cache;
pub use crate::warnings::{Warnings, warn_if_failed};
