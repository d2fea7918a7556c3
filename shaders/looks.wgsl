// What the effects share. The layout is that of `storm_render::looks`.

const MOST_LAMPS: u32 = 64u;
const GRID_SIDE: f32 = 64.0;
// Of a square of the lamps' grid: in rooms, and outdoors.
const GRID_METRES = vec2f(2.0, 6.0);

struct Lamp {
    position: vec3f,
    reach: f32,
    colour: vec3f,
    strength: f32,
}

struct Contact {
    corners: vec4f,
    feet: vec3f,
    radius: f32,
    layer: u32,
}

struct Looks {
    // Three rows for each shadow map, which take a point that is measured from the eye to its place and depth there.
    maps: array<vec4f, 9>,
    map_texels: vec3f,
    // 1 with bloom, and otherwise 0.
    glow: f32,
    map_metres: vec3f,
    map_handover: f32,
    // A point of the picture, in pixels, times the second and third and plus the first, is its ray at a depth of 1 m.
    first_ray: vec3f,
    // Goes once round the circle in ten minutes, so whatever moves at a whole multiple of it never jumps.
    phase: f32,
    ray_across: vec3f,
    portal_space: f32,
    ray_down: vec3f,
    focal_pixels: f32,
    // Each has the rooms' and then the outdoors'.
    lamp_counts: vec2u,
    lamps_complete: vec2f,
    lamps: array<Lamp, 128>,
    contacts: array<Contact, 48>,
}

@group(0) @binding(7) var<uniform> looks: Looks;
@group(0) @binding(8) var shadow_maps: texture_depth_2d_array;
// For each square of the ground plan round the eye, a bit for each lamp that reaches it.
@group(0) @binding(9) var lamp_grid: texture_2d<u32>;
@group(0) @binding(10) var comparing: sampler_comparison;
@group(0) @binding(11) var clamped: sampler;
