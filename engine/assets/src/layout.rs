//! The bytes that the shaders read. `shaders/common.wgsl` declares the same layouts.

use bytemuck::{Pod, Zeroable};
use storm_geometry::{Landblock, Pose};
use ultraviolet::Vec3;

/// One corner of a mesh.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Vertex {
    /// In the mesh's own space.
    pub position: Vec3,
    /// Signed and normalised, or zero; the fourth byte is the mesh's [`Facing`](crate::Facing).
    pub normal: [i8; 4],
    /// From the image's top left.
    pub uv: [f32; 2],
    /// Baked light, RGB.
    pub light: [u8; 3],
    /// In a [sheaf](crate::SHEAF), one more than the number of its copy; otherwise 0.
    pub copy: u8,
    /// Where its material lies in [`Heap::Materials`](crate::Heap), counted from [`Instance::materials`].
    pub material: u16,
    /// The key of the polygon whose triangles start at this vertex, which is how a pixel names what it shows.
    pub polygon: u16,
}

/// How a surface is coloured.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(crate) struct MaterialRecord {
    /// The texture's layer in bits 0 to 15, and flags from bit 20.
    pub(crate) texture: u32,
    /// Multiplies the texture; the fourth byte is the opacity.
    pub(crate) colour: [u8; 4],
    /// The share of the layer that the image fills, across and down, as 1 / 2^n.
    pub(crate) shrink: [u8; 2],
    pub(crate) alpha_reference: u8,
    pub(crate) unused: u8,
    pub(crate) luminosity: f32,
}

/// A rotation, scale and translation, as the rows of a 3 x 4 matrix.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Transform(pub [[f32; 4]; 3]);

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self([[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]]);

    /// Scales along the local axes, then applies `pose`.
    #[inline]
    pub fn new(pose: &Pose, scale: Vec3) -> Self {
        let [x, y, z] = pose.rotation.into_matrix().cols;
        let (x, y, z, origin) = (x * scale.x, y * scale.y, z * scale.z, pose.origin);
        Self([[x.x, y.x, z.x, origin.x], [x.y, y.y, z.y, origin.y], [x.z, y.z, z.z, origin.z]])
    }

    /// Where a local point goes.
    #[inline]
    pub fn apply(&self, point: Vec3) -> Vec3 {
        self.0.map(|row| row[0] * point.x + row[1] * point.y + row[2] * point.z + row[3]).into()
    }

    /// The local point that goes to `point`.
    pub fn undo(&self, point: Vec3) -> Vec3 {
        let [x, y, z, origin] = [0, 1, 2, 3].map(|column| Vec3::from(self.0.map(|row| row[column])));
        [x, y, z].map(|axis| axis.dot(point - origin) / axis.mag_sq()).into()
    }
}

/// Which lights reach an instance.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
pub struct Lighting(pub(crate) u32);

impl Lighting {
    /// Ambient light and the sun.
    pub const OUTDOORS: Self = Self(u32::MAX);
    /// Ambient light, moving lights, and the light baked into the vertices.
    pub const BAKED: Self = Self(u32::MAX - 1);
}

/// Changes to all the surfaces of one instance.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
pub struct Look {
    /// Below 255, the whole instance is blended.
    pub opacity: u8,
    /// Raises each surface's own to at least this.
    pub luminosity: u8,
    /// Scales the light that falls on it.
    pub diffuse: u8,
    /// Keeps the layout free of padding.
    pub unused: u8,
    /// Added to its texture coordinates, in 65,536ths.
    pub scroll: [u16; 2],
}

impl Look {
    /// As the model is stored.
    pub const PLAIN: Self = Self { opacity: 255, luminosity: 0, diffuse: 255, unused: 0, scroll: [0; 2] };
}

/// One placed copy of a mesh.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Instance {
    /// Into the landblock.
    pub transform: Transform,
    /// Its x and y. The shader subtracts the viewer's, so that no coordinate is ever as large as the map.
    pub landblock: [u8; 2],
    /// Where its shape's materials start. Parts that differ only in dyes so share their triangles.
    pub materials: u16,
    /// Which lights reach it.
    pub lighting: Lighting,
    /// Changes to its surfaces.
    pub look: Look,
}

impl Instance {
    /// With a plain look.
    #[inline]
    pub fn new(transform: Transform, landblock: Landblock, materials: u16, lighting: Lighting) -> Self {
        Self { transform, landblock: [landblock.x, landblock.y], materials, lighting, look: Look::PLAIN }
    }
}

/// Squeezes a value from 0 to 1 into a byte.
#[inline]
pub fn to_byte(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}

/// The red, green and blue of a stored 0xAARRGGBB colour, from 0 to 1.
pub fn to_rgb(colour: u32) -> Vec3 {
    let [_, red, green, blue] = colour.to_be_bytes();
    Vec3::new(red.into(), green.into(), blue.into()) / 255.0
}

/// Leaves a zero normal zero: thousands of the game's vertices have one.
pub(crate) fn pack_normal(normal: Vec3) -> [i8; 4] {
    let unit = if normal.mag_sq().is_normal() { normal.normalized() } else { Vec3::zero() };
    [unit.x, unit.y, unit.z, 0.0].map(|part| (part * 127.0).round() as i8)
}
