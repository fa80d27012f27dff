// Colours samples that are densities. Brightness tells how crowded a place is beside the rest of the view,
// and heat whether it is still changing. Alpha carries the heat from one frame to the next.

struct Far {
    /// Dead, trail, old, alive and newborn.
    ramp: array<vec4f, 5>,
    /// From a sample to the same place in `previous`, whose size is 0 x 0 if there is none.
    shift: vec2i,
    previous_size: vec2i,
    /// The same for `earlier`.
    earlier_shift: vec2i,
    earlier_size: vec2i,
}

@group(0) @binding(0) var<uniform> far: Far;
@group(0) @binding(1) var densities: texture_2d<u32>;
/// The last frame's colours.
@group(0) @binding(2) var previous: texture_2d<f32>;
/// The densities an even number of generations ago, so that blinkers count as settled.
@group(0) @binding(3) var earlier: texture_2d<u32>;
/// What `meter.wgsl` has found.
@group(0) @binding(4) var exposure: texture_2d<u32>;

/// The share of its heat that a place keeps from one frame to the next.
const COOLING = 0.8;
/// The density, out of 255, that a soup of Life settles at.
const ASH = 7.3;

fn ramp(position: f32) -> vec3f {
    let steps = saturate(4.0 * position - vec4(0.0, 1.0, 2.0, 3.0));
    let cool = mix(mix(far.ramp[0].rgb, far.ramp[1].rgb, steps.x), far.ramp[2].rgb, steps.y);
    return mix(mix(cool, far.ramp[3].rgb, steps.z), far.ramp[4].rgb, steps.w);
}

@fragment
fn colour_density(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let at = vec2i(position.xy);
    let density = f32(textureLoad(densities, at, 0).x);
    let metered = bitcast<vec4f>(textureLoad(exposure, vec2(0), 0));
    let spread = max(metered.y, 0.4);
    let company = metered.z;
    // An even density has no contrast to bring out.
    let crowding = smoothstep(0.5, 0.85, company) * smoothstep(0.0, 0.3, metered.y);
    let excess = (density - metered.x) / spread;

    // With nothing to compare with, go by this: what is still active is denser than ash.
    let in_crowd = max(saturate(excess / 2.0 - 0.4), smoothstep(1.2 * ASH, 2.4 * ASH, metered.x));
    var heat = mix(saturate(density / (7.0 * ASH)), in_crowd, crowding);
    let was_at = at + far.shift;
    let has_past = is_within(was_at, far.previous_size);
    let past = textureLoad(previous, select(vec2(0), was_at, has_past), 0).a;
    let earlier_at = at + far.earlier_shift;
    if is_within(earlier_at, far.earlier_size) {
        let change = abs(density - f32(textureLoad(earlier, earlier_at, 0).x));
        heat = max(saturate(change / mix(1.0, max(0.6 * spread, 1.5), crowding)), select(0.0, past * COOLING - 0.01, has_past));
    } else if has_past {
        heat = past;
    }

    // Among empty samples, one cell in a million still gets most of the contrast.
    let apart = mix(0.47 - 0.13 * smoothstep(0.1, 0.4, company) + 0.15 * sqrt(density / 255.0), 0.8, heat);
    let fullness = saturate(0.45 + excess / 4.5);
    let crowded = 0.03 + 0.2 * sqrt(density / 255.0) + 0.26 * fullness + heat * (0.1 + 0.56 * fullness);
    return vec4(ramp(select(mix(apart, crowded, crowding), 0.0, density == 0.0)), heat);
}
