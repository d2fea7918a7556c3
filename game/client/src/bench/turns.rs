//! How two builds share a machine under `bench ab`: each runs a few frames while the other waits.
//!
//! The speed of a shared or hot machine drifts by more within a second than most changes are worth. Turns of a few
//! milliseconds give both builds the same drift.

use std::io::{self, Write};

use anyhow::{Result, ensure};

/// Set for a build that is to take turns.
pub(super) const VARIABLE: &str = "PORTALSTORM_BENCH_TURNS";
/// The line that a build prints when it is waiting. Any line on its standard input lets it go on.
pub(super) const WAITING: &str = "waiting";
/// The first frames of a turn find the caches cold, and are too few of these to move a median.
const FRAMES: u32 = 50;

#[derive(Clone, Copy)]
pub(super) struct Turns {
    are_taken: bool,
}

impl Turns {
    pub(super) fn from_environment() -> Self {
        Self { are_taken: std::env::var_os(VARIABLE).is_some() }
    }

    pub(super) fn starts_at(self, frame: u32) -> bool {
        self.are_taken && frame.is_multiple_of(FRAMES)
    }

    pub(super) fn wait(self) -> Result<()> {
        writeln!(io::stdout(), "{WAITING}")?;
        ensure!(io::stdin().read_line(&mut String::new())? > 0, "${VARIABLE} is set, but nothing gives out turns");
        Ok(())
    }
}
