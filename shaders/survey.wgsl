// Counts cells where they live: summarises each tile that changed since its last summary.

/// `Summary` in `src/world/summary.rs`, after the slot that it describes.
struct Entry {
    slot: u32,
    counts: array<u32, 8>,
    extent: u32,
}

struct Survey {
    length: atomic<u32>,
    entries: array<Entry>,
}

@group(1) @binding(1) var<storage, read_write> survey: Survey;

@compute @workgroup_size(WORKGROUP)
fn summarise(@builtin(global_invocation_id) id: vec3u) {
    const BLOCK = vec2(TILE_WIDTH, TILE_HEIGHT) / 4;
    let slot = id.x;
    if slot >= atlas.slot_count || unsurveyed[slot] == 0u {
        return;
    }
    unsurveyed[slot] = 0u;
    let entry = atomicAdd(&survey.length, 1u);
    let place = place_of(slot);
    var columns = Row();
    var top = TILE_HEIGHT;
    var bottom = 0;
    for (var block = 0; block < 4; block++) {
        var counts = vec4u();
        for (var row = block * BLOCK.y; row < (block + 1) * BLOCK.y; row++) {
            let cells = load_occupied(place, row);
            for (var across = 0; across < 4; across++) {
                counts[across] += count_cells(cells & column_mask(across * BLOCK.x, (across + 1) * BLOCK.x));
            }
            if any(cells != Row()) {
                columns |= cells;
                top = min(top, row);
                bottom = row + 1;
            }
        }
        survey.entries[entry].counts[2 * block] = counts.x | (counts.y << 16u);
        survey.entries[entry].counts[2 * block + 1] = counts.z | (counts.w << 16u);
    }
    let offsets = vec4(0, 1, 2, 3) - HALO;
    let lefts = select(vec4i(firstTrailingBit(columns)) * 4 + offsets, vec4(TILE_WIDTH), columns == Row());
    let rights = select(vec4i(firstLeadingBit(columns)) * 4 + offsets + 1, vec4(0), columns == Row());
    let left = min(min(lefts.x, lefts.y), min(lefts.z, lefts.w));
    let right = max(max(rights.x, rights.y), max(rights.z, rights.w));
    survey.entries[entry].slot = slot;
    survey.entries[entry].extent = select(u32(left | (top << 8u) | (right << 16u) | (bottom << 24u)), 0u, bottom == 0);
}
