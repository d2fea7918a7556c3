//! A crowd outgrows the processor's cache, and a loop over it then mostly waits for memory.

const CACHE_LINE: usize = 64;
/// Past this, the processor has seen where the reads are going.
const MOST_BYTES: usize = 1024;

/// Starts fetching `value` into the cache. It is only a hint.
#[inline(always)]
pub fn prefetch<T: ?Sized>(value: &T) {
    for offset in (0..size_of_val(value).min(MOST_BYTES)).step_by(CACHE_LINE) {
        fetch_line(std::ptr::from_ref(value).cast::<i8>().wrapping_add(offset));
    }
}

#[inline(always)]
fn fetch_line(_address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and the instruction neither faults nor changes memory.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address);
    }
}
