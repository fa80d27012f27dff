// Advances the awake tiles by GENERATIONS. With LOOKS_AHEAD it stores the first of two, and only compares the second.
//
// One invocation streams down one tile, two rows at a time. The generations form a pipeline in
// registers: each stage remembers the last two rows it saw and hands finished rows to the next.
// So a cell is read and written once a pass, and there is no barrier or workgroup memory.
//
// Every `&`, `|` and `^` below works on a whole row of 128 cells. Three generated functions apply the
// rule: `alive_in` picks out the live cells, `lives_next` judges them, and `next_cells` gives the new
// states. For Life, the second calls `life` in `counting.wgsl` and the others do nothing.

/// Words x and y get the same `a` and `b`, and so do z and w. Whatever is computed from
/// those two alone is therefore computed once for two words.
fn columns_around(column: Count) -> Columns {
    return Columns(
        Count(column.ones.xxzz, column.twos.xxzz),
        Count(column.ones.yyww, column.twos.yyww),
        Count(outer_of(column.ones), outer_of(column.twos)),
    );
}

fn outer_of(row: Row) -> Row {
    return Row(west(row).x, row.z, row.y, east(row).w);
}

alias Pair = array<Cells, 2>;

/// What one generation remembers: the two rows before the current pair.
struct Stage {
    upper: Cells,
    lower: Cells,
}

/// The part of a tile and its halo that lies inside a grid with dead edges.
struct Inside {
    columns: Row,
    top: i32,
    bottom: i32,
}

/// Takes rows `row` and `row + 1`, and returns the next generation of `row - 1` and `row`.
fn generation(stage: ptr<function, Stage>, pair: Pair, row: i32, inside: Inside, second: bool) -> Pair {
    let a = alive_in((*stage).upper);
    let b = alive_in((*stage).lower);
    let c = alive_in(pair[0]);
    let d = alive_in(pair[1]);
    // Both sums start with b and c, and so share two of their five gates.
    let upper_lives = lives_next(a, b, c, columns_around(add(b, c, a)), second);
    let lower_lives = lives_next(b, c, d, columns_around(add(b, c, d)), second);
    var upper = next_cells((*stage).upper, (*stage).lower, pair[0], upper_lives);
    var lower = next_cells((*stage).lower, pair[0], pair[1], lower_lives);
    if DEAD_EDGES {
        upper = masked(upper, inside.columns & Row(select(0u, ~0u, row > inside.top && row <= inside.bottom)));
        lower = masked(lower, inside.columns & Row(select(0u, ~0u, row >= inside.top && row < inside.bottom)));
    }
    *stage = Stage(pair[0], pair[1]);
    return Pair(upper, lower);
}

fn masked(all_cells: Cells, kept: Row) -> Cells {
    var cells = all_cells;
    for (var bitplane = 0u; bitplane < BITPLANES; bitplane++) {
        cells[bitplane] &= kept;
    }
    return cells;
}

@group(1) @binding(0) var<storage, read_write> awake: array<u32>;
@group(1) @binding(1) var<storage, read_write> beyond: array<Row>;

/// A row with its halo filled from the tiles on each side, and from across a joined edge.
fn gather(places: array<Place, 3>, row: i32, seam: u32) -> Cells {
    const ACROSS = Row(u32(TILE_WIDTH) / 4u);
    let y = row & (TILE_HEIGHT - 1);
    var cells: Cells;
    for (var bitplane = 0u; bitplane < BITPLANES; bitplane++) {
        cells[bitplane] = (load_row(places[0], y, bitplane) >> ACROSS)
            | load_row(places[1], y, bitplane)
            | (load_row(places[2], y, bitplane) << ACROSS);
        if SEAMS && seam != 0u {
            cells[bitplane] |= beyond[(seam * BITPLANES + bitplane) * WINDOW_HEIGHT + u32(row + HALO)];
        }
    }
    return cells;
}

fn store(place: Place, row: i32, finished: Cells, columns: Row) {
    var cells = finished;
    for (var bitplane = 0u; bitplane < BITPLANES; bitplane++) {
        store_row(place, row, bitplane, cells[bitplane] & columns);
    }
}

