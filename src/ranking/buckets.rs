//! Ranges of keys, in order, that share the true edges' keys about evenly; and sorting by them.

use super::keys::Keys;
use crate::error::Result;
use crate::runtime::memory::{self, Grow};
use crate::runtime::simd;

/// A key's bucket is the sum of its steps on two scales. The linear one suits weights and logits;
/// the one by leading bits, which are about a logarithm, suits p-values and long tails.
#[derive(Clone, Copy)]
pub struct Buckets {
    keys: Keys,
    lowest: u64,
    shift: u32,
    leading_steps: u64,
    origin: f64,
    slope: f64,
    linear_steps: f64,
}

impl Buckets {
    /// With `steps` on the linear scale, and at most as many on the other, over the range of `cuts`.
    pub fn new(keys: Keys, cuts: &[u64], steps: usize) -> Self {
        // The weakest is far from every other key, and would stretch the buckets.
        let (lowest, highest) = simd::dispatch(
            #[inline(always)]
            |_| {
                cuts.iter().fold((u64::MAX, 0), |(least, most), &key| {
                    (least.min(key.wrapping_sub(1)), key.max(most))
                })
            },
        );
        let (span, steps) = (highest.saturating_sub(lowest), steps.clamp(2, 1 << 27));
        let shift = (u64::BITS - span.leading_zeros()).saturating_sub(steps.ilog2());
        let (origin, linear_steps) = (keys.score(lowest.wrapping_add(1)), steps as f64);
        let slope = linear_steps / (keys.score(highest) - origin);
        let slope = if slope.is_finite() { slope } else { 0.0 };
        let leading_steps = (span >> shift) + 1;
        Self { keys, lowest, shift, leading_steps, origin, slope, linear_steps }
    }

    pub fn count(&self) -> usize {
        self.leading_steps as usize + self.linear_steps as usize + 1
    }

    /// It never falls as the key rises, since rounding keeps an order.
    #[inline(always)]
    pub fn of(&self, key: u64) -> u32 {
        // Adding this leaves a small number's nearest integer in the lowest bits.
        const ROUNDER: f64 = (1_u64 << 52) as f64;
        let linear = (self.keys.score(key) - self.origin) * self.slope;
        let linear = if linear > 0.0 { linear } else { 0.0 };
        let linear = if linear < self.linear_steps { linear } else { self.linear_steps };
        let leading = (key.saturating_sub(self.lowest) >> self.shift).min(self.leading_steps);
        ((linear + ROUNDER).to_bits() + leading) as u32
    }

    #[inline(always)]
    pub fn of_each(self, keys: &[u64], homes: &mut [u32]) {
        for (home, &key) in homes.iter_mut().zip(keys) {
            *home = self.of(key);
        }
    }

    pub fn of_all(self, keys: &[u64]) -> Result<Vec<u32>> {
        let mut homes = memory::zeros(keys.len())?;
        simd::dispatch(
            #[inline(always)]
            |_| self.of_each(keys, &mut homes),
        );
        Ok(homes)
    }

    pub fn sort(self, keys: &mut [u64]) -> Result<()> {
        /// How far a key may be from its place once it is in its bucket.
        const REACH: usize = 8;
        let (homes, mut crowded) = (self.of_all(keys)?, Vec::new());
        let mut ends = memory::zeros::<u32>(self.count() + 1)?;
        for &home in &homes {
            ends[home as usize + 1] += 1;
            if ends[home as usize + 1] as usize == REACH + 2 {
                crowded.try_push(home as usize)?;
            }
        }
        let mut total = 0;
        for end in &mut ends {
            total += *end;
            *end = total;
        }
        let mut padded = memory::zeros::<u64>(keys.len() + 2 * REACH + 64)?;
        padded[REACH + keys.len()..].fill(u64::MAX);
        let bucketed = &mut padded[REACH..];
        for (&key, &home) in keys.iter().zip(&homes) {
            bucketed[ends[home as usize] as usize] = key;
            ends[home as usize] += 1;
        }
        for home in crowded {
            let start = home.checked_sub(1).map_or(0, |before| ends[before]);
            bucketed[start as usize..ends[home] as usize].sort_unstable();
        }
        // A key moves past each neighbour that is on the wrong side of it.
        simd::dispatch(
            #[inline(always)]
            |_| {
                for first in (0..keys.len()).step_by(64) {
                    let near: &[u64; 64 + 2 * REACH] =
                        padded[first..].first_chunk().expect("the keys are padded");
                    let mut places: [usize; 64] = std::array::from_fn(|at| first + at);
                    for step in 1..=REACH {
                        for (at, place) in places.iter_mut().enumerate() {
                            let key = near[REACH + at];
                            *place += usize::from(near[REACH + at + step] < key);
                            *place -= usize::from(near[REACH + at - step] > key);
                        }
                    }
                    for (&place, &key) in places.iter().zip(&near[REACH..]).take(keys.len() - first)
                    {
                        keys[place] = key;
                    }
                }
            },
        );
        Ok(())
    }
}
