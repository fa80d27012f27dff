// Runs before each pass: lists the tiles that are awake, and fetches what lies across joined edges.

struct Patch {
    source_word: vec4u,
    rotation: vec4u,
    mask: vec4u,
    mirrored: u32,
    first_row: i32,
    end_row: i32,
    source_row: i32,
    row_step: i32,
    source: u32,
    transposed: u32,
    row_for_columns: i32,
}

@group(1) @binding(0) var<storage, read_write> awake: array<u32>;
/// In its place for `fetch_beyond`: the rows of `beyond` that any patch covers. The rest stay empty.
@group(1) @binding(0) var<storage, read_write> patched_rows: array<u32>;
/// For each seam, bitplane and row of a tile with its halo: the cells from across the edge.
@group(1) @binding(1) var<storage, read_write> beyond: array<Row>;
/// Each seam's first and end index in `patches`.
@group(1) @binding(2) var<storage, read> seams: array<vec2u>;
@group(1) @binding(3) var<storage, read> patches: array<Patch>;

fn is_awake(slot: u32) -> bool {
    if links[slot].around[4] == 0u {
        return false;
    }
    var quiet = 1u;
    for (var i = 0; i < 9; i++) {
        quiet &= last_pass.quiet[links[slot].around[i]];
    }
    let seam = seams[links[slot].seam];
    for (var i = seam.x; i < seam.y; i++) {
        quiet &= last_pass.quiet[patches[i].source];
    }
    return quiet == 0u;
}

var<workgroup> group_awake: array<atomic<u32>, WORKGROUP / 32u>;
var<workgroup> group_start: u32;

/// A workgroup's tiles stay in order, so that adjacent invocations of a pass read adjacent texels.
@compute @workgroup_size(WORKGROUP)
fn list_awake(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    let slot = id.x;
    var wakes = false;
    var linked_slot = 0u;
    if slot < atlas.slot_count {
        wakes = is_awake(slot);
        linked_slot = links[slot].around[4];
        this_pass.quiet[slot] = 1u;
    }
    let own_bit = 1u << (local % 32u);
    if wakes {
        atomicOr(&group_awake[local / 32u], own_bit);
    }
    workgroupBarrier();

    var before = countOneBits(atomicLoad(&group_awake[local / 32u]) & (own_bit - 1u));
    for (var word = 0u; word < local / 32u; word++) {
        before += countOneBits(atomicLoad(&group_awake[word]));
    }
    if local == WORKGROUP - 1u {
        group_start = atomicAdd(&this_pass.awake_count, before + u32(wakes));
    }
    // The step signs for the rows of the tiles that wake. This has a barrier, so `group_start` is set after it.
    sign_with_sum(local, linked_slot + select(u32(TILE_HEIGHT), 0u, wakes));

    if wakes {
        awake[group_start + before] = slot;
    }
}

@compute @workgroup_size(WORKGROUP)
fn fetch_beyond(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    let nth = id.x + id.y * LONGEST_DISPATCH * WORKGROUP;
    if nth < arrayLength(&patched_rows) {
        beyond[patched_rows[nth]] = patched_row(patched_rows[nth]);
    }
    sign_workgroup(local, 0u);
}

fn column_as_row(cut: Patch, x: i32, bitplane: u32) -> Row {
    var cells = Row();
    for (var column = 0; column < 128; column++) {
        let bit = select(Row(), Row(1u << u32(column / 4)), vec4(0, 1, 2, 3) == vec4(column % 4)) & cut.mask;
        if any(bit != Row()) {
            let y = cut.row_for_columns + select(column, -column, cut.mirrored != 0u);
            cells |= bit * bit_in(load_row(place_of(cut.source), y, bitplane), x);
        }
    }
    return cells;
}

fn patched_row(index: u32) -> Row {
    let row = i32(index % WINDOW_HEIGHT) - HALO;
    let bitplane = index / WINDOW_HEIGHT % BITPLANES;
    let seam = seams[index / (WINDOW_HEIGHT * BITPLANES)];
    var cells = Row();
    for (var i = seam.x; i < seam.y; i++) {
        if row < patches[i].first_row || row >= patches[i].end_row {
            continue;
        }
        let cut = patches[i];
        let line = cut.source_row + (row - cut.first_row) * cut.row_step;
        if cut.transposed != 0u {
            cells |= column_as_row(cut, line, bitplane);
            continue;
        }
        let words = load_row(place_of(cut.source), line, bitplane);
        let order = cut.source_word;
        var moved = Row(words[order.x], words[order.y], words[order.z], words[order.w]);
        if cut.mirrored != 0u {
            moved = reverseBits(moved);
        }
        cells |= ((moved << cut.rotation) | (moved >> ((32u - cut.rotation) % 32u))) & cut.mask;
    }
    return cells;
}
