// The tile atlas, shared by every compute shader. `src/world/tile.rs` explains the bit layout.
// Constants in capitals that no file defines come from `src/gpu/shaders.rs`.

/// One row of a tile: one texel, 128 bits. Column c is bit c / 4 of component c % 4.
alias Row = vec4u;

struct Links {
    around: array<u32, 9>,
    to_right_edge: u32,
    to_bottom_edge: u32,
    seam: u32,
}

/// What one pass found out. Two of these take turns, with the textures.
struct Activity {
    awake_count: atomic<u32>,
    /// For each slot, 1 if it did not change. Clearing them wakes everything.
    quiet: array<u32>,
}

struct Atlas {
    /// Lines of tiles in one layer of the textures.
    lines_per_layer: u32,
    slot_count: u32,
    /// Where in the list of awake tiles this dispatch starts.
    first_awake: u32,
}

@group(0) @binding(0) var source: texture_storage_2d_array<rgba32uint, read>;
@group(0) @binding(1) var destination: texture_storage_2d_array<rgba32uint, write>;
@group(0) @binding(2) var<uniform> atlas: Atlas;
@group(0) @binding(3) var<storage, read> links: array<Links>;
@group(0) @binding(4) var<storage, read_write> last_pass: Activity;
@group(0) @binding(5) var<storage, read_write> this_pass: Activity;
/// For each slot, 1 if it changed since its last summary.
@group(0) @binding(6) var<storage, read_write> unsurveyed: array<u32>;

/// The texel of a tile's first row, and the layer of its first plane.
fn place_of(slot: u32) -> vec3i {
    let line = slot / SLOTS_PER_LINE;
    let top = line % atlas.lines_per_layer * u32(TILE_HEIGHT);
    return vec3i(vec3(slot % SLOTS_PER_LINE, top, line / atlas.lines_per_layer * PLANES));
}

fn load_row(place: vec3i, row: i32, plane: u32) -> Row {
    return textureLoad(source, vec2(place.x, place.y + row), place.z + i32(plane));
}

fn store_row(place: vec3i, row: i32, plane: u32, cells: Row) {
    textureStore(destination, vec2(place.x, place.y + row), place.z + i32(plane), cells);
}

/// The cells in any state but 0.
fn load_occupied(place: vec3i, row: i32) -> Row {
    var cells = Row();
    for (var plane = 0u; plane < PLANES; plane++) {
        cells |= load_row(place, row, plane);
    }
    return cells;
}

/// The columns from `first` up to `end`, counted from the tile's left edge.
fn column_mask(first: i32, end: i32) -> Row {
    return columns_before(end) & ~columns_before(first);
}

fn columns_before(x: i32) -> Row {
    let bits = vec4u(x + HALO + vec4(3, 2, 1, 0)) / 4u;
    return select((Row(1u) << bits) - 1u, ~Row(), bits >= vec4(32u));
}

fn count_cells(cells: Row) -> u32 {
    let counts = countOneBits(cells);
    return counts.x + counts.y + counts.z + counts.w;
}
