//! A loop over more than the processor's cache holds mostly waits for memory.

const CACHE_LINE: usize = 64;
/// Past this, the processor has seen where the reads are going.
const MOST_BYTES: usize = 1024;

/// Starts fetching `value` into the cache. It is only a hint.
#[inline(always)]
pub fn prefetch<T: ?Sized>(value: &T) {
    fetch(std::ptr::from_ref(value).cast(), size_of_val(value).min(MOST_BYTES));
}

/// Starts fetching as much as `bytes` holds, from `distance` further on. That may be past the end of anything, and no
/// page is read from disk.
#[inline(always)]
pub fn prefetch_ahead(bytes: &[u8], distance: usize) {
    fetch(bytes.as_ptr().wrapping_add(distance).cast(), bytes.len());
}

#[inline(always)]
fn fetch(start: *const i8, length: usize) {
    for offset in (0..length).step_by(CACHE_LINE) {
        fetch_line(start.wrapping_add(offset));
    }
}

#[inline(always)]
fn fetch_line(_address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and the instruction neither faults nor changes memory.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: every 64-bit ARM has the instruction, which neither faults nor changes memory.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) _address, options(nostack, readonly, preserves_flags));
    }
}
