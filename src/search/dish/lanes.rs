//! Lets the rules' circuits run on a dish's layout.

use std::marker::PhantomData;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use fearless_simd::prelude::*;
use fearless_simd::{u32x8, u32x16};

use crate::census::law::{Isometry, Law};
use crate::rule::logic::circuit::{Circuit, with_circuit};
use crate::rule::logic::program::Program;
use crate::rule::logic::sequel::Sequel;
use crate::rule::logic::{Bits, Row, Wide, counting};
use crate::rule::truth::Truth;

/// A vector with eight lanes for each of one or two windows. For one, both of a pair are the same.
pub trait Abreast<S: Simd>: SimdInt<S, Element = u32> + Bits {
    const WINDOWS: usize = Self::LEN / 8;
    fn joined(pair: [u32x8<S>; 2]) -> Self;
    fn parted(self) -> [u32x8<S>; 2];
}

impl<S: Simd> Abreast<S> for u32x8<S> {
    #[inline(always)]
    fn joined([only, _]: [Self; 2]) -> Self {
        only
    }

    #[inline(always)]
    fn parted(self) -> [Self; 2] {
        [self; 2]
    }
}

impl<S: Simd> Abreast<S> for u32x16<S> {
    #[inline(always)]
    fn joined([low, high]: [u32x8<S>; 2]) -> Self {
        low.combine(high)
    }

    #[inline(always)]
    fn parted(self) -> [u32x8<S>; 2] {
        self.split().into()
    }
}

/// Every fourth row of a window. Circuits expect a shift to reach the next such row, so here it moves the lanes.
#[derive(Clone, Copy)]
pub struct Lanes<S, V>(pub V, PhantomData<S>);

#[inline(always)]
pub fn lanes<S, V>(words: V) -> Lanes<S, V> {
    Lanes(words, PhantomData)
}

macro_rules! operators {
    ($($operation:ident $method:ident($own:ident $(, $other:ident: $type:ty)?) $value:expr;)*) => {$(
        impl<S: Simd, V: Abreast<S>> $operation$(<$type>)? for Lanes<S, V> {
            type Output = Self;

            #[inline(always)]
            fn $method($own $(, $other: $type)?) -> Self {
                lanes($value)
            }
        }
    )*};
}
operators! {
    BitAnd bitand(self, other: Self) self.0 & other.0;
    BitOr bitor(self, other: Self) self.0 | other.0;
    BitXor bitxor(self, other: Self) self.0 ^ other.0;
    Not not(self) !self.0;
    Shl shl(self, _one: u32) self.0.shift_elements_right::<1>(0);
    Shr shr(self, _one: u32) self.0.shift_elements_left::<1>(0);
}

/// A rule. What a circuit takes for three rows are here the cells to the west, the cells themselves, and those to the
/// east.
pub trait Judge<B> {
    fn next(&mut self, columns: [Row<B>; 3], generation: usize) -> Row<B>;
}

/// B3/S23, with no match in its loop.
pub struct Life;

impl<B: Bits> Judge<B> for Life {
    #[inline(always)]
    fn next(&mut self, columns: [Row<B>; 3], _: usize) -> Row<B> {
        counting::life(columns)
    }
}

/// The same in gates of three inputs.
#[cfg(target_arch = "x86_64")]
mod avx512 {
    use fearless_simd::{Avx512, u32x16};

    use super::{Judge, Lanes, Row, lanes};
    use crate::rule::logic::ternary::{self, Ternary};

    type Pair = Lanes<Avx512, u32x16<Avx512>>;

    impl Ternary<Pair> for Avx512 {
        #[inline(always)]
        fn gate<const TABLE: i32>(self, a: Pair, b: Pair, c: Pair) -> Pair {
            lanes(self.gate::<TABLE>(a.0, b.0, c.0))
        }
    }

    impl Judge<Pair> for Avx512 {
        #[inline(always)]
        fn next(&mut self, columns: [Row<Pair>; 3], _: usize) -> Row<Pair> {
            ternary::life(*self, columns)
        }
    }
}

/// A circuit for even generations and one for odd, with rows and columns exchanged.
pub fn program_for(law: &Law) -> Program {
    let transposed = |truth: &Truth| Truth::from_fn(|block| truth.get(Isometry::TRANSPOSE.of_block(block)));
    Program::Circuits([0, 1].map(|parity| Circuit::of(&transposed(law.truth(parity)))), Sequel::None)
}

pub struct AnyRule<'a, B> {
    circuits: &'a [Circuit; 2],
    signals: Vec<Wide<B>>,
}

impl<'a, S: Simd, V: Abreast<S>> AnyRule<'a, Lanes<S, V>> {
    #[inline(always)]
    pub fn new(simd: S, program: &'a Program) -> Self {
        let Program::Circuits(circuits, _) = program else { unreachable!("a dish's program is circuits") };
        Self { circuits, signals: program.workspace(lanes(V::splat(simd, 0))).signals }
    }
}

impl<B: Bits> Judge<B> for AnyRule<'_, B> {
    #[inline(always)]
    fn next(&mut self, columns: [Row<B>; 3], generation: usize) -> Row<B> {
        macro_rules! judge {
            ($alive:ident => $next:expr) => {{
                let $alive = Loaded(columns);
                $next
            }};
        }
        let signals = &mut self.signals[..];
        with_circuit!(&self.circuits[generation % 2], signals, judge)
    }
}
