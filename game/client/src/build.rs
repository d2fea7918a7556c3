//! Which build is running, and on what: the head of `doctor`'s report and of a bench's.

use std::env::consts::{ARCH, OS};

use serde::Serialize;

#[derive(Default, Serialize)]
pub(crate) struct Build {
    pub(crate) version: &'static str,
    pub(crate) commit: &'static str,
    pub(crate) system: String,
    pub(crate) cores: usize,
}

impl Build {
    pub(crate) fn new(commit: &'static str) -> Self {
        Self { version: env!("CARGO_PKG_VERSION"), commit, system: format!("{OS} {ARCH}"), cores: storm_jobs::cores() }
    }
}
