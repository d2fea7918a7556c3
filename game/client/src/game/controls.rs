//! What the user asks of a frame.

/// Axes run from -1 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Controls {
    pub(crate) forward: f32,
    pub(crate) sideways: f32,
    pub(crate) turn: f32,
    pub(crate) tilt: f32,
    pub(crate) jump: bool,
    pub(crate) sink: bool,
    pub(crate) walk: bool,
    /// Set when keys were let go for the user, who did not mean a jump by it.
    pub(crate) was_interrupted: bool,
    /// Degrees to the right and up, from the mouse.
    pub(crate) look: [f32; 2],
    /// Whether the mouse swings the camera round the body, instead of turning both.
    pub(crate) orbits: bool,
    /// Notches of the wheel, away from the user.
    pub(crate) zoom: f32,
    /// Where the user clicked, in pixels.
    pub(crate) click: Option<[f32; 2]>,
}

/// Of the keys that tilt the view, and that turn it in flight.
pub(super) const DEGREES_PER_SECOND: f32 = 90.0;
