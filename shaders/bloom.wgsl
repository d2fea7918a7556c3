// What glows is taken out of the picture, blurred by shrinking it and growing it again, and laid over it.

// Each smaller image is this much brighter, which gives the widest glow more weight.
const SHRINKING_GAIN: f32 = 1.15;
// On the way back, each image keeps this share of its own glow, and gets this much of the smaller one's.
const OWN_SHARE: f32 = 0.4;
const WIDER_SHARE: f32 = 0.75;

@group(3) @binding(0) var glow: texture_2d<f32>;

// The picture's alpha is the share that does not glow. Bright colours glow more than their share.
fn glowing(uv: vec2f) -> vec3f {
    let texel = source_at(uv);
    return texel.rgb * max(texel.r, max(texel.g, texel.b)) * (1.0 - texel.a);
}

// Into a quarter of the width and height.
@fragment
fn glowing_fragment(in: Covering) -> @location(0) vec4f {
    let step = source_texel();
    let other = step * vec2f(1.0, -1.0);
    return vec4f(0.25 * (glowing(in.uv - step) + glowing(in.uv + step) + glowing(in.uv - other) + glowing(in.uv + other)), 1.0);
}

fn blurred(uv: vec2f, texels: f32) -> vec3f {
    let step = texels * source_texel();
    let other = step * vec2f(1.0, -1.0);
    return 0.25 * (source_at(uv - step) + source_at(uv + step) + source_at(uv - other) + source_at(uv + other)).rgb;
}

@fragment
fn shrink_fragment(in: Covering) -> @location(0) vec4f {
    return vec4f(SHRINKING_GAIN * blurred(in.uv, 0.75), 1.0);
}

// Blended over the next larger image.
@fragment
fn grow_fragment(in: Covering) -> @location(0) vec4f {
    return vec4f(WIDER_SHARE * blurred(in.uv, 0.5), 1.0 - OWN_SHARE);
}

// Brightens towards white, so that what is bright already keeps its detail.
fn with_glow(picture: vec3f, uv: vec2f) -> vec4f {
    return vec4f(picture + (1.0 - picture) * textureSampleLevel(glow, clamped, uv, 0.0).rgb, 1.0);
}

@fragment
fn bloom_fragment(in: Covering) -> @location(0) vec4f {
    return with_glow(textureLoad(source, vec2i(in.position.xy), 0).rgb, in.uv);
}
