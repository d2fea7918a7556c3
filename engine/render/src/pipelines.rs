//! Every pipeline, built at the start so that nothing compiles in mid-play.

use std::ffi::CStr;
use std::mem::offset_of;
use std::sync::Arc;

use ash::vk::{self, CompareOp, StencilOp};
use storm_assets::Vertex;
use storm_jobs::Pool;
use storm_visibility::DoorwayCorner;

use crate::device::{Gpu, Owned, create};
use crate::error::{RenderError, Result};
use crate::targets::{COLOUR_FORMAT, DEPTH_FORMAT, ENTRY_FORMAT, PROBE_FORMAT};

/// The stencil's low bits hold the pixel's layer.
pub(crate) const LAYER_BITS: u32 = 0x0F;
/// Set where a doorway has won, until the punch moves the pixel on.
pub(crate) const MARK_BIT: u32 = 0x80;

type Writes = vk::PipelineColorBlendAttachmentState;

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

/// Which set of shaders a renderer uses; see `build.rs`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Plain,
    Probed,
    Multisampled,
}

/// Entry point, mode, whether it tests the entry image, and SPIR-V.
const SHADERS: &[(&CStr, Mode, bool, &[u8])] = include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Opaque,
    CutOut,
    Ground,
    Sky,
    Doorway,
    Punch,
    Seal,
    SealGlazed,
    BlendedCutOut,
    Blended,
    Tint,
}

const KINDS: [Kind; 11] = [
    Kind::Opaque,
    Kind::CutOut,
    Kind::Ground,
    Kind::Sky,
    Kind::Doorway,
    Kind::Punch,
    Kind::Seal,
    Kind::SealGlazed,
    Kind::BlendedCutOut,
    Kind::Blended,
    Kind::Tint,
];

impl Kind {
    fn shaders(self) -> (&'static CStr, Option<&'static CStr>) {
        match self {
            Self::Opaque => (c"mesh_vertex", Some(c"opaque_fragment")),
            Self::CutOut => (c"mesh_vertex", Some(c"cut_out_fragment")),
            Self::Ground => (c"ground_vertex", Some(c"ground_fragment")),
            Self::Sky => (c"sky_vertex", Some(c"sky_fragment")),
            Self::Doorway => (c"doorway_vertex", Some(c"doorway_fragment")),
            Self::Punch => (c"screen_vertex", None),
            Self::Seal => (c"screen_vertex", Some(c"seal_fragment")),
            Self::SealGlazed => (c"doorway_vertex", Some(c"seal_glazed_fragment")),
            Self::BlendedCutOut => (c"mesh_vertex", Some(c"blended_cut_out_fragment")),
            Self::Blended => (c"mesh_vertex", Some(c"blended_fragment")),
            Self::Tint => (c"screen_vertex", Some(c"tint_fragment")),
        }
    }

    /// The reference and write mask are set while recording.
    fn depth_and_stencil(self, punches: bool) -> vk::PipelineDepthStencilStateCreateInfo<'static> {
        let (depth, writes_depth, compare_op, compare_mask, pass_op) = match self {
            Self::Opaque | Self::CutOut | Self::BlendedCutOut | Self::Ground => {
                (CompareOp::GREATER_OR_EQUAL, true, CompareOp::EQUAL, LAYER_BITS, StencilOp::KEEP)
            }
            Self::Sky | Self::Blended => {
                (CompareOp::GREATER_OR_EQUAL, false, CompareOp::EQUAL, LAYER_BITS, StencilOp::KEEP)
            }
            Self::Tint => (CompareOp::ALWAYS, false, CompareOp::EQUAL, LAYER_BITS, StencilOp::KEEP),
            Self::Doorway => (CompareOp::GREATER, true, CompareOp::EQUAL, LAYER_BITS, StencilOp::REPLACE),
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

    /// The images that it is drawn into, of which the last is there only when probing. Unwinding has no entry image.
    fn formats(self) -> &'static [vk::Format] {
        match self {
            Self::Seal | Self::SealGlazed | Self::BlendedCutOut | Self::Blended | Self::Tint => {
                &[COLOUR_FORMAT, PROBE_FORMAT]
            }
            _ => &[COLOUR_FORMAT, ENTRY_FORMAT, PROBE_FORMAT],
        }
    }

