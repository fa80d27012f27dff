// The plain way to run Life on a GPU, one cell to a texel. Only `teralife bench` uses it, as a yardstick.

@group(0) @binding(0) var source: texture_2d<u32>;
@group(0) @binding(1) var destination: texture_storage_2d<r32uint, write>;

@compute @workgroup_size(16, 16)
fn advance(@builtin(global_invocation_id) id: vec3u) {
    // A torus whose side is a power of two.
    let last = textureDimensions(source) - 1u;
    var total = 0u;
    for (var i = 0u; i < 9u; i++) {
        total += textureLoad(source, (id.xy + last + vec2(i % 3u, i / 3u)) & last, 0).x;
    }
    let alive = textureLoad(source, id.xy, 0).x == 1u;
    textureStore(destination, id.xy, vec4(u32(total == 3u || (total == 4u && alive))));
}
