// All that draws the world. `engine/render/build.rs` compiles it once for each setting of the switches that `#if` names.

#include "common.wgsl"
#include "entries.wgsl"
#include "outputs.wgsl"
#include "mesh.wgsl"
#include "ground.wgsl"
#include "doorway.wgsl"
