//! A client with no window is one of many, and takes no more memory than it uses.

/// Huge pages make frames faster, but round each of the allocator's regions up to 2 MiB.
pub(crate) fn refuse_huge_pages() {
    // SAFETY: it takes no pointer, and only changes how this process's pages are backed. A refusal changes nothing.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::prctl(libc::PR_SET_THP_DISABLE, 1_usize, 0_usize, 0_usize, 0_usize);
    }
}
