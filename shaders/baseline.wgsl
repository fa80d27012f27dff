// The plain way to run Life on a GPU, one cell to a texel. Only `teralife bench` uses it, as a yardstick.

// On DX12, wgpu puts a barrier between two uses as storage only if they are `read_write`.
@group(0) @binding(0) var source: texture_storage_2d<r32uint, read_write>;
@group(0) @binding(1) var destination: texture_storage_2d<r32uint, read_write>;

fn three_cells(xs: vec3u, y: u32) -> vec3u {
    return vec3(
        textureLoad(source, vec2(xs.x, y)).x,
        textureLoad(source, vec2(xs.y, y)).x,
        textureLoad(source, vec2(xs.z, y)).x,
    );
}

@compute @workgroup_size(16, 16)
fn advance(@builtin(global_invocation_id) id: vec3u) {
    // A torus whose side is a power of two.
    let last = textureDimensions(source) - 1u;
    let xs = (id.x + vec3(last.x, 0u, 1u)) & last.xxx;
    let ys = (id.y + vec3(last.y, 0u, 1u)) & last.yyy;
    let middle = three_cells(xs, ys.y);
    let total = dot(three_cells(xs, ys.x) + middle + three_cells(xs, ys.z), vec3(1u));
    textureStore(destination, id.xy, vec4(u32(total == 3u || (total == 4u && middle.y == 1u))));
}
