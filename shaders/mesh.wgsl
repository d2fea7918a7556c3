// The corners of rooms, buildings and objects. Their light is per vertex and in stored values, as in the original.

const LIT_BY_SUN: u32 = 0xFFFFFFFFu;
const LIT_BY_BAKING: u32 = 0xFFFFFFFEu;
const WORDS_PER_LAMP: u32 = 7u;
// The `storm_assets::Facing` of all but cards.
const FIXED: u32 = 1u;

struct Corner {
    @location(0) position: vec3f,
    // Its fourth byte is the facing.
    @location(1) normal: vec4f,
    @location(2) uv: vec2f,
    // Its fourth byte is the copy in a sheaf.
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
#if probed
    @location(4) @interpolate(flat) identity: vec3u,
#endif
#if dressed
    // For bloom, the share that does not glow is 1 less this.
    @location(5) glow: f32,
#endif
// The rest are a `Spot`'s.
#if shadowed or lamplit
    @location(6) unlit: vec3f,
#endif
#if shadowed
    @location(7) near_map: vec3f,
    @location(8) middle_map: vec3f,
    @location(9) far_map: vec3f,
#endif
#if lamplit
    @location(10) normal: vec3f,
    // Its paint; and its diffuse, and whether it is outdoors, as bytes.
    @location(11) @interpolate(flat) traits: vec2u,
#endif
}

// The number of the instance that a corner belongs to, from its draw's.
fn instance_of(corner: Corner, index: u32) -> u32 {
    return instance_number(index, u32(round(corner.light.a * 255.0)));
}

fn facing_of(corner: Corner) -> u32 {
    return u32(round(corner.normal.w * 127.0));
}

fn material_of(corner: Corner, instance: Instance) -> vec4u {
    return materials[(instance.home >> 16u) + corner.material_and_polygon.x];
}

fn scrolled_uv(corner: Corner, instance: Instance) -> vec2f {
    return corner.uv + halves(instance.scroll) / 65536.0;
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
        let in_landblock = from_eye + frame.eye - landblock_corner(instance);
        for (var index = 0u; index < words[instance.lighting]; index++) {
            let lamp = instance.lighting + 1u + index * WORDS_PER_LAMP;
            sum += point_light(vector_at(lamp) - in_landblock, bitcast<f32>(words[lamp + 3u]), vector_at(lamp + 4u), normal);
        }
    }
    return sum;
}

fn shade(corner: Corner, instance_index: u32, vertex_index: u32) -> Shaded {
    let instance = instance_at(instance_index);
    let origin = origin_from_eye(instance);
    var from_eye = turn(instance, corner.position) + origin;
    var normal = turn(instance, corner.normal.xyz);
    let facing = facing_of(corner);
    if facing > FIXED {
        let axes = faced(instance, facing, origin);
        from_eye = axes * corner.position + origin;
        normal = axes * corner.normal.xyz;
    }

    let material = material_of(corner, instance);
    let look = unpack4x8unorm(instance.look);
    let luminosity = select(max(bitcast<f32>(material.w), look.y), 0.0, instance.lighting == LIT_BY_BAKING);
    let light = saturate(luminosity + look.z * light_on(instance, from_eye, unit_or_zero(normal), corner.light.rgb));

    var out: Shaded;
    out.position = to_clip(from_eye);
    out.from_eye = from_eye;
    out.uv = scrolled_uv(corner, instance);
    out.tint = unpack4x8unorm(material.y) * vec4f(light, look.x);
    out.material = material.xz;
#if probed
    out.identity = vec3u(instance_index, vertex_index, corner.material_and_polygon.y);
#endif
#if dressed
    out.glow = looks.glow * saturate(luminosity * luminosity);
    let is_outdoors = instance.lighting == LIT_BY_SUN;
    let unlit = unpack4x8unorm(material.y).rgb * saturate(luminosity + look.z * frame.ambient);
#endif
#if lamplit
    out.unlit = unlit;
    out.normal = unit_or_zero(normal);
    out.traits = vec2u(material.y, ((instance.look >> 16u) & 255u) | (u32(is_outdoors) << 8u));
#elif shadowed
    // A shadow takes nothing from what the sun does not light.
    out.unlit = select(out.tint.rgb, unlit, is_outdoors);
#endif
#if shadowed
    // A card casts the shadow that it would if it faced the sun, so it is looked up clear of that.
    let places = in_maps(from_eye, select(0.0, length(from_eye - origin), facing > FIXED));
    out.near_map = places[0];
    out.middle_map = places[1];
    out.far_map = places[2];
#endif
    return out;
}

@vertex
fn mesh_vertex(corner: Corner, @builtin(instance_index) instance: u32, @builtin(vertex_index) vertex: u32) -> Shaded {
    return shade(corner, instance_of(corner, instance), vertex);
}
