//! Counting candidates into the gaps between the true edges' scores, which is all that the curves
//! depend on. Only those scores are sorted.

use super::buckets::Buckets;
use super::keys::{Keys, WEAKEST};
use crate::error::Result;
use crate::runtime::memory::{self, Grow};
use crate::runtime::simd::{self, Unit, set_bits};

/// A key is compared with this many cuts at once.
const WINDOW: usize = 8;
/// So many keys are counted at a time.
const STEP: usize = 512;
/// So many entries of the table are written at a time.
const FILL: usize = 16;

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

pub struct Cuts {
    /// The distinct keys of the true edges, ascending, and then a window of `u64::MAX`.
    keys: Vec<u64>,
    /// How many edges have each.
    pub edges: Vec<u32>,
    pub total: u64,
    buckets: Buckets,
    /// After `FILL` spare entries, for each bucket and for their end: the slot of its first cut or,
    /// if it has none, of all its keys. It replaces most of a binary search.
    table: Vec<u32>,
    /// Whether most buckets have no cut.
    is_fine: bool,
}

impl Cuts {
    pub fn new(keys: Keys, mut cuts: Vec<u64>, candidates: u64) -> Result<Self> {
        let total = cuts.len();
        let mut buckets = Buckets::new(keys, &cuts, total);
        buckets.sort(&mut cuts)?;
        let mut edges = memory::filled(1_u32, total)?;
        let mut repeats = 0;
        for at in 1..total {
            if cuts[at] == cuts[at - 1] {
                repeats += 1;
                edges[at - repeats] += 1;
            } else if repeats > 0 {
                cuts[at - repeats] = cuts[at];
            }
        }
        let distinct = total - repeats;
        edges.truncate(distinct);
        cuts.truncate(distinct);
        cuts.try_extend([u64::MAX; WINDOW])?;
        let is_fine = candidates > 10 * distinct as u64;
        if is_fine {
            buckets = Buckets::new(keys, &cuts[..distinct], 16 * distinct);
        }
        let table = first_slots(&buckets.of_all(&cuts[..distinct])?, buckets.count())?;
        Ok(Self { keys: cuts, edges, total: total as u64, buckets, table, is_fine })
    }

    pub fn edges_in(&self, slot: usize) -> u64 {
        if slot % 2 == 1 { self.edges[slot / 2].into() } else { 0 }
    }

    pub fn empty_slots(&self) -> Result<Vec<Slot>> {
        memory::zeros(2 * self.edges.len() + 1)
    }

    /// The greatest cut below the keys of a slot.
    pub fn below(&self, slot: usize) -> Option<u64> {
        Some(self.keys[(slot / 2).checked_sub(1)?])
    }

    /// Of one key. `count` is for many.
    #[cold]
    #[inline(never)]
    pub fn slot(&self, key: u64) -> usize {
        let home = FILL + self.buckets.of(key) as usize;
        let [start, end] = [home, home + 1].map(|at| self.table[at] as usize / 2);
        let below = start + self.keys[start..end].partition_point(|&cut| cut < key);
        2 * below + usize::from(self.keys[below] == key)
    }

    /// Turns each key's place, from which `entry` finds its entry in the table, into its slot.
    #[inline(always)]
    fn find_slots(&self, unit: Unit, keys: &[u64], places: &mut [u32], entry: impl Fn(u32) -> u32) {
        let windows = &self.keys[..];
        for (place, &key) in places.iter_mut().zip(keys) {
            let first = entry(*place) as usize / 2;
            let window = windows[first..first + WINDOW].as_array().expect("it has that length");
            let within = unit.place_among(window, key) as usize;
            *place = if within < 2 * WINDOW { 2 * first + within } else { self.slot(key) } as u32;
        }
    }

    /// The keys are left in no order, and some are lost.
    /// Each step is a loop of its own, as short chains of loads overlap better.
    pub fn count(&self, keys: &mut [u64], slots: &mut [Slot]) {
        let (buckets, table) = (self.buckets, &self.table[FILL..]);
        simd::dispatch(
            #[inline(always)]
            |unit| {
                let mut places = [0; STEP];
                for mut keys in keys.chunks_mut(STEP) {
                    buckets.of_each(keys, &mut places);
                    if self.is_fine {
                        keys = self.count_far_from_cuts(unit, keys, &mut places, slots);
                        self.find_slots(unit, keys, &mut places, |entry| entry);
                    } else {
                        self.find_slots(unit, keys, &mut places, |home| table[home as usize]);
                    }
                    for (&place, &key) in places.iter().zip(&*keys) {
                        slots[place as usize].merge(Slot { count: 1, top: key });
                    }
                }
            },
        );
    }

