//! What sets each pipeline apart.

use std::ffi::CStr;

use ash::vk::{self, CompareOp, StencilOp};
use storm_assets::Cover;
use storm_effects::Effects;

use super::vertices::Vertices;

/// The stencil's low bits hold the pixel's layer.
pub(crate) const LAYER_BITS: u32 = 0x0F;
/// Set where a doorway has won, until the punch moves the pixel on.
pub(crate) const MARK_BIT: u32 = 0x80;

pub(super) type Writes = vk::PipelineColorBlendAttachmentState;

pub(crate) const PREMULTIPLIED: Writes = Writes {
    blend_enable: vk::TRUE,
    src_color_blend_factor: vk::BlendFactor::ONE,
    dst_color_blend_factor: vk::BlendFactor::ONE_MINUS_SRC_ALPHA,
    color_blend_op: vk::BlendOp::ADD,
    src_alpha_blend_factor: vk::BlendFactor::ZERO,
    dst_alpha_blend_factor: vk::BlendFactor::ONE,
    alpha_blend_op: vk::BlendOp::ADD,
    color_write_mask: vk::ColorComponentFlags::RGBA,
};
pub(crate) const REPLACED: Writes = Writes { blend_enable: vk::FALSE, ..PREMULTIPLIED };
const UNTOUCHED: Writes = Writes { color_write_mask: vk::ColorComponentFlags::empty(), ..REPLACED };
const GLOWING: Writes = Writes {
    dst_alpha_blend_factor: vk::BlendFactor::ONE_MINUS_SRC_ALPHA,
    color_write_mask: vk::ColorComponentFlags::A,
    ..PREMULTIPLIED
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub(crate) enum Kind {
    Detailed,
    Opaque,
    Ground,
    CutOut,
    /// Draws nothing: counts the fragments of a cut-out before its alpha test.
    Ghost,
    Sky,
    Veiled,
    DeadEnd,
    Doorway,
    Punch,
    Seal,
    SealGlazed,
    BlendedCutOut,
    Blended,
    Tint,
    Water,
    /// The second level of a part that is near a change of detail.
    Fade,
    /// The soft edge of a cut-out.
    Fringe,
    /// Marks what adds light, for bloom.
    Glow,
}

impl From<Cover> for Kind {
    fn from(cover: Cover) -> Self {
        match cover {
            Cover::Detailed => Self::Detailed,
            Cover::Opaque => Self::Opaque,
            Cover::Ground => Self::Ground,
            Cover::CutOut => Self::CutOut,
            Cover::BlendedCutOut => Self::BlendedCutOut,
            Cover::Blended => Self::Blended,
        }
    }
}

impl Kind {
    /// Whether it has a variant for each [`Dress`](super::Dress).
    pub(super) fn is_dressed(self) -> bool {
        use Kind::*;
        matches!(self, Detailed | Opaque | Ground | CutOut | BlendedCutOut | Fade | Fringe)
    }

    /// Whether any pass draws it in that way.
    pub(super) fn is_used(self, effects: Effects, tests_entry: bool, writes_entries: bool) -> bool {
        match self {
            Self::Water => effects.water && !tests_entry && !writes_entries,
            Self::Fade => effects.fades && !writes_entries,
            Self::Fringe => effects.foliage && !writes_entries,
            Self::Glow => effects.bloom && !writes_entries,
            Self::Ghost => !tests_entry,
            Self::Doorway => writes_entries,
            Self::Punch => !tests_entry && writes_entries,
            Self::Seal | Self::SealGlazed | Self::Tint => tests_entry && !writes_entries,
            Self::BlendedCutOut | Self::Blended => !writes_entries,
            _ => true,
        }
    }

    pub(super) fn shaders(self) -> (&'static CStr, Option<&'static CStr>) {
        match self {
            Self::Detailed => (c"mesh_vertex", Some(c"detailed_fragment")),
            Self::Opaque => (c"mesh_vertex", Some(c"opaque_fragment")),
            Self::Ground => (c"ground_vertex", Some(c"ground_fragment")),
            Self::CutOut => (c"mesh_vertex", Some(c"cut_out_fragment")),
            Self::Ghost => (c"mesh_vertex", None),
            Self::Sky => (c"sky_vertex", Some(c"blended_fragment")),
            Self::Veiled => (c"veiled_vertex", Some(c"veiled_fragment")),
            Self::DeadEnd => (c"doorway_vertex", Some(c"dead_end_fragment")),
            Self::Doorway => (c"doorway_vertex", Some(c"doorway_fragment")),
            Self::Punch => (c"doorway_vertex", None),
            Self::Seal => (c"doorway_vertex", Some(c"seal_fragment")),
            Self::SealGlazed => (c"doorway_vertex", Some(c"seal_glazed_fragment")),
            Self::BlendedCutOut => (c"mesh_vertex", Some(c"blended_cut_out_fragment")),
            Self::Blended | Self::Fade => (c"mesh_vertex", Some(c"blended_fragment")),
            Self::Water => (c"ground_vertex", Some(c"water_fragment")),
            Self::Fringe => (c"mesh_vertex", Some(c"fringe_fragment")),
            Self::Glow => (c"glow_vertex", Some(c"glow_fragment")),
            Self::Tint => (c"screen_vertex", Some(c"tint_fragment")),
        }
    }

    /// The reference and write mask are set while recording.
    pub(super) fn depth_and_stencil(self, punches: bool) -> vk::PipelineDepthStencilStateCreateInfo<'static> {
        let (depth, writes_depth, compare_op, compare_mask, pass_op) = match self {
            Self::Detailed | Self::Opaque | Self::CutOut | Self::BlendedCutOut | Self::Ground => {
                (CompareOp::GREATER_OR_EQUAL, true, CompareOp::EQUAL, LAYER_BITS, StencilOp::KEEP)
            }
            Self::Ghost | Self::Sky | Self::Veiled | Self::Blended | Self::Fade | Self::Glow => {
                (CompareOp::GREATER_OR_EQUAL, false, CompareOp::EQUAL, LAYER_BITS, StencilOp::KEEP)
            }
            // The ground's own vertex shader gives the very same depths.
            Self::Water => (CompareOp::EQUAL, false, CompareOp::EQUAL, LAYER_BITS, StencilOp::KEEP),
            // Which leaves out the pixels that the cut-out itself has won.
            Self::Fringe => (CompareOp::GREATER, false, CompareOp::EQUAL, LAYER_BITS, StencilOp::KEEP),
            Self::Tint => (CompareOp::ALWAYS, false, CompareOp::EQUAL, LAYER_BITS, StencilOp::KEEP),
            Self::DeadEnd | Self::Doorway => {
                (CompareOp::GREATER, true, CompareOp::EQUAL, LAYER_BITS, StencilOp::REPLACE)
            }
            // Flipping the bits in which this layer and the next differ, and the mark, is one operation.
            Self::Punch => (CompareOp::ALWAYS, punches, CompareOp::EQUAL, LAYER_BITS | MARK_BIT, StencilOp::INVERT),
            Self::Seal | Self::SealGlazed => (CompareOp::ALWAYS, true, CompareOp::LESS, LAYER_BITS, StencilOp::REPLACE),
        };
        let stencil = vk::StencilOpState { compare_op, compare_mask, pass_op, ..Default::default() };
        vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(writes_depth)
            .depth_compare_op(depth)
            .stencil_test_enable(true)
            .front(stencil)
            .back(stencil)
    }

    /// How it writes the colour, the entry image and the probe.
    pub(super) fn writes(self) -> [Writes; 3] {
        match self {
            Self::Detailed | Self::Opaque | Self::CutOut | Self::Ground | Self::DeadEnd => {
                [REPLACED, UNTOUCHED, REPLACED]
            }
            Self::Sky | Self::Veiled | Self::Blended | Self::Tint | Self::Water | Self::Fade | Self::Fringe => {
                [PREMULTIPLIED, UNTOUCHED, UNTOUCHED]
            }
            Self::Glow => [GLOWING, UNTOUCHED, UNTOUCHED],
            Self::BlendedCutOut => [PREMULTIPLIED, UNTOUCHED, REPLACED],
            Self::Doorway => [REPLACED; 3],
            Self::Ghost | Self::Punch | Self::Seal | Self::SealGlazed => [UNTOUCHED; 3],
        }
    }

    pub(super) fn vertices(self) -> Vertices {
        match self {
            Self::Ground | Self::Water | Self::Tint => Vertices::None,
            Self::Veiled => Vertices::Veiled,
            Self::DeadEnd | Self::Doorway | Self::Punch | Self::Seal | Self::SealGlazed => Vertices::Doorway,
            _ => Vertices::Mesh,
        }
    }
}
