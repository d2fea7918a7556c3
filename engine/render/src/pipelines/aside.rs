//! The pipelines of the effects that draw beside the layers: each into one image, with no stencil.

use std::ffi::CStr;

use ash::vk;
use storm_effects::Effects;

use super::kind::Writes;
use super::{Dress, Mode, PREMULTIPLIED, REPLACED, Recipe, Vertices};
use crate::device::Owned;
use crate::error::Result;
use crate::shadow_maps::SHADOW_FORMAT;
use crate::targets::Scratch;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub(crate) enum Aside {
    Caster,
    CutCaster,
    GroundCaster,
    LampGrid,
    Ranges,
    Shade,
    Darken,
    Contact,
    MirroredSky,
    Glowing,
    Shrink,
    Grow,
    Bloom,
    Smoothing,
    SmoothingAndBloom,
    PortalSpace,
    Sharpening,
}

impl Aside {
    pub(super) fn is_used(self, effects: Effects) -> bool {
        match self {
            Self::Caster | Self::CutCaster | Self::GroundCaster => effects.shadows,
            Self::LampGrid => effects.lamps,
            Self::Ranges | Self::Shade | Self::Darken | Self::Contact => effects.occlusion,
            Self::MirroredSky => effects.water,
            Self::Glowing | Self::Shrink | Self::Grow | Self::Bloom => effects.bloom,
            Self::Smoothing => effects.smoothing,
            Self::SmoothingAndBloom => effects.smoothing && effects.bloom,
            Self::PortalSpace => effects.portal_space,
            Self::Sharpening => effects.sharpening,
        }
    }

    fn shaders(self) -> (&'static CStr, Option<&'static CStr>) {
        let over_all = |fragment: &'static CStr| (c"cover_vertex", Some(fragment));
        match self {
            Self::Caster => (c"caster_vertex", None),
            Self::CutCaster => (c"cut_caster_vertex", Some(c"cut_caster_fragment")),
            Self::GroundCaster => (c"ground_caster_vertex", None),
            Self::LampGrid => over_all(c"lamp_grid_fragment"),
            Self::Ranges => over_all(c"ranges_fragment"),
            Self::Shade => over_all(c"shade_fragment"),
            Self::Darken => over_all(c"darken_fragment"),
            Self::Contact => (c"contact_vertex", Some(c"contact_fragment")),
            Self::MirroredSky => (c"mirrored_sky_vertex", Some(c"blended_fragment")),
            Self::Glowing => over_all(c"glowing_fragment"),
            Self::Shrink => over_all(c"shrink_fragment"),
            Self::Grow => over_all(c"grow_fragment"),
            Self::Bloom => over_all(c"bloom_fragment"),
            Self::Smoothing => over_all(c"smoothing_fragment"),
            Self::SmoothingAndBloom => over_all(c"smoothing_and_bloom_fragment"),
            Self::PortalSpace => over_all(c"portal_space_fragment"),
            Self::Sharpening => over_all(c"sharpening_fragment"),
        }
    }

    fn vertices(self) -> Vertices {
        if matches!(self, Self::Caster | Self::CutCaster | Self::MirroredSky) { Vertices::Mesh } else { Vertices::None }
    }

    /// The format of its colours and how it writes them; `None` for a shadow map's.
    fn colours(self, picture: vk::Format) -> Option<(vk::Format, Writes)> {
        match self {
            Self::Caster | Self::CutCaster | Self::GroundCaster => None,
            Self::LampGrid => Some((Scratch::LampGrid.format(picture), REPLACED)),
            Self::Ranges | Self::Shade => Some((Scratch::Ranges.format(picture), REPLACED)),
            Self::Darken | Self::Contact | Self::MirroredSky | Self::Grow => Some((picture, PREMULTIPLIED)),
            _ => Some((picture, REPLACED)),
        }
    }
}

impl Recipe<'_> {
    pub(super) fn build_aside(&self, aside: Aside) -> Result<Owned<vk::Pipeline>> {
        let reads_samples = matches!(aside, Aside::Ranges | Aside::Darken | Aside::Contact);
        let mode = if reads_samples && self.targets.samples.as_raw() > 1 { Mode::Multisampled } else { Mode::Plain };
        let has_samples = matches!(aside, Aside::Darken | Aside::Contact);
        let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(if has_samples {
            self.targets.samples
        } else {
            vk::SampleCountFlags::TYPE_1
        });
        let cull_mode = match aside {
            // A mirror turns faces round.
            Aside::MirroredSky => vk::CullModeFlags::FRONT,
            // So does a map. Land shades only what lies behind a slope that is turned from the sun, so flat land costs nothing.
            Aside::GroundCaster => vk::CullModeFlags::BACK,
            // Both sides of the rest cast shadows, since a building's shell has no inside.
            _ => vk::CullModeFlags::NONE,
        };
        let raster = vk::PipelineRasterizationStateCreateInfo::default().cull_mode(cull_mode).line_width(1.0);
        let (formats, writes) = aside.colours(self.targets.format).unzip();
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(formats.is_none())
            .depth_write_enable(formats.is_none())
            .depth_compare_op(vk::CompareOp::LESS);
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(writes.as_slice());
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(formats.as_slice())
            .depth_attachment_format(if formats.is_none() { SHADOW_FORMAT } else { vk::Format::UNDEFINED });
        let info = vk::GraphicsPipelineCreateInfo::default()
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .push_next(&mut rendering);
        self.finish(info, aside.shaders(), (mode, false, Dress::Original), aside.vertices())
    }
}
