// Anti-aliasing after the fact: finds which way an edge runs, and averages along it.

// Less contrast than this, or than this share of the brightness, is no edge.
const FAINTEST: f32 = 0.05;
const FAINTEST_SHARE: f32 = 0.16;
// How far along a nearly level or upright edge the samples go.
const FARTHEST_PIXELS: f32 = 2.0;

fn brightness(colour: vec3f) -> f32 {
    return dot(colour, vec3f(0.3, 0.6, 0.1));
}

@fragment
fn smoothing_fragment(in: Covering) -> @location(0) vec4f {
    let texel = source_texel();
    let own = textureLoad(source, vec2i(in.position.xy), 0).rgb;
    // Each pixel of a square reads the mean round its outer corner, so together they see sixteen.
    let outward = vec2f(place_in_square(in.position)) - 0.5;
    let corners = of_square(brightness(source_at(in.uv + texel * outward).rgb), in.position);
    let least = min(min(corners.x, corners.y), min(corners.z, corners.w));
    let most = max(max(corners.x, corners.y), max(corners.z, corners.w));
    let share = saturate(2.0 * (most - least) / max(FAINTEST, FAINTEST_SHARE * most) - 1.0);
    var colour = own;
    if share > 0.0 {
        let rise = outward * vec2f(dot(corners, vec4f(1.0, -1.0, 1.0, -1.0)), dot(corners, vec4f(1.0, 1.0, -1.0, -1.0)));
        let sizes = abs(rise);
        // The flatter the edge, the longer its steps.
        let way = vec2f(rise.y, -rise.x) / max(2.5 * min(sizes.x, sizes.y), max(sizes.x, sizes.y) / FARTHEST_PIXELS + 1e-5);
        let ahead = source_at(in.uv + way * texel).rgb;
        let behind = source_at(in.uv - way * texel).rgb;
        // A pixel that is brighter or darker than both is a detail of some texture, and no step in an edge.
        let differences = vec2f(brightness(ahead), brightness(behind)) - brightness(own);
        let is_step = differences.x * differences.y < 0.02 * (most - least);
        colour = mix(own, (own + ahead + behind) / 3.0, share * select(0.3, 1.0, is_step));
    }
    return vec4f(colour, 1.0);
}
