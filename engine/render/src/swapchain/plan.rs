//! Which swapchain to ask for, as a function of what the driver offers.

use ash::vk::{self, CompositeAlphaFlagsKHR as Alpha, Format, PresentModeKHR as Mode};

use crate::error::{RenderError, Result};
use crate::surface::Offer;

/// When a finished frame reaches the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PresentMode {
    /// At once, which can tear. Mailbox stands in for it, and only then vsync.
    Immediate,
    /// The newest frame at each refresh, with no limit on the frame rate. Immediate stands in for it, and only then
    /// vsync.
    #[default]
    Mailbox,
    /// One frame for each refresh; see [`Renderer::needs_pacing`](crate::Renderer::needs_pacing).
    Vsync,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    pub(crate) extent: vk::Extent2D,
    pub(crate) format: vk::SurfaceFormatKHR,
    pub(crate) mode: Mode,
    /// Vsync was asked for, and `mode` does not wait.
    pub(crate) needs_pacing: bool,
    pub(super) images: u32,
    pub(super) alpha: Alpha,
    pub(super) transform: vk::SurfaceTransformFlagsKHR,
}

impl Plan {
    /// `None` while the window has no area.
    pub(super) fn new(offer: &Offer, size: [u32; 2], wanted: PresentMode) -> Result<Option<Self>> {
        let can = &offer.can;
        let extent = if can.current_extent.width == u32::MAX && !size.contains(&0) {
            vk::Extent2D {
                width: size[0].max(can.min_image_extent.width).min(can.max_image_extent.width),
                height: size[1].max(can.min_image_extent.height).min(can.max_image_extent.height),
            }
        } else {
            can.current_extent
        };
        if [0, u32::MAX].contains(&extent.width) || extent.height == 0 {
            return Ok(None);
        }
        let ladder: &[Mode] = match wanted {
            // Where the rate must be capped after all, a late frame at least need not wait for the next refresh.
            PresentMode::Immediate => &[Mode::IMMEDIATE, Mode::MAILBOX, Mode::FIFO_RELAXED],
            PresentMode::Mailbox => &[Mode::MAILBOX, Mode::IMMEDIATE, Mode::FIFO_RELAXED],
            // There FIFO waits, inside the call to present, for a callback that a hidden window never gets.
            PresentMode::Vsync if offer.is_wayland => &[Mode::MAILBOX],
            PresentMode::Vsync => &[],
        };
        let mode = ladder.iter().copied().find(|mode| offer.modes.contains(mode)).unwrap_or(Mode::FIFO);
        // Under vsync each spare image is one more frame in the queue, and so one more refresh of lag.
        let spare = u32::from(wanted != PresentMode::Vsync || mode != Mode::FIFO);
        let most_images = if can.max_image_count == 0 { u32::MAX } else { can.max_image_count };
        let alphas = [Alpha::OPAQUE, Alpha::INHERIT, Alpha::PRE_MULTIPLIED];
        Ok(Some(Self {
            extent,
            format: Self::format(offer)?,
            mode,
            needs_pacing: wanted == PresentMode::Vsync && mode != Mode::FIFO,
            images: (can.min_image_count + spare).max(2).min(most_images),
            alpha: (alphas.into_iter().find(|&alpha| can.supported_composite_alpha.contains(alpha)))
                .unwrap_or(Alpha::POST_MULTIPLIED),
            transform: can.current_transform,
        }))
    }

    pub(crate) fn format(offer: &Offer) -> Result<vk::SurfaceFormatKHR> {
        let plain = |format| vk::SurfaceFormatKHR { format, color_space: vk::ColorSpaceKHR::SRGB_NONLINEAR };
        let formats = [Format::B8G8R8A8_UNORM, Format::R8G8B8A8_UNORM, Format::A2B10G10R10_UNORM_PACK32].map(plain);
        (formats.into_iter().find(|format| offer.formats.contains(format)))
            .ok_or_else(|| RenderError::Unsuitable("the window offers no plain colour format".into()))
    }

