// Runs soups until they rest, and picks their ash apart. `src/search/dish` is its twin on the CPU.
//
// Each invocation has a dish of its own: LINES x LINES tiles of 24 x 24 cells, in two layers that are read and
// written in turn. A pass runs four generations of each tile that is awake. Between passes, ships that are well clear
// of everything else are lifted out. When nothing is awake, one more pass leaves a trail in the other layer, and each
// cluster of that trail is written down. The invocation then posts a record, and takes the next soup.
//
// Work goes in rounds of bounded length, so that invocations in step with each other are seldom kept waiting.
// Whatever is unusual is handed to the CPU as it stands: a longer period, a huge cluster, or life at the rim.
//
// A record is a ticket, the generation, the trail's generations (0 if the CPU must start again), and the lengths of
// three lists. Those follow:
//   ships     each has the generation of its lifting, its place and 8 rows
//   clusters  each has its height and its rows
//   the rest  pairs of a place and a row, for the CPU to run on
// A place counts from the soup's origin, with x in its low 16 bits. A row has its first column in bit 0.

/// Here, four consecutive rows of a tile. A word has its 24 cells in bits 4 to 27, and a halo on each side.
alias Row = vec4u;

const SIDE = 24;
const HALO = 4;
const INTERIOR = 0x0ffffff0u;
const ROWS_PER_TILE = 6;
/// The soup's origin. One with no symmetry is then in the middle of a tile.
const CENTRE = LINES / 2 * SIDE + HALO;
const RIM = 1u | (1u << u32(LINES - 1));

const STEPS_PER_ROUND = 16;
const PICKS_PER_ROUND = 2;
const LEAD_TO_LEAVE = 32.0;
const MOST_LONE_TILES = 4u;
const MOST_TILES = 250u;
const LAST_GENERATION = 40000u;
const LARGEST_SHIP = 8;
const WORDS_PER_SHIP = 10u;
const LARGEST_CLUSTER = 32;

const EMPTY = 0u;
const RUNNING = 1u;
const TRACING = 2u;
const PICKING = 3u;
const HANDING_OVER = 4u;
const POSTING = 5u;

/// A box around a ship that moves at a constant velocity: its least and greatest coordinates in generation 0.
struct Hull {
    bounds: vec4f,
    velocity: vec2f,
    /// In the fleet, the ship's 8 x 8 cells.
    key: vec2u,
}

struct Progress {
    phase: u32,
    ticket: u32,
    generation: u32,
    layer: u32,
    /// The strips, or columns of tiles, that the present pass has yet to finish.
    strips_left: u32,
    passes_to_look: u32,
    /// Where to look for ships next.
    side: u32,
    /// Of what this pass has stored, of what an earlier one did, and the passes since that.
    hash: u32,
    remembered: u32,
    since: u32,
    ships: u32,
    span: u32,
    cluster_words: u32,
    rest_words: u32,
}

struct Dish {
    progress: Progress,
    /// For each strip, a bit for each tile. First for layer 0 and then for layer 1, those that may change in the pass
    /// that reads it. The others are the same in both.
    awake: array<u32, 2 * LINES>,
    occupied: array<u32, LINES>,
    hulls: array<Hull, MOST_SHIPS>,
    ship_words: array<u32, MOST_SHIPS * WORDS_PER_SHIP>,
    /// The clusters, and then the rest.
    words: array<u32, MOST_WORDS>,
}

