// Rooms, buildings, objects and the sky. All light is per vertex and in stored values, as in the original.

const LIT_BY_SUN: u32 = 0xFFFFFFFFu;
const LIT_BY_BAKING: u32 = 0xFFFFFFFEu;
const WORDS_PER_LAMP: u32 = 7u;

const CLAMPED: u32 = 0x100000u;
const UNTEXTURED: u32 = 0x200000u;
const ADDITIVE: u32 = 0x400000u;
const IGNORES_ALPHA: u32 = 0x800000u;
const INVERTS_ALPHA: u32 = 0x1000000u;
// Two bits: no detail texture, or one more than its place in `frame.details`.
const DETAIL_SHIFT: u32 = 25u;

struct Corner {
    @location(0) position: vec3f,
    @location(1) normal: vec4f,
    @location(2) uv: vec2f,
    @location(3) light: vec4f,
    @location(4) material_and_polygon: vec2u,
}

struct Shaded {
    @builtin(position) @invariant position: vec4f,
    @location(0) from_eye: vec3f,
    @location(1) uv: vec2f,
    @location(2) tint: vec4f,
    // The material's first and third words.
    @location(3) @interpolate(flat) material: vec2u,
    @location(4) @interpolate(flat) identity: vec3u,
}

fn unit_or_zero(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-20));
}

// Turns a card towards the eye. `storm_assets::Facing` names the modes.
fn faced(instance: Instance, mode: u32, away: vec3f) -> mat3x3f {
    let axes = transpose(mat3x3f(instance.rows[0].xyz, instance.rows[1].xyz, instance.rows[2].xyz));
    var x = unit_or_zero(axes[0]);
    var y = unit_or_zero(axes[1]);
    var z = unit_or_zero(axes[2]);
    switch mode {
        case 2u: {
            y = unit_or_zero(away);
            x = unit_or_zero(vec3f(y.y, -y.x, 0.0));
            z = cross(x, y);
        }
        case 3u: {
            z = unit_or_zero(away - x * dot(away, x));
            y = cross(z, x);
        }
        case 4u: {
            x = unit_or_zero(away - y * dot(away, y));
            z = cross(x, y);
        }
        default: {
            y = unit_or_zero(away - z * dot(away, z));
            x = cross(y, z);
        }
    }
    return mat3x3f(x * length(axes[0]), y * length(axes[1]), z * length(axes[2]));
}

fn point_light(to_light: vec3f, range: f32, colour: vec3f, normal: vec3f) -> vec3f {
    let squared = max(dot(to_light, to_light), 1e-6);
    return select(vec3f(0.0), colour * max(dot(normal, to_light), 0.0) / squared, squared < range * range);
}

fn light_on(instance: Instance, from_eye: vec3f, normal: vec3f, baked: vec3f) -> vec3f {
    let is_outdoors = instance.lighting == LIT_BY_SUN;
    var sum = frame.ambient + select(baked, frame.sun_colour * max(dot(normal, frame.sun), 0.0), is_outdoors);
    // No branch or loop may hang on uniforms alone. Mesa 22's software driver would compile the shader anew for their
    // values in every frame, and never free the copies.
    let moving_lights = select(frame.moving_light_count, 0u, is_outdoors);
    for (var index = 0u; index < moving_lights; index++) {
        let light = frame.moving_lights[index];
        sum += point_light(light.position - from_eye, light.range, light.colour, normal);
    }
    if !is_outdoors && instance.lighting != LIT_BY_BAKING {
        let in_landblock = from_eye + frame.eye - landblock_corner(instance.landblock);
        for (var index = 0u; index < words[instance.lighting]; index++) {
            let lamp = instance.lighting + 1u + index * WORDS_PER_LAMP;
            sum += point_light(vector_at(lamp) - in_landblock, bitcast<f32>(words[lamp + 3u]), vector_at(lamp + 4u), normal);
        }
    }
    return sum;
}

fn shade(corner: Corner, instance_index: u32, vertex_index: u32, is_sky: bool) -> Shaded {
    let instance = instance_at(instance_index);
    let origin = origin_from_eye(instance);
    var from_eye = turn(instance, corner.position) + origin;
    var normal = turn(instance, corner.normal.xyz);
    let facing = u32(round(corner.normal.w * 127.0));
    if facing > 1u {
        let axes = faced(instance, facing, origin);
        from_eye = axes * corner.position + origin;
        normal = axes * corner.normal.xyz;
    }

    let material = materials[corner.material_and_polygon.x];
    let look = unpack4x8unorm(instance.look);
    let luminosity = select(max(bitcast<f32>(material.w), look.y), 0.0, instance.lighting == LIT_BY_BAKING);
    let light = saturate(luminosity + look.z * light_on(instance, from_eye, unit_or_zero(normal), corner.light.rgb));

    var out: Shaded;
    out.position = to_clip(from_eye);
    out.from_eye = from_eye;
    if is_sky {
        out.position.z = 0.0;
        out.from_eye = vec3f(0.0);
    }
    out.uv = corner.uv + halves(instance.scroll) / 65536.0;
    out.tint = unpack4x8unorm(material.y) * vec4f(light, look.x);
    out.material = material.xz;
    out.identity = vec3u(instance_index, vertex_index, corner.material_and_polygon.y);
    return out;
}

@vertex
fn mesh_vertex(corner: Corner, @builtin(instance_index) instance: u32, @builtin(vertex_index) vertex: u32) -> Shaded {
    return shade(corner, instance, vertex, false);
}

