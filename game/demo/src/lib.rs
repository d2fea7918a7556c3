//! Generates the demo world as dat files.