struct Post {
    next_ticket: atomic<u32>,
    end_ticket: u32,
    /// Not a constant, or FXC would spend minutes trying to unroll them.
    rounds: u32,
    /// Counts the rounds, so that work that was dropped is noticed.
    tally: atomic<u32>,
    reserved: atomic<u32>,
    /// Less than that, if some records did not fit.
    written: atomic<u32>,
    words: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> cells: array<Row>;
@group(0) @binding(1) var<storage, read_write> dishes: array<Dish>;
@group(0) @binding(2) var<storage, read_write> post: Post;
/// A ring of soups by their tickets, each of 32 rows.
@group(0) @binding(3) var<storage> soups: array<u32>;
/// In the order of their keys.
@group(0) @binding(4) var<storage> fleet: array<Hull, FLEET>;

var<private> dish: u32;
var<private> now: Progress;
// Not in a struct, because FXC could not store to them there.
var<private> awake: array<u32, 2 * LINES>;
var<private> occupied: array<u32, LINES>;
/// The rows that `toggle` works with.
var<private> patch_rows: array<u32, LARGEST_CLUSTER>;

fn start_of(layer: u32, strip: i32) -> u32 {
    return ((dish * 2u + layer) * u32(LINES) + u32(strip)) * u32(LINES * ROWS_PER_TILE);
}

/// A strip's place in `awake`, for the present layer.
fn at_present(strip: i32) -> i32 {
    return i32(now.layer) * LINES + strip;
}

fn word_at(layer: u32, strip: i32, y: i32) -> u32 {
    return cells[start_of(layer, strip) + u32(y) / 4u][u32(y) % 4u];
}

/// The strip, or the row of tiles, that holds a coordinate.
fn line_of(coordinate: i32) -> i32 {
    return i32(u32(coordinate) / u32(SIDE));
}

fn lowest(bits: u32) -> i32 {
    return i32(firstTrailingBit(bits));
}

fn highest(bits: u32) -> i32 {
    return i32(firstLeadingBit(bits));
}

// Passes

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

// Small clusters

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

// Ships

/// Lifts a tile's first cluster, if that is a ship of the fleet.
fn lift_first(strip: i32, tile: i32) -> bool {
    let frame = frame_around(now.layer, first_cell(now.layer, strip, tile), LARGEST_SHIP);
    if frame.height == 0 || now.ships == MOST_SHIPS {
        return false;
    }
    read(now.layer, frame, LARGEST_SHIP);
    var key = vec2u();
    for (var row = 0u; row < 4u; row++) {
        key |= vec2(patch_rows[row], patch_rows[row + 4u]) << vec2(8u * row);
    }
    var index = 0u;
    for (var stride = FLEET / 2u; stride > 0u; stride /= 2u) {
        let other = fleet[index + stride].key;
        index += select(0u, stride, other.y < key.y || (other.y == key.y && other.x <= key.x));
    }
    var hull = fleet[index];
    if any(hull.key != key) {
        return false;
    }
    hull.bounds += (vec2f(frame.corner) - hull.velocity * f32(now.generation)).xyxy;
    // The key has done its job, and the corner is needed to put the ship back.
    hull.key = vec2u(frame.corner);
    dishes[dish].hulls[now.ships] = hull;
    let first = now.ships * WORDS_PER_SHIP;
    dishes[dish].ship_words[first] = now.generation;
    dishes[dish].ship_words[first + 1u] = place(frame.corner);
    for (var row = 0u; row < u32(LARGEST_SHIP); row++) {
        dishes[dish].ship_words[first + 2u + row] = patch_rows[row];
    }
    now.ships++;
    edit(frame.corner, LARGEST_SHIP);
    return true;
}

/// Whether all that is occupied in those strips and rows of tiles is awake, as ships are.
fn is_restless(strips: u32, rows: u32) -> bool {
    var asleep = 0u;
    for (var left = strips; left != 0u; left &= left - 1u) {
        asleep |= occupied[lowest(left)] & rows & ~awake[at_present(lowest(left))];
    }
    return strips != 0u && asleep == 0u;
}

/// Empties the tiles in those strips and rows, if they hold only ships that may leave.
fn lift_ships(strips: u32, rows: u32) {
    var are_all_ships = true;
    let earlier = now.ships;
    var left = strips;
    while left != 0u && are_all_ships {
        let tiles = occupied[lowest(left)] & rows;
        if tiles == 0u {
            left &= left - 1u;
        } else {
            are_all_ships = lift_first(lowest(left), lowest(tiles));
        }
    }
    if now.ships > earlier && !(are_all_ships && least_lead(earlier) >= LEAD_TO_LEAVE) {
        while now.ships > earlier {
            now.ships--;
            for (var row = 0u; row < u32(LARGEST_SHIP); row++) {
                patch_rows[row] = dishes[dish].ship_words[now.ships * WORDS_PER_SHIP + 2u + row];
            }
            edit(vec2i(dishes[dish].hulls[now.ships].key), LARGEST_SHIP);
        }
    }
}

/// How far the ships from the `first` on all lie past the occupied tiles, each on a side that it is moving away from.
fn least_lead(first: u32) -> f32 {
    let lines = occupied_lines();
    let least = vec2f(vec2(lowest(lines.x), lowest(lines.y)) * SIDE);
    let greatest = vec2f(vec2(highest(lines.x), highest(lines.y)) * SIDE + SIDE - 1);
    var lead = 1e6;
    for (var ship = first; ship < now.ships && lines.z > 0u; ship++) {
        let hull = dishes[dish].hulls[ship];
        let bounds = hull.bounds + (hull.velocity * f32(now.generation)).xyxy;
        let forward = select(vec2(-1.0), bounds.xy - greatest, hull.velocity > vec2f());
        let leads = select(forward, least - bounds.zw, hull.velocity < vec2f());
        lead = min(lead, max(leads.x, leads.y));
    }
    return lead;
}

/// The lowest run of set bits, or the highest, unless that is all of them.
fn fringe(lines: u32, is_highest: bool) -> u32 {
    let bits = select(lines, reverseBits(lines), is_highest);
    let run = bits & ~(bits + (bits & (~bits + 1u)));
    return select(select(run, reverseBits(run), is_highest), 0u, run == bits);
}

/// Between passes: minds the ships, and decides what comes next.
fn look() {
    let lines = occupied_lines();
    if now.phase == TRACING {
        now.phase = PICKING;
        if least_lead(0u) < CONTACT + 1.0 {
            now.span = 0u;
            now.phase = HANDING_OVER;
        }
        return;
    }
    // Side 0 stands for the whole dish. Ships that are lifted take a round of their own.
    var part = vec2u();
    for (; now.side < 5u && part.x == 0u; now.side++) {
        let run = fringe(select(lines.x, lines.y, now.side > 2u), now.side % 2u == 0u);
        part = select(vec2(run, ~0u), vec2(select(0u, lines.x, run != 0u), run), now.side > 2u);
        part.x = select(part.x, select(0u, lines.x, lines.z <= MOST_LONE_TILES), now.side == 0u);
        part.x = select(0u, part.x, is_restless(part.x, part.y));
    }
    let ships = now.ships;
    lift_ships(part.x, part.y);
    if now.ships > ships {
        return;
    }
    // If nothing came of it, the next look starts with the next side.
    now.side %= 5u;
    let lead = least_lead(0u);
    if lead < LEAD_TO_STAY || lines.z > MOST_TILES || now.generation > LAST_GENERATION {
        now.phase = HANDING_OVER;
        return;
    }
    now.passes_to_look = min(LOOK_INTERVAL, 1u + u32(lead - LEAD_TO_STAY) / u32(HALO));
    if awake_lines().x == 0u {
        now.phase = TRACING;
        // What oscillates may reach into an empty tile.
        for (var strip = 0; strip < LINES; strip++) {
            let near = occupied[max(strip - 1, 0)] | occupied[strip] | occupied[min(strip + 1, LINES - 1)];
            awake[at_present(strip)] = near | (near << 1u) | (near >> 1u);
        }
    }
    start_pass();
}

// Records

/// Moves one cluster of the trail from the dish to the record.
fn pick() {
    let trail = 1u - now.layer;
    var strip = 0;
    while strip < LINES {
        if occupied[strip] == 0u {
            strip++;
        } else if has_cells(trail, strip, lowest(occupied[strip])) {
            break;
        } else {
            occupied[strip] &= occupied[strip] - 1u;
        }
    }
    if strip == LINES {
        now.phase = POSTING;
        return;
    }
    let frame = frame_around(trail, first_cell(trail, strip, lowest(occupied[strip])), LARGEST_CLUSTER);
    if frame.height == 0 || now.cluster_words + 1u + u32(frame.height) > MOST_WORDS {
        now.phase = HANDING_OVER;
        return;
    }
    read(trail, frame, frame.height);
    toggle(trail, frame.corner, frame.height);
    read(now.layer, frame, frame.height);
    toggle(now.layer, frame.corner, frame.height);
    dishes[dish].words[now.cluster_words] = u32(frame.height);
    for (var row = 0; row < frame.height; row++) {
        dishes[dish].words[now.cluster_words + 1u + u32(row)] = patch_rows[row];
    }
    now.cluster_words += 1u + u32(frame.height);
}

/// Moves all that is left from the dish to the record.
fn hand_over() {
    for (var strip = 0; strip < LINES; strip++) {
        for (var left = occupied[strip] | awake[at_present(strip)]; left != 0u; left &= left - 1u) {
            for (var index = lowest(left) * ROWS_PER_TILE; index < (lowest(left) + 1) * ROWS_PER_TILE; index++) {
                let rows = cells[start_of(now.layer, strip) + u32(index)];
                cells[start_of(0u, strip) + u32(index)] = Row();
                cells[start_of(1u, strip) + u32(index)] = Row();
                note_rest(vec2(strip * SIDE, 4 * index), rows.x);
                note_rest(vec2(strip * SIDE, 4 * index + 1), rows.y);
                note_rest(vec2(strip * SIDE, 4 * index + 2), rows.z);
                note_rest(vec2(strip * SIDE, 4 * index + 3), rows.w);
            }
        }
    }
    now.phase = POSTING;
}

fn note_rest(start: vec2i, word: u32) {
    let at = now.cluster_words + now.rest_words;
    if word != 0u && at + 2u > MOST_WORDS {
        now.span = 0u;
    } else if word != 0u {
        dishes[dish].words[at] = place(start);
        dishes[dish].words[at + 1u] = word >> 4u;
        now.rest_words += 2u;
    }
}

/// If there is no room, it waits for the next dispatch.
fn post_record() {
    let ship_words = now.ships * WORDS_PER_SHIP;
    let other_words = now.cluster_words + now.rest_words;
    let length = HEADING + ship_words + other_words;
    if atomicLoad(&post.reserved) > arrayLength(&post.words) {
        return;
    }
    let first = atomicAdd(&post.reserved, length);
    if first + length > arrayLength(&post.words) {
        return;
    }
    atomicMax(&post.written, first + length);
    var heading = array(now.ticket, now.generation, now.span, ship_words, now.cluster_words, now.rest_words);
    for (var word = 0u; word < HEADING; word++) {
        post.words[first + word] = heading[word];
    }
    for (var word = 0u; word < ship_words; word++) {
        post.words[first + HEADING + word] = dishes[dish].ship_words[word];
    }
    for (var word = 0u; word < other_words; word++) {
        post.words[first + HEADING + ship_words + word] = dishes[dish].words[word];
    }
    now.phase = EMPTY;
}

fn take_soup() {
    let ticket = atomicAdd(&post.next_ticket, 1u);
    // Tickets wrap around. Those who overshoot step back, which never takes the count below the end.
    if i32(ticket - post.end_ticket) >= 0 {
        atomicSub(&post.next_ticket, 1u);
        return;
    }
    now = Progress();
    awake = array<u32, 2 * LINES>();
    occupied = array<u32, LINES>();
    now.phase = RUNNING;
    now.ticket = ticket;
    now.span = u32(HALO);
    for (var row = 0u; row < 32u; row++) {
        patch_rows[row] = soups[(ticket * 32u + row) % arrayLength(&soups)];
    }
    edit(vec2(CENTRE - 16), 32);
}

fn run_round() {
    if now.phase == EMPTY {
        take_soup();
    }
    if (now.phase == RUNNING || now.phase == TRACING) && now.strips_left == 0u {
        look();
    }
    for (var steps = 0; steps < STEPS_PER_ROUND && step_next(); steps++) {}
    for (var picks = 0; picks < PICKS_PER_ROUND && now.phase == PICKING; picks++) {
        pick();
    }
    if now.phase == HANDING_OVER {
        hand_over();
    }
    if now.phase == POSTING {
        post_record();
    }
}

@compute @workgroup_size(WORKGROUP)
fn search(@builtin(global_invocation_id) id: vec3u) {
    dish = id.x;
    now = dishes[dish].progress;
    awake = dishes[dish].awake;
    occupied = dishes[dish].occupied;
    // Software Vulkan ends all loops after so many turns. One more turn after the last round shows that it has not.
    var turns = 0u;
    for (; turns <= post.rounds; turns++) {
        if turns < post.rounds {
            run_round();
        }
    }
    dishes[dish].progress = now;
    dishes[dish].awake = awake;
    dishes[dish].occupied = occupied;
    atomicAdd(&post.tally, turns);
}
