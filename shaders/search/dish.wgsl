// Runs soups until they rest, and picks their ash apart. `src/search/dish` is its twin on the CPU.
//
// Each invocation has a dish of its own: LINES x LINES tiles of 24 x 24 cells, in two layers that are read and
// written in turn. A pass runs four generations of each tile that is awake. Between passes, ships that are well clear
// of everything else are lifted out. When nothing is awake, one more pass leaves a trail in the other layer, and each
// cluster of that trail is written down. The invocation then posts a record, and takes the next soup.
//
// Work goes in rounds of bounded length, so that invocations in step with each other are seldom kept waiting.
// Whatever is unusual is handed to the CPU as it stands: a longer period, a huge cluster, or life at the rim.
// The other files of this folder, `counting.wgsl` and `src/search/incubator.rs` complete the module.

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
