// Turns tiles into samples for drawing: a state for each cell, or a density for each block.

struct Request {
    /// A sample is 2^level cells across and down.
    level: u32,
    tile_columns: u32,
    /// Words from one row of `samples` to the next.
    stride: u32,
    /// The rectangle of tiles, in reading order.
    slots: array<u32>,
}

@group(1) @binding(0) var<storage, read> request: Request;
/// Four samples to a word.
@group(1) @binding(1) var<storage, read_write> samples: array<u32>;

fn place_under(cell: vec2u) -> vec3i {
    let tile = cell / vec2u(vec2(TILE_WIDTH, TILE_HEIGHT));
    return place_of(select(0u, request.slots[tile.y * request.tile_columns + tile.x], tile.x < request.tile_columns));
}

/// Four adjacent cells are the same bit of a row's four words.
fn four_states(cell: vec2u) -> vec4u {
    let place = place_under(cell);
    let row = i32(cell.y) % TILE_HEIGHT;
    let bit = vec4((cell.x % u32(TILE_WIDTH) + u32(HALO)) / 4u);
    var age = vec4u();
    for (var plane = 1u; plane < PLANES; plane++) {
        age |= ((load_row(place, row, plane) >> bit) & vec4(1u)) << vec4(plane - 1u);
    }
    return select(age + 1u, (load_row(place, row, 0u) >> bit) & vec4(1u), age == vec4u());
}

fn density(cell: vec2u) -> u32 {
    let place = place_under(cell);
    let side = 1 << request.level;
    let corner = vec2i(cell) % vec2(TILE_WIDTH, TILE_HEIGHT);
    let columns = column_mask(corner.x, corner.x + side);
    var count = 0u;
    for (var row = corner.y; row < corner.y + side; row++) {
        count += count_cells(load_occupied(place, row) & columns);
    }
    // Rounded up, so that one cell never looks like none.
    return (count * 255u + u32(side * side) - 1u) >> (2u * request.level);
}

@compute @workgroup_size(WORKGROUP)
fn take_samples(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= request.stride {
        return;
    }
    var values: vec4u;
    if request.level == 0u {
        values = four_states(vec2(id.x * 4u, id.y));
    } else {
        for (var i = 0u; i < 4u; i++) {
            values[i] = density(vec2(id.x * 4u + i, id.y) << vec2(request.level));
        }
    }
    samples[id.y * request.stride + id.x] = values.x | (values.y << 8u) | (values.z << 16u) | (values.w << 24u);
}
