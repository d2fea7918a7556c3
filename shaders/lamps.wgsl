// The light of lamps and spells at a pixel.

// The original's curve is cut off at 1, which at the game's intensities is a flat disc with a hard edge. This one
// eases towards its most, and dies away smoothly.
fn lamp_light(lamp: Lamp, from_eye: vec3f, normal: vec3f) -> vec3f {
    let to_lamp = lamp.position - from_eye;
    let squared = max(dot(to_lamp, to_lamp), 1e-6);
    let per_metre = inverseSqrt(squared);
    let left = saturate(1.0 - squared * per_metre / lamp.reach);
    // As the original's does, it wraps a little way round a surface that faces away.
    let facing = saturate((0.5 + dot(normal, to_lamp) * per_metre) / 1.5);
    let light = lamp.strength * facing * left * left * left;
    return lamp.colour * (light / (light + squared + 1.0));
}

// The light, and how much it counts this far from the eye.
fn lamps_on(from_eye: vec3f, normal: vec3f, is_outdoors: bool) -> vec4f {
    let square = from_eye.xy / select(GRID_METRES.x, GRID_METRES.y, is_outdoors) + 0.5 * GRID_SIDE;
    let bits = textureLoad(lamp_grid, vec2i(clamp(square, vec2f(0.0), vec2f(GRID_SIDE - 1.0))), 0);
    var left = select(bits.xy, bits.zw, is_outdoors);
    var dark = vec3f(1.0);
    // The test comes last because a software device runs the whole body of a loop once more to find that it has ended.
    loop {
        let is_high = left.x == 0u;
        let word = select(left.x, left.y, is_high);
        let index = (firstTrailingBit(word) & 31u) + select(0u, 32u, is_high) + select(0u, MOST_LAMPS, is_outdoors);
        dark *= select(vec3f(1.0), 1.0 - lamp_light(looks.lamps[index], from_eye, normal), word != 0u);
        left &= left - vec2u(u32(!is_high), u32(is_high));
        continuing {
            break if (left.x | left.y) == 0u;
        }
    }
    // Over the last third of the distance in which no lamp is missing, the original's light takes over.
    let complete = select(looks.lamps_complete.x, looks.lamps_complete.y, is_outdoors);
    return vec4f(1.0 - dark, saturate(3.0 - 3.0 * length(from_eye) / max(complete, 1e-3)));
}
