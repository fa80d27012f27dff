// The circuits that count neighbours. Every `&`, `|` and `^` works on a whole `Row` of 128 cells.

/// A number from 0 to 3 for each cell of a row.
struct Count {
    ones: Row,
    twos: Row,
}

fn add(a: Row, b: Row, c: Row) -> Count {
    return Count(a ^ b ^ c, (a & b) | ((a ^ b) & c));
}

/// The live cells in the three columns of each cell's 3 x 3 block, in no particular order.
struct Columns {
    a: Count,
    b: Count,
    outer: Count,
}

// Conway's four rules:
//   1. A live cell with fewer than two live neighbours dies.
//   2. A live cell with two or three lives on.
//   3. A live cell with more than three dies.
//   4. A dead cell with exactly three comes alive.
//
// Count the cell itself as well, and they come to this: a total of 3 means life (rule 2 with two
// neighbours, or rule 4), and so does a total of 4 if the cell is alive (rule 2 with three).
// Every other total means death (rules 1 and 3).
fn life(alive: Row, a: Count, b: Count, outer: Count) -> Row {
    // a + b is a one or none, and up to three twos: a's, b's, and the carry from their ones.
    let shared_one = a.ones ^ b.ones;
    let differ = (a.ones & b.ones) ^ b.twos;
    let shared_twos_odd = differ ^ a.twos;
    let shared_twos_one_or_two = differ | (a.twos ^ b.twos);

    // A total of 3 or 4 is one two with some ones, or else two twos with no ones.
    // So the twos are odd just if there are ones, and there are neither too few nor too many.
    let total_odd = shared_one ^ outer.ones;
    let any_ones = shared_one | total_odd;
    let wrong_parity = any_ones ^ (outer.twos ^ shared_twos_odd);
    let right_amount = (outer.twos & any_ones) ^ shared_twos_one_or_two;
    let three_or_four = right_amount & ~wrong_parity;

    return (alive | total_odd) & three_or_four;
}

/// The same function for GPUs that run any gate of three inputs as one instruction. Each `let` is
/// one such gate. A search found them, so they have no names; the tests try all 512 inputs.
fn life_in_three_input_gates(alive: Row, a: Count, b: Count, outer: Count) -> Row {
    let p = (a.twos | b.twos) ^ (b.ones & (a.twos ^ b.twos));
    let q = a.twos ^ (p ^ b.twos);
    let r = (b.ones ^ p) & (p ^ a.ones);

    let total_odd = (b.ones ^ a.ones) ^ outer.ones;
    let s = ((p ^ outer.ones) & r) ^ p;
    let three_or_four = (s | outer.twos) ^ (q | (outer.twos & s));
    return (alive | total_odd) & three_or_four;
}

/// Any other rule that counts neighbours. `src/rule/logic/counting.rs` works out the terms `t`.
fn by_total(a: Count, b: Count, outer: Count, t: array<Row, 9>) -> Row {
    let shared_one = a.ones ^ b.ones;
    let shared_twos = add(a.twos, b.twos, a.ones & b.ones);
    let twos = add(shared_twos.ones, outer.twos, shared_one & outer.ones);

    let one = shared_one ^ outer.ones;
    let two = twos.ones;
    let four = shared_twos.twos ^ twos.twos;
    let eight = shared_twos.twos & twos.twos;
    let below_four = t[0] ^ (one & t[1]) ^ (two & (t[2] ^ (one & t[3])));
    let from_four = t[4] ^ (one & t[5]) ^ (two & (t[6] ^ (one & t[7])));
    return below_four ^ (four & from_four) ^ (eight & t[8]);
}
