//! Life in eight gates a word, for processors that run any gate of three inputs as one instruction.
//! Compilers find only twelve by themselves. `life_in_three_input_gates` in `shaders/counting.wgsl` is the same
//! circuit.

use super::counting::{Count, columns_around, with_outer_columns};
use super::{Bits, Row, each_word};

pub trait Ternary<B>: Copy {
    /// Bit `4a + 2b + c` of `TABLE`, for each bit of the inputs.
    fn gate<const TABLE: i32>(self, a: B, b: B, c: B) -> B;
}

/// The truth tables of the three inputs themselves.
const A: i32 = 0xf0;
const B: i32 = 0xcc;
const C: i32 = 0xaa;

#[inline(always)]
pub fn life<W: Bits>(gates: impl Ternary<W>, [above, middle, below]: [Row<W>; 3]) -> Row<W> {
    let columns = with_outer_columns(each_word!(word => Count {
        ones: gates.gate::<{ A ^ B ^ C }>(above[word], middle[word], below[word]),
        twos: gates.gate::<{ A & B | (A ^ B) & C }>(above[word], middle[word], below[word]),
    }));
    each_word!(word => {
        let [a, b, outer] = columns_around(&columns, word);
        let p = gates.gate::<{ (A | B) ^ C & (A ^ B) }>(a.twos, b.twos, b.ones);
        let q = gates.gate::<{ A ^ B ^ C }>(a.twos, p, b.twos);
        let r = gates.gate::<{ (A ^ B) & (B ^ C) }>(b.ones, p, a.ones);

        let total_odd = gates.gate::<{ A ^ B ^ C }>(a.ones, b.ones, outer.ones);
        let s = gates.gate::<{ (A ^ B) & C ^ A }>(p, outer.ones, r);
        let three_or_four = gates.gate::<{ (A | B) ^ (C | B & A) }>(s, outer.twos, q);
        gates.gate::<{ (A | B) & C }>(middle[word], total_odd, three_or_four)
    })
}

#[cfg(target_arch = "x86_64")]
mod avx512 {
    use fearless_simd::prelude::*;
    use fearless_simd::{Avx512, u32x16};

    impl super::Ternary<u32x16<Self>> for Avx512 {
        #[inline(always)]
        fn gate<const TABLE: i32>(self, a: u32x16<Self>, b: u32x16<Self>, c: u32x16<Self>) -> u32x16<Self> {
            // SAFETY: a value of this type exists only if the processor has AVX-512.
            #[expect(unsafe_code)]
            let result = unsafe { std::arch::x86_64::_mm512_ternarylogic_epi32::<TABLE>(a.into(), b.into(), c.into()) };
            result.simd_into(self)
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::super::counting;
    use super::{Ternary, life};

    impl Ternary<u32> for () {
        fn gate<const TABLE: i32>(self, a: u32, b: u32, c: u32) -> u32 {
            let entry = |bit: u32| [a, b, c].iter().fold(0, |index, input| index << 1 | input >> bit & 1);
            (0..32).map(|bit| (TABLE as u32 >> entry(bit) & 1) << bit).sum()
        }
    }

    /// For machines without such gates, where no other test runs this circuit.
    #[test]
    fn it_is_the_same_function_as_the_circuit_of_two_inputs() {
        let mut random = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..1000 {
            let rows = [[(); 4]; 3].map(|row| row.map(|()| random.next_u32()));
            assert_eq!(life((), rows), counting::life(rows));
        }
    }
}
