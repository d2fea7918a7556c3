// Drawing into a shadow map, whose number is passed as the zone.

struct Caster {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) material: vec2u,
}

// What is nearer the sun than the map's depths begin still casts a shadow.
fn to_map(from_eye: vec3f) -> vec4f {
    let point = vec4f(from_eye, 1.0);
    let first = 3u * current.zone;
    let place = vec2f(dot(looks.maps[first], point), dot(looks.maps[first + 1u], point));
    return vec4f(2.0 * place - 1.0, max(dot(looks.maps[first + 2u], point), 0.0), 1.0);
}

// Cards turn towards the sun, so their shadows do not turn with the eye.
fn cast_corner(corner: Corner, instance: Instance) -> vec4f {
    let facing = u32(round(corner.normal.w * 127.0));
    var turned = turn(instance, corner.position);
    if facing > 1u {
        turned = faced(instance, facing, looks.maps[3u * current.zone + 2u].xyz) * corner.position;
    }
    return to_map(turned + origin_from_eye(instance));
}

@vertex
fn caster_vertex(corner: Corner, @builtin(instance_index) index: u32) -> @builtin(position) vec4f {
    return cast_corner(corner, instance_at(instance_number(index, u32(round(corner.light.a * 255.0)))));
}

@vertex
fn cut_caster_vertex(corner: Corner, @builtin(instance_index) index: u32) -> Caster {
    let instance = instance_at(instance_number(index, u32(round(corner.light.a * 255.0))));
    let material = materials[(instance.home >> 16u) + corner.material_and_polygon.x];
    return Caster(cast_corner(corner, instance), corner.uv + halves(instance.scroll) / 65536.0, material.xz);
}

@fragment
fn cut_caster_fragment(in: Caster) {
    if is_cut_out(in.material, texel_of(page, in.material, in.uv)) {
        discard;
    }
}

@vertex
fn ground_caster_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) block: u32) -> @builtin(position) vec4f {
    return to_map(ground_from_eye(block, grid_point(block, index)));
}
