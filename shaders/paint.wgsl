// Gives each cell its colour. Alpha carries the cell's history from one frame to the next:
// from 128 up a live cell's age, and below that what is left of a dead cell's trail.

struct Paint {
    dead: vec4f,
    newborn: vec4f,
    alive: vec4f,
    old: vec4f,
    trail: vec4f,
    /// The bytes of each state's colour.
    palette: array<vec4u, 64>,
    /// From a sample to the same cell in `previous`.
    shift: vec2i,
    /// 0 x 0 if there is no history to go by.
    previous_size: vec2i,
    /// The low bits of the first sample's place in the world.
    origin: vec2u,
    generation: u32,
    /// 1 if the world has run since `previous`.
    advanced: u32,
    style: u32,
}

const AGED = 1u;
const CONFETTI = 2u;
const BORN = 128u;
const OLDEST = 64u;
const TRAIL_LENGTH = 24u;

@group(0) @binding(0) var<uniform> paint: Paint;
@group(0) @binding(1) var samples: texture_2d<u32>;
@group(0) @binding(2) var previous: texture_2d<f32>;

fn random_colour(cell: vec2u, birth: u32) -> vec3f {
    var hash = (cell.x * 0x9e3779b1u) ^ (cell.y * 0x85ebca77u) ^ (birth * 0xc2b2ae3du);
    hash = (hash ^ (hash >> 15u)) * 0x2c1b3c6du;
    // Few enough hues for a GIF's palette.
    let hue = f32((hash ^ (hash >> 13u)) >> 26u) / 64.0;
    let pure = saturate(abs(fract(hue + vec3(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0);
    return mix(vec3(1.0), pure, 0.7);
}

@fragment
fn colour_cell(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let at = vec2i(position.xy);
    let state = textureLoad(samples, at, 0).x;
    let was_at = at + paint.shift;
    let known = is_within(was_at, paint.previous_size);
    let before = textureLoad(previous, select(vec2(0), was_at, known), 0);
    let past = select(0u, u32(before.a * 255.0 + 0.5), known);

    if state == 1u {
        let age = select(select(OLDEST / 8u, 0u, known), min(past - BORN + paint.advanced, OLDEST), past >= BORN);
        var colour = paint.alive.rgb;
        if paint.style == AGED {
            let grown = sqrt(f32(age) / f32(OLDEST));
            colour = mix(paint.newborn.rgb, colour, saturate(grown * 4.0));
            colour = mix(colour, paint.old.rgb, saturate(grown * 1.5 - 0.5));
        } else if paint.style == CONFETTI {
            let birth = select(0u, paint.generation, known);
            colour = select(random_colour(paint.origin + vec2u(at), birth), before.rgb, past >= BORN);
        }
        return vec4(colour, f32(BORN + age) / 255.0);
    }
    if state > 1u {
        return unpack4x8unorm(paint.palette[state / 4u][state % 4u]);
    }
    let trail = select(max(past, paint.advanced) - paint.advanced, TRAIL_LENGTH * paint.advanced, past >= BORN);
    let glow = select(0.0, f32(trail) / f32(TRAIL_LENGTH), paint.style == AGED);
    return vec4(mix(paint.dead.rgb, paint.trail.rgb, glow * glow), f32(trail) / 255.0);
}
