//! A work-stealing job graph.
