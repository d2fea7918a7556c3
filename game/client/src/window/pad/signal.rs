//! What a gamepad says.

use serde::Deserialize;

/// By their places on an Xbox pad or a Steam Deck.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(in crate::window) enum Button {
    A,
    B,
    X,
    Y,
    Up,
    Down,
    Left,
    Right,
    LB,
    RB,
    LT,
    RT,
    L3,
    R3,
    View,
    Start,
}

/// To the right, and away from the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(in crate::window) enum Axis {
    LeftX,
    LeftY,
    RightX,
    RightY,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub(in crate::window) enum Signal {
    Press(Button),
    Release(Button),
    /// From -1 to 1, with no dead zone.
    Tilt(Axis, f32),
    Unplug,
}

impl Button {
    pub(super) const COUNT: usize = Self::Start as usize + 1;

    /// As a player is shown it.
    pub(super) fn cap(self) -> String {
        match self {
            Self::Up => "↑".into(),
            Self::Down => "↓".into(),
            Self::Left => "←".into(),
            Self::Right => "→".into(),
            _ => format!("{self:?}"),
        }
    }
}
