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

#include "occlusion.wgsl"
#if not multisampled
#include "lamp_grid.wgsl"
#include "bloom.wgsl"
#include "smoothing.wgsl"
#include "portal_space.wgsl"
#include "sharpening.wgsl"
#endif
