// How much of the sun's light is kept from a point.

// These five are as in `storm_visibility::shadows`, which explains them.
const MAP_METRES = vec3f(32.0, 128.0, 512.0);
const HANDOVER: f32 = 0.88;
const MAP_SIDE: f32 = 2048.0;
const LEEWAY: f32 = 0.25;
const SPARE_DEPTH: f32 = 100.0;

const MAP_RADII = (1.0 + LEEWAY) * MAP_METRES;
// Each map's width over its depth.
const MAP_SHAPES = MAP_RADII / (MAP_RADII + SPARE_DEPTH);
// Steps of these across and down, wrapped to 1, spread values evenly over any patch of pixels.
const DITHER_STEPS = vec2f(0.754878, 0.569840);
// A point is looked up this many texels off its surface: just more than the filter reaches, so it never shades itself.
const LIFT_TEXELS: f32 = 1.6;
// Two steps of the maps' 16 bits.
const DEPTH_ROUNDING: f32 = 2.0 / 65535.0;

// Its place and depth there, from 0 to 1.
fn in_map(map: u32, from_eye: vec3f) -> vec3f {
    return vec4f(from_eye, 1.0) * mat3x4f(looks.maps[3u * map], looks.maps[3u * map + 1u], looks.maps[3u * map + 2u]);
}

// The same for each map, so many metres nearer the sun.
fn in_maps(from_eye: vec3f, sunward: f32) -> mat3x3f {
    let nearer = DEPTH_ROUNDING + sunward * MAP_SHAPES / (2.0 * MAP_RADII);
    let depth = vec3f(0.0, 0.0, 1.0);
    return mat3x3f(in_map(0u, from_eye) - depth * nearer.x, in_map(1u, from_eye) - depth * nearer.y, in_map(2u, from_eye) - depth * nearer.z);
}

// It takes derivatives, so it comes before any discard.
fn darkness_at(from_eye: vec3f, places: mat3x3f, pixel: vec2f) -> f32 {
    // From the eye, in the first map's axes with the same scale along each.
    let in_axes = (places[0] - vec3f(looks.maps[0].w, looks.maps[1].w, looks.maps[2].w)) * vec3f(1.0, 1.0, 1.0 / MAP_SHAPES.x);
    let normal = cross(dpdx(in_axes), dpdy(in_axes));
    // Towards the eye. At a plane's horizon, the derivatives can point either way.
    let lift = normal * (select(LIFT_TEXELS, -LIFT_TEXELS, dot(normal, in_axes) > 0.0) / MAP_SIDE * inverseSqrt(dot(normal, normal) + 1e-36));
    // For each map, from 0 where it starts to give way to 1 where it ends. Squared distances save a root.
    let starts = HANDOVER * HANDOVER;
    let handed_over = dot(from_eye, from_eye) * (1.0 / (MAP_METRES * MAP_METRES * (1.0 - starts))) - starts / (1.0 - starts);
    // Neighbouring pixels take turns where one map gives way to the next, which saves looking into both.
    let is_past = handed_over.xy > vec2f(fract(dot(pixel, DITHER_STEPS)));
    let shape = select(select(MAP_SHAPES.x, MAP_SHAPES.y, is_past.x), MAP_SHAPES.z, is_past.y);
    let place = select(select(places[0], places[1], is_past.x), places[2], is_past.y) + lift * vec3f(1.0, 1.0, shape);
    let lit = textureSampleCompareLevel(shadow_maps, comparing, place.xy, u32(is_past.x) + u32(is_past.y), place.z);
    return (1.0 - lit) * saturate(1.0 - handed_over.z);
}
