//! Inspects Asheron's Call dat files.
