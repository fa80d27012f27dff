//! How the CPU's logic reaches cells, wherever they are kept.

use super::annotation::history;
use super::sequel::{Ageing, bits_in};
use super::{Around, Bits, Row, Wide, each_word, in_column};

/// Three consecutive rows, for as many rows at once as a vector holds.
pub trait Cells<B> {
    fn load(&self, row: usize, bitplane: usize) -> Row<B>;

    #[inline(always)]
    fn rows(&self, bitplane: usize) -> [Row<B>; 3] {
        [self.load(0, bitplane), self.load(1, bitplane), self.load(2, bitplane)]
    }
}

/// The same, with a place for the next generation of the middle row. Storing a bitplane may overwrite its rows.
pub trait CellsMut<B: Bits>: Cells<B> + Sized {
    fn store(&mut self, bitplane: usize, cells: Row<B>);

    /// Stores the next states of a History rule, given which cells `live` by its circuit.
    #[inline(always)]
    fn record_history(&mut self, beside_walls: Row<B>, lives: Row<B>) {
        let [odd, two, four] = [self.load(1, 0), self.load(1, 1), self.load(1, 2)];
        let next = each_word!(word => history([odd[word], two[word], four[word]], beside_walls[word], lives[word]));
        self.store(0, each_word!(word => next[word][0]));
        self.store(1, each_word!(word => next[word][1]));
        self.store(2, each_word!(word => next[word][2]));
    }

    /// Stores the next states of a Generations rule, given which cells `live` by its circuit. Returns the live ones.
    #[inline(always)]
    fn age(&mut self, last: u8, lives: Row<B>) -> Row<B> {
        let mut ageing = Ageing::new(&Rows(self), last, Wide(lives));
        for bitplane in 0..bits_in(last) {
            self.store(bitplane, ageing.next(Wide(self.load(1, bitplane))).0);
        }
        ageing.alive.0
    }
}

/// Cells that are gone through from top to bottom. What is stored takes the place of row 0,
/// so each generation stands one row higher than the last.
pub trait Sheet<B: Bits>: CellsMut<B> {
    /// The same cells, from the top.
    fn restarted(&mut self) -> impl Sheet<B>;
    fn has_rows(&self) -> bool;
    fn move_down(&mut self);
}

/// Cells a whole row at a time.
pub struct Rows<'a, T>(pub &'a T);

impl<B: Bits, T: Cells<B>> Around<Wide<B>> for Rows<'_, T> {
    #[inline(always)]
    fn get(&self, place: usize, bitplane: usize) -> Wide<B> {
        Wide(in_column(self.0.load(place / 3, bitplane), place % 3))
    }
}

/// Three rows of one bitplane.
pub struct Loaded<B>(pub [Row<B>; 3]);

impl<B: Bits> Cells<B> for Loaded<B> {
    #[inline(always)]
    fn load(&self, row: usize, _: usize) -> Row<B> {
        self.0[row]
    }
}

impl<B: Bits> Loaded<B> {
    /// Each row's words, between the cells to the west of the first and those to the east of the last.
    #[inline(always)]
    pub fn columns(&self) -> [[B; 6]; 3] {
        [widened(self.0[0]), widened(self.0[1]), widened(self.0[2])]
    }

    /// From those, the 3 x 3 cells around the ones of a `word`.
    #[inline(always)]
    pub fn block([above, middle, below]: &[[B; 6]; 3], word: usize) -> [B; 9] {
        let [w, c, e] = [word, word + 1, word + 2];
        [above[w], above[c], above[e], middle[w], middle[c], middle[e], below[w], below[c], below[e]]
    }
}

#[inline(always)]
fn widened<B: Bits>(row @ [a, b, c, d]: Row<B>) -> [B; 6] {
    [in_column(row, 0)[0], a, b, c, d, in_column(row, 2)[3]]
}
