//! Rules as bit logic. The CPU runs it on vectors, and `gpu/tracer.rs` turns the same functions into WGSL.
//!
//! Nothing here takes a closure on its hot path: one could be compiled without the vector features.

pub mod annotation;
pub mod circuit;
pub mod counting;
pub mod diagram;
pub mod isotropic;
pub mod lookup;
pub mod program;
pub mod sequel;
pub mod sheet;
#[cfg(any(target_arch = "x86_64", test))]
pub mod ternary;

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// One bit of each of many cells.
pub trait Gates:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
}

impl<B> Gates for B where B: Copy + BitAnd<Output = B> + BitOr<Output = B> + BitXor<Output = B> + Not<Output = B> {}

/// The same in 32-bit words: one word of several consecutive rows of a tile.
pub trait Bits: Gates + Shl<u32, Output = Self> + Shr<u32, Output = Self> {}

impl<B> Bits for B where B: Gates + Shl<u32, Output = B> + Shr<u32, Output = B> {}

/// The four words of a row. The cells to the left and right of a word's are in the adjacent words.
pub type Row<B> = [B; 4];

/// The place of a cell itself, among the 3 x 3 around it in reading order.
pub const MIDDLE: usize = 4;

/// The 3 x 3 cells around each of many.
pub trait Around<B> {
    /// One bit of the states in one `place`, from 0 to 8.
    fn get(&self, place: usize, bitplane: usize) -> B;
}

/// `[f(0), f(1), f(2), f(3)]` with no closure.
macro_rules! each_word {
    ($word:ident => $value:expr) => {
        [
            {
                let $word = 0;
                $value
            },
            {
                let $word = 1;
                $value
            },
            {
                let $word = 2;
                $value
            },
            {
                let $word = 3;
                $value
            },
        ]
    };
}
pub(crate) use each_word;

/// The same up to 7, for the terms of a polynomial.
macro_rules! each_term {
    ($index:ident => $value:expr) => {{
        let [[a, b, c, d], [e, f, g, h]] = [
            $crate::rule::logic::each_word!($index => $value),
            $crate::rule::logic::each_word!(low => {
                let $index = 4 + low;
                $value
            }),
        ];
        [a, b, c, d, e, f, g, h]
    }};
}
use each_term;

/// The cells in the `column` to the west of each of a row's (0), in its own (1), or to the east (2).
#[inline(always)]
pub fn in_column<B: Bits>([a, b, c, d]: Row<B>, column: usize) -> Row<B> {
    match column {
        0 => [d << 1, a, b, c],
        1 => [a, b, c, d],
        _ => [b, c, d, a >> 1],
    }
}

/// No bit set. Compilers fold this to a constant.
#[inline(always)]
pub fn never<B: Gates>(any: B) -> B {
    any & !any
}

#[inline(always)]
pub fn choose<B: Gates>(cell: B, if_dead: B, if_alive: B) -> B {
    if_dead ^ (if_dead ^ if_alive) & cell
}

/// The exclusive-or of the `terms`, each ANDed with those of the three variables that are set in its index.
#[inline(always)]
fn polynomial<B: Gates>([x, y, z]: [B; 3], t: [B; 8]) -> B {
    t[0] ^ x & t[1] ^ y & (t[2] ^ x & t[3]) ^ z & (t[4] ^ x & t[5] ^ y & (t[6] ^ x & t[7]))
}

/// The terms of the [`polynomial`] that has these `values`. Each bit of them is a function by itself.
fn terms_for(mut values: [u8; 8]) -> [u8; 8] {
    for bit in [1, 2, 4] {
        for index in (0..8).filter(|index| index & bit != 0) {
            values[index] ^= values[index ^ bit];
        }
    }
    values
}

/// A whole row as one value, for logic that loops over the bitplanes.
#[derive(Clone, Copy)]
pub struct Wide<B>(pub Row<B>);

macro_rules! wordwise {
    ($($operation:ident $method:ident),*) => {$(
        impl<B: Gates> $operation for Wide<B> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(each_word!(word => self.0[word].$method(other.0[word])))
            }
        }
    )*};
}
wordwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<B: Gates> Not for Wide<B> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(each_word!(word => !self.0[word]))
    }
}
