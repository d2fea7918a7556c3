// The entry image: for each pixel, the doorway that it came in by.

#if multisampled
// Asking for the sample's index makes the shader run once for each.
struct Sample {
    @builtin(sample_index) index: u32,
}

@group(2) @binding(0) var entries: texture_multisampled_2d<u32>;

fn entry_at(position: vec4f, sample: Sample) -> u32 {
    return textureLoad(entries, vec2i(position.xy), sample.index).x;
}
#else
// A struct cannot be empty, and this input costs nothing.
struct Sample {
    @builtin(front_facing) front: bool,
}

@group(2) @binding(0) var entries: texture_2d<u32>;

fn entry_at(position: vec4f, sample: Sample) -> u32 {
    return textureLoad(entries, vec2i(position.xy), 0).x;
}
#endif

// An entry word holds a doorway's depth and the zone behind it. Depths from 2^-31 to 1 all start with the same four
// bits; dropping those and the last two leaves six for the zone.
fn pack_entry(depth: f32, zone: u32) -> u32 {
    return ((bitcast<u32>(clamp(depth, 0x1p-31, 1.0)) >> 2u) << 6u) | zone;
}

fn entry_depth(entry: u32) -> f32 {
    return bitcast<f32>(0x30000000u | ((entry >> 6u) << 2u));
}

// Whether a fragment lies before the doorway that its pixel came in by, or in another zone than the one behind it.
fn is_not_entered(position: vec4f, sample: Sample) -> bool {
#if tests_entry
    let entry = entry_at(position, sample);
    return (entry & 63u) != current.zone || position.z > entry_depth(entry);
#else
    return false;
#endif
}
