// The fragments of meshes: textures, alpha tests, blending and fog.

const CLAMPED: u32 = 0x100000u;
const UNTEXTURED: u32 = 0x200000u;
const ADDITIVE: u32 = 0x400000u;
const IGNORES_ALPHA: u32 = 0x800000u;
const INVERTS_ALPHA: u32 = 0x1000000u;
// With the detail texture of rooms, and not that of shells.
const ROOM_DETAIL: u32 = 0x4000000u;

// One sampler serves both kinds of addressing: a clamped image keeps half a texel, of the coarser mip level in use,
// away from its edges.
fn texel_of(layers: texture_2d_array<f32>, material: vec2u, image_uv: vec2f) -> vec4f {
    // 2 to the power of minus each of the two low bytes.
    let share = bitcast<vec2f>((vec2u(127u) - (vec2u(material.y, material.y >> 8u) & vec2u(255u))) << vec2u(23u));
    let uv = image_uv * share;
    let half_texel = 0.5 / f32(textureDimensions(layers).x);
    let footprint = max(length(dpdx(uv)), length(dpdy(uv)));
    let inset = min(vec2f(max(half_texel, footprint * 0.75)), share * 0.5);
    let at = select(uv, clamp(uv, inset, share - inset), (material.x & CLAMPED) != 0u);
    return select(textureSample(layers, repeating, at, material.x & 0xFFFFu), vec4f(1.0), (material.x & UNTEXTURED) != 0u);
}

// The least alpha that a cut-out keeps; 0 for any other material.
fn alpha_reference(material: vec2u) -> f32 {
    return f32((material.y >> 16u) & 255u) / 255.0;
}

fn is_cut_out(material: vec2u, texel: vec4f) -> bool {
    return texel.a < alpha_reference(material);
}

// The tint, and how much of the sun's light was kept from it.
fn tint_of(in: Shaded) -> vec4f {
    var spot = Spot(in.from_eye, in.position.xy, in.tint.rgb, vec3f(), vec3f(), vec3f(), 0.0, true, mat3x3f());
#if shadowed or lamplit
    spot.unlit = in.unlit;
#endif
#if shadowed
    spot.places = mat3x3f(in.near_map, in.middle_map, in.far_map);
#endif
#if lamplit
    spot.paint = unpack4x8unorm(in.traits.x).rgb;
    spot.normal = in.normal;
    spot.diffuse = f32(in.traits.y & 255u) / 255.0;
    spot.is_outdoors = in.traits.y > 255u;
#endif
    return dress(spot);
}

fn mesh_surface(in: Shaded, colour: vec4f, darkness: f32, samples: u32) -> Surface {
#if probed
    return surface(colour, in.identity | vec3u(0u, 0u, probed_darkness(darkness)), in.position, samples);
#else
    return surface(colour, vec3u(), in.position, samples);
#endif
}

// For bloom, the picture's alpha is the share of a pixel that does not glow.
fn fogged(in: Shaded, lit: vec3f) -> vec4f {
    let fog = fog_share(in.from_eye);
#if dressed
    return vec4f(mix(lit, frame.fog_colour, fog), 1.0 - in.glow * (1.0 - fog));
#else
    return vec4f(mix(lit, frame.fog_colour, fog), 1.0);
#endif
}

@fragment
fn opaque_fragment(in: Shaded) -> Surface {
    let tint = tint_of(in);
    let lit = texel_of(page, in.material, in.uv).rgb * tint.rgb;
    return mesh_surface(in, fogged(in, lit), tint.a, entered_samples(in.position));
}

// The original draws a lit detail texture over the surface, with the factors "destination colour" and "1 - alpha".
@fragment
fn detailed_fragment(in: Shaded) -> Surface {
    let tint = tint_of(in);
    let lit = texel_of(page, in.material, in.uv).rgb * tint.rgb;
    let is_room = (in.material.x & ROOM_DETAIL) != 0u;
    let scale = select(frame.details[0].scale.xy, frame.details[1].scale.xy, is_room);
    let grain = textureSample(second_page, repeating, in.uv * scale, select(frame.details[0].layer, frame.details[1].layer, is_room));
    return mesh_surface(in, fogged(in, saturate(lit * (grain.rgb * tint.rgb + 1.0 - grain.a))), tint.a, entered_samples(in.position));
}

@fragment
fn cut_out_fragment(in: Shaded) -> Surface {
    let texel = texel_of(page, in.material, in.uv);
    let tint = tint_of(in);
    let samples = entered_samples(in.position);
    if is_cut_out(in.material, texel) {
        discard;
    }
    return mesh_surface(in, fogged(in, texel.rgb * tint.rgb), tint.a, samples);
}

// Goes over the pixels that a cut-out left: one that its edge passes near gets a share of its colour. An edge that moves
// then changes pixels gradually.
@fragment
fn fringe_fragment(in: Shaded) -> Surface {
    let texel = texel_of(page, in.material, in.uv);
    let missing = alpha_reference(in.material) - texel.a;
    // A clear texel gets none, however steep the edge beside it.
    let share = saturate(1.0 - missing / max(fwidth(texel.a), 1e-4)) * saturate(16.0 * texel.a);
    let colour = fogged(in, texel.rgb * tint_of(in).rgb).rgb;
    return mesh_surface(in, vec4f(colour, 1.0) * share, 0.0, entered_samples(in.position));
}

// Every blend mode as premultiplied alpha, so that one pipeline draws them all.
fn premultiplied(material: vec2u, texel: vec4f, tint: vec4f, fog: f32) -> vec4f {
    var alpha = select(texel.a, 1.0, (material.x & IGNORES_ALPHA) != 0u) * tint.a;
    alpha = select(alpha, 1.0 - alpha, (material.x & INVERTS_ALPHA) != 0u);
    alpha = select(alpha, 0.0, is_cut_out(material, texel));
    let colour = texel.rgb * tint.rgb;
    return alpha * select(vec4f(mix(colour, frame.fog_colour, fog), 1.0), vec4f(colour, 0.0), (material.x & ADDITIVE) != 0u);
}

@fragment
fn blended_fragment(in: Shaded) -> Surface {
    let tint = vec4f(tint_of(in).rgb, in.tint.a);
    let colour = premultiplied(in.material, texel_of(page, in.material, in.uv), tint, fog_share(in.from_eye));
    return mesh_surface(in, colour, 0.0, entered_samples(in.position));
}

@fragment
fn blended_cut_out_fragment(in: Shaded) -> Surface {
    let texel = texel_of(page, in.material, in.uv);
    let tint = tint_of(in);
    let samples = entered_samples(in.position);
    if is_cut_out(in.material, texel) {
        discard;
    }
    let colour = premultiplied(in.material, texel, vec4f(tint.rgb, in.tint.a), fog_share(in.from_eye));
    return mesh_surface(in, colour, tint.a, samples);
}

#if not dressed
// What adds light is drawn a second time, into the picture's alpha, to glow. The rest shrinks to a point.
@vertex
fn glow_vertex(corner: Corner, @builtin(instance_index) instance: u32) -> Shaded {
    var out = shade(corner, instance_of(corner, instance), 0u);
    out.position = select(vec4f(2.0, 2.0, 0.0, 1.0), out.position, (out.material.x & ADDITIVE) != 0u);
    return out;
}

@fragment
fn glow_fragment(in: Shaded) -> Surface {
    let added = premultiplied(in.material, texel_of(page, in.material, in.uv), in.tint, 0.0);
    return mesh_surface(in, vec4f(max(added.r, max(added.g, added.b))), 0.0, entered_samples(in.position));
}
#endif
