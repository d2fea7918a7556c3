// The effects that work on whole images. `engine/render/build` compiles it with and without `multisampled`.

#include "common.wgsl"
#include "looks.wgsl"

struct Covering {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@group(1) @binding(0) var source: texture_2d<f32>;

// One triangle over the whole image.
@vertex
fn cover_vertex(@builtin(vertex_index) index: u32) -> Covering {
    let uv = 2.0 * vec2f(f32(index / 2u), f32(index % 2u));
    return Covering(vec4f(2.0 * uv - 1.0, 0.0, 1.0), uv);
}

fn source_at(uv: vec2f) -> vec4f {
    return textureSampleLevel(source, clamped, uv, 0.0);
}

fn source_texel() -> vec2f {
    return 1.0 / vec2f(textureDimensions(source));
}

// 0 or 1 across and down, for a pixel's place in its square of four.
fn place_in_square(position: vec4f) -> vec2i {
    return vec2i(position.xy) & vec2i(1);
}

// The values of all four pixels of the square: its own, that beside it, that above or below, and the last. A device
// shades those together, so this costs far less than reading an image four times. Whole numbers below 2^24 come exactly.
fn of_square(own: f32, position: vec4f) -> vec4f {
    let place = vec2f(place_in_square(position));
    // Which way the others lie, however the device has aligned its squares.
    let way = (1.0 - 2.0 * place) * vec2f(dpdxFine(place.x), dpdyFine(place.y));
    let beside = own + way.x * dpdxFine(own);
    return vec4f(own, beside, own + way.y * dpdyFine(own), beside + way.y * dpdyFine(beside));
}

#include "occlusion.wgsl"
#if not multisampled
#include "lamp_grid.wgsl"
#include "bloom.wgsl"
#include "smoothing.wgsl"
#include "portal_space.wgsl"
#include "sharpening.wgsl"
#endif
