// Doorways: the portals between zones. Where one wins the depth test, the pixel moves on to the next layer.

// Enough for a doorway to win against ground or a floor that lies in its own plane.
const BIAS_METRES: f32 = 0.002;

// A flag above the zone in a corner's `leads`.
const IS_GLAZED: u32 = 0x200u;

struct Opening {
    @builtin(position) @invariant position: vec4f,
    @location(0) @interpolate(flat) leads: u32,
}

// The same sums as for the mesh that the opening is cut from, so that the two meet without a gap.
@vertex
fn doorway_vertex(@location(0) position: vec3f, @location(1) instance_and_leads: vec2u) -> Opening {
    let instance = instance_at(instance_and_leads.x);
    return Opening(to_clip(turn(instance, position) + origin_from_eye(instance)), instance_and_leads.y);
}

// `depth` moved towards the eye by `times` the bias.
fn biased(depth: f32, slope: f32, times: f32) -> f32 {
    // Far away, the bias must also outweigh the rounding of the depth itself.
    let metres = frame.near / depth;
    let moved = frame.near / max(metres - times * max(BIAS_METRES, metres * 0x1p-20), frame.near);
    return clamp(moved + times * frame.doorway_bias_pixels * slope, 0x1p-31, 1.0);
}

// The depth that a doorway is tested with. It discards what lies before the one that the pixel came in by.
fn tested_depth(in: Opening, sample: Sample, slope: f32) -> f32 {
    let depth = in.position.z;
#if tests_entry
    let entered = entry_at(in.position, sample);
    // Buildings that touch have no outdoors between them, so from there a doorway need not be any farther.
    // From a room it must be, or the pixel would leave by the far side of the doorway that it came in by.
    let is_behind = select(
        frame.near / biased(depth, slope, 1.0) > frame.near / entry_depth(entered) + BIAS_METRES,
        biased(depth, slope, -2.0) <= entry_depth(entered),
        current.zone == OUTDOORS_ZONE,
    );
    if (entered & ZONE_BITS) != current.zone || !is_behind {
        discard;
    }
#endif
    // An opening that is also drawn, as a lattice, yields to its own surface.
    return biased(depth, slope, select(1.0, -1.0, (in.leads & IS_GLAZED) != 0u));
}

@fragment
fn doorway_fragment(in: Opening, sample: Sample) -> Doorway {
    let slope = fwidth(in.position.z);
    let zone = in.leads & ZONE_BITS;
    let entry = pack_entry(biased(in.position.z, slope, 1.0), zone);
    return doorway(tested_depth(in, sample, slope), select(vec3f(0.0), frame.fog_colour, zone == OUTDOORS_ZONE), entry);
}

// A doorway that is not followed.
@fragment
fn dead_end_fragment(in: Opening, sample: Sample) -> DeadEnd {
    return dead_end(tested_depth(in, sample, fwidth(in.position.z)));
}

// One triangle over the whole screen, at infinity.
@vertex
fn screen_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index / 2u) * 4.0 - 1.0, f32(index % 2u) * 4.0 - 1.0, 0.0, 1.0);
}

// Puts a doorway's depth back, so that blended surfaces of the layer before it stop there.
@fragment
fn seal_fragment(in: Opening, sample: Sample) -> @builtin(frag_depth) f32 {
    return entry_depth(entry_at(in.position, sample));
}

// Seals a glazed doorway just behind its glass, where it is the one that the pixel went through.
@fragment
fn seal_glazed_fragment(in: Opening, sample: Sample) -> @builtin(frag_depth) f32 {
    let depth = in.position.z;
    let slope = fwidth(depth);
    let entered = entry_depth(entry_at(in.position, sample));
    if (in.leads & IS_GLAZED) == 0u || entered < biased(depth, slope, -1.0) || entered > biased(depth, slope, 3.0) {
        discard;
    }
    return biased(depth, slope, -1.0);
}

// A debug view: washes a stencil layer, whose number is passed as the zone, with one of six hues.
@fragment
fn tint_fragment() -> @location(0) vec4f {
    let bits = vec3u(current.zone % 6u + 1u) >> vec3u(0u, 1u, 2u);
    return vec4f(vec3f(bits & vec3u(1u)), 1.0) * 0.4;
}
