//! Reads a large RLE body on all cores. It is cut at the ends of rows, whose numbers a quick count gives.

use rayon::prelude::*;

use super::cursor::Cursor;
use crate::pattern::draft::Draft;
use crate::pattern::source::Source;
use crate::world::BitmapBuilder;
use crate::{Point, Result, memory};

/// The bytes for one thread at a time: enough for many rows of a wide world, which share their tiles.
const LONGEST_PIECE: usize = 4 << 20;
const SHORTEST_PIECE: usize = 32 << 10;
const MOST_PIECES: usize = 32;
/// A piece with more cells than this is left to one thread, which asks for memory as it goes.
const MOST_BYTES_OF_CELLS: u64 = 32 << 20;

/// Reads whole rows for as long as that goes smoothly. Returns how many bytes, at least 1, the caller should then
/// read by itself: they hold a comment, a mistake, the end or a very long row.
pub fn read_rows(source: &mut Source, cursor: &mut Cursor, draft: &mut Draft) -> Result<usize> {
    let threads = rayon::current_num_threads().min(MOST_PIECES);
    loop {
        let ahead = source.peek(threads * LONGEST_PIECE)?;
        let pieces = cut(ahead, (ahead.len() / threads).clamp(SHORTEST_PIECE, LONGEST_PIECE));
        if pieces.len() < 2 || memory::check(pieces.len() as u64 * MOST_BYTES_OF_CELLS).is_err() {
            return Ok(ahead.len().max(1));
        }
        let mut starts = vec![cursor.clone()];
        for rows in pieces.par_iter().map(|piece| count_rows(piece)).collect::<Vec<_>>() {
            let above = starts[starts.len() - 1].at.y;
            starts.push(Cursor::at_row(above.saturating_add_unsigned(rows).min(Point::LIMIT)));
        }
        let read_piece = |(piece, start): (&&[u8], &Cursor)| {
            let (mut cursor, mut cells) = (start.clone(), BitmapBuilder::capped_at(MOST_BYTES_OF_CELLS));
            let (used, _) = cursor.read(piece, &draft.states, &mut cells);
            (piece.len(), (used == piece.len()).then_some((cursor, cells)))
        };
        let results: Vec<_> = pieces.par_iter().zip(&starts).with_max_len(1).map(read_piece).collect();
        for ((length, result), start) in results.into_iter().zip(starts) {
            // The count is wrong if the first piece began within a number.
            let Some((end, cells)) = result.filter(|_| start.at == cursor.at) else { return Ok(length) };
            draft.cells.absorb(cells)?;
            let has_seen_live_cells = cursor.has_seen_live_cells;
            *cursor = end;
            cursor.has_seen_live_cells |= has_seen_live_cells;
            source.consume(length);
        }
    }
}

/// Pieces of about `length` bytes from the start of `body`, each ending in a `$`.
fn cut(body: &[u8], length: usize) -> Vec<&[u8]> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for end in (length..=body.len()).step_by(length) {
        let Some(last) = memchr::memrchr(b'$', &body[start..end]) else { continue };
        pieces.push(&body[start..=start + last]);
        start += last + 1;
    }
    pieces
}

/// The rows that the `$`s in `piece` move down by.
fn count_rows(piece: &[u8]) -> u64 {
    let rows_ended_at = |at: usize| {
        let digits = piece[..at]
            .iter()
            .rev()
            .filter(|byte| !byte.is_ascii_whitespace())
            .take_while(|byte| byte.is_ascii_digit());
        let add = |(sum, place): (u64, u64), digit: &u8| {
            (sum.saturating_add(place.saturating_mul((digit - b'0').into())), place.saturating_mul(10))
        };
        digits.fold((0, 1), add).0.max(1)
    };
    memchr::memchr_iter(b'$', piece).map(rows_ended_at).fold(0, u64::saturating_add)
}
