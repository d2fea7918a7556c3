// The entry image: for each pixel, the doorway that it came in by.

#if multisampled
// Asking for the sample's index makes the shader run once for each. Only doorways do.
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

// Whether a point lies behind the doorway that its pixel came in by, and in the zone that lies there.
fn has_entered(entry: u32, depth: f32) -> bool {
    return (entry & ZONE_BITS) == current.zone && depth <= entry_depth(entry);
}

// A bit for each sample of a fragment that has entered. It takes derivatives, so it comes before any discard.
fn entered_samples(position: vec4f) -> u32 {
#if not tests_entry
    return 0xFFu;
#elif multisampled
    // Vulkan's standard places of 2, 4 and 8 samples, in sixteenths of a pixel, with the first in the lowest four bits.
    let count = textureNumSamples(entries);
    let places = select(select(vec2u(0x4Cu), vec2u(0xA2E6u, 0xEA62u), count == 4u), vec2u(0xFB135D79u, 0x1F7D39B5u), count == 8u);
    let slope = vec2f(dpdx(position.z), dpdy(position.z));
    var samples = 0u;
    for (var sample = 0u; sample < count; sample++) {
        let offset = vec2f((places >> vec2u(4u * sample)) & vec2u(15u)) / 16.0 - 0.5;
        let entry = textureLoad(entries, vec2i(position.xy), sample).x;
        samples |= u32(has_entered(entry, position.z + dot(slope, offset))) << sample;
    }
    return samples;
#else
    return u32(has_entered(textureLoad(entries, vec2i(position.xy), 0).x, position.z));
#endif
}
