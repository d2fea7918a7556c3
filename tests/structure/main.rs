//! Holds the code to the map in docs/architecture.md: what each crate never knows, and no circles among modules.

mod circles;
mod crates;
mod modules;
mod tests_run;
mod workspace;
