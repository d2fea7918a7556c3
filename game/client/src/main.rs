//! The `portalstorm` program.

use std::process::ExitCode;

use portalstorm::Program;
use storm_measure::CountingAllocator;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator::new();

fn main() -> ExitCode {
    // Asked for here and not in a build script, so that a new commit rebuilds this file alone.
    let commit =
        git_version::git_version!(args = ["--always", "--dirty", "--abbrev=12", "--exclude=*"], fallback = "unknown");
    // SAFETY: no thread has been started.
    unsafe { portalstorm::run(Program { allocator: &ALLOCATOR, commit }) }
}
