//! Counting candidates into the gaps between the true edges' scores, which is all that the curves
//! depend on. Only those scores are sorted.

use super::keys::WEAKEST;
use crate::error::Result;
use crate::runtime::memory::{self, Grow};
use crate::runtime::simd::{self, Unit, set_bits};

/// A key is compared with this many cuts at once.
const WINDOW: usize = 8;

/// Slot 2k + 1 holds the keys equal to cut k, and slot 2k those between it and the cut below.
#[derive(Clone, Copy, Default, bytemuck::Zeroable)]
pub struct Slot {
    pub count: u64,
    /// The greatest key in the slot, or 0.
    pub top: u64,
}

impl Slot {
    #[inline(always)]
    pub fn merge(&mut self, other: Self) {
        self.count += other.count;
        self.top = self.top.max(other.top);
    }
}

/// Ranges of keys, in order. The scale is by the leading bits, which are about a logarithm.
#[derive(Clone, Copy)]
struct Buckets {
    lowest: u64,
    shift: u32,
    last: u64,
}

impl Buckets {
    /// From about `count` to twice as many, over the range of the keys.
    fn new(keys: &[u64], count: usize) -> Self {
        // The weakest is far from every other key, and would stretch the buckets.
        let (least, highest) = simd::dispatch(
            #[inline(always)]
            |_| {
                keys.iter().fold((u64::MAX, 0), |(least, most), &key| {
                    (least.min(key.wrapping_sub(1)), key.max(most))
                })
            },
        );
        let span = highest.saturating_sub(least);
        let wanted = count.clamp(2, 1 << 28).ilog2() + 1;
        let shift = (u64::BITS - span.leading_zeros()).saturating_sub(wanted);
        Self { lowest: least, shift, last: (span >> shift) + 1 }
    }

    #[inline(always)]
    fn of(self, key: u64) -> usize {
        (key.saturating_sub(self.lowest) >> self.shift).min(self.last) as usize
    }
}

pub struct Cuts {
    /// The distinct keys of the true edges, ascending, and then a window of `u64::MAX`.
    keys: Vec<u64>,
    /// How many edges have each.
    pub edges: Vec<u32>,
    pub total: u64,
    buckets: Buckets,
    /// For each bucket and for their end, the cuts below it. It replaces most of a binary search.
    starts: Vec<u32>,
    /// If the candidates far outnumber the cuts: finer buckets, each with the one slot of all its
    /// keys, or with a spare last slot if it holds a cut.
    direct: Option<(Buckets, Vec<u16>)>,
}

impl Cuts {
    pub fn new(mut positives: Vec<u64>, candidates: u64) -> Result<Self> {
        let (buckets, total) = (Buckets::new(&positives, 2 * positives.len()), positives.len());
        let mut starts = memory::zeros::<u32>(buckets.last as usize + 3)?;
        let mut keys = memory::filled(u64::MAX, total + WINDOW)?;
        let mut edges = memory::zeros::<u32>(total + WINDOW)?;
        let homes = simd::dispatch(
            #[inline(always)]
            |_| memory::collect(positives.iter().map(|&key| buckets.of(key) as u32)),
        )?;
        homes.iter().for_each(|&home| starts[home as usize + 2] += 1);
        accumulate(&mut starts);
        for (&key, &home) in positives.iter().zip(&homes) {
            keys[starts[home as usize + 1] as usize] = key;
            starts[home as usize + 1] += 1;
        }
        starts.pop();
        for ends in starts.windows(2).filter(|ends| (ends[1] - ends[0]) as usize > WINDOW) {
            keys[ends[0] as usize..ends[1] as usize].sort_unstable();
        }
        // Within its bucket, a key's place is the number of lesser ones.
        let mut cuts =
            Self { keys, edges: Vec::new(), total: total as u64, buckets, starts, direct: None };
        let mut places = [0; 64];
        for chunk in cuts.keys[..total].chunks(64) {
            cuts.places(chunk, &mut places);
            for (&key, &place) in chunk.iter().zip(&places) {
                positives[place as usize / 2] = key;
                edges[place as usize / 2] += 1;
            }
        }
        let mut distinct = 0;
        for at in 0..total {
            (cuts.keys[distinct], edges[distinct]) = (positives[at], edges[at]);
            distinct += usize::from(edges[at] > 0);
        }
        edges.truncate(distinct);
        cuts.edges = edges;
        if distinct < total {
            cuts.keys.truncate(distinct);
            cuts.starts.fill(0);
            cuts.keys.iter().for_each(|&key| cuts.starts[buckets.of(key) + 1] += 1);
            accumulate(&mut cuts.starts);
            cuts.keys.extend([u64::MAX; WINDOW]);
        }
        if distinct < usize::from(u16::MAX / 2) && candidates > 16 * distinct as u64 + 1000 {
            cuts.direct = Some(cuts.direct_slots((candidates as usize / 3).min(64 * distinct))?);
        }
        Ok(cuts)
    }

