//! The `portalstorm` program.

use std::process::ExitCode;

use portalstorm::CountingAllocator;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator::new();

fn main() -> ExitCode {
    portalstorm::run(&ALLOCATOR)
}
