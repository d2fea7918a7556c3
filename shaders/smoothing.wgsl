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
    // Each is the mean of the four pixels that meet at one of this one's corners.
    let corners = vec4f(
        brightness(source_at(in.uv + texel * vec2f(-0.5, -0.5)).rgb),
        brightness(source_at(in.uv + texel * vec2f(0.5, -0.5)).rgb),
        brightness(source_at(in.uv + texel * vec2f(-0.5, 0.5)).rgb),
        brightness(source_at(in.uv + texel * vec2f(0.5, 0.5)).rgb),
    );
    let least = min(min(corners.x, corners.y), min(corners.z, corners.w));
    let most = max(max(corners.x, corners.y), max(corners.z, corners.w));
    let share = saturate(2.0 * (most - least) / max(FAINTEST, FAINTEST_SHARE * most) - 1.0);
    var colour = own;
    if share > 0.0 {
        let along = vec2f(dot(corners, vec4f(1.0, 1.0, -1.0, -1.0)), dot(corners, vec4f(-1.0, 1.0, -1.0, 1.0)));
        let sizes = abs(along);
        // The flatter the edge, the longer its steps.
        let way = along / max(2.5 * min(sizes.x, sizes.y), max(sizes.x, sizes.y) / FARTHEST_PIXELS + 1e-5) * texel;
        let smoothed = (own + source_at(in.uv + way).rgb + source_at(in.uv - way).rgb) / 3.0;
        // A mean that is unlike all that lies round the pixel has run into something else.
        let is_sound = abs(2.0 * brightness(smoothed) - least - most) <= 1.5 * (most - least);
        colour = mix(own, smoothed, select(0.0, share, is_sound));
    }
    return vec4f(colour, 1.0);
}
