// What all the fragment shaders start with.

/// One triangle over the whole target.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4(f32(index % 2u) * 4.0 - 1.0, f32(index / 2u) * 4.0 - 1.0, 0.0, 1.0);
}

fn is_within(at: vec2i, size: vec2i) -> bool {
    return all(at >= vec2(0)) && all(at < size);
}
