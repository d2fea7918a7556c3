// How much of the sun's light is kept from a point.

// A point is looked up this many texels off its surface: just more than the filter reaches, so it never shades itself.
const LIFT_TEXELS: f32 = 1.6;
// Two steps of the maps' 16 bits.
const DEPTH_ROUNDING: f32 = 2.0 / 65535.0;

fn row_for(row: u32, is_past: vec2<bool>) -> vec4f {
    return select(select(looks.maps[row], looks.maps[3u + row], is_past.x), looks.maps[6u + row], is_past.y);
}

// `sunward` metres are skipped first. It takes derivatives, so it comes before any discard.
fn darkness_at(from_eye: vec3f, sunward: f32, pixel: vec2f) -> f32 {
    let across = cross(dpdx(from_eye), dpdy(from_eye));
    let normal = across * select(1.0, -1.0, dot(across, from_eye) > 0.0) * inverseSqrt(max(dot(across, across), 1e-30));
    let handed_over = saturate((length(from_eye) / looks.map_metres - looks.map_handover) / (1.0 - looks.map_handover));
    // Neighbouring pixels take turns where one map gives way to the next, which saves looking into both.
    let is_past = handed_over.xy > vec2f(fract(dot(floor(pixel), vec2f(0.754878, 0.569840))));
    let texel = select(select(looks.map_texels.x, looks.map_texels.y, is_past.x), looks.map_texels.z, is_past.y);
    let point = vec4f(from_eye + normal * (LIFT_TEXELS * texel), 1.0);
    let depths = row_for(2u, is_past);
    let place = vec2f(dot(row_for(0u, is_past), point), dot(row_for(1u, is_past), point));
    let depth = dot(depths, point) - sunward * length(depths.xyz) - DEPTH_ROUNDING;
    let lit = textureSampleCompareLevel(shadow_maps, comparing, place, u32(is_past.x) + u32(is_past.y), depth);
    return (1.0 - lit) * (1.0 - handed_over.z);
}
