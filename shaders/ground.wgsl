// Terrain. An instance's number is where its landblock's words start; `storm_assets::ground` lays them out.

const CELL_SIDE: f32 = 24.0;
const FIRST_CUT: u32 = 1u;
const FIRST_VERTEX: u32 = 3u;
const FIRST_RECIPE: u32 = 165u;
const RECIPE_WORDS: u32 = 6u;
// Indices below this name a corner of a land cell, the rest a vertex of the landblock.
const FIRST_COARSE_INDEX: u32 = 256u;

struct Ground {
    @builtin(position) @invariant position: vec4f,
    @location(0) from_eye: vec3f,
    @location(1) in_cells: vec2f,
    @location(2) light: vec3f,
    @location(3) @interpolate(flat) block: u32,
    // Of a fine triangle; 64 or more for a coarse one, which spans several.
    @location(4) @interpolate(flat) cell: u32,
#if lamplit
    @location(5) normal: vec3f,
#endif
}

fn grid_point(block: u32, index: u32) -> vec2u {
    if index >= FIRST_COARSE_INDEX {
        return vec2u((index - FIRST_COARSE_INDEX) / 9u, (index - FIRST_COARSE_INDEX) % 9u);
    }
    // The two triangles share corners 0 and 2, so the other diagonal is the same square turned once.
    let cell = index / 4u;
    let turned = (words[block + FIRST_CUT + cell / 32u] >> (cell % 32u)) & 1u;
    let corner = (index + turned) % 4u;
    return vec2u(cell / 8u + ((corner ^ (corner >> 1u)) & 1u), cell % 8u + (corner >> 1u));
}

fn ground_from_eye(block: u32, point: vec2u) -> vec3f {
    // Whole numbers first, so that neighbouring landblocks agree to the bit on the vertices that they share.
    let across = (halves(words[block]) - halves(frame.landblock)) * 8.0 + vec2f(point);
    return vec3f(across * CELL_SIDE, bitcast<f32>(words[block + FIRST_VERTEX + 2u * (9u * point.x + point.y)])) - frame.eye;
}

@vertex
fn ground_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Ground {
    let block = instance_number(instance, 0u);
    let point = grid_point(block, index);
    let word = block + FIRST_VERTEX + 2u * (9u * point.x + point.y);
    let normal = unpack4x8snorm(words[word + 1u]).xyz;
    var out: Ground;
    out.from_eye = ground_from_eye(block, point);
    out.position = to_clip(out.from_eye);
    out.in_cells = vec2f(point);
    out.light = saturate(frame.ground_ambient + frame.sun_colour * max(dot(normal, frame.sun), 0.0));
    out.block = block;
    out.cell = index / 4u;
#if lamplit
    out.normal = normal;
#endif
    return out;
}

fn ground_texel(step: u32, st: vec2f, across: vec2f, down: vec2f) -> vec3f {
    let tiling = f32(step >> 24u);
    return textureSampleGrad(page, repeating, st * tiling, step & 0x7FFu, across * tiling, down * tiling).rgb;
}

// White keeps what is below. A mask covers its cell once, so it is kept from wrapping round at the edges.
fn mask_texel(step: u32, st: vec2f, footprint: f32) -> f32 {
    let turns = (step >> 22u) & 3u;
    var turned = select(st, vec2f(1.0 - st.y, st.x), (turns & 1u) != 0u);
    turned = select(turned, 1.0 - turned, (turns & 2u) != 0u);
    let side = f32(textureDimensions(page).x);
    let level = clamp(log2(footprint * side), 0.0, log2(side) - 3.0);
    let inset = exp2(ceil(level)) * 0.5 / side;
    turned = clamp(turned, vec2f(inset), vec2f(1.0 - inset));
    return textureSampleLevel(page, repeating, turned, (step >> 11u) & 0x7FFu, level).r;
}

// Where a pixel lies in its land cell.
struct Patch {
    cell: u32,
    st: vec2f,
    // What a pixel to the right and one down add to that, and about how much of the cell a pixel covers.
    across: vec2f,
    down: vec2f,
    footprint: f32,
}

fn patch_of(in: Ground) -> Patch {
    let across = dpdx(in.in_cells) * vec2f(1.0, -1.0);
    let down = dpdy(in.in_cells) * vec2f(1.0, -1.0);
    // At a crest, a pixel's interpolated position can lie just over the edge of its triangle's cell.
    let under = clamp(floor(in.in_cells), vec2f(0.0), vec2f(7.0));
    let cell = select(under, vec2f(f32(in.cell / 8u), f32(in.cell % 8u)), in.cell < 64u);
    let st = vec2f(in.in_cells.x - cell.x, 1.0 - (in.in_cells.y - cell.y));
    return Patch(u32(cell.x) * 8u + u32(cell.y), st, across, down, sqrt(max(length(across) * length(down), 1e-12)));
}

// The light, and how much of the sun's was kept from it.
fn ground_light(in: Ground) -> vec4f {
    var normal = vec3f();
#if lamplit
    normal = in.normal;
#endif
    return dress(Spot(in.from_eye, in.position.xy, in.light, saturate(frame.ground_ambient), vec3f(1.0), normal, 1.0, true, 0.0));
}

@fragment
fn ground_fragment(in: Ground) -> Surface {
    let at = patch_of(in);
    let light = ground_light(in);
    let samples = entered_samples(in.position);
    let recipe = in.block + FIRST_RECIPE + at.cell * RECIPE_WORDS;
    var colour = vec3f();
    var step = words[recipe];
    var steps = 0u;
    // The test comes last because a software device runs the whole body of a loop once more to find that it has ended.
    loop {
        var kept = 0.0;
        if steps > 0u {
            kept = mask_texel(step, at.st, at.footprint);
        }
        colour = mix(ground_texel(step, at.st, at.across, at.down), colour, kept);
        continuing {
            steps++;
            step = words[recipe + min(steps, RECIPE_WORDS - 1u)];
            break if steps == RECIPE_WORDS || step == 0u;
        }
    }
    colour = mix(colour * light.rgb, frame.fog_colour, fog_share(in.from_eye));
    return surface(vec4f(colour, 1.0), vec3u(SHOWS_GROUND, words[in.block], at.cell | probed_darkness(light.a)), in.position, samples);
}
