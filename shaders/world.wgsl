// All that draws the world. `engine/render/build` compiles it once for each setting of the switches that `#if` names.

#include "common.wgsl"
#include "entries.wgsl"
#include "outputs.wgsl"
#include "mesh.wgsl"
#include "materials.wgsl"
#include "sky.wgsl"
#include "ground.wgsl"
#include "doorway.wgsl"