    /// How it writes each of those.
    fn writes(self) -> [Writes; 3] {
        match self {
            Self::Opaque | Self::CutOut | Self::Ground => [REPLACED, UNTOUCHED, REPLACED],
            Self::Sky | Self::Blended | Self::Tint => [PREMULTIPLIED, UNTOUCHED, UNTOUCHED],
            Self::BlendedCutOut => [PREMULTIPLIED, REPLACED, UNTOUCHED],
            Self::Doorway => [REPLACED; 3],
            Self::Punch | Self::Seal | Self::SealGlazed => [UNTOUCHED; 3],
        }
    }

    /// The stride, and each attribute's format and offset.
    fn vertex_layout(self) -> (usize, &'static [(vk::Format, usize)]) {
        const POINT: (vk::Format, usize) = (vk::Format::R32G32B32_SFLOAT, 0);
        const MESH: &[(vk::Format, usize)] = &[
            POINT,
            (vk::Format::R8G8B8A8_SNORM, offset_of!(Vertex, normal)),
            (vk::Format::R32G32_SFLOAT, offset_of!(Vertex, uv)),
            (vk::Format::R8G8B8A8_UNORM, offset_of!(Vertex, light)),
            (vk::Format::R16G16_UINT, offset_of!(Vertex, material)),
        ];
        const DOORWAY: &[(vk::Format, usize)] =
            &[POINT, (vk::Format::R32G32_UINT, offset_of!(DoorwayCorner, instance))];
        match self {
            Self::Opaque | Self::CutOut | Self::Sky | Self::BlendedCutOut | Self::Blended => {
                (size_of::<Vertex>(), MESH)
            }
            Self::Doorway | Self::SealGlazed => (size_of::<DoorwayCorner>(), DOORWAY),
            Self::Ground | Self::Punch | Self::Seal | Self::Tint => (0, &[]),
        }
    }
}

/// What all pipelines of a renderer have in common.
pub(crate) struct Recipe<'a> {
    pub(crate) gpu: &'a Arc<Gpu>,
    pub(crate) layout: vk::PipelineLayout,
    pub(crate) cache: vk::PipelineCache,
    pub(crate) mode: Mode,
    pub(crate) samples: vk::SampleCountFlags,
    pub(crate) punches: bool,
}

