// What the CPU is told of each soup.
//
// A record is a ticket, the generation, the trail's generations (0 if the CPU must start again), and the lengths of
// three lists. Those follow:
//   ships     each has the generation of its lifting, its place and 8 rows
//   clusters  each has its height and its rows
//   the rest  pairs of a place and a row, for the CPU to run on
// A place counts from the soup's origin, with x in its low 16 bits. A row has its first column in bit 0.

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
