//! Two builds, interleaved, and how each stage has changed.

mod interval;
mod report;
mod round;

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use storm_launch::Interrupt;

pub use self::interval::USUAL_ROUNDS;
pub use self::report::Comparison;
use self::report::ensure_comparable;
use crate::progress;

/// Has the old and the new of `programs` each run a bench with `options`, so many times.
pub fn compare(programs: [&Path; 2], options: &[OsString], rounds: u16, interrupt: &Interrupt) -> Result<Comparison> {
    let (mut done, bar) = (Vec::new(), progress::bar("rounds", rounds.into()));
    for round in 0..usize::from(rounds) {
        let results = round::run(programs, options, round % 2, interrupt);
        // Ctrl+C reaches the builds too, and is then why they failed.
        done.push(interrupt.check().and(results)?);
        if round == 0 {
            ensure_comparable(&done, rounds)?;
        }
        bar.inc(1);
    }
    Ok(Comparison::new(programs, &done))
}
