// Scales the picture up along a Catmull-Rom curve. Its two middle texels on each axis are one filtered sample, and its
// corners count for too little to be read.

@fragment
fn sharpening_fragment(in: Covering) -> @location(0) vec4f {
    let texel = source_texel();
    let place = in.uv / texel - 0.5;
    let share = fract(place);
    let first = (floor(place) + 0.5) * texel;
    let rest = 1.0 - share;
    let before = -0.5 * share * rest * rest;
    let after = -0.5 * share * share * rest;
    let middle = 1.0 - before - after;
    let between = first + texel * share * (0.5 + share * (2.0 - 1.5 * share)) / middle;

    let own = source_at(between).rgb;
    let left = source_at(vec2f(first.x - texel.x, between.y)).rgb;
    let right = source_at(vec2f(first.x + 2.0 * texel.x, between.y)).rgb;
    let above = source_at(vec2f(between.x, first.y - texel.y)).rgb;
    let below = source_at(vec2f(between.x, first.y + 2.0 * texel.y)).rgb;
    // The outer weights are half as large again, which gives back some of the contrast that the lower scale lost.
    let weights = 1.5 * vec4f(before.x * middle.y, after.x * middle.y, before.y * middle.x, after.y * middle.x);
    let sharp = own + (mat4x3f(left, right, above, below) * weights - own * dot(weights, vec4f(1.0)));
    // Within what was read, so that edges get no halo.
    let least = min(own, min(min(left, right), min(above, below)));
    let most = max(own, max(max(left, right), max(above, below)));
    return vec4f(clamp(sharp, least, most), 1.0);
}
