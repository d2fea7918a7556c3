// What shadows and lamps make of the light that a surface's corners got.

// A surface at one pixel. Its colours have the material's own in them.
struct Spot {
    from_eye: vec3f,
    pixel: vec2f,
    // As the original lights it, and with neither sun nor lamps.
    lit: vec3f,
    unlit: vec3f,
    // In full light.
    paint: vec3f,
    normal: vec3f,
    diffuse: f32,
    is_outdoors: bool,
    // A card casts the shadow that it would if it faced the sun, so it is looked up this far clear of that.
    sunward: f32,
}

// The tint, and how much of the sun's light was kept from it.
fn dress(spot: Spot) -> vec4f {
    var tint = spot.lit;
    var darkness = 0.0;
#if shadowed
    darkness = darkness_at(spot.from_eye, spot.sunward, spot.pixel);
    tint = mix(tint, spot.unlit, select(0.0, darkness, spot.is_outdoors));
#endif
#if lamplit
    let lamps = lamps_on(spot.from_eye, spot.normal, spot.is_outdoors);
    let before = select(spot.unlit, tint, spot.is_outdoors);
    // Each lamp fills a share of what the others leave, so that many together still give a wall some shape.
    tint = mix(tint, mix(before, spot.paint, spot.diffuse * lamps.rgb), lamps.a);
#endif
    return vec4f(tint, darkness);
}

// A probe has it above its polygon or cell.
fn probed_darkness(darkness: f32) -> u32 {
    return u32(darkness * 255.0 + 0.5) << 16u;
}
