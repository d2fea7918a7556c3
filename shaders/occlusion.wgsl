// Shade in corners, found from the depths at half the size. Only what lies in a pixel's own stencil layer can shade it,
// so nothing leaks through a doorway in either direction.

const OCCLUDING_METRES: f32 = 0.9;
const TAPS: u32 = 6u;
const LAYER_BITS: u32 = 15u;
// The sky counts as this far.
const FARTHEST_METRES: f32 = 1e4;

#if multisampled
@group(2) @binding(0) var depths: texture_depth_multisampled_2d;
@group(3) @binding(0) var layers: texture_multisampled_2d<u32>;
#else
@group(2) @binding(0) var depths: texture_depth_2d;
@group(3) @binding(0) var layers: texture_2d<u32>;
#endif
// Metres along the view axis as a float, with the layer in its lowest four bits. Once the shade is known: twelve bits
// of `coarse` range, eight of shade, and the layer.
@group(1) @binding(0) var ranges: texture_2d<u32>;

fn range_of(pixel: vec2i) -> u32 {
    let metres = frame.near / max(textureLoad(depths, pixel, 0), frame.near / FARTHEST_METRES);
    return (bitcast<u32>(metres) & ~LAYER_BITS) | (textureLoad(layers, pixel, 0).x & LAYER_BITS);
}

fn half_range(texel: vec2i) -> u32 {
    return textureLoad(ranges, clamp(texel, vec2i(), vec2i(textureDimensions(ranges)) - 1), 0).x;
}

fn point_at(pixel: vec2i, range: u32) -> vec3f {
    return (looks.first_ray + looks.ray_across * f32(pixel.x) + looks.ray_down * f32(pixel.y)) * bitcast<f32>(range);
}

fn is_same_layer(one: u32, other: u32) -> bool {
    return ((one ^ other) & LAYER_BITS) == 0u;
}

// From 1/4 m on, 256 steps for each doubling.
fn coarse(range: u32) -> u32 {
    return clamp(range >> 15u, 0x7D00u, 0x8CFFu) - 0x7D00u;
}

@fragment
fn ranges_fragment(in: Covering) -> @location(0) u32 {
    return range_of(2 * vec2i(in.position.xy));
}

// Along the surface, to whichever neighbour is the likelier to be on it.
fn tangent(texel: vec2i, step: vec2i, here: vec3f, metres: f32) -> vec3f {
    let after = half_range(texel + step);
    let before = half_range(texel - step);
    let size = vec2i(textureDimensions(ranges));
    let is_after_nearer = abs(bitcast<f32>(after) - metres) < abs(bitcast<f32>(before) - metres);
    let takes_after = all(texel + step < size) && (is_after_nearer || any(texel < step));
    return select(here - point_at(2 * (texel - step), before), point_at(2 * (texel + step), after) - here, takes_after);
}

@fragment
fn shade_fragment(in: Covering) -> @location(0) u32 {
    let texel = vec2i(in.position.xy);
    let range = half_range(texel);
    let metres = bitcast<f32>(range);
    let here = point_at(2 * texel, range);
    let normal = normalize(cross(tangent(texel, vec2i(0, 1), here, metres), tangent(texel, vec2i(1, 0), here, metres)));
    let last = vec2i(textureDimensions(ranges)) - 1;
    let reach = min(0.5 * OCCLUDING_METRES * looks.focal_pixels / metres, 0.07 * f32(last.y));
    // Each texel of a square of four turns the spiral by another quarter, and `darken_fragment` averages such a square.
    let quarter = f32((texel.x & 1) + 2 * (texel.y & 1));
    var direction = vec2f(cos(1.570796 * quarter), sin(1.570796 * quarter));
    var shade = 0.0;
    for (var tap = 0u; tap < TAPS; tap++) {
        let away = direction * (1.0 + reach * (4.0 * f32(tap) + quarter + 0.5) / f32(4u * TAPS));
        let other = clamp(texel + vec2i(round(away)), vec2i(), last);
        let other_range = textureLoad(ranges, other, 0).x;
        let to_other = point_at(2 * other, other_range) - here;
        let squared = dot(to_other, to_other) + 1e-4;
        let rise = saturate(dot(normal, to_other) * inverseSqrt(squared) - 0.12);
        let nearness = saturate(1.0 - squared / (2.0 * OCCLUDING_METRES * OCCLUDING_METRES));
        shade += select(0.0, rise * nearness, is_same_layer(range, other_range));
        // On by the golden angle.
        direction = mat2x2f(-0.737369, 0.675490, -0.675490, -0.737369) * direction;
    }
    let shown = saturate(reach - 1.0) * (1.0 - fog_share(here));
    return (coarse(range) << 12u) | (u32(255.0 * saturate(2.2 * shade / f32(TAPS)) * shown) << 4u) | (range & LAYER_BITS);
}

// The picture is multiplied by 1 less the alpha.
@fragment
fn darken_fragment(in: Covering) -> @location(0) vec4f {
    let pixel = vec2i(in.position.xy);
    let range = range_of(pixel);
    let four = vec4u(of_square(f32(half_range(pixel / 2 + place_in_square(in.position))), in.position));
    let alike = saturate(1.0 - abs(vec4f(four >> vec4u(12u)) - f32(coarse(range))) / 28.0);
    let weights = select(vec4f(), alike, ((four ^ vec4u(range)) & vec4u(LAYER_BITS)) == vec4u());
    let shade = dot(weights, vec4f((four >> vec4u(4u)) & vec4u(255u))) / (255.0 * dot(weights, vec4f(1.0)) + 1.0);
    return vec4f(0.0, 0.0, 0.0, 0.7 * shade);
}

struct Footing {
    @builtin(position) position: vec4f,
    // The feet, and the radius.
    @location(0) @interpolate(flat) circle: vec4f,
    @location(1) @interpolate(flat) layer: u32,
}

// Two triangles for each figure.
@vertex
fn contact_vertex(@builtin(vertex_index) index: u32) -> Footing {
    let contact = looks.contacts[index / 6u];
    let is_far = ((vec2u(0x32u, 0x2Cu) >> vec2u(index % 6u)) & vec2u(1u)) == vec2u(1u);
    let corner = select(contact.corners.xy, contact.corners.zw, is_far);
    return Footing(vec4f(corner, 0.0, 1.0), vec4f(contact.feet, contact.radius), contact.layer);
}

@fragment
fn contact_fragment(in: Footing) -> @location(0) vec4f {
    let pixel = vec2i(in.position.xy);
    let range = range_of(pixel);
    let from_feet = point_at(pixel, range) - in.circle.xyz;
    let inside = saturate(1.0 - dot(from_feet.xy, from_feet.xy) / (in.circle.w * in.circle.w));
    let on_floor = saturate(1.0 + from_feet.z) * saturate(2.0 - from_feet.z / 0.075);
    return vec4f(0.0, 0.0, 0.0, select(0.0, 0.55 * inside * inside * on_floor, is_same_layer(range, in.layer)));
}
