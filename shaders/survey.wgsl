// Counts cells where they live: summarises each tile that changed since its last summary.

/// `Summary` in `src/world/summary.rs`, after the slot that it describes.
struct Entry {
    slot: u32,
    counts: array<u32, 8>,
    extent: u32,
    odd: u32,
}

struct Survey {
    length: atomic<u32>,
    /// The sum of the entries' words.
    checksum: atomic<u32>,
    entries: array<Entry>,
}

/// The bit of `ledger.unsurveyed` that this survey goes by.
@group(1) @binding(0) var<storage, read> phase: array<u32>;
@group(1) @binding(1) var<storage, read_write> survey: Survey;

const BLOCK = vec2(TILE_WIDTH, TILE_HEIGHT) / 4;

@compute @workgroup_size(WORKGROUP)
fn summarise(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    var checksum = 0u;
    if id.x < atlas.slot_count && (ledger.unsurveyed[id.x] & phase[0]) != 0u {
        ledger.unsurveyed[id.x] &= ~phase[0];
        checksum = add_entry(id.x);
        atomicAdd(&survey.checksum, checksum);
    }
    sign_with_sum(local, checksum);
}

fn count_in_block(cells: Row, across: i32) -> u32 {
    return count_cells(cells & column_mask(across * BLOCK.x, (across + 1) * BLOCK.x));
}

/// Returns the sum of its words.
fn add_entry(slot: u32) -> u32 {
    var checksum = slot;
    let entry = atomicAdd(&survey.length, 1u);
    let place = place_of(slot);
    var columns = Row();
    var top = TILE_HEIGHT;
    var bottom = 0;
    var odd = 0u;
    for (var block = 0; block < 4; block++) {
        // Four blocks' counts, of 16 bits each.
        var counts = vec2(0u);
        for (var row = block * BLOCK.y; row < (block + 1) * BLOCK.y; row++) {
            let cells = load_occupied(place, row);
            odd += count_cells(load_row(place, row, 0u));
            counts.x += count_in_block(cells, 0) + (count_in_block(cells, 1) << 16u);
            counts.y += count_in_block(cells, 2) + (count_in_block(cells, 3) << 16u);
            if any(cells != Row()) {
                columns |= cells;
                top = min(top, row);
                bottom = row + 1;
            }
        }
        survey.entries[entry].counts[2 * block] = counts.x;
        survey.entries[entry].counts[2 * block + 1] = counts.y;
        checksum += counts.x + counts.y;
    }
    let offsets = vec4(0, 1, 2, 3) - HALO;
    let lefts = select(vec4i(firstTrailingBit(columns)) * 4 + offsets, vec4(TILE_WIDTH), columns == Row());
    let rights = select(vec4i(firstLeadingBit(columns)) * 4 + offsets + 1, vec4(0), columns == Row());
    let left = min(min(lefts.x, lefts.y), min(lefts.z, lefts.w));
    let right = max(max(rights.x, rights.y), max(rights.z, rights.w));
    let extent = select(u32(left | (top << 8u) | (right << 16u) | (bottom << 24u)), 0u, bottom == 0);
    survey.entries[entry].slot = slot;
    survey.entries[entry].extent = extent;
    survey.entries[entry].odd = odd;
    return checksum + extent + odd;
}
