//! What the user asks of a frame.

/// Axes run from -1 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    /// Backwards if negative.
    pub forward: f32,
    /// To the right.
    pub sideways: f32,
    /// To the right.
    pub turn: f32,
    /// Looks up.
    pub tilt: f32,
    /// Swings the camera round the body, to look to the right.
    pub swing: f32,
    /// Brings the camera nearer.
    pub approach: f32,
    /// Puts the camera back behind the body.
    pub resets_camera: bool,
    /// Charges a jump; in flight, rises.
    pub jump: bool,
    /// In flight.
    pub sink: bool,
    /// Instead of running; in flight, fast.
    pub walk: bool,
    /// Set when keys were let go for the user, who did not mean a jump by it.
    pub was_interrupted: bool,
    /// Degrees to the right and up, from the mouse.
    pub look: [f32; 2],
    /// Whether the mouse swings the camera round the body, instead of turning both.
    pub orbits: bool,
    /// Notches of the wheel, away from the user.
    pub zoom: f32,
    /// Where the user clicked, in shares of the screen's width and height.
    pub click: Option<[f32; 2]>,
}

/// Of the keys that tilt and swing the view, and that turn it in flight.
pub(crate) const DEGREES_PER_SECOND: f32 = 90.0;
