//! Which build is running, and on what.

use std::env::consts::{ARCH, OS};

use serde::Serialize;

/// The head of `doctor`'s report and of a bench's.
#[derive(Default, Serialize)]
pub struct Build {
    /// Portalstorm's.
    pub version: &'static str,
    /// What it was built from.
    pub commit: &'static str,
    /// With the processor's kind.
    pub system: String,
    /// Those that the program may use.
    pub cores: usize,
}

impl Build {
    /// Only the executable knows its `commit`.
    pub fn new(commit: &'static str) -> Self {
        Self { version: env!("CARGO_PKG_VERSION"), commit, system: format!("{OS} {ARCH}"), cores: storm_jobs::cores() }
    }
}
