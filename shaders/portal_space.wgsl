// Portal space: a winding violet tunnel that closes in from the picture's edges, and swirls what is left of it.

// Strands that wind along the tunnel's wall. Whole numbers round it leave no seam.
fn strands(around: f32, along: f32, count: f32, twist: f32, turns: f32) -> f32 {
    let wander = sin(1.7 * along + 2.0 * around + turns * looks.phase) + 0.6 * sin(2.9 * along - 3.0 * around + 2.0 * turns * looks.phase);
    // A device's sine may overshoot -1, and a power of what is below 0 is not a number.
    return saturate(0.5 + 0.5 * sin(count * around + twist * along + 1.3 * wander + turns * looks.phase));
}

@fragment
fn portal_space_fragment(in: Covering) -> @location(0) vec4f {
    let closed = smoothstep(0.0, 1.0, looks.portal_space);
    let stretch = vec2f(textureDimensions(source)) / f32(textureDimensions(source).y);
    let from_middle = (in.uv - 0.5) * stretch;
    let bend = 0.1 * closed * vec2f(sin(131.0 * looks.phase), cos(97.0 * looks.phase));
    let from_axis = from_middle - bend * saturate(1.0 - 1.5 * length(from_middle));
    let radius = length(from_axis);
    let around = atan2(from_axis.y, from_axis.x + 1e-6);
    let along = 0.8 / (radius + 0.06);

    let broad = strands(around, along, 3.0, 1.1, 390.0);
    let fine = pow(strands(around, along, 8.0, -1.4, 570.0), 7.0);
    var wall = mix(vec3f(0.06, 0.02, 0.2), vec3f(0.46, 0.14, 0.74), broad) + vec3f(0.5, 0.45, 0.8) * fine * (0.25 + 0.6 * broad);
    wall = mix(wall, vec3f(0.95, 0.88, 1.0), exp(-70.0 * radius * radius));

    let swirl = 1.2 * closed * closed * saturate(1.0 - length(from_middle));
    let turned = mat2x2f(cos(swirl), sin(swirl), -sin(swirl), cos(swirl)) * from_middle * (1.0 - 0.4 * closed);
    let share = saturate(3.0 * closed - 1.6 * (1.0 - min(radius, 1.0)) - 0.4 * (1.0 - broad));
    return vec4f(mix(source_at(turned / stretch + 0.5).rgb, wall, share), 1.0);
}
