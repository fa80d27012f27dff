// One generation of Larger than Life. `src/rule/ranged/stencil.rs` explains the running totals and the taps.
//
// A *window* is a block of tiles with a margin around it, and holds a number for each cell. For each batch of
// windows the entry points run in the order below, with a running total for each of the stencil's directions.
// `src/gpu/rule_code.rs` writes the functions that depend on the rule.

struct Window {
    /// Where its first row is in `totals`. Its width is a multiple of 4, and so is this.
    start: u32,
    width: u32,
    height: u32,
    first_piece: u32,
    end_piece: u32,
}

/// A rectangle of one tile, and its place in a window.
struct Piece {
    window: u32,
    slot: u32,
    /// 1 if the tile is one that the window computes, and this is its own place.
    is_own: u32,
    /// In `totals`.
    start: u32,
    size: vec2u,
    /// The tile's cell for the top left of the place, and the steps in the tile to the right and down from there.
    corner: vec2i,
    right: vec2i,
    down: vec2i,
}

/// A tile to compute.
struct Task {
    window: u32,
    slot: u32,
    /// Where its top-left cell is in `totals`.
    start: u32,
    stride: u32,
    /// On a triangular grid, 1 if that cell is of the second kind.
    parity: u32,
}

@group(1) @binding(0) var<storage, read_write> totals: array<u32>;
/// The same, four at a time.
@group(1) @binding(0) var<storage, read_write> quads: array<vec4u>;
@group(1) @binding(1) var<storage, read_write> is_awake: array<u32>;
@group(1) @binding(2) var<storage, read> pieces: array<Piece>;
@group(1) @binding(3) var<storage, read> windows: array<Window>;
/// In the place of those two for `judge`. A tap is a step to the right, a step down and a weight.
@group(1) @binding(2) var<storage, read> tasks: array<Task>;
@group(1) @binding(3) var<storage, read> taps: array<vec4i>;

var<workgroup> has_seen_change: atomic<u32>;
var<workgroup> own_tiles: atomic<u32>;

/// A workgroup for each window, which sleeps unless one of its pieces changed in the last generation.
@compute @workgroup_size(WORKGROUP)
fn wake_windows(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let window = windows[group.x];
    for (var index = window.first_piece + local; index < window.end_piece; index += WORKGROUP) {
        let slot = pieces[index].slot;
        atomicOr(&has_seen_change, 1u - last_pass.quiet[slot]);
        if pieces[index].is_own == 1u {
            this_pass.quiet[slot] = 1u;
            atomicAdd(&own_tiles, 1u);
        }
    }
    workgroupBarrier();
    if local == 0u {
        is_awake[group.x] = atomicLoad(&has_seen_change);
        atomicAdd(&this_pass.awake_count, atomicLoad(&has_seen_change) * atomicLoad(&own_tiles));
        atomicStore(&last_pass.awake_count, 0u);
    }
    sign_workgroup(local, 0u);
}

/// A workgroup for each piece, and an invocation for each of its columns.
@compute @workgroup_size(TILE_HEIGHT)
fn unpack(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) x: u32) {
    let piece = pieces[group.x];
    if is_awake[piece.window] == 1u && x < piece.size.x {
        let place = place_of(piece.slot);
        let stride = windows[piece.window].width;
        for (var y = 0u; y < piece.size.y; y++) {
            let cell = piece.corner + i32(x) * piece.right + i32(y) * piece.down;
            var state = 0u;
            for (var bitplane = 0u; bitplane < BITPLANES; bitplane++) {
                state |= bit_in(load_row(place, cell.y, bitplane), cell.x) << bitplane;
            }
            totals[piece.start + y * stride + x] = value_of(state);
        }
    }
    sign_workgroup(x, 0u);
}

/// `id.y` is the window, and `id.x` a row of it.
@compute @workgroup_size(WORKGROUP)
fn total_along_rows(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    let window = windows[id.y];
    if is_awake[id.y] == 1u && id.x < window.height {
        let first = (window.start + id.x * window.width) / 4u;
        var total = 0u;
        for (var index = first; index < first + window.width / 4u; index++) {
            let values = quads[index];
            let running = total + values.x + vec4(0u, values.yyy) + vec4(0u, 0u, values.zz) + vec4(0u, 0u, 0u, values.w);
            quads[index] = running;
            total = running.w;
        }
    }
    sign_workgroup(local, 0u);
}

