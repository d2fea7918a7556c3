//! Warnings about what cannot be made.

use std::fmt::Display;

use parking_lot::Mutex;
use rustc_hash::FxHashSet;

/// After this many different warnings, they may come again.
const MOST_REMEMBERED: usize = 4096;

/// For a fault that costs one thing and lets the rest go on.
pub fn warn_if_failed<T>(result: Result<T, impl Display>) -> Option<T> {
    result.inspect_err(|error| tracing::warn!("{error}")).ok()
}

/// The warnings that have been given. One missing record or one full heap can spoil hundreds of things.
#[derive(Debug, Default)]
pub struct Warnings(Mutex<FxHashSet<String>>);

impl Warnings {
    /// As [`warn_if_failed`], but silent about a fault that it has already named.
    pub fn once<T>(&self, result: Result<T, impl Display>) -> Option<T> {
        let warn = |message: String| {
            let mut given = self.0.lock();
            if given.len() == MOST_REMEMBERED {
                given.clear();
            }
            if given.insert(message.clone()) {
                tracing::warn!("{message}");
            }
        };
        result.map_err(|error| warn(error.to_string())).ok()
    }
}
