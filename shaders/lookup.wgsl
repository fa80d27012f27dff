// For rule tables that are too large for a circuit. `src/rule/logic/lookup.rs` explains the steps.
// Eight cells of a row are looked up at a time, with a 16-bit number for each.

/// Those of all the steps, one after another.
@group(1) @binding(2) var<storage, read> entries: array<u32>;

/// One bit of each number, moved to another place in it.
fn move_bits(numbers: Row, old_place: u32, new_place: u32) -> Row {
    return ((numbers >> Row(old_place)) & Row(0x10001u)) << Row(new_place);
}

/// The step whose entries begin at `start`, and whose `indices` have so many `bits`.
fn follow(start: u32, nodes: Row, bits: u32, indices: Row) -> Row {
    let low = start + (((nodes & Row(0xffffu)) << Row(bits)) | (indices & Row(0xffffu)));
    let high = start + (((nodes >> Row(16u)) << Row(bits)) | (indices >> Row(16u)));
    return Row(entries[low.x], entries[low.y], entries[low.z], entries[low.w])
        | (Row(entries[high.x], entries[high.y], entries[high.z], entries[high.w]) << Row(16u));
}
