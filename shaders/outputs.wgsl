// What the passes write. When probed, that includes each pixel's identity and depth, to be read back.

#if probed
struct Surface {
    @location(0) colour: vec4f,
    @location(2) probe: vec4u,
}

struct BlendedSurface {
    @location(0) colour: vec4f,
    @location(1) probe: vec4u,
}

struct Doorway {
    @builtin(frag_depth) depth: f32,
    @location(0) colour: vec4f,
    @location(1) entry: u32,
    @location(2) probe: vec4u,
}

fn surface(colour: vec3f, identity: vec3u, depth: f32) -> Surface {
    return Surface(vec4f(colour, 1.0), vec4u(identity, bitcast<u32>(depth)));
}

fn blended_surface(colour: vec4f, identity: vec3u, depth: f32) -> BlendedSurface {
    return BlendedSurface(colour, vec4u(identity, bitcast<u32>(depth)));
}

fn doorway(depth: f32, colour: vec3f, entry: u32, shows: u32) -> Doorway {
    return Doorway(depth, vec4f(colour, 1.0), entry, vec4u(shows, 0u, 0u, 0u));
}
#else
struct Surface {
    @location(0) colour: vec4f,
}

struct BlendedSurface {
    @location(0) colour: vec4f,
}

struct Doorway {
    @builtin(frag_depth) depth: f32,
    @location(0) colour: vec4f,
    @location(1) entry: u32,
}

fn surface(colour: vec3f, identity: vec3u, depth: f32) -> Surface {
    return Surface(vec4f(colour, 1.0));
}

fn blended_surface(colour: vec4f, identity: vec3u, depth: f32) -> BlendedSurface {
    return BlendedSurface(colour);
}

fn doorway(depth: f32, colour: vec3f, entry: u32, shows: u32) -> Doorway {
    return Doorway(depth, vec4f(colour, 1.0), entry);
}
#endif
