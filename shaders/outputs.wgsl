// What the passes write. When probed, that includes each pixel's identity and depth, to be read back.

struct Surface {
    @location(0) colour: vec4f,
#if probed
    @location(2) probe: vec4u,
#elif multisampled and tests_entry
    @builtin(sample_mask) samples: u32,
#endif
}

struct Doorway {
    @builtin(frag_depth) depth: f32,
    @location(0) colour: vec4f,
    @location(1) entry: u32,
#if probed
    @location(2) probe: vec4u,
#endif
}

struct DeadEnd {
    @builtin(frag_depth) depth: f32,
    @location(0) colour: vec4f,
#if probed
    @location(2) probe: vec4u,
#endif
}

// Has no discard unless entries are tested: the mere presence of one costs early depth writes.
fn surface(colour: vec4f, identity: vec3u, position: vec4f, samples: u32) -> Surface {
#if tests_entry
    if samples == 0u {
        discard;
    }
#endif
#if probed
    return Surface(colour, vec4u(identity, bitcast<u32>(position.z)));
#elif multisampled and tests_entry
    return Surface(colour, samples);
#else
    return Surface(colour);
#endif
}

fn doorway(depth: f32, colour: vec3f, entry: u32) -> Doorway {
#if probed
    return Doorway(depth, vec4f(colour, 1.0), entry, vec4u(SHOWS_NOTHING, 0u, 0u, 0u));
#else
    return Doorway(depth, vec4f(colour, 1.0), entry);
#endif
}

fn dead_end(depth: f32) -> DeadEnd {
#if probed
    return DeadEnd(depth, vec4f(frame.fog_colour, 1.0), vec4u(SHOWS_FOG, 0u, 0u, 0u));
#else
    return DeadEnd(depth, vec4f(frame.fog_colour, 1.0));
#endif
}
