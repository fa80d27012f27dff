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

fn place_under(cell: vec2u) -> Place {
    let tile = cell / vec2u(vec2(TILE_WIDTH, TILE_HEIGHT));
    return place_of(select(0u, request.slots[tile.y * request.tile_columns + tile.x], tile.x < request.tile_columns));
}

/// Four adjacent cells are the same bit of a row's four words.
fn four_states(cell: vec2u) -> vec4u {
    let place = place_under(cell);
    let row = i32(cell.y) % TILE_HEIGHT;
    let bit = vec4((cell.x % u32(TILE_WIDTH) + u32(HALO)) / 4u);
    var states = Row();
    for (var bitplane = 0u; bitplane < BITPLANES; bitplane++) {
        states |= ((load_row(place, row, bitplane) >> bit) & vec4(1u)) << vec4(bitplane);
    }
    return states;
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

/// The samples from `first` rightwards, a byte each.
fn four_samples(first: vec2u) -> u32 {
    if request.level == 0u {
        let states = four_states(first);
        return states.x | (states.y << 8u) | (states.z << 16u) | (states.w << 24u);
    }
    var bytes = 0u;
    for (var i = 0u; i < 4u; i++) {
        bytes |= density((first + vec2(i, 0u)) << vec2(request.level)) << (8u * i);
    }
    return bytes;
}

@compute @workgroup_size(WORKGROUP)
fn take_samples(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    if id.x < request.stride {
        samples[id.y * request.stride + id.x] = four_samples(vec2(id.x * 4u, id.y));
    }
    sign_workgroup(local, 0u);
}
