//! One bit for each of 256 queries that run together.

use crate::runtime::simd::set_bits;
use std::ops::{BitAnd, BitOr, BitXor, Not};

pub const LANES: usize = 256;

#[derive(Clone, Copy, Default, bytemuck::Zeroable)]
#[repr(align(32))]
pub struct Lanes([u64; LANES / 64]);

impl Lanes {
    #[inline(always)]
    pub fn only(lane: usize) -> Self {
        Self(std::array::from_fn(|word| u64::from(word == lane / 64) << (lane % 64)))
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) != 0
    }

    #[inline(always)]
    pub fn has(self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn count(self) -> u64 {
        self.0.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// Splits the lanes into runs, each up to a lane of `ends`, and counts those with any lane set.
    #[inline(always)]
    pub fn count_runs(self, ends: Self) -> u64 {
        let (mut count, mut carry) = (0, 0);
        for (word, ends) in self.0.into_iter().zip(ends.0) {
            // Adding ones carries any set lane up to the end of its run, and no further.
            let sum = u128::from(word & !ends) + u128::from(!ends) + carry;
            count += u64::from(((sum as u64 | word) & ends).count_ones());
            carry = sum >> 64;
        }
        count
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..LANES / 64).flat_map(move |word| set_bits(self.0[word]).map(move |bit| 64 * word + bit))
    }
}

macro_rules! by_word {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait for Lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    )*};
}
by_word!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Lanes {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self([u64::MAX; LANES / 64])
    }
}

/// A counter for each lane, stored as the bits of all the counters side by side.
#[derive(Default)]
pub struct Counters([Lanes; 32]);

impl Counters {
    #[inline(always)]
    pub fn add(&mut self, mut carry: Lanes) {
        for digit in &mut self.0 {
            if !carry.any() {
                break;
            }
            (*digit, carry) = (*digit ^ carry, *digit & carry);
        }
    }

    pub fn totals(&self) -> [u32; LANES] {
        let mut totals = [0; LANES];
        for (power, digit) in self.0.iter().enumerate() {
            digit.iter().for_each(|lane| totals[lane] |= 1 << power);
        }
        totals
    }
}
