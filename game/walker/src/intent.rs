//! What moves a player.

/// What the user asks for. The axes run from -1 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Intent {
    /// Backwards if negative.
    pub forward: f32,
    /// To the right.
    pub sideways: f32,
    /// To the right.
    pub turn: f32,
    /// Instead of running.
    pub walk: bool,
    /// Holding charges a jump, and letting go makes it.
    pub jump_held: bool,
}
