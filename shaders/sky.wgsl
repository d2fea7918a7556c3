// The sky: meshes at infinity, one layer at a time or two that lie on the same triangles.

// The material of a corner that the upper layer does not reach.
const UNVEILED: u32 = 0xFFFFu;

// The upper layer's `Corner`.
struct Veil {
    @location(5) position: vec3f,
    @location(6) normal: vec4f,
    @location(7) uv: vec2f,
    @location(8) light: vec4f,
    @location(9) material_and_polygon: vec2u,
}

struct Veiled {
    @builtin(position) @invariant position: vec4f,
    // Each has the lower layer's, and then the upper's.
    @location(0) uvs: vec4f,
    @location(1) @interpolate(flat) materials: vec4u,
    @location(2) lower_tint: vec4f,
    @location(3) upper_tint: vec4f,
}

// Drawn with `blended_fragment`.
@vertex
fn sky_vertex(corner: Corner, @builtin(instance_index) instance: u32) -> Shaded {
    var out = shade(corner, instance, 0u);
    out.position.z = 0.0;
    out.from_eye = vec3f(0.0);
    return out;
}

// As still water shows it. Also drawn with `blended_fragment`.
@vertex
fn mirrored_sky_vertex(corner: Corner, @builtin(instance_index) instance: u32) -> Shaded {
    var out = shade(corner, instance, 0u);
    out.position = to_clip(out.from_eye * vec3f(1.0, 1.0, -1.0)) * vec4f(1.0, 1.0, 0.0, 1.0);
    out.from_eye = vec3f(0.0);
    return out;
}

@vertex
fn veiled_vertex(corner: Corner, veil: Veil, @builtin(instance_index) instance: u32) -> Veiled {
    let is_bare = veil.material_and_polygon.x == UNVEILED;
    let material = select(veil.material_and_polygon, vec2u(), is_bare);
    let lower = shade(corner, instance, 0u);
    let upper = shade(Corner(veil.position, veil.normal, veil.uv, veil.light, material), instance + 1u, 0u);
    return Veiled(
        vec4f(lower.position.xy, 0.0, lower.position.w),
        vec4f(lower.uv, upper.uv),
        vec4u(lower.material, select(upper.material, vec2u(UNTEXTURED, 0u), is_bare)),
        lower.tint,
        select(upper.tint, vec4f(), is_bare),
    );
}

@fragment
fn veiled_fragment(in: Veiled) -> Surface {
    let fog = fog_share(vec3f());
    let lower = premultiplied(in.materials.xy, texel_of(page, in.materials.xy, in.uvs.xy), in.lower_tint, fog);
    let upper = premultiplied(in.materials.zw, texel_of(second_page, in.materials.zw, in.uvs.zw), in.upper_tint, fog);
    return surface(upper + lower * (1.0 - upper.a), vec3u(), in.position, entered_samples(in.position));
}
