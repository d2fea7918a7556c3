// The picture and the interface, on their way to the window. Colours are stored values with premultiplied alpha.

struct Canvas {
    // From a vertex's units to clip space's.
    scale: vec2f,
}

struct Painted {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) colour: vec4f,
}

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var filtering: sampler;
var<immediate> canvas: Canvas;

@vertex
fn painter_vertex(@location(0) position: vec2f, @location(1) uv: vec2f, @location(2) colour: vec4f) -> Painted {
    return Painted(vec4f(position * canvas.scale - 1.0, 0.0, 1.0), uv, colour);
}

@fragment
fn painter_fragment(in: Painted) -> @location(0) vec4f {
    return in.colour * textureSample(image, filtering, in.uv);
}
