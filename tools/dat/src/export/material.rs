//! Surfaces as glTF materials, each with its image.

use super::gltf::Document;
use super::texture;
use crate::id::Id;
use crate::output::or_warn;
use anyhow::{Result, ensure};
use serde_json::json;
use std::collections::HashMap;
use storm_dat::{Dats, Surface};

/// Of all images together. A blank one takes almost no room in the file, but as much time as any.
const MOST_PIXELS: usize = 1 << 29;
/// For a surface or image that cannot be read, so that a wall is still a wall.
const GREY: u32 = 0x0080_8080;

// From OpenGL.
const CLAMP_TO_EDGE: u32 = 33071;
const REPEAT: u32 = 10497;

/// A surface as some polygons wear it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Finish {
    pub(super) surface: u32,
    pub(super) repeats: bool,
    pub(super) is_two_sided: bool,
}

pub(super) struct Materials<'a> {
    dats: &'a Dats,
    surfaces: HashMap<u32, Surface>,
    /// By SurfaceTexture, and the bits of a surface's type that change its alpha.
    images: HashMap<(u32, u32), Option<usize>>,
    materials: HashMap<Finish, usize>,
    pixels: usize,
}

impl<'a> Materials<'a> {
    pub(super) fn new(dats: &'a Dats) -> Self {
        Self { dats, surfaces: HashMap::new(), images: HashMap::new(), materials: HashMap::new(), pixels: 0 }
    }

    fn surface(&mut self, id: u32) -> &Surface {
        let stand_in = Surface { r#type: Surface::IMAGE, ..Surface::default() };
        self.surfaces.entry(id).or_insert_with(|| or_warn(self.dats.get(id)).unwrap_or(stand_in))
    }

    /// In rooms and shells, a surface with no image marks a portal.
    pub(super) fn is_drawn(&mut self, id: u32, is_architecture: bool) -> bool {
        let surface = self.surface(id);
        opacity(surface) > 0.0 && (surface.is_textured() || !is_architecture)
    }

    pub(super) fn index_of(&mut self, document: &mut Document, finish: Finish) -> Result<usize> {
        if let Some(&index) = self.materials.get(&finish) {
            return Ok(index);
        }
        let surface = self.surface(finish.surface).clone();
        let image = self.image(document, &surface)?;
        let colour = if image.is_some() { u32::MAX } else { surface.color_value.unwrap_or(GREY) };
        let [_, red, green, blue] = colour.to_be_bytes().map(linear);
        let mut material = json!({
            "name": Id(finish.surface),
            "pbrMetallicRoughness": {"baseColorFactor": [red, green, blue, opacity(&surface)], "metallicFactor": 0},
            "emissiveFactor": ([red, green, blue].map(|channel| channel * share(surface.luminosity))),
            "alphaMode": alpha_mode(&surface),
            "doubleSided": finish.is_two_sided,
        });
        if let Some(image) = image {
            let wrap = if finish.repeats { REPEAT } else { CLAMP_TO_EDGE };
            let sampler = document.add("samplers", &json!({"wrapS": wrap, "wrapT": wrap}))?;
            let texture = json!({"index": document.add("textures", &json!({"source": image, "sampler": sampler}))?});
            if surface.luminosity > 0.0 {
                material["emissiveTexture"] = texture.clone();
            }
            material["pbrMetallicRoughness"]["baseColorTexture"] = texture;
        }
        let index = document.add("materials", &material)?;
        self.materials.insert(finish, index);
        Ok(index)
    }

    fn image(&mut self, document: &mut Document, surface: &Surface) -> Result<Option<usize>> {
        let Some(id) = surface.orig_texture_id else { return Ok(None) };
        let key = (id, surface.r#type & (Surface::CLIP_MAP | Surface::ADDITIVE));
        if let Some(&index) = self.images.get(&key) {
            return Ok(index);
        }
        let mut index = None;
        if let Some(mut pixels) = or_warn(texture::of_surface(self.dats, surface)) {
            self.pixels += pixels.rgba.len() / 4;
            ensure!(self.pixels <= MOST_PIXELS, "its images are over the limit of {MOST_PIXELS} pixels");
            if surface.r#type & Surface::ADDITIVE != 0 {
                // glTF cannot add. Fading out what is dark comes nearest.
                for [red, green, blue, alpha] in pixels.rgba.as_chunks_mut().0 {
                    *alpha = *alpha.min(red.max(green).max(blue));
                }
            }
            index = Some(document.add_png(&Id(id).to_string(), texture::png(&pixels)?)?);
        }
        self.images.insert(key, index);
        Ok(index)
    }
}

fn alpha_mode(surface: &Surface) -> &'static str {
    let has = |bits: u32| surface.r#type & bits != 0;
    if surface.is_translucent() || has(Surface::ALPHA | Surface::INVERSE_ALPHA | Surface::ADDITIVE) {
        "BLEND"
    } else if has(Surface::CLIP_MAP) {
        "MASK"
    } else {
        "OPAQUE"
    }
}

fn opacity(surface: &Surface) -> f32 {
    1.0 - share(surface.translucency)
}

/// From 0 to 1, whatever is stored.
fn share(stored: f32) -> f32 {
    if stored > 0.0 { stored.min(1.0) } else { 0.0 }
}

/// Images are sRGB in glTF, but factors are linear.
fn linear(stored: u8) -> f32 {
    let level = f32::from(stored) / 255.0;
    if level <= 0.04045 { level / 12.92 } else { ((level + 0.055) / 1.055).powf(2.4).min(1.0) }
}
