//! Every pipeline, built at the start so that nothing compiles in mid-play.

mod aside;
mod dress;
mod kind;
mod vertices;

use std::ffi::CStr;
use std::sync::Arc;

use ash::vk;
use storm_jobs::Pool;
use strum::VariantArray;

pub(crate) use self::aside::Aside;
pub(crate) use self::dress::Dress;
use self::kind::Writes;
pub(crate) use self::kind::{Kind, LAYER_BITS, MARK_BIT, PREMULTIPLIED, REPLACED};
use self::vertices::Vertices;
use crate::device::{Gpu, Owned, create};
use crate::error::{RenderError, Result};
use crate::targets::{DEPTH_FORMAT, ENTRY_FORMAT, PROBE_FORMAT, TargetRecipe};

/// For the view of overdraw: each fragment multiplies its pixel by [`HEAT`].
const DARKENED: Writes = Writes {
    src_color_blend_factor: vk::BlendFactor::ZERO,
    dst_color_blend_factor: vk::BlendFactor::CONSTANT_COLOR,
    ..PREMULTIPLIED
};
/// From white through orange and red to black.
const HEAT: [f32; 4] = [0.93, 0.72, 0.45, 1.0];

/// Which set of shaders a renderer uses; see `build/main.rs`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Plain,
    Probed,
    Multisampled,
}

/// Entry point, mode, whether it tests the entry image, dress, and SPIR-V.
type Shader = (&'static CStr, Mode, bool, Dress, &'static [u8]);
static SHADERS: &[Shader] = include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

/// What all pipelines of a renderer have in common.
pub(crate) struct Recipe<'a> {
    pub(crate) gpu: &'a Arc<Gpu>,
    pub(crate) layout: vk::PipelineLayout,
    pub(crate) cache: vk::PipelineCache,
    pub(crate) targets: TargetRecipe,
    pub(crate) shows_overdraw: bool,
    pub(crate) punches: bool,
}

impl Recipe<'_> {
    /// Adds what all pipelines share to `info`: two shaders in one variant, and their vertices.
    fn finish(
        &self,
        info: vk::GraphicsPipelineCreateInfo<'_>,
        (vertex, fragment): (&'static CStr, Option<&'static CStr>),
        variant: (Mode, bool, Dress),
        vertices: Vertices,
    ) -> Result<Owned<vk::Pipeline>> {
        let module = |name: &CStr| {
            let found = SHADERS.iter().find(|shader| shader.0 == name && (shader.1, shader.2, shader.3) == variant);
            shader_module(
                self.gpu,
                found.ok_or_else(|| RenderError::Other(format!("the shader {name:?} was not built")))?.4,
            )
        };
        let mut modules = vec![(vk::ShaderStageFlags::VERTEX, vertex, module(vertex)?)];
        if let Some(fragment) = fragment {
            modules.push((vk::ShaderStageFlags::FRAGMENT, fragment, module(fragment)?));
        }
        let stage = vk::PipelineShaderStageCreateInfo::default();
        let stages: Vec<_> =
            modules.iter().map(|(flags, name, module)| stage.stage(*flags).name(name).module(**module)).collect();

        let (bindings, attributes) = vertices.layout();
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(bindings.as_slice())
            .vertex_attribute_descriptions(&attributes);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&[
            vk::DynamicState::VIEWPORT,
            vk::DynamicState::SCISSOR,
            vk::DynamicState::STENCIL_REFERENCE,
            vk::DynamicState::STENCIL_WRITE_MASK,
        ]);
        let info = info.stages(&stages).vertex_input_state(&input).dynamic_state(&dynamic).layout(self.layout);
        graphics_pipeline(self.gpu, self.cache, info, fragment.unwrap_or(vertex))
    }

    fn build(&self, Variant { kind, dress, tests_entry, writes_entries }: Variant) -> Result<Owned<vk::Pipeline>> {
        let draws_doorways = kind.vertices() == Vertices::Doorway;
        // Without entries to test, samples make no difference to a shader, except that doorways write their depth.
        let is_multisampled = self.targets.samples.as_raw() > 1 && (tests_entry || draws_doorways);
        let mode = match (self.targets.is_probed, is_multisampled) {
            (true, _) => Mode::Probed,
            (_, true) => Mode::Multisampled,
            _ => Mode::Plain,
        };
        // The flood has chosen the doorways that face the eye.
        let culls = !draws_doorways && kind != Kind::Tint;
        let raster = vk::PipelineRasterizationStateCreateInfo::default()
            .cull_mode(if culls { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE })
            .front_face(vk::FrontFace::COUNTER_CLOCKWISE)
            .line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(self.targets.samples);
        let depth = kind.depth_and_stencil(self.punches);
        let (attachments, mut writes) = (2 + usize::from(self.targets.is_probed), kind.writes());
        if self.shows_overdraw && !writes[0].color_write_mask.is_empty() {
            writes[0] = DARKENED;
        }

        let formats =
            [self.targets.format, if writes_entries { ENTRY_FORMAT } else { vk::Format::UNDEFINED }, PROBE_FORMAT];
        let blend =
            vk::PipelineColorBlendStateCreateInfo::default().attachments(&writes[..attachments]).blend_constants(HEAT);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&formats[..attachments])
            .depth_attachment_format(DEPTH_FORMAT)
            .stencil_attachment_format(DEPTH_FORMAT);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .push_next(&mut formats);
        self.finish(info, kind.shaders(), (mode, tests_entry, dress), kind.vertices())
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

