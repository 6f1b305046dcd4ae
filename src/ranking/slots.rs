//! Counting candidates into the gaps between the true edges' scores, which is all that the curves
//! depend on. Only those scores are sorted.

use super::keys::WEAKEST;
use crate::runtime::simd::{self, set_bits};

/// Slot 2k + 1 holds the keys equal to cut k, and slot 2k those between it and the cut below.
#[derive(Clone, Copy, Default)]
pub struct Slot {
    pub count: u64,
    /// The greatest key in the slot.
    pub top: u64,
}

impl Slot {
    #[inline(always)]
    pub fn merge(&mut self, other: Self) {
        self.count += other.count;
        self.top = self.top.max(if other.count > 0 { other.top } else { 0 });
    }
}

pub struct Cuts {
    /// The distinct keys of the true edges, ascending, and then `u64::MAX`, which is no key.
    keys: Vec<u64>,
    edges: Vec<u64>,
    /// A table over the keys' leading bits that replaces most of a binary search: the cuts below
    /// the start of bucket `(key - lowest) >> shift`.
    below_bucket: Vec<u32>,
    lowest: u64,
    shift: u32,
}

impl Cuts {
    pub fn new(mut positives: Vec<u64>) -> Self {
        positives.sort_unstable();
        let (mut keys, edges): (Vec<_>, Vec<_>) =
            positives.chunk_by(u64::eq).map(|run| (run[0], run.len() as u64)).unzip();
        // The weakest is far from every other key, and would stretch the buckets.
        let mut scored = keys.iter().copied().filter(|&key| key != WEAKEST);
        let lowest = scored.next().unwrap_or(0);
        let span = scored.next_back().map_or(0, |highest| highest - lowest);
        let wanted = (8 * keys.len()).clamp(2, 1 << 21).ilog2() + 1;
        let shift = (u64::BITS - span.leading_zeros()).saturating_sub(wanted);
        let mut below_bucket = Vec::with_capacity((span >> shift) as usize + 3);
        below_bucket.push(0);
        for (index, key) in keys.iter().enumerate() {
            let bucket = (key.saturating_sub(lowest) >> shift).min((span >> shift) + 1) as usize;
            below_bucket.resize(below_bucket.len().max(bucket + 1), index as u32);
        }
        below_bucket.push(keys.len() as u32);
        keys.push(u64::MAX);
        Self { keys, edges, below_bucket, lowest, shift }
    }

    pub fn total(&self) -> u64 {
        self.edges.iter().sum()
    }

    pub fn edges_in(&self, slot: usize) -> u64 {
        if slot % 2 == 1 { self.edges[slot / 2] } else { 0 }
    }

    pub fn empty_slots(&self) -> Vec<Slot> {
        vec![Slot::default(); 2 * self.keys.len() - 1]
    }

    /// The greatest cut below the keys of a slot.
    pub fn below(&self, slot: usize) -> Option<u64> {
        Some(self.keys[(slot / 2).checked_sub(1)?])
    }

    #[inline(always)]
    pub fn slot(&self, key: u64) -> usize {
        let bucket = (key.saturating_sub(self.lowest) >> self.shift)
            .min(self.below_bucket.len() as u64 - 2) as usize;
        let mut below = self.below_bucket[bucket] as usize;
        // Most buckets hold at most two cuts, and these steps take no branch.
        below += usize::from(self.keys[below] < key);
        below += usize::from(self.keys[below] < key);
        if self.keys[below] < key {
            below += self.keys[below..self.below_bucket[bucket + 1] as usize]
                .partition_point(|&cut| cut < key);
        }
        2 * below + usize::from(self.keys[below] == key)
    }

    /// Counts the keys that are not the weakest.
    pub fn count(&self, keys: &[u64], slots: &mut [Slot]) {
        for_each_where(
            keys,
            #[inline(always)]
            |key| key != WEAKEST,
            #[inline(always)]
            |key| slots[self.slot(key)].merge(Slot { count: 1, top: key }),
        );
    }
}

/// Adds the keys that are above `above`, and at most `top`, to `kept`.
pub fn keep_between(keys: &[u64], above: u64, top: u64, kept: &mut Vec<u64>) {
    for_each_where(
        keys,
        #[inline(always)]
        |key| (key > above) & (key <= top),
        |key| kept.push(key),
    );
}

/// `test` must fail for the weakest key.
#[inline(always)]
fn for_each_where(keys: &[u64], test: impl Fn(u64) -> bool + Copy, mut visit: impl FnMut(u64)) {
    simd::dispatch(
        #[inline(always)]
        |unit| {
            let (blocks, rest) = keys.as_chunks::<64>();
            let mut padded = [WEAKEST; 64];
            padded[..rest.len()].copy_from_slice(rest);
            for block in blocks.iter().chain([&padded]) {
                for bit in set_bits(unit.mask(block, test)) {
                    visit(block[bit]);
                }
            }
        },
    );
}
