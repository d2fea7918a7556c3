//! How many threads a program runs.

/// A frame has too little work for more, and loading is soon bound by its uploads.
const MOST_DEFAULT_WORKERS: usize = 8;

/// How many threads can run at once; 1 if the system does not say.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The client's workers unless it is told otherwise: one for each core, up to 8.
pub fn default_workers() -> usize {
    cores().min(MOST_DEFAULT_WORKERS)
}
