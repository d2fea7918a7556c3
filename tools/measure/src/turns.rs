//! How two builds share a machine under `bench ab`: each runs a few frames while the other waits.
//!
//! The speed of a shared or hot machine drifts by more within a second than most changes are worth. Turns of a few
//! milliseconds give both builds the same drift.

use std::io::{self, Write};

use anyhow::{Result, ensure};

/// Set for a build that is to take turns.
pub(crate) const VARIABLE: &str = "PORTALSTORM_BENCH_TURNS";
/// The line that a build prints when it is waiting. Any line on its standard input lets it go on.
pub(crate) const WAITING: &str = "waiting";
/// The first frames of a turn find the caches cold, and are too few of these to move a median.
pub(crate) const FRAMES: u32 = 50;

/// Whether this build is one of two.
pub(crate) fn are_taken() -> bool {
    std::env::var_os(VARIABLE).is_some()
}

/// Until this build's next turn.
pub(crate) fn wait() -> Result<()> {
    writeln!(io::stdout(), "{WAITING}")?;
    ensure!(io::stdin().read_line(&mut String::new())? > 0, "${VARIABLE} is set, but nothing gives out turns");
    Ok(())
}
