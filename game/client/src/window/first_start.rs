//! The graphics that a newcomer starts with, chosen from the kind of device.

use storm_render::DeviceReport;
use storm_settings::{Graphics, Quality};

/// The least memory of a card, in MiB, for `high` and for `ultra`. Cards report a little less than they are sold with.
const HIGH_MEMORY: u64 = 2_800;
const ULTRA_MEMORY: u64 = 11_000;
/// It costs a real device next to nothing.
const LEAST_ANISOTROPY: u32 = 8;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Software,
    Integrated,
    /// With so many MiB.
    Discrete(u64),
}

impl Kind {
    pub(super) fn of(device: &DeviceReport) -> Self {
        match () {
            () if device.is_software => Self::Software,
            () if device.is_discrete => Self::Discrete(device.memory_mb),
            () => Self::Integrated,
        }
    }
}

/// Sets `graphics` to suit the device with this `name`, and says so.
pub(super) fn suit(graphics: &mut Graphics, kind: Kind, name: &str) -> String {
    let (quality, reason) = match kind {
        Kind::Software => (Quality::Low, "a software device"),
        Kind::Integrated => (Quality::Medium, "integrated graphics"),
        Kind::Discrete(..HIGH_MEMORY) => (Quality::Medium, "a card with little memory"),
        Kind::Discrete(..ULTRA_MEMORY) => (Quality::High, "a graphics card"),
        Kind::Discrete(_) => (Quality::Ultra, "a card with much memory"),
    };
    *graphics = graphics.clone().at(quality);
    let mut filtering = String::new();
    if !matches!(kind, Kind::Software) {
        graphics.anisotropy = graphics.anisotropy.max(LEAST_ANISOTROPY);
        filtering = format!(" with {}x filtering", graphics.anisotropy);
    }
    format!("Graphics are set to {quality:?}{filtering}, for {reason}: {name}. Settings can change that.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_device_gets_its_preset_and_every_real_one_gets_filtering() {
        for (kind, quality, anisotropy) in [
            (Kind::Software, Quality::Low, 1),
            (Kind::Integrated, Quality::Medium, 8),
            (Kind::Discrete(2_048), Quality::Medium, 8),
            (Kind::Discrete(7_900), Quality::High, 8),
            (Kind::Discrete(20_000), Quality::Ultra, 16),
        ] {
            let mut graphics = Graphics::default();
            assert!(suit(&mut graphics, kind, "a name").contains(&format!("{quality:?}")));
            assert_eq!(graphics, Graphics { anisotropy, ..Graphics::default().at(quality) });
        }
    }
}
