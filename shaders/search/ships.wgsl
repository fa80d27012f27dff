// Between passes: lifts out the ships that are well clear of everything else, and decides what comes next.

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
