//! Portalstorm's benchmarks.
