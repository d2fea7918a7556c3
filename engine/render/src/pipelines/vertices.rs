//! What a pipeline's vertex shader is fed.

use std::mem::offset_of;

use ash::vk::{self, Format};
use storm_assets::Vertex;
use storm_visibility::DoorwayCorner;

const POINT: (Format, usize) = (Format::R32G32B32_SFLOAT, 0);
/// `Corner` of `shaders/mesh.wgsl`.
const MESH: [(Format, usize); 5] = [
    POINT,
    (Format::R8G8B8A8_SNORM, offset_of!(Vertex, normal)),
    (Format::R32G32_SFLOAT, offset_of!(Vertex, uv)),
    (Format::R8G8B8A8_UNORM, offset_of!(Vertex, light)),
    (Format::R16G16_UINT, offset_of!(Vertex, material)),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Vertices {
    /// It works from their numbers.
    None,
    Mesh,
    /// Pairs of a mesh's, for two layers of the sky.
    Veiled,
    Doorway,
}

impl Vertices {
    pub(super) fn layout(
        self,
    ) -> (Option<vk::VertexInputBindingDescription>, Vec<vk::VertexInputAttributeDescription>) {
        // Doorways have a binding of their own, so that the meshes' stays bound.
        let (binding, stride, attributes) = match self {
            Self::None => return (None, Vec::new()),
            Self::Mesh => (0, size_of::<Vertex>(), MESH.into()),
            Self::Veiled => {
                let upper = MESH.map(|(format, offset)| (format, size_of::<Vertex>() + offset));
                (0, size_of::<[Vertex; 2]>(), [MESH, upper].concat())
            }
            Self::Doorway => {
                (1, size_of::<DoorwayCorner>(), vec![POINT, (Format::R32G32_UINT, offset_of!(DoorwayCorner, instance))])
            }
        };
        let attributes = (0..).zip(attributes).map(|(location, (format, offset))| {
            vk::VertexInputAttributeDescription { location, binding, format, offset: offset as u32 }
        });
        (
            Some(vk::VertexInputBindingDescription::default().binding(binding).stride(stride as u32)),
            attributes.collect(),
        )
    }
}
