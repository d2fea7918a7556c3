//! The scripts that a model can name. `life` makes their records.

use strum::VariantArray;

/// What a Setup runs from the moment it appears.
#[derive(Clone, Copy, VariantArray)]
pub(crate) enum Script {
    Hearth = 1,
    Brazier,
    Chimney,
    Fountain,
    Shrine,
    Anvil,
    Portal,
    Sparkler,
    FlameTrail,
    FrostTrail,
    Lifestone,
}

impl Script {
    pub(crate) fn id(self) -> u32 {
        0x3300_0000 + self as u32
    }
}
