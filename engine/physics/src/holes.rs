//! Where a picture on a polygon is clear, so that a pick passes through it.

use std::sync::Arc;

use storm_dat::{Dats, PolygonSide, Surface, SurfaceTexture, VertexArray};
use storm_geometry::{Polygon, by_key};
use ultraviolet::{Vec2, Vec3};

/// Of a blended picture, less than this can hardly be seen.
const FAINTEST_BLEND: u8 = 16;

/// A bit for each texel, set where it is clear.
#[derive(Debug)]
pub(crate) struct Mask {
    size: [usize; 2],
    bits: Vec<u8>,
}

impl Mask {
    /// Whether the surface's alpha counts at all.
    pub(crate) fn is_wanted(surface: &Surface) -> bool {
        surface.r#type & (Surface::CLIP_MAP | Surface::ALPHA) != 0 && surface.orig_texture_id.is_some()
    }

    /// `None` if the picture cannot be read, which whoever draws it reports.
    pub(crate) fn read(dats: &Dats, surface: &Surface) -> Option<Self> {
        let image = dats.image_of(&dats.get::<SurfaceTexture>(surface.orig_texture_id?).ok()?).ok()?;
        let is_clip_map = surface.r#type & Surface::CLIP_MAP != 0;
        let pixels = dats.pixels_of(&image, is_clip_map).ok()?;
        let is_tested = is_clip_map && !surface.is_translucent();
        let least =
            if is_tested { Surface::alpha_reference(image.default_palette_id.is_some()) } else { FAINTEST_BLEND };
        let byte = |eight: &[u8]| eight.chunks(4).rev().fold(0, |bits, texel| bits << 1 | u8::from(texel[3] < least));
        let bits = pixels.rgba.chunks(32).map(byte).collect();
        Some(Self { size: [pixels.width as usize, pixels.height as usize], bits })
    }

    fn is_clear(&self, uv: Vec2, repeats: bool) -> bool {
        let [x, y] = [(uv.x, self.size[0]), (uv.y, self.size[1])]
            .map(|(at, side)| ((if repeats { at.rem_euclid(1.0) } else { at } * side as f32) as usize).min(side - 1));
        let index = y * self.size[0] + x;
        self.bits[index / 8] >> (index % 8) & 1 != 0
    }
}

/// A mask as it lies on one side of a polygon.
#[derive(Debug)]
pub(crate) struct Holes {
    mask: Arc<Mask>,
    repeats: bool,
    /// One for each corner.
    uvs: Vec<Vec2>,
}

impl Holes {
    pub(crate) fn new(mask: Arc<Mask>, repeats: bool, side: PolygonSide, vertices: &VertexArray) -> Self {
        let uv = |(corner, &key): (usize, &i16)| {
            by_key(&vertices.vertices, key as u16).map_or(Vec2::zero(), |vertex| side.uv(corner, vertex).into())
        };
        Self { mask, repeats, uvs: side.polygon.vertex_ids.iter().enumerate().map(uv).collect() }
    }

    /// Whether `point` of `polygon` is clear.
    pub(crate) fn has(&self, polygon: &Polygon, point: Vec3) -> bool {
        let from_first = |index: usize| polygon.corners[index] - polygon.corners[0];
        let (area, point) = (|a: Vec3, b: Vec3| a.cross(b).dot(polygon.normal), point - polygon.corners[0]);
        // The fan's triangles lie side by side round the first corner.
        let last = polygon.corners.len() - 1;
        let third = (2..last).find(|&third| area(point, from_first(third)) >= 0.0).unwrap_or(last);
        let (a, b, first) = (from_first(third - 1), from_first(third), self.uvs[0]);
        let along = (self.uvs[third - 1] - first) * area(point, b) + (self.uvs[third] - first) * area(a, point);
        self.mask.is_clear(first + along / area(a, b), self.repeats)
    }
}
