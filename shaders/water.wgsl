// Ripples and the sky's reflection, blended over the ground where its textures are water.

// A byte for each cell, with a bit for each step of its recipe that is water.
const FIRST_WET: u32 = FIRST_RECIPE + 64u * RECIPE_WORDS;
const TAU: f32 = 6.2831853;
// The share of the sky in water that is seen from straight above, and what a grazing view adds.
const LEAST_REFLECTION: f32 = 0.16;
const GRAZING_REFLECTION: f32 = 0.7;
// With this power, the sun's glint is half as bright 4 degrees from its middle.
const GLINT_SHARPNESS: f32 = 300.0;

@group(3) @binding(0) var mirrored_sky: texture_2d<f32>;

// From 0 to 1: the cell's recipe, mixed as `ground_fragment` mixes it, with water for white.
fn wetness(in: Ground) -> f32 {
    let at = patch_of(in);
    let recipe = in.block + FIRST_RECIPE + at.cell * RECIPE_WORDS;
    let are_wet = words[in.block + FIRST_WET + at.cell / 4u] >> (8u * (at.cell % 4u));
    var wet = f32(are_wet & 1u);
    var steps = 1u;
    var step = words[recipe + 1u];
    loop {
        wet = mix(f32((are_wet >> steps) & 1u), wet, select(1.0, mask_texel(step, at.st, at.footprint), step != 0u));
        continuing {
            steps++;
            step = words[recipe + min(steps, RECIPE_WORDS - 1u)];
            break if steps == RECIPE_WORDS || step == 0u;
        }
    }
    return wet;
}

// The slope of one wave, which fits a whole number of times along and across a landblock. It flattens as it becomes too
// fine for the pixels. `swell` bends its crests.
fn wave(point: vec2f, fits: vec2f, turns: f32, swell: f32, pixel_metres: f32) -> vec2f {
    let steepness = saturate(1.5 - 4.0 * pixel_metres * length(fits) / BLOCK_SIDE);
    return normalize(fits) * steepness * cos(dot(point, fits) * (TAU / BLOCK_SIDE) + turns * looks.phase + swell);
}

@fragment
fn water_fragment(in: Ground) -> Surface {
    let point = in.in_cells * CELL_SIDE;
    let pixel_metres = sqrt(length(dpdx(point)) * length(dpdy(point)));
    let long = wave(point, vec2f(9.0, 14.0), 70.0, 0.0, pixel_metres) + wave(point, vec2f(-23.0, 11.0), 101.0, 0.0, pixel_metres);
    let middling = wave(point, vec2f(61.0, -37.0), 173.0, 2.0 * long.y, pixel_metres)
        + wave(point, vec2f(29.0, 97.0), 211.0, 2.5 * long.x, pixel_metres);
    let short = wave(point, vec2f(-187.0, 83.0), 307.0, 2.0 * middling.y + long.x, pixel_metres)
        + wave(point, vec2f(141.0, 229.0), 359.0, 2.0 * middling.x + long.y, pixel_metres);
    let slope = 0.035 * long + 0.04 * middling + 0.035 * short;

    let ray = normalize(in.from_eye);
    let normal = normalize(vec3f(-slope, 1.0));
    let mirrored = reflect(ray, normal);
    // Where the map shows the sky that this ray meets.
    let seen = to_clip(vec3f(mirrored.xy, -abs(mirrored.z)));
    let sky = textureSampleLevel(mirrored_sky, clamped, 0.5 * seen.xy / max(seen.w, 0.05) + 0.5, 0.0).rgb;
    let grazing = 1.0 - saturate(-dot(ray, normal));
    let share = LEAST_REFLECTION + GRAZING_REFLECTION * grazing * grazing * grazing * grazing;
    let glint = frame.sun_colour * length(frame.sun) * pow(saturate(dot(mirrored, unit_or_zero(frame.sun))), GLINT_SHARPNESS);

    let fog = fog_share(in.from_eye);
    let colour = vec4f(mix(sky, frame.fog_colour, fog) * share + glint * (1.0 - fog), share);
    return surface(colour * smoothstep(0.3, 0.9, wetness(in)), vec3u(), in.position, 0xFFu);
}
