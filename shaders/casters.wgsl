// Drawing into a shadow map, whose number is passed as the zone.

struct Caster {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) material: vec2u,
}

// What is nearer the sun than the map's depths begin still casts a shadow.
fn to_map(from_eye: vec3f) -> vec4f {
    let place = in_map(current.zone, from_eye);
    return vec4f(2.0 * place.xy - 1.0, max(place.z, 0.0), 1.0);
}

// Cards turn towards the sun, so their shadows do not turn with the eye.
fn cast_corner(corner: Corner, instance: Instance) -> vec4f {
    let facing = facing_of(corner);
    var turned = turn(instance, corner.position);
    if facing > FIXED {
        let from_sun = looks.maps[3u * current.zone + 2u].xyz;
        turned = faced(instance, facing, from_sun) * corner.position;
    }
    return to_map(turned + origin_from_eye(instance));
}

@vertex
fn caster_vertex(corner: Corner, @builtin(instance_index) index: u32) -> @builtin(position) vec4f {
    return cast_corner(corner, instance_at(instance_of(corner, index)));
}

@vertex
fn cut_caster_vertex(corner: Corner, @builtin(instance_index) index: u32) -> Caster {
    let instance = instance_at(instance_of(corner, index));
    return Caster(cast_corner(corner, instance), scrolled_uv(corner, instance), material_of(corner, instance).xz);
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
