// Finding, reading and flipping small clusters of cells.

/// The 32 cells from `x` on.
fn row_at(layer: u32, x: i32, y: i32) -> u32 {
    let strip = line_of(x);
    let shift = u32(x - strip * SIDE);
    var row = (word_at(layer, strip, y) >> (shift + 4u)) | ((word_at(layer, strip + 1, y) >> 4u) << (24u - shift));
    if shift > 16u && strip + 2 < LINES {
        row |= (word_at(layer, strip + 2, y) >> 4u) << (48u - shift);
    }
    return row;
}

fn flip(layer: u32, strip: i32, y: u32, bits: u32) {
    if (bits & INTERIOR) != 0u {
        let is_row = Row(0u, 1u, 2u, 3u) == Row(y % 4u);
        cells[start_of(layer, strip) + y / 4u] ^= select(Row(), Row(bits & INTERIOR), is_row);
    }
}

/// Flips the first `height` of the `patch_rows`.
fn toggle(layer: u32, corner: vec2i, height: i32) {
    let strip = line_of(corner.x);
    let shift = u32(corner.x - strip * SIDE);
    for (var row = 0; row < height; row++) {
        let beyond = patch_rows[row] >> (24u - shift);
        flip(layer, strip, u32(corner.y + row), patch_rows[row] << (shift + 4u));
        flip(layer, strip + 1, u32(corner.y + row), beyond << 4u);
        flip(layer, strip + 2, u32(corner.y + row), beyond >> 20u);
    }
}

fn has_cells(layer: u32, strip: i32, tile: i32) -> bool {
    let at = start_of(layer, strip) + u32(tile * ROWS_PER_TILE);
    let upper = cells[at] | cells[at + 1u] | cells[at + 2u];
    return any((upper | cells[at + 3u] | cells[at + 4u] | cells[at + 5u]) != Row());
}

/// Of a tile that has any.
fn first_cell(layer: u32, strip: i32, tile: i32) -> vec2i {
    var found = vec2(0, -1);
    for (var index = tile * ROWS_PER_TILE; index < (tile + 1) * ROWS_PER_TILE && found.y < 0; index++) {
        let rows = cells[start_of(layer, strip) + u32(index)];
        let row = lowest(dot(select(Row(), Row(1u, 2u, 4u, 8u), rows != Row()), Row(1u)));
        if row >= 0 {
            found = vec2(strip * SIDE + lowest(word_at(layer, strip, 4 * index + row)) - HALO, 4 * index + row);
        }
    }
    return found;
}

/// Flips a square of cells in the present layer, and wakes what is near.
fn edit(corner: vec2i, side: i32) {
    toggle(now.layer, corner, side);
    let first = vec2(line_of(corner.x - HALO), line_of(corner.y - HALO));
    let last = vec2(line_of(corner.x + side - 1 + HALO), line_of(corner.y + side - 1 + HALO));
    for (var at = first; at.x <= last.x; at = select(at + vec2(0, 1), vec2(at.x + 1, first.y), at.y == last.y)) {
        let bit = 1u << u32(at.y);
        awake[at_present(at.x)] |= bit;
        occupied[at.x] = (occupied[at.x] & ~bit) | select(0u, bit, has_cells(now.layer, at.x, at.y));
    }
}

/// A box around a cluster. Its height is 0 if the cluster is too large.
struct Frame {
    corner: vec2i,
    height: i32,
    columns: u32,
}

/// Grows a box from a cell until no other is in contact with it.
fn frame_around(layer: u32, cell: vec2i, largest: i32) -> Frame {
    let x = cell.x - 16;
    var top = cell.y;
    var bottom = cell.y;
    var columns = 1u << 16u;
    var fits = true;
    var y = top - 2;
    while y <= bottom + 2 && fits {
        let reach = columns | (columns << 2u) | (columns << 1u) | (columns >> 1u) | (columns >> 2u);
        let found = row_at(layer, x, y) & reach;
        // A box that has grown upward or sideways is gone through again.
        let has_grown = found != 0u && (y < top || (found & ~columns) != 0u);
        if found != 0u {
            top = min(top, y);
            bottom = max(bottom, y);
            columns |= found;
            fits = (columns & 0xc0000003u) == 0u && max(highest(columns) - lowest(columns), bottom - top) < largest;
            columns = (2u << u32(highest(columns))) - (1u << u32(lowest(columns)));
        }
        y = select(y + 1, top - 2, has_grown);
    }
    return Frame(vec2(x + lowest(columns), top), select(0, bottom + 1 - top, fits), columns >> u32(lowest(columns)));
}

/// Into the first `height` of the `patch_rows`.
fn read(layer: u32, frame: Frame, height: i32) {
    for (var row = 0; row < height; row++) {
        let columns = select(0u, frame.columns, row < frame.height);
        patch_rows[row] = row_at(layer, frame.corner.x, frame.corner.y + row) & columns;
    }
}

fn place(cell: vec2i) -> u32 {
    return (u32(cell.x - CENTRE) & 0xffffu) | (u32(cell.y - CENTRE) << 16u);
}