    /// Returns the keys that share a bucket with a cut. `places` has each key's bucket, and gets the
    /// table's entries for those that are returned.
    #[inline(always)]
    fn count_far_from_cuts<'a>(
        &self,
        unit: Unit,
        keys: &'a mut [u64],
        places: &mut [u32; STEP],
        slots: &mut [Slot],
    ) -> &'a mut [u64] {
        let (table, mut kept) = (&self.table[FILL..], 0);
        for (place, &key) in places.iter_mut().zip(&*keys) {
            *place = table[*place as usize];
            slots[*place as usize].merge(Slot { count: 1, top: key });
        }
        places[keys.len()..].fill(0);
        // Counting all and taking these back is quicker than a branch for each key.
        for block in 0..keys.len().div_ceil(64) {
            for bit in set_bits(unit.mask(&places.as_chunks().0[block], |place| place % 2 == 1)) {
                let (key, place) = (keys[64 * block + bit], places[64 * block + bit]);
                let slot = &mut slots[place as usize];
                *slot = Slot { count: slot.count - 1, top: self.keys[place as usize / 2] };
                (keys[kept], places[kept]) = (key, place);
                kept += 1;
            }
        }
        &mut keys[..kept]
    }
}

/// `Cuts::table`, from the bucket of each cut.
fn first_slots(homes: &[u32], buckets: usize) -> Result<Vec<u32>> {
    let mut table = memory::zeros(FILL + buckets + 1)?;
    simd::dispatch(
        #[inline(always)]
        |_| {
            let mut above = FILL + buckets + 1;
            // From the top down, so that whatever is filled too far is written over.
            for (cut, &home) in homes.iter().enumerate().rev() {
                let (slot, home) = (2 * cut as u32 + 1, FILL + home as usize);
                loop {
                    table[above - FILL..above].fill(slot + 1);
                    if above <= home + FILL {
                        break;
                    }
                    above -= FILL;
                }
                (table[home], above) = (slot, home);
            }
            table[..above].fill(0);
        },
    );
    Ok(table)
}

/// Moves the other keys to the front, and returns how many they are.
pub fn without_weakest(keys: &mut [u64]) -> usize {
    let mut length = 0;
    simd::dispatch(
        #[inline(always)]
        |unit| {
            for first in (0..keys.len()).step_by(64) {
                let scored = mask_of(unit, &keys[first..], |key| key != WEAKEST);
                if length == first && scored & scored.wrapping_add(1) == 0 {
                    length += scored.count_ones() as usize;
                    continue;
                }
                for bit in set_bits(scored) {
                    keys[length] = keys[first + bit];
                    length += 1;
                }
            }
        },
    );
    length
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
    fn slots_agree_with_sorting_however_the_scores_crowd() {
        let shapes: [fn(f64) -> f64; 6] = [
            |at| at - 250.0,
            |at| (-at).exp(),
            |at| (at / 20.0).floor(),
            |at| 1.0 + at * f64::EPSILON,
            |at| (at - 250.0) * 7e305,
            |at| if at == 0.0 { f64::INFINITY } else { at * 5e-324 },
        ];
        for (shape, way) in shapes.into_iter().flat_map(|shape| (0..8).map(move |way| (shape, way)))
        {
            let keys = Keys::new(way & 1 != 0, way & 2 != 0);
            let key = |at: u64| keys.of(shape((at * 7919 % 501) as f64));
            let mut edges = Vec::from_iter((0..150).chain(0..30).map(key));
            let cuts = Cuts::new(keys, edges.clone(), if way & 4 == 0 { 0 } else { 1 << 20 });
            let (cuts, mut all) = (cuts.unwrap(), Vec::from_iter((0..1200).map(key)));
            edges.sort_unstable();
            let runs = edges.chunk_by(|a, b| a == b).map(|run| run.len() as u32);
            assert!(runs.eq(cuts.edges.iter().copied()));
            edges.dedup();
            let (mut expected, mut found) = [(); 2].map(|()| cuts.empty_slots().unwrap()).into();
            for &key in all.iter().filter(|&&key| key != WEAKEST) {
                let slot = edges.binary_search(&key).map_or_else(|at| 2 * at, |at| 2 * at + 1);
                assert_eq!(cuts.slot(key), slot);
                expected[slot].merge(Slot { count: 1, top: key });
            }
            let length = without_weakest(&mut all);
            cuts.count(&mut all[..length], &mut found);
            assert!(found.iter().zip(&expected).all(|(a, b)| (a.count, a.top) == (b.count, b.top)));
        }
    }
}
