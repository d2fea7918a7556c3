//! What sets a window's frame rate.
//!
//! Where a frame waits does not tell: under vsync, the wait for the device includes the device's own wait for the
//! screen. So each side is judged by the share of the frame for which it is busy.

use std::fmt;

use serde::Serialize;

/// The side that sets the pace is busy for at least this share of a frame.
const BUSY_SHARE: f64 = 0.75;
/// A frame this near the screen's period is held to it.
const REFRESH_TOLERANCE: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Limit {
    Cpu,
    Gpu,
    Presentation,
}

/// Medians, in milliseconds.
#[derive(Clone, Copy)]
pub(super) struct Load {
    pub(super) frame: f64,
    /// The frame thread, less all its waits.
    pub(super) cpu: f64,
    pub(super) gpu: f64,
    /// The screen's period, if frames wait for it.
    pub(super) refresh: Option<f64>,
}

impl Load {
    pub(super) fn limit(self) -> Limit {
        let is_held = self.refresh.is_some_and(|period| (self.frame / period - 1.0).abs() < REFRESH_TOLERANCE);
        if is_held || self.cpu.max(self.gpu) < BUSY_SHARE * self.frame {
            Limit::Presentation
        } else if self.cpu > self.gpu {
            Limit::Cpu
        } else {
            Limit::Gpu
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Cpu => "the CPU",
            Self::Gpu => "the GPU",
            Self::Presentation => "presentation",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_busiest_side_is_the_limit_unless_both_idle_or_the_screen_holds_them() {
        let limit = |frame, cpu, gpu, refresh| Load { frame, cpu, gpu, refresh }.limit();
        assert_eq!(limit(0.30, 0.29, 0.25, None), Limit::Cpu);
        assert_eq!(limit(2.0, 0.3, 1.9, None), Limit::Gpu);
        assert_eq!(limit(1.0, 0.3, 0.4, None), Limit::Presentation);
        assert_eq!(limit(16.6, 0.3, 15.0, Some(16.67)), Limit::Presentation);
        assert_eq!(limit(33.3, 0.3, 31.0, Some(16.67)), Limit::Gpu);
    }
}
