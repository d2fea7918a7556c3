//! The work that the criterion benches and the `ratios` program share. It is no interface for other crates.

pub mod crowd;
pub mod demo;
pub mod jobs;
pub mod scene;