/// The same down the columns or along diagonals. Adjacent invocations stay in adjacent cells of one row.
@compute @workgroup_size(WORKGROUP)
fn total_across_rows(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    let window = windows[id.y];
    let last = i32(window.height) - 1;
    var total = 0u;
    for (var done = 0; done <= last && is_awake[id.y] == 1u; done++) {
        let x = u32(i32(id.x) + (done - last) * DIRECTION.x);
        if x < window.width {
            let index = window.start + u32(select(done, last - done, DIRECTION.y < 0)) * window.width + x;
            total += totals[index];
            totals[index] = total;
        }
    }
    sign_workgroup(local, 0u);
}

const BAND = 8u;

/// For each row of a band: the four words of the cells that would be born, and of those that would survive.
var<workgroup> verdicts: array<atomic<u32>, BAND * 8u>;

/// The sums of four cells, one below the other.
fn add_up(first: u32, stride: u32, first_tap: u32, end_tap: u32) -> vec4u {
    var sums = Row();
    for (var index = first_tap; index < end_tap; index++) {
        let tap = vec4u(taps[index]);
        let at = first + tap.x + (tap.y + vec4(0u, 1u, 2u, 3u)) * stride;
        sums += tap.z * vec4(totals[at.x], totals[at.y], totals[at.z], totals[at.w]);
    }
    return sums;
}

fn note_verdict(sum: u32, x: u32, row: u32) {
    let column = x + u32(HALO);
    if is_birth(sum) {
        atomicOr(&verdicts[8u * row + column % 4u], 1u << (column / 4u));
    }
    if is_survival(sum) {
        atomicOr(&verdicts[8u * row + 4u + column % 4u], 1u << (column / 4u));
    }
}

fn verdict_from(at: u32) -> Row {
    return Row(atomicLoad(&verdicts[at]), atomicLoad(&verdicts[at + 1u]), atomicLoad(&verdicts[at + 2u]), atomicLoad(&verdicts[at + 3u]));
}

/// `group.x` is a tile and `group.y` a band of it. An invocation adds up one column, and the first few store a row each.
@compute @workgroup_size(TILE_HEIGHT)
fn judge(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) x: u32) {
    let task = tasks[group.x];
    let top = group.y * BAND;
    let width = min(links[task.slot].to_right_edge, u32(TILE_WIDTH));
    let end = select(0u, min(links[task.slot].to_bottom_edge, top + BAND), is_awake[task.window] == 1u);
    for (var y = top; y < end && x < width; y += 4u) {
        let first = task.start + y * task.stride + x;
        var sums = add_up(first, task.stride, 0u, FIRST_KIND_TAPS);
        if TRIANGULAR {
            let second_kind = add_up(first, task.stride, FIRST_KIND_TAPS, arrayLength(&taps));
            sums = select(sums, second_kind, (task.parity + x + vec4(0u, 1u, 2u, 3u)) % 2u == vec4(1u));
        }
        note_verdict(sums.x, x, y - top);
        note_verdict(sums.y, x, y - top + 1u);
        note_verdict(sums.z, x, y - top + 2u);
        note_verdict(sums.w, x, y - top + 3u);
    }
    workgroupBarrier();
    if top + x < end {
        store_next(task.slot, i32(top + x), verdict_from(8u * x), verdict_from(8u * x + 4u));
    }
    sign_workgroup(x, 0u);
}

fn store_next(slot: u32, row: i32, born: Row, survives: Row) {
    let place = place_of(slot);
    var before: Cells;
    for (var bitplane = 0u; bitplane < BITPLANES; bitplane++) {
        before[bitplane] = load_row(place, row, bitplane);
    }
    let alive = alive_in(before);
    var after = next_cells(before, before, before, (born & ~alive) | (survives & alive));
    for (var bitplane = 0u; bitplane < BITPLANES; bitplane++) {
        store_row(place, row, bitplane, after[bitplane]);
        if any(after[bitplane] != before[bitplane]) {
            this_pass.quiet[slot] = 0u;
            ledger.unsurveyed[slot] = BOTH_PHASES;
        }
    }
}
