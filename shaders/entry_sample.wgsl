// The multisampled entry image. Asking for the sample's index makes the shader run once for each.

struct Sample {
    @builtin(sample_index) index: u32,
}

@group(2) @binding(0) var entries: texture_multisampled_2d<u32>;

fn entry_at(position: vec4f, sample: Sample) -> u32 {
    return textureLoad(entries, vec2i(position.xy), sample.index).x;
}
