//! The low 16 bits of the commands that the client itself gives or treats specially.

/// The stance at peace.
pub const PEACE: u16 = 0x3D;
/// Stand.
pub const READY: u16 = 0x03;
/// Walk; backwards at a negative speed.
pub const WALK: u16 = 0x05;
/// Run.
pub const RUN: u16 = 0x07;
/// A door or chest is open.
pub const ON: u16 = 0x0B;
/// A door or chest is shut.
pub const OFF: u16 = 0x0C;
/// Turn clockwise.
pub const TURN_RIGHT: u16 = 0x0D;
/// Step to the right.
pub const STEP_RIGHT: u16 = 0x0F;
/// Fall, and lie dead.
pub const DEAD: u16 = 0x11;
/// Be in the air.
pub const FALL: u16 = 0x15;

pub(crate) const WALK_BACK: u16 = 0x06;
pub(crate) const TURN_LEFT: u16 = 0x0E;
pub(crate) const STEP_LEFT: u16 = 0x10;