@vertex
fn sky_vertex(corner: Corner, @builtin(instance_index) instance: u32, @builtin(vertex_index) vertex: u32) -> Shaded {
    return shade(corner, instance, vertex, true);
}

// Where to read the layer. One sampler serves both kinds of addressing: a clamped image keeps half a texel, of the
// coarser mip level in use, away from its edges.
fn layer_uv(in: Shaded) -> vec2f {
    let share = exp2(-vec2f(f32(in.material.y & 255u), f32((in.material.y >> 8u) & 255u)));
    let uv = in.uv * share;
    let half_texel = 0.5 / f32(64u << ((in.material.x >> 16u) & 15u));
    let footprint = max(length(dpdx(uv)), length(dpdy(uv)));
    let inset = min(vec2f(max(half_texel, footprint * 0.75)), share * 0.5);
    return select(uv, clamp(uv, inset, share - inset), (in.material.x & CLAMPED) != 0u);
}

fn or_white(in: Shaded, texel: vec4f) -> vec4f {
    return select(texel, vec4f(1.0), (in.material.x & UNTEXTURED) != 0u);
}

fn alpha_reference(in: Shaded) -> f32 {
    return f32((in.material.y >> 16u) & 255u) / 255.0;
}

fn solid_texel(in: Shaded) -> vec4f {
    return or_white(in, textureSample(class_layers, repeating, layer_uv(in), in.material.x & 0xFFFFu));
}

// The original draws a lit detail texture over the surface, with the factors "destination colour" and "1 - alpha".
fn with_detail(in: Shaded, lit: vec3f) -> vec3f {
    let number = (in.material.x >> DETAIL_SHIFT) & 3u;
    // A whole triangle takes the same branch, so derivatives hold in it.
    if number == 0u {
        return lit;
    }
    let detail = frame.details[number - 1u];
    let grain = textureSample(layers_256, repeating, in.uv * detail.scale.xy, detail.layer);
    return saturate(lit * (grain.rgb * in.tint.rgb + 1.0 - grain.a));
}

fn fogged(in: Shaded, lit: vec3f) -> Surface {
    return surface(mix(lit, frame.fog_colour, fog_share(in.from_eye)), in.identity, in.position.z);
}

@fragment
fn cut_out_fragment(in: Shaded, sample: Sample) -> Surface {
    let texel = solid_texel(in);
    if is_not_entered(in.position, sample) || texel.a < alpha_reference(in) {
        discard;
    }
    return fogged(in, texel.rgb * in.tint.rgb);
}

// Has no discard unless entries are tested: the mere presence of one costs early depth writes.
@fragment
fn opaque_fragment(in: Shaded, sample: Sample) -> Surface {
    let lit = with_detail(in, solid_texel(in).rgb * in.tint.rgb);
#if tests_entry
    if is_not_entered(in.position, sample) {
        discard;
    }
#endif
    return fogged(in, lit);
}

@group(0) @binding(6) var layers_64: texture_2d_array<f32>;
@group(0) @binding(7) var layers_128: texture_2d_array<f32>;
@group(0) @binding(8) var layers_256: texture_2d_array<f32>;
@group(0) @binding(9) var layers_512: texture_2d_array<f32>;
@group(0) @binding(10) var layers_1024: texture_2d_array<f32>;

// Blended surfaces are drawn in depth order whatever their class, so the shader picks the array.
fn texel_of_any_class(in: Shaded) -> vec4f {
    let uv = layer_uv(in);
    let across = dpdx(uv);
    let down = dpdy(uv);
    let layer = in.material.x & 0xFFFFu;
    switch (in.material.x >> 16u) & 15u {
        case 0u: { return textureSampleGrad(layers_64, repeating, uv, layer, across, down); }
        case 1u: { return textureSampleGrad(layers_128, repeating, uv, layer, across, down); }
        case 2u: { return textureSampleGrad(layers_256, repeating, uv, layer, across, down); }
        case 3u: { return textureSampleGrad(layers_512, repeating, uv, layer, across, down); }
        default: { return textureSampleGrad(layers_1024, repeating, uv, layer, across, down); }
    }
}

// Every blend mode as premultiplied alpha, so that one pipeline and one command draw them all.
fn blend(in: Shaded, sample: Sample, stored: vec4f) -> vec4f {
    let texel = or_white(in, stored);
    if is_not_entered(in.position, sample) || texel.a < alpha_reference(in) {
        discard;
    }
    let flags = in.material.x;
    var alpha = select(texel.a, 1.0, (flags & IGNORES_ALPHA) != 0u) * in.tint.a;
    alpha = select(alpha, 1.0 - alpha, (flags & INVERTS_ALPHA) != 0u);
    let colour = texel.rgb * in.tint.rgb;
    if (flags & ADDITIVE) != 0u {
        return vec4f(colour * alpha, 0.0);
    }
    return vec4f(mix(colour, frame.fog_colour, fog_share(in.from_eye)) * alpha, alpha);
}

@fragment
fn blended_fragment(in: Shaded, sample: Sample) -> @location(0) vec4f {
    return blend(in, sample, texel_of_any_class(in));
}

@fragment
fn blended_cut_out_fragment(in: Shaded, sample: Sample) -> BlendedSurface {
    return blended_surface(blend(in, sample, texel_of_any_class(in)), in.identity, in.position.z);
}

// The sky's few objects cover much of the screen, so each is drawn with its own array bound.
@fragment
fn sky_fragment(in: Shaded, sample: Sample) -> @location(0) vec4f {
    return blend(in, sample, textureSample(class_layers, repeating, layer_uv(in), in.material.x & 0xFFFFu));
}
