// Finds the lamps that reach each square of the ground plan round the eye.

fn reaching(square: vec2f, metres: f32, first: u32, count: u32) -> vec2u {
    let middle = (square - 0.5 * GRID_SIDE) * metres;
    var bits = vec2u();
    for (var index = 0u; index < MOST_LAMPS; index++) {
        let lamp = looks.lamps[first + index];
        let gap = max(abs(lamp.position.xy - middle) - 0.5 * metres, vec2f());
        let bit = u32(index < count) & u32(dot(gap, gap) < lamp.reach * lamp.reach);
        bits |= select(vec2u(bit, 0u), vec2u(0u, bit), index >= 32u) << vec2u(index & 31u);
    }
    return bits;
}

@fragment
fn lamp_grid_fragment(in: Covering) -> @location(0) vec4u {
    let of_rooms = reaching(in.position.xy, GRID_METRES.x, 0u, looks.lamp_counts.x);
    return vec4u(of_rooms, reaching(in.position.xy, GRID_METRES.y, MOST_LAMPS, looks.lamp_counts.y));
}