    fn direct_slots(&self, count: usize) -> Result<(Buckets, Vec<u16>)> {
        let keys = &self.keys[..self.edges.len()];
        let (buckets, spare) = (Buckets::new(keys, count), 2 * keys.len() as u16 + 1);
        let mut slots = memory::with_room(buckets.last as usize + 1)?;
        for (&key, slot) in keys.iter().zip((0..).step_by(2)) {
            slots.resize(buckets.of(key), slot);
            slots.push(spare);
        }
        slots.resize(buckets.last as usize + 1, spare - 1);
        Ok((buckets, slots))
    }

    pub fn edges_in(&self, slot: usize) -> u64 {
        if slot % 2 == 1 { self.edges[slot / 2].into() } else { 0 }
    }

    /// With a spare one at the end, whose counts mean nothing.
    pub fn empty_slots(&self) -> Result<Vec<Slot>> {
        memory::zeros(2 * self.edges.len() + 2)
    }

    /// The greatest cut below the keys of a slot.
    pub fn below(&self, slot: usize) -> Option<u64> {
        Some(self.keys[(slot / 2).checked_sub(1)?])
    }

    pub fn slot(&self, key: u64) -> usize {
        let mut places = [0; 64];
        self.places(&[key], &mut places);
        places[0] as usize
    }

    fn places(&self, keys: &[u64], places: &mut [u32; 64]) {
        simd::dispatch(
            #[inline(always)]
            |unit| self.find_slots(unit, keys, places),
        );
    }

    /// Of at most 64 keys. Each step is a loop of its own, as short chains of loads overlap better.
    #[inline(always)]
    fn find_slots(&self, unit: Unit, keys: &[u64], slots: &mut [u32; 64]) {
        let (buckets, starts, cuts) = (self.buckets, &self.starts[..], &self.keys[..]);
        let mut homes = [0_u32; 64];
        for (home, &key) in homes.iter_mut().zip(keys) {
            *home = buckets.of(key) as u32;
        }
        let mut firsts = [0_u32; 64];
        for (first, &home) in firsts.iter_mut().zip(&homes[..keys.len()]) {
            *first = starts[home as usize];
        }
        for ((slot, &first), &key) in slots.iter_mut().zip(&firsts).zip(keys) {
            let window = cuts[first as usize..].first_chunk().expect("a window ends the cuts");
            *slot = first + unit.count_below(window, key) as u32;
        }
        for (at, (slot, &key)) in slots.iter_mut().zip(keys).enumerate() {
            if *slot == firsts[at] + WINDOW as u32 {
                *slot = self.search(homes[at] as usize, key) as u32;
            }
            *slot = 2 * *slot + u32::from(cuts[*slot as usize] == key);
        }
    }

    #[cold]
    #[inline(never)]
    fn search(&self, bucket: usize, key: u64) -> usize {
        let [start, end] = [bucket, bucket + 1].map(|at| self.starts[at] as usize);
        let own = &self.keys[start..end];
        // While the cuts are being sorted, a bucket that fits the window is in any order.
        start + if own.len() > WINDOW { own.partition_point(|&cut| cut < key) } else { own.len() }
    }

