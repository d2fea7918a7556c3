// All that draws the world. `engine/render/build` compiles it once for each setting of the switches that `#if` names.
// A `dressed` variant has effects in it; the others are the original's picture, and pay for none.

#include "common.wgsl"
#include "looks.wgsl"
#include "entries.wgsl"
#include "outputs.wgsl"
#include "shadows.wgsl"
#include "lamps.wgsl"
#include "dress.wgsl"
#include "mesh.wgsl"
#include "materials.wgsl"
#include "ground.wgsl"
#if not dressed
#include "sky.wgsl"
#include "doorway.wgsl"
#include "water.wgsl"
#endif
#if is_plain
#include "casters.wgsl"
#endif
