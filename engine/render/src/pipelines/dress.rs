//! Which effects a surface's own shaders have in them.

use storm_effects::Effects;

/// Chosen for each view, so that a room pays nothing for the sun, nor the street at noon for lamps. All but the first
/// also mark what glows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::VariantArray)]
pub(crate) enum Dress {
    #[default]
    Original,
    Glowing,
    Shadowed,
    Lamplit,
    ShadowedAndLamplit,
}

impl Dress {
    pub(crate) fn with(shadows: bool, lamps: bool, bloom: bool) -> Self {
        match (shadows, lamps) {
            (true, true) => Self::ShadowedAndLamplit,
            (true, false) => Self::Shadowed,
            (false, true) => Self::Lamplit,
            (false, false) if bloom => Self::Glowing,
            (false, false) => Self::Original,
        }
    }

    pub(super) fn is_used(self, effects: Effects) -> bool {
        match self {
            Self::Original => true,
            Self::Glowing => effects.bloom,
            Self::Shadowed => effects.shadows,
            Self::Lamplit => effects.lamps,
            Self::ShadowedAndLamplit => effects.shadows && effects.lamps,
        }
    }
}
