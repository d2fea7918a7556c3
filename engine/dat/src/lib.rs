//! Asheron's Call dat files: the memory-mapped container, its records and a writer.
