// Measures a lattice of densities, as a camera meters light, for `far.wgsl` to set its contrast by.
// Results are floats, which travel as their bits because not every API can draw to a texture of floats.

@group(0) @binding(0) var input: texture_2d<u32>;

/// Along each side of the lattice. `src/render/painter.rs` has a texel for each row.
const POINTS = 48;

/// From the densities, about those in a row that are not 0: their number, their sum, the sum of their squares,
/// and how many have another such sample nearby.
@fragment
fn meter_row(@builtin(position) position: vec4f) -> @location(0) vec4u {
    let size = vec2i(textureDimensions(input));
    let row = i32(position.x);
    var sums = vec4(0.0);
    for (var point = 0; point < POINTS; point++) {
        // Each row is shifted, so that the lattice cannot fall in step with a pattern's own.
        let across = (point * POINTS + row * 29 % POINTS) * size.x / (POINTS * POINTS);
        let at = vec2(across, (2 * row + 1) * size.y / (2 * POINTS));
        let density = f32(textureLoad(input, at, 0).x);
        let nearby = f32(textureLoad(input, min(at + vec2(3, 2), size - 1), 0).x);
        sums += vec4(sign(density), density, density * density, sign(density * nearby));
    }
    return bitcast<vec4u>(sums);
}

/// From the rows, about those same densities: their mean, their spread, and the share that have company.
@fragment
fn meter() -> @location(0) vec4u {
    var sums = vec4(0.0);
    for (var row = 0; row < POINTS; row++) {
        sums += bitcast<vec4f>(textureLoad(input, vec2(row, 0), 0));
    }
    let means = sums.yzw / max(sums.x, 1.0);
    let spread = sqrt(max(means.y - means.x * means.x, 0.0));
    // A few points are too little to go by.
    return bitcast<vec4u>(vec4(means.x, spread, means.z * smoothstep(8.0, 40.0, sums.x), 0.0));
}