/// One of the pipelines that draw into the layers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Variant {
    kind: Kind,
    dress: Dress,
    tests_entry: bool,
    /// Whether the pass has an entry image.
    writes_entries: bool,
}

impl Variant {
    const COUNT: usize = 4 * Dress::VARIANTS.len() * Kind::VARIANTS.len();

    pub(crate) fn new(kind: Kind, dress: Dress, tests_entry: bool, writes_entries: bool) -> Self {
        Self { kind, dress: if kind.is_dressed() { dress } else { Dress::Original }, tests_entry, writes_entries }
    }

    fn at(place: usize) -> Self {
        let (kind, dress) = (place / 4 % Kind::VARIANTS.len(), place / 4 / Kind::VARIANTS.len());
        Self::new(Kind::VARIANTS[kind], Dress::VARIANTS[dress], place & 2 != 0, place & 1 != 0)
    }

    fn place(self) -> usize {
        let row = self.dress as usize * Kind::VARIANTS.len() + self.kind as usize;
        4 * row + 2 * usize::from(self.tests_entry) + usize::from(self.writes_entries)
    }
}

pub(crate) struct Pipelines {
    /// Each variant in its place, and then the asides.
    all: Vec<Option<Owned<vk::Pipeline>>>,
    pub(crate) shows_overdraw: bool,
}

impl Pipelines {
    pub(crate) fn new(recipe: &Recipe<'_>, pool: &Pool) -> Result<Self> {
        let (effects, places) = (recipe.targets.effects, Vec::from_iter(0..Variant::COUNT + Aside::VARIANTS.len()));
        let built = pool.map("build pipeline", &places, |&place| {
            if let Some(aside) = place.checked_sub(Variant::COUNT).map(|index| Aside::VARIANTS[index]) {
                return aside.is_used(effects).then(|| recipe.build_aside(aside)).transpose();
            }
            let variant @ Variant { kind, dress, tests_entry, writes_entries } = Variant::at(place);
            let is_used = dress.is_used(effects) && kind.is_used(effects, tests_entry, writes_entries);
            (is_used && variant.place() == place).then(|| recipe.build(variant)).transpose()
        });
        Ok(Self { all: built.into_iter().collect::<Result<_>>()?, shows_overdraw: recipe.shows_overdraw })
    }

    pub(crate) fn get(&self, variant: Variant) -> vk::Pipeline {
        **self.all[variant.place()].as_ref().expect("`is_used` names all that the passes use")
    }

    pub(crate) fn aside(&self, aside: Aside) -> vk::Pipeline {
        **self.all[Variant::COUNT + aside as usize].as_ref().expect("`is_used` names all that the passes use")
    }
}