impl Recipe<'_> {
    fn module(&self, name: &CStr, tests_entry: bool) -> Result<Owned<vk::ShaderModule>> {
        // Without entries to test, a multisampled surface is shaded once for each pixel. Doorways write depth.
        let per_pixel = self.mode == Mode::Multisampled && !tests_entry && name != c"doorway_fragment";
        let mode = if per_pixel { Mode::Plain } else { self.mode };
        let found = SHADERS.iter().find(|shader| (shader.0, shader.1, shader.2) == (name, mode, tests_entry));
        shader_module(
            self.gpu,
            found.ok_or_else(|| RenderError::Other(format!("the shader {name:?} was not built")))?.3,
        )
    }

    fn build(&self, kind: Kind, tests_entry: bool) -> Result<Owned<vk::Pipeline>> {
        let (vertex, fragment) = kind.shaders();
        let mut modules = vec![(vk::ShaderStageFlags::VERTEX, vertex, self.module(vertex, tests_entry)?)];
        if let Some(fragment) = fragment {
            modules.push((vk::ShaderStageFlags::FRAGMENT, fragment, self.module(fragment, tests_entry)?));
        }
        let stage = vk::PipelineShaderStageCreateInfo::default();
        let stages: Vec<_> =
            modules.iter().map(|(flags, name, module)| stage.stage(*flags).name(name).module(**module)).collect();

        // Doorways have a binding of their own, so that the meshes' stays bound.
        let (binding, (stride, layout)) =
            (u32::from(matches!(kind, Kind::Doorway | Kind::SealGlazed)), kind.vertex_layout());
        let bindings =
            (stride > 0).then_some(vk::VertexInputBindingDescription::default().binding(binding).stride(stride as u32));
        let attribute = |(location, &(format, offset)): (u32, &(vk::Format, usize))| {
            vk::VertexInputAttributeDescription { location, binding, format, offset: offset as u32 }
        };
        let attributes: Vec<_> = (0..).zip(layout).map(attribute).collect();
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(bindings.as_slice())
            .vertex_attribute_descriptions(&attributes);
        // The flood has chosen the doorways that face the eye.
        let culls = !matches!(kind, Kind::Doorway | Kind::Punch | Kind::Seal | Kind::SealGlazed | Kind::Tint);
        let raster = vk::PipelineRasterizationStateCreateInfo::default()
            .cull_mode(if culls { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE })
            .front_face(vk::FrontFace::COUNTER_CLOCKWISE)
            .line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(self.samples);
        let depth = kind.depth_and_stencil(self.punches);
        let attachments = kind.formats().len() - usize::from(self.mode != Mode::Probed);
        let writes = kind.writes();
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&writes[..attachments]);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&[
            vk::DynamicState::VIEWPORT,
            vk::DynamicState::SCISSOR,
            vk::DynamicState::STENCIL_REFERENCE,
            vk::DynamicState::STENCIL_WRITE_MASK,
        ]);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&kind.formats()[..attachments])
            .depth_attachment_format(DEPTH_FORMAT)
            .stencil_attachment_format(DEPTH_FORMAT);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(self.layout)
            .push_next(&mut formats);
        graphics_pipeline(self.gpu, self.cache, info, fragment.unwrap_or(c"punch"))
    }
}

pub(crate) fn shader_module(gpu: &Arc<Gpu>, spirv: &[u8]) -> Result<Owned<vk::ShaderModule>> {
    let words: Vec<u32> = spirv.chunks_exact(4).map(bytemuck::pod_read_unaligned).collect();
    Ok(create!(gpu, create_shader_module, destroy_shader_module, &vk::ShaderModuleCreateInfo::default().code(&words)))
}

/// One that draws lists of triangles to one viewport.
pub(crate) fn graphics_pipeline(
    gpu: &Arc<Gpu>,
    cache: vk::PipelineCache,
    info: vk::GraphicsPipelineCreateInfo<'_>,
    name: &CStr,
) -> Result<Owned<vk::Pipeline>> {
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let info = info.input_assembly_state(&assembly).viewport_state(&viewport);
    // SAFETY: all that `info` points to outlives the call, and the pipeline goes straight to its owner.
    let pipeline = unsafe {
        let made = gpu.raw.create_graphics_pipelines(cache, &[info], None);
        Owned::new(gpu, made.map_err(|(_, error)| error)?[0], ash::Device::destroy_pipeline)
    };
    gpu.name(*pipeline, name);
    Ok(pipeline)
}

pub(crate) struct Pipelines(Vec<Owned<vk::Pipeline>>);

impl Pipelines {
    pub(crate) fn new(recipe: &Recipe<'_>, pool: &Pool) -> Result<Self> {
        let all: Vec<(Kind, bool)> = KINDS.into_iter().flat_map(|kind| [(kind, false), (kind, true)]).collect();
        let built = pool.map("build pipeline", &all, |&(kind, tests_entry)| recipe.build(kind, tests_entry));
        Ok(Self(built.into_iter().collect::<Result<_>>()?))
    }

    pub(crate) fn get(&self, kind: Kind, tests_entry: bool) -> vk::Pipeline {
        *self.0[2 * kind as usize + usize::from(tests_entry)]
    }
}
