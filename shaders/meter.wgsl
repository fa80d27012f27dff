// Measures a lattice of densities into one texel, as a camera meters light, for `far.wgsl` to set its contrast by.

@group(0) @binding(0) var densities: texture_2d<u32>;

/// Points along each side of the lattice.
const POINTS = 48;

/// The bits of three floats about the samples that are not empty: their mean, their spread, and the share of them
/// that have another such sample nearby.
@fragment
fn meter() -> @location(0) vec4u {
    let size = vec2i(textureDimensions(densities));
    var count = 0.0;
    var sums = vec2(0.0);
    var in_company = 0.0;
    for (var point = 0; point < POINTS * POINTS; point++) {
        // Each row is shifted, so that the lattice cannot fall in step with a pattern's own.
        let across = (point % POINTS * POINTS + point / POINTS * 29 % POINTS) * size.x / (POINTS * POINTS);
        let at = vec2(across, (2 * (point / POINTS) + 1) * size.y / (2 * POINTS));
        let density = f32(textureLoad(densities, at, 0).x);
        if density > 0.0 {
            count += 1.0;
            sums += vec2(density, density * density);
            in_company += f32(textureLoad(densities, min(at + vec2(3, 2), size - 1), 0).x > 0u);
        }
    }
    let means = sums / max(count, 1.0);
    let spread = sqrt(max(means.y - means.x * means.x, 0.0));
    // A few points are too little to go by.
    let company = in_company / max(count, 1.0) * smoothstep(8.0, 40.0, count);
    return bitcast<vec4u>(vec4(means.x, spread, company, 0.0));
}
