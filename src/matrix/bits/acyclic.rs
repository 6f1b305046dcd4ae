//! Looking for a cycle in a matrix of bits, with no list of its edges.

use super::Bits;
use crate::runtime::simd::{self, Unit};

impl Bits {
    /// Whether the cells, read as arcs, have no cycle. A depth-first search a word at a time, in
    /// O(d² / 64) however many arcs there are. Reversing every arc would not change the answer.
    pub fn is_acyclic(&self) -> bool {
        let blocks = self.size.div_ceil(64);
        if blocks == 1 {
            return simd::dispatch(
                #[inline(always)]
                |unit| self.small_is_acyclic(unit),
            );
        }
        let (mut unfinished, mut on_path) = (vec![u64::MAX; blocks], vec![0_u64; blocks]);
        let mut path = Vec::new();
        for root in 0..self.size {
            if unfinished[root / 64] >> (root % 64) & 1 != 0 {
                path.push((root, 0));
            }
            'path: while let Some((node, from)) = path.pop() {
                on_path[node / 64] |= 1 << (node % 64);
                for block in from..blocks {
                    let children = self.line_word(node, block) & unfinished[block];
                    if children & on_path[block] != 0 {
                        return false;
                    }
                    if children != 0 {
                        path.extend([
                            (node, block),
                            (64 * block + children.trailing_zeros() as usize, 0),
                        ]);
                        continue 'path;
                    }
                }
                unfinished[node / 64] &= !(1 << (node % 64));
            }
        }
        true
    }

    /// With a word for each node, peeling off every sink at once is quicker than a search.
    #[inline(always)]
    fn small_is_acyclic(&self, unit: Unit) -> bool {
        let tile = self.tile(0, 0);
        let mut left = u64::MAX;
        loop {
            let with_children = unit.mask(&tile, |children| children & left != 0);
            if with_children == left || with_children == 0 {
                return with_children == 0;
            }
            left = with_children;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_is_acyclic_until_it_is_closed() {
        for size in [1, 2, 64, 65, 200] {
            let mut bits = Bits::new(size, false).unwrap();
            (1..size).for_each(|node| bits.set(node - 1, node));
            assert!(bits.is_acyclic());
            bits.set(size - 1, 0);
            assert!(!bits.is_acyclic());
        }
    }
}
