//! One bit for each of 256 queries, or graphs, that are worked on together.

use crate::runtime::simd::{set_bits, transpose};
use std::ops::{BitAnd, BitOr, BitXor, Not};
use wide::u16x16;

pub const LANES: usize = 256;

#[derive(Clone, Copy, Default, bytemuck::Zeroable, bytemuck::Pod)]
#[repr(C, align(32))]
pub struct Lanes([u64; LANES / 64]);

impl Lanes {
    #[inline(always)]
    pub fn only(lane: usize) -> Self {
        Self(std::array::from_fn(|word| u64::from(word == lane / 64) << (lane % 64)))
    }

    #[inline(always)]
    pub fn below(count: usize) -> Self {
        Self(std::array::from_fn(|word| {
            !u64::MAX.unbounded_shl(count.saturating_sub(64 * word) as u32)
        }))
    }

    /// From a word for each lane, to the lanes that have each bit of their word set.
    #[inline(always)]
    pub fn transposed(word_of: impl Fn(usize) -> u64) -> [Self; 64] {
        let mut tile = [Self::default(); 64];
        for (line, lanes) in tile.iter_mut().enumerate() {
            for at in 0..LANES / 64 {
                lanes.0[at] = word_of(64 * at + line);
            }
        }
        transpose::<{ LANES / 64 }>(bytemuck::cast_mut(&mut tile));
        tile
    }

    /// Adds `amount` to the counts of the lanes that are set.
    #[inline(always)]
    pub fn add_to(self, counts: &mut [u16; LANES], amount: u16) {
        let bits = u16x16::new(std::array::from_fn(|lane| 1 << lane));
        for (at, counts) in counts.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            let part = u16x16::splat((self.0[at / 4] >> (16 * (at % 4))) as u16);
            let added = (part & bits).simd_eq(bits) & u16x16::splat(amount);
            *counts = (u16x16::new(*counts) + added).to_array();
        }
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

    /// Three adders take four at a time, so that only a quarter of the carries ripple.
    #[inline(always)]
    pub fn add_four(&mut self, [a, b, c, d]: [Lanes; 4]) {
        let add = |sum: &mut Lanes, x: Lanes, y: Lanes| {
            let carry = *sum & x | (*sum ^ x) & y;
            *sum = *sum ^ x ^ y;
            carry
        };
        let [ones, twos, rest @ ..] = &mut self.0;
        let pairs = [add(ones, a, b), add(ones, c, d)];
        let mut carry = add(twos, pairs[0], pairs[1]);
        for digit in rest {
            if !carry.any() {
                break;
            }
            (*digit, carry) = (*digit ^ carry, *digit & carry);
        }
    }

    /// For counts below 2¹⁶.
    #[inline(always)]
    pub fn small_totals(&self) -> [u16; LANES] {
        let mut totals = [0; LANES];
        for (power, digit) in self.0[..16].iter().enumerate() {
            if digit.any() {
                digit.add_to(&mut totals, 1 << power);
            }
        }
        totals
    }

    pub fn totals(&self) -> [u32; LANES] {
        let mut totals = [0; LANES];
        for (power, digit) in self.0.iter().enumerate() {
            digit.iter().for_each(|lane| totals[lane] |= 1 << power);
        }
        totals
    }
}
