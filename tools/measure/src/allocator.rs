//! mimalloc, with a count that `bench` can switch on.

use std::alloc::{GlobalAlloc, Layout};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use mimalloc::MiMalloc;

/// The program's allocator.
#[derive(Default)]
pub struct CountingAllocator {
    /// Off outside measured frames, so that loading threads do not fight over the count.
    is_counting: AtomicBool,
    count: AtomicU64,
}

impl CountingAllocator {
    /// Not yet counting.
    pub const fn new() -> Self {
        Self { is_counting: AtomicBool::new(false), count: AtomicU64::new(0) }
    }

    /// Returns freed pages to the system. By itself mimalloc does that only while it is being used.
    pub fn give_back() {
        unsafe extern "C" {
            safe fn mi_collect(is_forced: bool);
        }
        mi_collect(true);
    }

    /// Runs `body`, and counts the allocations that any thread makes meanwhile.
    pub(crate) fn count_during<T>(&self, body: impl FnOnce() -> T) -> (T, u64) {
        self.is_counting.store(true, Relaxed);
        let result = body();
        self.is_counting.store(false, Relaxed);
        (result, self.count.swap(0, Relaxed))
    }

    #[inline]
    fn counted(&self) -> MiMalloc {
        if self.is_counting.load(Relaxed) {
            self.count.fetch_add(1, Relaxed);
        }
        MiMalloc
    }
}

// SAFETY: every call goes to mimalloc unchanged.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract is mimalloc's.
        unsafe { self.counted().alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        unsafe { self.counted().alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        unsafe { self.counted().realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { MiMalloc.dealloc(pointer, layout) }
    }
}