    /// What the driver does, whatever was asked for.
    pub(crate) fn present_mode(&self) -> PresentMode {
        match self.mode {
            Mode::IMMEDIATE => PresentMode::Immediate,
            Mode::MAILBOX => PresentMode::Mailbox,
            _ => PresentMode::Vsync,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WISHES: [PresentMode; 3] = [PresentMode::Immediate, PresentMode::Mailbox, PresentMode::Vsync];

    fn offer(modes: &[Mode], is_wayland: bool) -> Offer {
        let side = |side: u32| vk::Extent2D { width: side, height: side };
        let can = vk::SurfaceCapabilitiesKHR::default()
            .min_image_count(3)
            .current_extent(side(if is_wayland { u32::MAX } else { 500 }))
            .min_image_extent(side(1))
            .max_image_extent(side(4096));
        let formats = vec![vk::SurfaceFormatKHR::default().format(Format::B8G8R8A8_UNORM)];
        Offer { can, modes: [modes, &[Mode::FIFO]].concat(), formats, is_wayland }
    }

    fn plan(offer: &Offer, wanted: PresentMode) -> Plan {
        Plan::new(offer, [640, 480], wanted).unwrap().unwrap()
    }

    #[test]
    fn the_rate_is_capped_only_if_asked_or_if_the_driver_has_no_other_way() {
        let (at_once, newest, relaxed, queued) = (Mode::IMMEDIATE, Mode::MAILBOX, Mode::FIFO_RELAXED, Mode::FIFO);
        for (modes, expected) in [
            (&[at_once, newest, relaxed][..], [at_once, newest, queued]),
            // AMD on Windows, and MoltenVK.
            (&[relaxed, at_once], [at_once, at_once, queued]),
            (&[at_once], [at_once, at_once, queued]),
            (&[relaxed, newest], [newest, newest, queued]),
            (&[relaxed], [relaxed, relaxed, queued]),
            (&[], [queued; 3]),
        ] {
            let plans = WISHES.map(|wanted| plan(&offer(modes, false), wanted));
            assert_eq!(plans.map(|plan| (plan.mode, plan.needs_pacing)), expected.map(|mode| (mode, false)));
        }
    }

    #[test]
    fn on_wayland_vsync_is_mailbox_and_the_caller_keeps_time() {
        let found = |modes: &[Mode]| {
            WISHES.map(|wanted| plan(&offer(modes, true), wanted)).map(|plan| (plan.mode, plan.needs_pacing))
        };
        assert_eq!(found(&[Mode::MAILBOX]), [(Mode::MAILBOX, false), (Mode::MAILBOX, false), (Mode::MAILBOX, true)]);
        assert_eq!(found(&[]), [(Mode::FIFO, false); 3]);
    }

    #[test]
    fn vsync_has_no_spare_image() {
        for (least, most, expected) in [(3, 0, [4, 4, 3]), (2, 8, [3, 3, 2]), (2, 2, [2; 3]), (1, 0, [2; 3])] {
            let mut offer = offer(&[Mode::IMMEDIATE, Mode::MAILBOX], false);
            (offer.can.min_image_count, offer.can.max_image_count) = (least, most);
            assert_eq!(WISHES.map(|wanted| plan(&offer, wanted).images), expected);
        }
    }

    #[test]
    fn the_size_is_the_drivers_or_else_ours_and_no_area_means_no_swapchain() {
        let width = |offer: &Offer, size| Plan::new(offer, size, WISHES[0]).unwrap().map(|plan| plan.extent.width);
        let (mut fixed, free) = (offer(&[], false), offer(&[], true));
        assert_eq!([[640, 480], [9000, 1], [640, 0]].map(|size| width(&free, size)), [Some(640), Some(4096), None]);
        assert_eq!(width(&fixed, [640, 480]), Some(500));
        fixed.can.current_extent = vk::Extent2D::default();
        assert_eq!(width(&fixed, [640, 480]), None);
    }
}
