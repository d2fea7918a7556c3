// How much of the sun's light is kept from a point.

// As in `storm_visibility::shadows`: how far each map is used, and where it starts to give way.
const MAP_METRES = vec3f(32.0, 128.0, 512.0);
const HANDOVER: f32 = 0.88;
const MAP_SIDE: f32 = 2048.0;
// Each map's width over its depth.
const MAP_SHAPES = 1.25 * MAP_METRES / (1.25 * MAP_METRES + 100.0);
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
    let nearer = DEPTH_ROUNDING + sunward * MAP_SHAPES / (2.5 * MAP_METRES);
    let depth = vec3f(0.0, 0.0, 1.0);
    return mat3x3f(in_map(0u, from_eye) - depth * nearer.x, in_map(1u, from_eye) - depth * nearer.y, in_map(2u, from_eye) - depth * nearer.z);
}

// It takes derivatives, so it comes before any discard.
fn darkness_at(from_eye: vec3f, places: mat3x3f, pixel: vec2f) -> f32 {
    let square = (places[0] - vec3f(looks.maps[0].w, looks.maps[1].w, looks.maps[2].w)) * vec3f(1.0, 1.0, 1.0 / MAP_SHAPES.x);
    let normal = cross(dpdx(square), dpdy(square));
    // Towards the eye. At a plane's horizon, the derivatives can point either way.
    let lift = normal * (select(LIFT_TEXELS, -LIFT_TEXELS, dot(normal, square) > 0.0) / MAP_SIDE * inverseSqrt(dot(normal, normal) + 1e-36));
    let starts = HANDOVER * HANDOVER;
    let handed_over = dot(from_eye, from_eye) * (1.0 / (MAP_METRES * MAP_METRES * (1.0 - starts))) - starts / (1.0 - starts);
    // Neighbouring pixels take turns where one map gives way to the next, which saves looking into both.
    let is_past = handed_over.xy > vec2f(fract(dot(pixel, vec2f(0.754878, 0.569840))));
    let shape = select(select(MAP_SHAPES.x, MAP_SHAPES.y, is_past.x), MAP_SHAPES.z, is_past.y);
    let place = select(select(places[0], places[1], is_past.x), places[2], is_past.y) + lift * vec3f(1.0, 1.0, shape);
    let lit = textureSampleCompareLevel(shadow_maps, comparing, place.xy, u32(is_past.x) + u32(is_past.y), place.z);
    return (1.0 - lit) * saturate(1.0 - handed_over.z);
}