    /// Counts the keys that are not the weakest. They are left in no order, and some are lost.
    pub fn count(&self, keys: &mut [u64], slots: &mut [Slot]) {
        simd::dispatch(
            #[inline(always)]
            |unit| {
                let (mut length, mut places) = (0, [0; 64]);
                for first in (0..keys.len()).step_by(64) {
                    let scored = mask_of(unit, &keys[first..], |key| key != WEAKEST);
                    if scored == u64::MAX && length == first {
                        length += 64;
                        continue;
                    }
                    for bit in set_bits(scored) {
                        keys[length] = keys[first + bit];
                        length += 1;
                    }
                }
                if let Some((buckets, direct)) = &self.direct {
                    length = count_directly(*buckets, direct, &mut keys[..length], slots);
                }
                for chunk in keys[..length].chunks(64) {
                    self.find_slots(unit, chunk, &mut places);
                    for (&key, &place) in chunk.iter().zip(&places) {
                        slots[place as usize].merge(Slot { count: 1, top: key });
                    }
                }
            },
        );
    }
}

/// Moves the keys that share a bucket with a cut to the front, and returns how many they are.
#[inline(always)]
fn count_directly(buckets: Buckets, direct: &[u16], keys: &mut [u64], slots: &mut [Slot]) -> usize {
    const STEP: usize = 256;
    let (spare, mut length) = (slots.len() - 1, 0);
    let (mut homes, mut places, mut kept) = ([0_u32; STEP], [0_u16; STEP], [0_u8; STEP]);
    for first in (0..keys.len()).step_by(STEP) {
        let (own, mut count) = (&keys[first..keys.len().min(first + STEP)], 0);
        for (home, &key) in homes.iter_mut().zip(own) {
            *home = buckets.of(key) as u32;
        }
        for (at, (place, &home)) in places.iter_mut().zip(&homes[..own.len()]).enumerate() {
            (*place, kept[count % STEP]) = (direct[home as usize], at as u8);
            count += usize::from(usize::from(*place) == spare);
        }
        for (&place, &key) in places.iter().zip(own) {
            slots[usize::from(place)].merge(Slot { count: 1, top: key });
        }
        for &at in &kept[..count] {
            keys[length] = keys[first + usize::from(at)];
            length += 1;
        }
    }
    length
}

fn accumulate(counts: &mut [u32]) {
    let mut total = 0;
    for count in counts {
        total += *count;
        *count = total;
    }
}

/// Adds the keys that are above `above`, and at most `top`, to `kept`.
pub fn keep_between(keys: &[u64], above: u64, top: u64, kept: &mut Vec<u64>) -> Result<()> {
    simd::dispatch(
        #[inline(always)]
        |unit| {
            for first in (0..keys.len()).step_by(64) {
                for bit in
                    set_bits(mask_of(unit, &keys[first..], |key| (key > above) & (key <= top)))
                {
                    kept.try_push(keys[first + bit])?;
                }
            }
            Ok(())
        },
    )
}

/// Of the first 64 keys. `test` must fail for the weakest.
#[inline(always)]
fn mask_of(unit: Unit, keys: &[u64], test: impl Fn(u64) -> bool) -> u64 {
    if let Some(block) = keys.first_chunk() {
        return unit.mask(block, test);
    }
    let mut padded = [WEAKEST; 64];
    padded[..keys.len()].copy_from_slice(keys);
    unit.mask(&padded, test)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slots_agree_with_sorting_however_the_keys_crowd() {
        for (spread, repeats) in [(1, 1), (1 << 40, 1), (3, 7), (1 << 20, 20)] {
            let key = |at: u64| (at / repeats * 7919 % 501).pow(2) * spread;
            let mut keys = Vec::from_iter((0..700).map(key).chain([u64::MAX - 1]));
            let cuts = Cuts::new(keys.clone(), 0).unwrap();
            keys.sort_unstable();
            keys.dedup();
            assert_eq!(cuts.edges.iter().sum::<u32>(), 701);
            for (at, &key) in keys.iter().enumerate() {
                assert_eq!(cuts.slot(key), 2 * at + 1);
                assert!(key == 0 || keys.contains(&(key - 1)) || cuts.slot(key - 1) == 2 * at);
            }
        }
    }
}
