//! The painter's two pipelines, for whichever format the window has.

use std::mem::offset_of;
use std::sync::Arc;

use ash::vk;
use egui::epaint::Vertex;

use crate::device::{Gpu, Owned, create};
use crate::error::Result;
use crate::pipelines::{PREMULTIPLIED, REPLACED, graphics_pipeline, shader_module};

const VERTEX_SHADER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/painter_vertex.spv"));
const FRAGMENT_SHADER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/painter_fragment.spv"));

pub(super) struct Pipelines {
    pub(super) layout: Owned<vk::PipelineLayout>,
    built: Option<(vk::Format, [Owned<vk::Pipeline>; 2])>,
}

impl Pipelines {
    pub(super) fn new(gpu: &Arc<Gpu>, texture: vk::DescriptorSetLayout) -> Result<Self> {
        let (sets, scale) =
            ([texture], [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::VERTEX).size(8)]);
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&scale);
        Ok(Self { layout: create!(gpu, create_pipeline_layout, destroy_pipeline_layout, &info), built: None })
    }

    /// The opaque one and the blending one. The format changes only with the swapchain, which leaves the device idle.
    pub(super) fn for_format(&mut self, format: vk::Format) -> Result<[vk::Pipeline; 2]> {
        let built = match self.built.take().filter(|built| built.0 == format) {
            Some(built) => built,
            None => (format, [self.build(format, REPLACED)?, self.build(format, PREMULTIPLIED)?]),
        };
        Ok(self.built.insert(built).1.each_ref().map(|pipeline| **pipeline))
    }

    fn build(&self, format: vk::Format, writes: vk::PipelineColorBlendAttachmentState) -> Result<Owned<vk::Pipeline>> {
        let gpu = &self.layout.gpu;
        let (vertex, fragment) = (shader_module(gpu, VERTEX_SHADER)?, shader_module(gpu, FRAGMENT_SHADER)?);
        let stage = vk::PipelineShaderStageCreateInfo::default();
        let stages = [
            stage.stage(vk::ShaderStageFlags::VERTEX).name(c"painter_vertex").module(*vertex),
            stage.stage(vk::ShaderStageFlags::FRAGMENT).name(c"painter_fragment").module(*fragment),
        ];
        let bindings = [vk::VertexInputBindingDescription::default().stride(size_of::<Vertex>() as u32)];
        let attributes = [
            (0, vk::Format::R32G32_SFLOAT, offset_of!(Vertex, pos)),
            (1, vk::Format::R32G32_SFLOAT, offset_of!(Vertex, uv)),
            (2, vk::Format::R8G8B8A8_UNORM, offset_of!(Vertex, color)),
        ]
        .map(|(location, format, offset)| vk::VertexInputAttributeDescription {
            location,
            binding: 0,
            format,
            offset: offset as u32,
        });
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let (writes, formats) = ([writes], [format]);
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&writes);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let mut formats = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&formats);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(*self.layout)
            .push_next(&mut formats);
        graphics_pipeline(gpu, vk::PipelineCache::null(), info, c"painter")
    }
}
