// Four generations of each tile that is awake, one tile at a time.

fn west(rows: Row) -> Row {
    return rows << Row(1u);
}

fn east(rows: Row) -> Row {
    return rows >> Row(1u);
}

/// The last two rows that one generation has seen, and the live cells in each three side by side.
struct Stage {
    rows: vec2u,
    ones: vec2u,
    twos: vec2u,
}

/// Takes four rows, and gives the next generation of the four that start one higher.
fn generation(stage: ptr<function, Stage>, below: Row, second: bool) -> Row {
    let earlier = *stage;
    let count = add(west(below), below, east(below));
    *stage = Stage(below.zw, count.ones.zw, count.twos.zw);
    // Two rows share two of their three counts, as two words do in `step.wgsl`.
    let threes = Columns(
        Count(Row(earlier.ones.yy, count.ones.yy), Row(earlier.twos.yy, count.twos.yy)),
        Count(count.ones.xxzz, count.twos.xxzz),
        Count(Row(earlier.ones.x, count.ones.yxw), Row(earlier.twos.x, count.twos.yxw)),
    );
    return lives_next(Row(earlier.rows, below.xy), Row(earlier.rows.y, below.xyz), below, threes, second);
}

fn with_halo(index: u32) -> Row {
    const STRIP = u32(LINES * ROWS_PER_TILE);
    return (cells[index - STRIP] >> Row(u32(SIDE))) | cells[index] | (cells[index + STRIP] << Row(u32(SIDE)));
}

/// Streams down one tile, with the generations in a pipeline.
fn step(strip: i32, tile: i32) {
    let first = u32(tile * ROWS_PER_TILE - 1);
    let source = start_of(now.layer, strip) + first;
    let destination = start_of(1u - now.layer, strip) + first;
    var stage_1 = Stage();
    var stage_2 = Stage();
    var stage_3 = Stage();
    var stage_4 = Stage();
    // Each generation's rows from the time before, which a trail needs to line them up.
    var last = array<Row, 4>();
    var coming = with_halo(source);
    // The columns that have changed in the top four rows, in any, and in the bottom four.
    var changed = vec3u();
    var any_cells = 0u;
    for (var index = 0u; index < u32(ROWS_PER_TILE + 2); index++) {
        let zeroth = coming;
        // Early, so that it has come by the time that it is needed. The last is not.
        coming = with_halo(source + index + 1u);
        let one = generation(&stage_1, zeroth, false);
        let two = generation(&stage_2, one, true);
        let three = generation(&stage_3, two, false);
        var rows = generation(&stage_4, three, true);
        if index >= 2u {
            let difference = (rows ^ last[0]) & Row(INTERIOR);
            let columns = difference.x | difference.y | difference.z | difference.w;
            changed = vec3(select(changed.x, columns, index == 2u), changed.y | columns, columns);
            if now.phase == TRACING {
                rows |= Row(last[1].yzw, one.x) | Row(last[2].zw, two.xy) | Row(last[3].w, three.xyz);
            }
            rows &= Row(INTERIOR);
            cells[destination + index - 1u] = rows;
            any_cells |= rows.x | rows.y | rows.z | rows.w;
            now.hash = (now.hash ^ (now.hash >> 15u)) * 0x9e3779b9u + dot(rows, Row(1u, 3u, 5u, 7u)) + destination;
        }
        last = array(zeroth, one, two, three);
    }
    let bits = vec3(1u, 2u, 4u) << vec3(u32(tile - 1));
    let next = i32(1u - now.layer) * LINES + strip;
    awake[next - 1] |= dot(select(vec3u(), bits, (changed & vec3(0x000000f0u)) != vec3u()), vec3(1u));
    awake[next] |= dot(select(vec3u(), bits, changed != vec3u()), vec3(1u));
    awake[next + 1] |= dot(select(vec3u(), bits, (changed & vec3(0x0f000000u)) != vec3u()), vec3(1u));
    occupied[strip] = (occupied[strip] & ~bits.y) | select(0u, bits.y, any_cells != 0u);
}

/// Gives false if there is nothing to step until the next look.
fn step_next() -> bool {
    if now.strips_left == 0u {
        return false;
    }
    let strip = lowest(now.strips_left);
    let tiles = awake[at_present(strip)];
    awake[at_present(strip)] = tiles & (tiles - 1u);
    if (tiles & (tiles - 1u)) == 0u {
        now.strips_left &= now.strips_left - 1u;
    }
    step(strip, lowest(tiles));
    if now.strips_left == 0u && now.phase == RUNNING {
        end_pass();
    }
    return true;
}

fn end_pass() {
    now.layer = 1u - now.layer;
    now.generation += u32(HALO);
    now.passes_to_look--;
    // Brent's method. A mistake here only gives the CPU more to do.
    now.since++;
    if now.hash == now.remembered && now.hash != 0u && awake_lines().x != 0u {
        now.phase = HANDING_OVER;
    } else if now.since > 24u + now.generation / 32u {
        now.remembered = now.hash;
        now.since = 0u;
    }
    if now.passes_to_look > 0u && now.phase == RUNNING {
        start_pass();
    }
}

fn start_pass() {
    let lines = awake_lines();
    now.hash = 0u;
    if ((lines.x | lines.y) & RIM) != 0u {
        now.phase = HANDING_OVER;
    } else {
        now.strips_left = lines.x;
    }
}

/// The strips, and the rows of tiles, in which any is awake.
fn awake_lines() -> vec2u {
    var lines = vec2u();
    for (var strip = 0; strip < LINES; strip++) {
        let tiles = awake[at_present(strip)];
        lines |= vec2(u32(tiles != 0u) << u32(strip), tiles);
    }
    return lines;
}

/// The same for those that are occupied, and how many those are.
fn occupied_lines() -> vec3u {
    var lines = vec3u();
    for (var strip = 0; strip < LINES; strip++) {
        let tiles = occupied[strip];
        lines = vec3(lines.xy | vec2(u32(tiles != 0u) << u32(strip), tiles), lines.z + countOneBits(tiles));
    }
    return lines;
}
