//! One bit for each cell of a square matrix.

use crate::error::Result;
use crate::runtime::{
    memory,
    simd::{self, Unit, set_bits},
};
use std::ops::ControlFlow;

/// Cells are stored line after line with no padding, in the order of the array that they came from.
#[derive(Clone)]
pub struct Bits {
    size: usize,
    /// Whether a stored line is a column.
    by_column: bool,
    /// Zero past the last cell, with a spare word so that any 64 cells can be read as two words.
    words: Vec<u64>,
}

impl Bits {
    #[inline]
    pub fn new(size: usize, by_column: bool) -> Result<Self> {
        let words = memory::zeros(size * size / 64 + 2, "a matrix of bits")?;
        Ok(Self { size, by_column, words })
    }

    pub fn cleared(&self) -> Result<Self> {
        Self::new(self.size, self.by_column)
    }

    #[inline(always)]
    pub fn size(&self) -> usize {
        self.size
    }

    /// The words that hold cells.
    pub(super) fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words[..(self.size * self.size).div_ceil(64)]
    }

    #[inline(always)]
    fn index(&self, row: usize, column: usize) -> usize {
        if self.by_column { column * self.size + row } else { row * self.size + column }
    }

    #[inline(always)]
    pub fn get(&self, row: usize, column: usize) -> bool {
        let index = self.index(row, column);
        self.words[index / 64] >> (index % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, column: usize) {
        let index = self.index(row, column);
        self.words[index / 64] |= 1 << (index % 64);
    }

    /// The nodes whose cell on the diagonal is set.
    #[inline]
    pub fn diagonal(&self) -> Vec<u32> {
        let cell = |node: usize| {
            self.words[node * (self.size + 1) / 64] >> (node * (self.size + 1) % 64) & 1
        };
        // There are usually none, which a loop with no branch finds out soonest.
        let count = (0..self.size).map(cell).sum::<u64>() as usize;
        (0..self.size).filter(|&node| cell(node) != 0).take(count).map(|node| node as u32).collect()
    }

    /// Visits the cells that are set in any of `all`, which have this size, until `visit` breaks.
    /// It gets the stored line, the place in it, and each one's bit.
    #[inline(always)]
    fn try_for_each_stored<const N: usize, B>(
        unit: Unit,
        all: [&Self; N],
        mut visit: impl FnMut(usize, usize, [u64; N]) -> ControlFlow<B>,
    ) -> Option<B> {
        let (size, length) = (all[0].size, all[0].words.len());
        // Multiplying by this divides by the size, exactly while index · size < 2⁶⁴.
        let reciprocal = u128::from((u64::MAX / size.max(1) as u64).wrapping_add(1));
        for first in (0..length).step_by(64) {
            let mut occupied = 0;
            for bits in all {
                occupied |= match bits.words[first..].first_chunk() {
                    Some(words) => unit.mask(words, |word| word != 0),
                    None => u64::MAX >> (first + 64 - length),
                };
            }
            for word in set_bits(occupied).map(|word| first + word) {
                let words: [u64; N] = std::array::from_fn(|which| all[which].words[word]);
                for bit in set_bits(words.iter().fold(0, |any, word| any | word)) {
                    let index = word * 64 + bit;
                    let line = ((index as u128 * reciprocal) >> 64) as usize;
                    let cells = std::array::from_fn(|which| words[which] >> bit & 1);
                    if let ControlFlow::Break(found) = visit(line, index - line * size, cells) {
                        return Some(found);
                    }
                }
            }
        }
        None
    }

    /// Visits the set cells in stored order, as row and column, until `visit` breaks.
    #[inline(always)]
    pub fn try_for_each<B>(
        &self,
        mut visit: impl FnMut(usize, usize) -> ControlFlow<B>,
    ) -> Option<B> {
        simd::dispatch(
            #[inline(always)]
            |unit| {
                let by_column = self.by_column;
                Self::try_for_each_stored(
                    unit,
                    [self],
                    #[inline(always)]
                    |line, place, _| {
                        let (row, column) = if by_column { (place, line) } else { (line, place) };
                        visit(row, column)
                    },
                )
            },
        )
    }

    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(usize, usize)) {
        self.try_for_each::<()>(
            #[inline(always)]
            |row, column| {
                visit(row, column);
                ControlFlow::Continue(())
            },
        );
    }

    /// Counts the pairs i < j by their four cells: this matrix's [i, j] and [j, i], then the
    /// other's, as the bits of the index from high to low. Index 0 is not counted. The time goes
    /// with the number of set cells.
    pub fn count_facing_cells(&self, other: &Self) -> [u64; 16] {
        let seen = simd::dispatch(
            #[inline(always)]
            |unit| {
                let (size, our_words) = (self.size, &self.words[..]);
                let their_words = &other.words[..our_words.len()];
                // Counting a buffer at a time avoids a chain of updates to the same few counters.
                let (mut seen, mut buffer, mut filled) = ([0; 32], [0_u8; 64], 0);
                Self::try_for_each_stored::<2, ()>(
                    unit,
                    [self, other],
                    #[inline(always)]
                    |line, place, [ours, theirs]| {
                        let mirror = place * size + line;
                        let at_mirror = |words: &[u64]| words[mirror / 64] >> (mirror % 64) & 1;
                        let cells = ours << 3
                            | at_mirror(our_words) << 2
                            | theirs << 1
                            | at_mirror(their_words);
                        buffer[filled % 64] = u8::from(line >= place) << 4 | cells as u8;
                        filled += 1;
                        if filled % 64 == 0 {
                            tally(unit, &buffer, u64::MAX, &mut seen);
                        }
                        ControlFlow::Continue(())
                    },
                );
                tally(unit, &buffer, (1 << (filled % 64)) - 1, &mut seen);
                seen
            },
        );
        let swapped = |cells: usize, which: usize| {
            cells & !which | (cells >> 1 & 0b0101 | cells << 1 & 0b1010) & which
        };
        let by_column =
            0b1100 * usize::from(self.by_column) + 0b0011 * usize::from(other.by_column);
        let mut counts = [0; 16];
        for cells in 1..16 {
            // From below the diagonal come only the pairs that have nothing above it.
            let below = if cells & 0b1010 == 0 { seen[16 | swapped(cells, 0b1111)] } else { 0 };
            counts[swapped(cells, by_column)] = seen[cells] + below;
        }
        counts
    }

    /// The cells of a stored line from `64 * block` on, with zeros past the line's end.
    #[inline(always)]
    fn line_word(&self, line: usize, block: usize) -> u64 {
        let index = line * self.size + 64 * block;
        let pair = &self.words[index / 64..][..2];
        let word = ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (index % 64)) as u64;
        word & u64::MAX >> (64 * block + 64).saturating_sub(self.size)
    }

    #[inline(always)]
    fn tile(&self, lines: usize, block: usize) -> [u64; 64] {
        let mut tile = [0; 64];
        for (word, line) in tile.iter_mut().zip(64 * lines..self.size) {
            *word = self.line_word(line, block);
        }
        tile
    }

    /// For the nodes i of block `rows` and j of block `columns`: bit j of word i is the cell
    /// [i, j] in the first tile, and its mirror [j, i] in the second.
    #[inline(always)]
    pub fn facing_tiles(&self, rows: usize, columns: usize) -> [[u64; 64]; 2] {
        let along = self.tile(rows, columns);
        let mut across = if rows == columns { along } else { self.tile(columns, rows) };
        transpose(&mut across);
        if self.by_column { [across, along] } else { [along, across] }
    }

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

