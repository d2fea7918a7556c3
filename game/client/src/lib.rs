//! An Asheron's Call client built for frame rate.
