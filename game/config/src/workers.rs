//! How many threads a program runs.

/// A frame has too little work for more, and loading is soon bound by its uploads.
const MOST_DEFAULT_WORKERS: usize = 8;

/// The client's workers unless it is told otherwise: one for each core, up to 8.
pub fn default_workers() -> usize {
    storm_jobs::cores().min(MOST_DEFAULT_WORKERS)
}
