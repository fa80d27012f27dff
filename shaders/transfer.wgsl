// Moves whole tiles between the atlas and a buffer that is laid out as they are in main memory.
// A workgroup takes one bitplane of one tile, and an invocation one row.

@group(1) @binding(0) var<storage, read> slots: array<u32>;
@group(1) @binding(1) var<storage, read_write> words: array<u32>;

fn first_word(group: vec3u, row: u32) -> u32 {
    return (group.x * BITPLANES + group.y) * 4u * u32(TILE_HEIGHT) + row;
}

fn checksum(slot: u32, cells: Row) -> u32 {
    return slot + cells.x + cells.y + cells.z + cells.w;
}

@compute @workgroup_size(TILE_HEIGHT)
fn upload(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) row: u32) {
    let slot = slots[group.x];
    let at = first_word(group, row) + vec4u(0u, 1u, 2u, 3u) * u32(TILE_HEIGHT);
    let cells = Row(words[at.x], words[at.y], words[at.z], words[at.w]);
    store_row(place_of(slot), i32(row), group.y, cells);
    if row == 0u {
        this_pass.quiet[slot] = 0u;
        ledger.unsurveyed[slot] = BOTH_PHASES;
    }
    sign_with_sum(row, checksum(slot, cells));
}

@compute @workgroup_size(TILE_HEIGHT)
fn download(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) row: u32) {
    let slot = slots[group.x];
    let cells = load_row(place_of(slot), i32(row), group.y);
    for (var word = 0u; word < 4u; word++) {
        words[first_word(group, row) + word * u32(TILE_HEIGHT)] = cells[word];
    }
    sign_with_sum(row, checksum(slot, cells));
}
