//! Measures what a thread asks of the heap. By thread, because tests run beside each other.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

/// What a thread has allocated.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    /// How many times.
    pub allocations: usize,
    /// The bytes of all of them.
    pub bytes: usize,
    /// The bytes that it has allocated and not freed.
    pub held: isize,
    /// The most that `held` has been.
    pub peak: isize,
}

const NOTHING: Usage = Usage { allocations: 0, bytes: 0, held: 0, peak: 0 };

thread_local! {
    static USAGE: Cell<Usage> = const { Cell::new(NOTHING) };
}

/// The system's allocator, counted. A test binary that measures makes this its `#[global_allocator]`.
pub struct Counting;

// SAFETY: Both calls go to the system's allocator unchanged, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Usage { allocations, bytes, held, peak } = USAGE.get();
        let held = held + layout.size() as isize;
        USAGE.set(Usage { allocations: allocations + 1, bytes: bytes + layout.size(), held, peak: peak.max(held) });
        // SAFETY: The caller keeps the contract, which is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        USAGE.set(Usage { held: USAGE.get().held - layout.size() as isize, ..USAGE.get() });
        // SAFETY: The pointer came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// This thread's usage since it began.
///
/// # Panics
/// If [`Counting`] is not the global allocator, which would make every measurement zero.
pub fn so_far() -> Usage {
    let before = USAGE.get();
    drop(black_box(Box::new(0_u8)));
    assert!(USAGE.replace(before).allocations > before.allocations, "`Counting` must be the global allocator");
    before
}

/// Runs `job`, and says what it alone allocated on this thread.
pub fn measure<T>(job: impl FnOnce() -> T) -> (T, Usage) {
    let before = so_far();
    USAGE.set(NOTHING);
    let (result, own) = (job(), USAGE.get());
    USAGE.set(Usage {
        allocations: before.allocations + own.allocations,
        bytes: before.bytes + own.bytes,
        held: before.held + own.held,
        peak: before.peak.max(before.held + own.peak),
    });
    (result, own)
}

/// How many times `job` allocates on this thread.
pub fn allocations(job: impl FnOnce()) -> usize {
    measure(job).1.allocations
}

/// Runs `job`.
///
/// # Panics
/// If it ever holds more than `cap` bytes.
#[track_caller]
pub fn capped<T>(cap: usize, job: impl FnOnce() -> T) -> T {
    let (result, Usage { peak, .. }) = measure(job);
    assert!(peak as usize <= cap, "{peak} bytes were held, over the cap of {cap}");
    result
}