/// Adds the `valid` codes of `buffer` to their counts.
#[inline(always)]
fn tally(unit: Unit, buffer: &[u8; 64], valid: u64, counts: &mut [u64; 32]) {
    for (code, count) in counts.iter_mut().enumerate() {
        // A visited cell is set, and one below the diagonal counts only if its mirror is not.
        if code & 0b1010 != 0 && (code < 16 || code & 0b0101 == 0) {
            *count +=
                u64::from((unit.mask(buffer, |seen| seen == code as u8) & valid).count_ones());
        }
    }
}

#[inline(always)]
fn transpose(tile: &mut [u64; 64]) {
    /// Swaps the two off-diagonal quarters of every square with sides of 2 · `SPAN`.
    #[inline(always)]
    fn swap_quarters<const SPAN: usize>(tile: &mut [u64; 64]) {
        let low = u64::MAX / ((1 << SPAN) + 1);
        for square in tile.chunks_exact_mut(2 * SPAN) {
            for top in 0..SPAN {
                let changed = (square[top] >> SPAN ^ square[top + SPAN]) & low;
                square[top] ^= changed << SPAN;
                square[top + SPAN] ^= changed;
            }
        }
    }
    swap_quarters::<32>(tile);
    swap_quarters::<16>(tile);
    swap_quarters::<8>(tile);
    swap_quarters::<4>(tile);
    swap_quarters::<2>(tile);
    swap_quarters::<1>(tile);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn facing_tiles_hold_each_cell_and_its_mirror() {
        let is_set = |row: usize, column: usize| {
            row < 70 && column < 70 && (row * 7 + column * column) % 5 < 2
        };
        for by_column in [false, true] {
            let mut bits = Bits::new(70, by_column).unwrap();
            (0..4900).filter(|k| is_set(k / 70, k % 70)).for_each(|k| bits.set(k / 70, k % 70));
            for (rows, columns) in [(0, 0), (0, 1), (1, 1)] {
                let [cells, mirrors] = bits.facing_tiles(rows, columns);
                for (i, j) in (0..4096).map(|k| (k / 64, k % 64)) {
                    assert_eq!(cells[i] >> j & 1 == 1, is_set(64 * rows + i, 64 * columns + j));
                    assert_eq!(mirrors[i] >> j & 1 == 1, is_set(64 * columns + j, 64 * rows + i));
                }
            }
        }
    }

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
