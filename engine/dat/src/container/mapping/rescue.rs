//! Surviving SIGBUS, which comes of reading a mapped page that was cut off or whose disk has gone.
//!
//! The handler lays zeros over the whole of that map, and the read goes on. A signal's handler belongs to the process
//! and is handed nothing, so this is the one place with global state.

use std::ffi::{c_int, c_void};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::{mem, ptr};

/// The handler may take this lock: it runs on the thread that read a map, and no thread reads one while holding it.
static MAPS: Mutex<Vec<Range<usize>>> = Mutex::new(Vec::new());
static EARLIER_ACTION: OnceLock<libc::sigaction> = OnceLock::new();

fn maps() -> MutexGuard<'static, Vec<Range<usize>>> {
    MAPS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Must be dropped before its map is.
#[derive(Debug)]
pub(super) struct Watch(Range<usize>);

impl Watch {
    pub(super) fn over(map: &memmap2::Mmap) -> Self {
        // SAFETY: all zeros are a valid `sigaction`, and the handler has the signature that SA_SIGINFO calls for.
        EARLIER_ACTION.get_or_init(|| unsafe {
            let [mut ours, mut earlier]: [libc::sigaction; 2] = mem::zeroed();
            (ours.sa_sigaction, ours.sa_flags) = (handle as *const () as usize, libc::SA_SIGINFO | libc::SA_ONSTACK);
            libc::sigaction(libc::SIGBUS, &ours, &mut earlier);
            earlier
        });
        let addresses = map.as_ptr().addr()..map.as_ptr().addr() + map.len();
        maps().push(addresses.clone());
        Self(addresses)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        maps().retain(|map| *map != self.0);
    }
}

extern "C" fn handle(_: c_int, about: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the system hands a handler of SIGBUS a valid record with an address.
    let address = unsafe { (*about).si_addr() }.addr();
    let is_rescued = maps().iter().find(|map| map.contains(&address)).is_some_and(|map| {
        let (start, flags) = (ptr::without_provenance_mut(map.start), libc::MAP_PRIVATE | libc::MAP_ANON);
        // SAFETY: the range is a map of ours, which the lock keeps from being dropped, and it stays readable.
        unsafe { libc::mmap(start, map.len(), libc::PROT_READ, flags | libc::MAP_FIXED, -1, 0) != libc::MAP_FAILED }
    });
    if let (false, Some(earlier)) = (is_rescued, EARLIER_ACTION.get()) {
        // SAFETY: it is the action that the system gave us. The access is repeated, and then meets that one.
        unsafe { libc::sigaction(libc::SIGBUS, earlier, ptr::null_mut()) };
    }
}
