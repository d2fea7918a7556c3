// The entry image without multisampling.

// A struct cannot be empty, and this input costs nothing.
struct Sample {
    @builtin(front_facing) front: bool,
}

@group(2) @binding(0) var entries: texture_2d<u32>;

fn entry_at(position: vec4f, sample: Sample) -> u32 {
    return textureLoad(entries, vec2i(position.xy), 0).x;
}
