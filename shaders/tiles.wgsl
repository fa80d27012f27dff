// The tile atlas, shared by every compute shader. `src/world/tile.rs` explains the bit layout.
// The textures, `load_texel`, `store_texel` and the constants that no file defines come from `src/gpu/shaders.rs`.

/// One row of a tile: one texel, 128 bits. Column c is bit c / 4 of component c % 4.
/// Write its zero only as `Row()`: beside a `vec4u()`, naga would define it twice in HLSL.
alias Row = vec4u;
/// One row in every bitplane: the cells' states in binary, the lowest bit first.
alias Cells = array<Row, BITPLANES>;

fn west(row: Row) -> Row {
    return Row(row.w << 1u, row.xyz);
}

fn east(row: Row) -> Row {
    return Row(row.yzw, row.x >> 1u);
}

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
    lines_per_layer: u32,
    lines_per_page: u32,
    slot_count: u32,
    /// Where in the list of awake tiles this dispatch starts.
    first_awake: u32,
}

const BOTH_PHASES = 3u;

struct Ledger {
    /// The sum of what the workgroups have signed for. `src/gpu/courier.rs` knows what it must be.
    tally: atomic<u32>,
    /// For each slot, a bit for each of the two phases: set if it may have changed since its last summary in that one.
    unsurveyed: array<u32>,
}

@group(0) @binding(0) var<uniform> atlas: Atlas;
@group(0) @binding(1) var<storage, read> links: array<Links>;
@group(0) @binding(2) var<storage, read_write> last_pass: Activity;
@group(0) @binding(3) var<storage, read_write> this_pass: Activity;
@group(0) @binding(4) var<storage, read_write> ledger: Ledger;
// The textures follow: `source` to read and `destination` to write, for each page.

/// Where a tile's first row and first bitplane are.
struct Place {
    texel: vec2i,
    layer: i32,
    /// Which pair of textures. There is only one, unless the world passes the limit on an allocation.
    page: u32,
}

/// The very first place holds the canary, so slot 0 has the second.
fn place_of(slot: u32) -> Place {
    var line = (slot + 1u) / SLOTS_PER_LINE;
    var page = 0u;
    if PAGES > 1u {
        page = line / atlas.lines_per_page;
        line %= atlas.lines_per_page;
    }
    let texel = vec2((slot + 1u) % SLOTS_PER_LINE, line % atlas.lines_per_layer * u32(TILE_HEIGHT));
    return Place(vec2i(texel), i32(line / atlas.lines_per_layer * BITPLANES), page);
}

fn load_row(place: Place, row: i32, bitplane: u32) -> Row {
    return load_texel(place.page, place.texel + vec2(0, row), place.layer + i32(bitplane));
}

fn store_row(place: Place, row: i32, bitplane: u32, cells: Row) {
    store_texel(place.page, place.texel + vec2(0, row), place.layer + i32(bitplane), cells);
}

/// Every workgroup but the step's signs once, when its work is done. The signature is the canary,
/// a texel that is never zero, so the tally is also wrong if the texture has lost its contents.
fn sign_workgroup(local_index: u32, extra: u32) {
    if local_index == 0u {
        atomicAdd(&ledger.tally, load_texel(0u, vec2(0), 0).x + extra);
    }
}

var<workgroup> group_sum: atomic<u32>;

/// The same, with a checksum of the data that each invocation has handled.
fn sign_with_sum(local_index: u32, checksum: u32) {
    atomicAdd(&group_sum, checksum);
    workgroupBarrier();
    sign_workgroup(local_index, atomicLoad(&group_sum));
}

/// The cells in any state but 0.
fn load_occupied(place: Place, row: i32) -> Row {
    var cells = Row();
    for (var bitplane = 0u; bitplane < BITPLANES; bitplane++) {
        cells |= load_row(place, row, bitplane);
    }
    return cells;
}

/// One cell's bit, by its column from the tile's left edge.
fn bit_in(cells: Row, x: i32) -> u32 {
    let column = u32(x + HALO);
    return (cells[column % 4u] >> (column / 4u)) & 1u;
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
