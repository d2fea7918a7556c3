// Anti-aliasing after the fact: finds which way an edge runs, and averages along it.

// Less contrast than this, or than this share of the brightness, is no edge.
const FAINTEST: f32 = 0.07;
const FAINTEST_SHARE: f32 = 0.16;
// How far along a nearly level or upright edge the samples go.
const FARTHEST_PIXELS: f32 = 1.5;
// The most that each of the two counts for.
const SAMPLE_WEIGHT: f32 = 0.26;

fn brightness(colour: vec3f) -> f32 {
    return dot(colour, vec3f(0.3, 0.6, 0.1));
}

fn smoothed(in: Covering) -> vec3f {
    let texel = vec2f(dpdx(in.uv.x), dpdy(in.uv.y));
    let own = textureLoad(source, vec2i(in.position.xy), 0).rgb;
    // Each pixel of a square reads the mean round its outer corner, so together they see sixteen.
    let outward = vec2f(place_in_square(in.position)) - 0.5;
    let corners = of_square(brightness(source_at(in.uv + texel * outward).rgb), in.position);
    let least = min(min(corners.x, corners.y), min(corners.z, corners.w));
    let most = max(max(corners.x, corners.y), max(corners.z, corners.w));
    let share = saturate(2.0 * (most - least) / max(FAINTEST, FAINTEST_SHARE * most) - 1.0);
    let rise = abs(vec2f(dot(corners, vec4f(1.0, -1.0, 1.0, -1.0)), dot(corners, vec4f(1.0, 1.0, -1.0, -1.0))));
    // The nearer an edge is to level or upright, the longer its steps.
    let pixels = FARTHEST_PIXELS * (1.0 - 0.7 * min(rise.x, rise.y) / (max(rise.x, rise.y) + 1e-5));
    let way = select(vec2f(0.0, texel.y), vec2f(texel.x, 0.0), rise.y > rise.x) * pixels;
    let ahead = source_at(in.uv + way).rgb - own;
    let behind = source_at(in.uv - way).rgb - own;
    // A pixel that is brighter or darker than both is a detail of some texture, and no step in an edge.
    let changes = vec2f(brightness(ahead), brightness(behind));
    let is_step = saturate(1.2 * abs(changes.x - changes.y) / (abs(changes.x + changes.y) + 1e-3));
    return own + (ahead + behind) * (SAMPLE_WEIGHT * share * is_step);
}

@fragment
fn smoothing_fragment(in: Covering) -> @location(0) vec4f {
    return vec4f(smoothed(in), 1.0);
}

// Saves going over the picture once more.
@fragment
fn smoothing_and_bloom_fragment(in: Covering) -> @location(0) vec4f {
    return with_glow(smoothed(in), in.uv);
}