/// Stores a finished row, and returns whether the tile has changed so far.
fn keep(place: Place, row: i32, finished: Cells, columns: Row, changed_above: bool) -> bool {
    if !LOOKS_AHEAD {
        store(place, row, finished, columns);
    }
    var cells = finished;
    var changed = changed_above;
    for (var bitplane = 0u; bitplane < BITPLANES; bitplane++) {
        // One difference is enough, so a busy tile soon stops looking.
        if !changed {
            changed = any((cells[bitplane] & columns) != load_row(place, row, bitplane));
        }
    }
    return changed;
}

/// `id.x` picks the tile. Small worlds split each tile among several `id.y`, to fill the GPU.
@compute @workgroup_size(STEP_WORKGROUP)
fn advance(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = atlas.first_awake + id.x;
    if index + id.y == 0u {
        atomicStore(&last_pass.awake_count, 0u);
        // Odd, so that no number of rows can make up for a pass that was left out.
        atomicAdd(&ledger.tally, 1u);
    }
    if index >= atomicLoad(&this_pass.awake_count) {
        return;
    }
    let slot = awake[index];
    let place = place_of(slot);
    let seam = links[slot].seam;
    let right_edge = i32(links[slot].to_right_edge);
    let inside = Inside(
        column_mask(select(-HALO, 0, links[slot].around[3] == 0u), right_edge),
        select(-HALO, 0, links[slot].around[1] == 0u),
        i32(links[slot].to_bottom_edge),
    );
    let own_columns = column_mask(0, min(right_edge, TILE_WIDTH));
    let share = TILE_HEIGHT / i32(groups.y);
    let top = i32(id.y) * share;
    let bottom = min(top + share, inside.bottom);

    var stage_1 = Stage();
    var stage_2 = Stage();
    var stage_3 = Stage();
    var stage_4 = Stage();
    var stage_5 = Stage();
    var stage_6 = Stage();
    var stage_7 = Stage();
    var stage_8 = Stage();
    var changed = false;
    // Pairs start on even rows, so none straddles two tiles.
    var row = (top - GENERATIONS) & ~1;
    // The tiles above, this one and its sides, and the tiles below.
    for (var part = 0; part < 3; part++) {
        let places = array(
            place_of(links[slot].around[part * 3]),
            place_of(links[slot].around[part * 3 + 1]),
            place_of(links[slot].around[part * 3 + 2]),
        );
        for (; row < min(bottom + GENERATIONS, part * TILE_HEIGHT); row += 2) {
            var pair = Pair(gather(places, row, seam), gather(places, row + 1, seam));
            // Written out, because a loop that a driver does not unroll would leave the registers.
            pair = generation(&stage_1, pair, row, inside, false);
            if LOOKS_AHEAD && row > top && row <= bottom {
                store(place, row - 1, pair[0], own_columns);
            }
            if LOOKS_AHEAD && row >= top && row < bottom {
                store(place, row, pair[1], own_columns);
            }
            if GENERATIONS >= 2 {
                pair = generation(&stage_2, pair, row - 1, inside, true);
            }
            if GENERATIONS >= 4 {
                pair = generation(&stage_3, pair, row - 2, inside, false);
                pair = generation(&stage_4, pair, row - 3, inside, true);
            }
            if GENERATIONS >= 8 {
                pair = generation(&stage_5, pair, row - 4, inside, false);
                pair = generation(&stage_6, pair, row - 5, inside, true);
                pair = generation(&stage_7, pair, row - 6, inside, false);
                pair = generation(&stage_8, pair, row - 7, inside, true);
            }
            let finished = row - GENERATIONS;
            if finished >= top {
                changed = keep(place, finished, pair[0], own_columns, changed);
            }
            if finished + 1 >= top && finished + 1 < bottom {
                changed = keep(place, finished + 1, pair[1], own_columns, changed);
            }
        }
    }
    if changed {
        this_pass.quiet[slot] = 0u;
    }
    if changed || LOOKS_AHEAD {
        ledger.unsurveyed[slot] = BOTH_PHASES;
    }
    // One invocation signs for its workgroup's rows, and `list_awake` has signed for those asleep.
    if id.x % STEP_WORKGROUP == 0u {
        atomicAdd(&ledger.tally, min(atomicLoad(&this_pass.awake_count) - index, STEP_WORKGROUP) * u32(share));
    }
}
