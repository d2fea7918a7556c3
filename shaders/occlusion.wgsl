// Shade in corners, found from the depths at half the size. Only what lies in a pixel's own stencil layer can shade it,
// so nothing leaks through a doorway in either direction.

// How far round a point its taps go, but never more than this share of the picture's height.
const OCCLUDING_METRES: f32 = 0.9;
const WIDEST_SHARE: f32 = 0.07;
const TAPS: u32 = 4u;
// What rises at a smaller sine shades nothing, so that the facets of a curve stay clean.
const LEAST_RISE: f32 = 0.12;
// From the mean of the taps, of which only some meet a corner's other wall, to the shade.
const GAIN: f32 = 2.2;
// How much of the light full shade takes, in a corner and under a figure.
const CORNER_DARKNESS: f32 = 0.7;
const CONTACT_DARKNESS: f32 = 0.55;
// Neighbours share their shade within so many steps of `coarse` range: about 9%.
const ALIKE_STEPS: i32 = 32;
// As in `storm_visibility::live::contacts`: how far below and above the feet a floor may be.
const FLOOR_METRES = vec2f(1.0, 0.15);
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

// To the right, down and ahead. `rays` has the ray of the first texel, and what each further one adds.
fn in_view(texel: vec2f, range: u32, rays: vec3f) -> vec3f {
    return vec3f(rays.xy + texel * rays.z, 1.0) * bitcast<f32>(range);
}

// What a step along the surface adds to one over the range, which on a plane is the same everywhere. Of the two
// neighbours it trusts the one that is the likelier to be on the same surface.
fn slope(texel: vec2i, step: vec2i, nearness: f32) -> f32 {
    let after = 1.0 / bitcast<f32>(half_range(texel + step)) - nearness;
    let before = nearness - 1.0 / bitcast<f32>(half_range(texel - step));
    let is_last = any(texel + step >= vec2i(textureDimensions(ranges)));
    return select(before, after, !is_last && (abs(after) < abs(before) || any(texel < step)));
}

@fragment
fn shade_fragment(in: Covering) -> @location(0) u32 {
    let texel = vec2i(in.position.xy);
    let range = textureLoad(ranges, texel, 0).x;
    let metres = bitcast<f32>(range);
    let last = vec2f(textureDimensions(ranges)) - 1.0;
    let rays = vec3f(-0.5 * last, 1.0) * (2.0 * length(looks.ray_across));
    let here = in_view(vec2f(texel), range, rays);
    let slopes = vec2f(slope(texel, vec2i(1, 0), 1.0 / metres), slope(texel, vec2i(0, 1), 1.0 / metres)) / rays.z;
    let normal = -normalize(vec3f(slopes, (1.0 - dot(slopes, here.xy)) / metres));
    let reach = min(OCCLUDING_METRES / (metres * rays.z), WIDEST_SHARE * last.y);
    // Each texel of a square of four turns the spiral by another quarter, and `darken_fragment` averages such a square.
    let odd = vec2f(place_in_square(in.position));
    let quarter = odd.x + 2.0 * odd.y;
    // Of unit length, and turned 22.5 degrees off the diagonals.
    var direction = mat2x2f(0.65, 0.27, -0.27, 0.65) * (2.0 * odd - 1.0);
    var shade = 0.0;
    for (var tap = 0u; tap < TAPS; tap++) {
        let share = (4.0 * f32(tap) + quarter + 1.0) / f32(4u * TAPS);
        let other = clamp(floor(in.position.xy + direction * (1.0 + reach * share * (0.4 + 0.6 * share))), vec2f(), last);
        let other_range = textureLoad(ranges, vec2i(other), 0).x;
        let to_other = in_view(other, other_range, rays) - here;
        let squared = dot(to_other, to_other) + 1e-4;
        let rise = max(dot(normal, to_other) * inverseSqrt(squared) - LEAST_RISE, 0.0);
        let nearness = max(1.0 - squared / (1.5 * OCCLUDING_METRES * OCCLUDING_METRES), 0.0);
        shade += select(0.0, rise * nearness, is_same_layer(range, other_range));
        // On by the golden angle.
        direction = mat2x2f(-0.737369, 0.675490, -0.675490, -0.737369) * direction;
    }
    // None where the taps fall within a texel, and less in fog.
    let shown = saturate(reach - 1.0) * saturate(1.0 - (metres - frame.fog_start) * frame.fog_per_metre);
    return (coarse(range) << 12u) | (u32(255.0 * min(GAIN * shade / f32(TAPS), 1.0) * shown) << 4u) | (range & LAYER_BITS);
}

// The picture is multiplied by 1 less the alpha.
@fragment
fn darken_fragment(in: Covering) -> @location(0) vec4f {
    let pixel = vec2i(in.position.xy);
    let range = range_of(pixel);
    let own = i32(half_range((pixel >> vec2u(1u)) + place_in_square(in.position)));
    let four = vec4i(of_square(f32(own), in.position));
    let alike = max(ALIKE_STEPS - abs((four >> vec4u(12u)) - i32(coarse(range))), vec4i());
    let weights = select(vec4i(), alike, ((four ^ vec4i(i32(range))) & vec4i(i32(LAYER_BITS))) == vec4i());
    let shade = f32(dot(weights, four & vec4i(0xFF0))) / (f32(dot(weights, vec4i(0xFF0))) + 1.0);
    return vec4f(0.0, 0.0, 0.0, CORNER_DARKNESS * shade);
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
    // A bit for each of the six corners, set if it is on the right, or at the bottom.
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
    let on_floor = saturate(1.0 + from_feet.z / FLOOR_METRES.x) * saturate(2.0 - from_feet.z * (2.0 / FLOOR_METRES.y));
    return vec4f(0.0, 0.0, 0.0, select(0.0, CONTACT_DARKNESS * inside * inside * on_floor, is_same_layer(range, in.layer)));
}
