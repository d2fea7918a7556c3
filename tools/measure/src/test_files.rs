//! The files that this crate's tests draw.

/// Where the integration tests keep the demo world too: under `target/tmp`.
pub(crate) fn demo_folder() -> std::path::PathBuf {
    let cache = std::env::current_exe().unwrap().ancestors().nth(3).unwrap().join("tmp");
    storm_demo::cached(&cache, storm_demo::Scale::Normal, &storm_jobs::Pool::new(1)).unwrap()
}
