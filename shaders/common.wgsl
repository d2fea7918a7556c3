// What every shader shares. The layouts are those of `storm_assets::layout` and `storm_render::uniforms`.

const BLOCK_SIDE: f32 = 192.0;
// Instances from this number on are written anew each frame.
const FIRST_LIVE_INSTANCE: u32 = 0x1000000u;
// Those from this one on are places in `listed`.
const FIRST_LISTED_INSTANCE: u32 = 0x2000000u;
// A small mesh is also stored this many times over, so that one instance of a draw shows that many.
const SHEAF: u32 = 32u;
const OUTDOORS_ZONE: u32 = 0u;
// A zone is the low six bits of an entry, and of a doorway's `leads`.
const ZONE_BITS: u32 = 63u;

// What the first word of a probed pixel holds when it is not an instance.
const SHOWS_NOTHING: u32 = 0xFFFFFFFFu;
const SHOWS_FOG: u32 = 0xFFFFFFFEu;
const SHOWS_GROUND: u32 = 0xFFFFFFFDu;

struct Light {
    position: vec3f,
    range: f32,
    colour: vec3f,
}

struct Detail {
    scale: vec3f,
    layer: u32,
}

struct Frame {
    // A point's dot products with these, measured from the eye, are its clip x, y and w.
    right: vec3f,
    fog_start: f32,
    down: vec3f,
    fog_per_metre: f32,
    forward: vec3f,
    moving_light_count: u32,
    eye: vec3f,
    landblock: u32,
    sun: vec3f,
    doorway_bias_pixels: f32,
    sun_colour: vec3f,
    fog_per_height: f32,
    ambient: vec3f,
    // Depth is this over the distance along the view axis: 1 at the near plane, 0 at infinity.
    near: f32,
    ground_ambient: vec3f,
    fog_colour: vec3f,
    // Of shells, and of rooms.
    details: array<Detail, 2>,
    moving_lights: array<Light, 8>,
}

struct Instance {
    rows: array<vec4f, 3>,
    // The landblock's x and y in a byte each, and then where its materials start.
    home: u32,
    lighting: u32,
    look: u32,
    scroll: u32,
}

struct Pass {
    zone: u32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> static_instances: array<Instance>;
@group(0) @binding(2) var<storage> live_instances: array<Instance>;
@group(0) @binding(3) var<storage> materials: array<vec4u>;
@group(0) @binding(4) var<storage> words: array<u32>;
@group(0) @binding(5) var<storage> listed: array<u32>;
@group(0) @binding(6) var repeating: sampler;
@group(1) @binding(0) var page: texture_2d_array<f32>;
// The detail textures, or the upper of two layers of the sky.
@group(3) @binding(0) var second_page: texture_2d_array<f32>;
var<immediate> current: Pass;

// `copy` is a vertex's: 0 outside a sheaf.
fn instance_number(index: u32, copy: u32) -> u32 {
    if copy == 0u && index < FIRST_LISTED_INSTANCE {
        return index;
    }
    return listed[select(index * SHEAF + copy - 1u, index - FIRST_LISTED_INSTANCE, copy == 0u)];
}

fn instance_at(index: u32) -> Instance {
    if index >= FIRST_LIVE_INSTANCE {
        return live_instances[index - FIRST_LIVE_INSTANCE];
    }
    return static_instances[index];
}

fn halves(word: u32) -> vec2f {
    return vec2f(f32(word & 0xFFFFu), f32(word >> 16u));
}

fn vector_at(word: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(words[word], words[word + 1u], words[word + 2u]));
}

// The corner of an instance's landblock, from the corner of the viewer's. Whole multiples of 192, so exact.
fn landblock_corner(instance: Instance) -> vec3f {
    let landblock = vec2f(f32(instance.home & 255u), f32((instance.home >> 8u) & 255u));
    return vec3f((landblock - halves(frame.landblock)) * BLOCK_SIDE, 0.0);
}

fn turn(instance: Instance, local: vec3f) -> vec3f {
    return vec3f(dot(instance.rows[0].xyz, local), dot(instance.rows[1].xyz, local), dot(instance.rows[2].xyz, local));
}

// The large terms cancel first, which keeps what is near the eye precise.
fn origin_from_eye(instance: Instance) -> vec3f {
    let origin = vec3f(instance.rows[0].w, instance.rows[1].w, instance.rows[2].w);
    return (origin + landblock_corner(instance)) - frame.eye;
}

fn to_clip(from_eye: vec3f) -> vec4f {
    return vec4f(dot(from_eye, frame.right), dot(from_eye, frame.down), frame.near, dot(from_eye, frame.forward));
}

fn fog_share(from_eye: vec3f) -> f32 {
    return saturate((length(from_eye * vec3f(1.0, 1.0, frame.fog_per_height)) - frame.fog_start) * frame.fog_per_metre);
}
