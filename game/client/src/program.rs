//! The executable, as the library sees it.

use storm_measure::CountingAllocator;

/// What only the executable knows of itself.
#[derive(Clone, Copy)]
pub struct Program<'a> {
    /// Its global allocator.
    pub allocator: &'a CountingAllocator,
    /// The commit that it was built from.
    pub commit: &'static str,
}
