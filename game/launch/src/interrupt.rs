//! A request to end the program, which long work looks for.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

/// Whether the program has been asked to end. Its clones share that.
#[derive(Clone, Default)]
pub struct Interrupt(Arc<OnceLock<(i32, Instant)>>);

impl Interrupt {
    /// Gives the time since the first request, whose signal is the one that counts.
    pub fn raise(&self, signal: i32) -> Duration {
        self.0.get_or_init(|| (signal, Instant::now())).1.elapsed()
    }

    /// For work that ends in its own way.
    pub fn is_raised(&self) -> bool {
        self.0.get().is_some()
    }

    /// For work that is worth nothing unfinished.
    pub fn check(&self) -> Result<()> {
        ensure!(!self.is_raised(), "interrupted");
        Ok(())
    }

    /// What a shell reports of a program that the request has killed.
    pub fn exit_code(&self) -> Option<u8> {
        self.0.get().map(|&(signal, _)| 128 + signal as u8)
    }
}
