//! Geometry against values that other programs computed or the original client printed.

mod places;
mod rooms;
mod terrain;
