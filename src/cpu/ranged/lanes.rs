//! Columns of small whole numbers, and the vector operations on them that every neighbourhood needs.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

/// An unsigned number that wraps around.
pub trait Lane: Pod + SimdElement {
    /// The lowest bits of `value`.
    fn wrap(value: i64) -> Self;
    fn unsigned(self) -> i64;
}

macro_rules! lanes {
    ($($lane:ty),*) => {$(
        impl Lane for $lane {
            #[inline(always)]
            fn wrap(value: i64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn unsigned(self) -> i64 {
                self.into()
            }
        }
    )*};
}
lanes!(u8, u16, u32);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u8; 64]);

/// At least so many zeros at first, placed so that no whole vector of them straddles two cache lines.
#[derive(Clone)]
pub struct Aligned<T>(Vec<CacheLine>, PhantomData<T>);

impl<T: Lane> Aligned<T> {
    pub fn new(length: usize) -> Self {
        Self(vec![CacheLine::zeroed(); (length * size_of::<T>()).div_ceil(size_of::<CacheLine>())], PhantomData)
    }
}

impl<T: Lane> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.0)
    }
}

impl<T: Lane> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

/// Vectors of the type `V`, each of which holds consecutive rows.
#[derive(Clone, Copy)]
pub struct Lanes<S: Simd, V: SimdInt<S>> {
    pub simd: S,
    /// For each byte, where its counterpart is in the last lane of its block of 16.
    last_in_block: V::ByteVector,
    upper_half: V,
}

impl<S: Simd, V: SimdInt<S, Element: Lane>> Lanes<S, V> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let size = size_of::<V::Element>();
        let last_in_block = V::ByteVector::from_fn(simd, |byte| (16 - size + byte % size) as u8);
        let upper_half = V::from_fn(simd, |lane| V::Element::wrap(-i64::from(lane >= V::LEN / 2)));
        // If the compiler knows these two, it picks slower shuffles.
        std::hint::black_box(Self { simd, last_in_block, upper_half })
    }

    /// The vector at that `index` of `column`.
    #[inline(always)]
    pub fn load(self, column: &[V::Element], index: usize) -> V {
        V::from_slice(self.simd, &column[index * V::LEN..][..V::LEN])
    }

    #[inline(always)]
    pub fn store(self, vector: V, column: &mut [V::Element], index: usize) {
        vector.store_slice(&mut column[index * V::LEN..][..V::LEN]);
    }

    #[inline(always)]
    pub fn splat(self, value: i64) -> V {
        V::splat(self.simd, V::Element::wrap(value))
    }

    /// -1 in the lanes that have that `bit`, and 0 in the others.
    #[inline(always)]
    pub fn minus_bit(self, lanes: V, bit: V) -> V {
        (lanes & bit).simd_eq(bit).select(self.splat(-1), self.splat(0))
    }

    /// Each lane's total with those before it and with all that is `above`, to which they are then added.
    /// Moving lanes within a block of 16 bytes is far cheaper than between blocks, so those are added up first.
    #[inline(always)]
    pub fn running_total(self, mut values: V, above: &mut V) -> V {
        let zero = V::ByteVector::splat(self.simd, 0);
        if size_of::<V::Element>() <= 1 {
            values += V::from_bytes(zero.slide_within_blocks::<15>(values.to_bytes()));
        }
        if size_of::<V::Element>() <= 2 {
            values += V::from_bytes(zero.slide_within_blocks::<14>(values.to_bytes()));
        }
        values += V::from_bytes(zero.slide_within_blocks::<12>(values.to_bytes()));
        values += V::from_bytes(zero.slide_within_blocks::<8>(values.to_bytes()));
        // What each block adds up to. Then the same for each pair of blocks, and for the whole vector.
        let mut whole = values.swizzle_dyn_within_blocks(self.last_in_block);
        if size_of::<V>() == 32 {
            let other = V::from_bytes(whole.to_bytes().rotate_elements_right::<16>());
            values += other & self.upper_half;
            whole += other;
        } else if size_of::<V>() == 64 {
            let pairs = whole + V::from_bytes(whole.to_bytes().shift_elements_right::<16>(0));
            values += pairs + V::from_bytes(pairs.to_bytes().shift_elements_right::<32>(0)) - whole;
            whole += V::from_bytes(whole.to_bytes().rotate_elements_right::<16>());
            whole += V::from_bytes(whole.to_bytes().rotate_elements_right::<32>());
        }
        let totals = values + *above;
        *above += whole;
        totals
    }
}
