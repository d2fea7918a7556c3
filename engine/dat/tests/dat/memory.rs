//! Measures the most heap that a piece of code holds at once.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    /// The bytes that this thread holds, and the most that it has held.
    static HELD: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn record(change: isize) {
    let (held, peak) = HELD.get();
    HELD.set((held + change, peak.max(held + change)));
}

// SAFETY: Both calls go to the system allocator unchanged, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(layout.size() as isize);
        // SAFETY: The caller keeps the contract, which is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        record(-(layout.size() as isize));
        // SAFETY: The pointer came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Runs `job`, and fails if it ever holds more than `cap` bytes.
#[track_caller]
pub(crate) fn capped<T>(cap: usize, job: impl FnOnce() -> T) -> T {
    HELD.set((0, 0));
    let result = job();
    let (_, peak) = HELD.get();
    assert!(peak as usize <= cap, "{peak} bytes were held, over the cap of {cap}");
    result
}

#[test]
#[should_panic(expected = "over the cap")]
fn the_cap_is_enforced() {
    capped(1000, || std::hint::black_box(vec![1_u8; 1001]));
}
