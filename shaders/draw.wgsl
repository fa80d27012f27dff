// Draws the painted samples as the camera sees them. Positions are in samples unless they say otherwise.

struct Projection {
    dead: vec4f,
    outside: vec4f,
    line: vec4f,
    /// The bounded grid's left, top, right and bottom.
    grid: vec4f,
    /// What lies under the top-left corner of the picture.
    corner: vec2f,
    /// The size of a pixel.
    pixel: vec2f,
    /// Where the first sample lies in the pattern of stronger lines.
    decade: vec2i,
    size: vec2i,
    /// How far each row of pixels starts to the right of the last: not 0 for hexagonal rules.
    shear: f32,
    /// 1 to draw grid lines.
    lines: f32,
    /// In pixels.
    line_width: f32,
    /// The strength of the lines between every tenth and the next, from 0 to 1.
    minor_lines: f32,
}

@group(0) @binding(0) var<uniform> projection: Projection;
@group(0) @binding(1) var painted: texture_2d<f32>;

fn position_of(pixel: vec2f) -> vec2f {
    return projection.corner + pixel * projection.pixel + vec2(pixel.y * projection.shear, 0.0);
}

fn colour_at(at: vec2i) -> vec3f {
    let sampled = is_within(at, projection.size);
    return select(projection.dead.rgb, textureLoad(painted, select(vec2(0), at, sampled), 0).rgb, sampled);
}

fn framed(colour: vec3f, position: vec2f) -> vec4f {
    let inside = all(position >= projection.grid.xy) && all(position < projection.grid.zw);
    return vec4(select(projection.outside.rgb, colour, inside), 1.0);
}

/// For cells that are a whole number of pixels, or so large that the odd pixel does not show.
@fragment
fn squares(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let position = position_of(pixel.xy);
    let cell = vec2i(floor(position));
    let on_line = fract(position) < projection.pixel * projection.line_width;
    let is_tenth = (cell + projection.decade) % 10 == vec2(0);
    let strengths = select(vec2(0.0), select(vec2(projection.minor_lines), vec2(1.0), is_tenth), on_line) * projection.lines;
    // The lines that close a grid on the right and at the bottom belong to the cells beyond it.
    let closes = on_line & (vec2f(cell) == projection.grid.zw) & vec2(projection.lines > 0.0);
    return framed(mix(colour_at(cell), projection.line.rgb, max(strengths.x, strengths.y)), position - vec2f(closes));
}

/// The exact average over the pixel, which keeps brightness steady as things move.
@fragment
fn averaged(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let position = position_of(pixel.xy);
    let start = position - projection.pixel / 2.0;
    let first = floor(start);
    // A pixel is less than two samples wide, so it touches three at most.
    let near = saturate((first + 1.0 - start) / projection.pixel);
    let far = saturate((start + projection.pixel - first - 2.0) / projection.pixel);
    let middle = 1.0 - near - far;
    let across = vec3(near.x, middle.x, far.x);
    let at = vec2i(first);
    let colour = near.y * row_average(at, across)
        + middle.y * row_average(at + vec2(0, 1), across)
        + far.y * row_average(at + vec2(0, 2), across);
    return framed(colour, position);
}

fn row_average(first: vec2i, weights: vec3f) -> vec3f {
    return mat3x3(colour_at(first), colour_at(first + vec2(1, 0)), colour_at(first + vec2(2, 0))) * weights;
}

/// How far `step` reaches towards a hexagon's edge, which is at 1.
fn hexagon_reach(step: vec2f) -> f32 {
    return max(max(abs(2.0 * step.x - step.y), abs(2.0 * step.y - step.x)), abs(step.x + step.y));
}

@fragment
fn hexagons(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let position = position_of(pixel.xy) - 0.5;
    var cell = floor(position);
    var reach = hexagon_reach(position - cell);
    for (var i = 1; i < 4; i++) {
        let other = floor(position) + vec2f(vec2(i % 2, i / 2));
        let other_reach = hexagon_reach(position - other);
        cell = select(cell, other, other_reach < reach);
        reach = min(reach, other_reach);
    }
    // A soft gap shows the shape and hides the jagged edges.
    let gap = saturate((reach - 1.0) / (2.0 * projection.pixel.x * mix(1.0, projection.line_width, projection.lines)) + 1.0);
    return framed(mix(colour_at(vec2i(cell)), mix(projection.dead.rgb, projection.line.rgb, projection.lines), gap), cell + 0.5);
}
