//! What each thread is nested in, which decides whom it may help and who may help it.

use std::cell::Cell;
use std::ptr;

use crate::board::Board;

/// What a thread is working for. The batches that it starts inherit this.
#[derive(Clone, Copy)]
pub(crate) struct Lineage {
    /// The board that `slots` refers to, since a job may use another pool.
    pub(crate) board: *const Board,
    /// A bit for each batch that cannot finish before the thread's present job does.
    pub(crate) slots: u64,
    pub(crate) background: bool,
}

impl Lineage {
    const NONE: Self = Self { board: ptr::null(), slots: 0, background: false };

    #[inline]
    pub(crate) fn current() -> Self {
        LINEAGE.get()
    }

    #[inline]
    pub(crate) fn during<R>(self, work: impl FnOnce() -> R) -> R {
        struct Restore(Lineage);
        impl Drop for Restore {
            #[inline]
            fn drop(&mut self) {
                LINEAGE.set(self.0);
            }
        }
        let _restore = Restore(LINEAGE.replace(self));
        work()
    }
}

thread_local! {
    // A nested call may come through any reference to the pool, so only the thread can know what it is nested in.
    static LINEAGE: Cell<Lineage> = const { Cell::new(Lineage::NONE) };
}

/// Runs `job` so that the batches it starts count as background work.
pub(crate) fn as_background(job: impl FnOnce()) {
    Lineage { background: true, ..Lineage::NONE }.during(job);
}
