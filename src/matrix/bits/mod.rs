//! One bit for each cell of a square matrix.

mod acyclic;
mod facing;

use super::Divisor;
use crate::error::Result;
use crate::runtime::{
    memory,
    simd::{self, Unit, set_bits},
};
use std::ops::ControlFlow;

/// Cells are stored line after line with no padding, in the order of the array that they came from.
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
        let words = memory::zeros(size * size / 64 + 2)?;
        Ok(Self { size, by_column, words })
    }

    pub fn copied(&self) -> Result<Self> {
        Ok(Self { words: memory::copy(&self.words)?, ..*self })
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

    /// Clears the set cells that are not `kept`, and returns how many those were.
    pub fn retain(&mut self, kept: impl Fn(usize, usize) -> bool) -> usize {
        let (size, by_column, mut cleared) = (self.size, self.by_column, 0);
        for (at, word) in self.words.iter_mut().enumerate().filter(|(_, word)| **word != 0) {
            let (first_line, first_place) = (64 * at / size, 64 * at % size);
            for bit in set_bits(*word) {
                let (mut line, mut place) = (first_line, first_place + bit);
                while place >= size {
                    (line, place) = (line + 1, place - size);
                }
                let is_kept = if by_column { kept(place, line) } else { kept(line, place) };
                *word &= !(u64::from(!is_kept) << bit);
                cleared += usize::from(!is_kept);
            }
        }
        cleared
    }

    /// The cells that only one has set. `None` if they are stored in different orders.
    #[inline]
    pub fn count_differing(&self, other: &Self) -> Option<u64> {
        (self.by_column == other.by_column).then(|| {
            simd::dispatch(
                #[inline(always)]
                |_| {
                    let mut count = 0;
                    for (ours, theirs) in self.words.iter().zip(&other.words) {
                        count += u64::from((ours ^ theirs).count_ones());
                    }
                    count
                },
            )
        })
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
        let (size, length) = (Divisor::new(all[0].size), all[0].words.len());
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
                    let (line, place) = size.split(word * 64 + bit);
                    let cells = std::array::from_fn(|which| words[which] >> bit & 1);
                    if let ControlFlow::Break(found) = visit(line, place, cells) {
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
}

#[cfg(test)]
mod tests {
    use super::*;

    pub fn pattern(size: usize, by_column: bool, is_set: impl Fn(usize, usize) -> bool) -> Bits {
        let mut bits = Bits::new(size, by_column).unwrap();
        let cells = (0..size * size).map(|at| (at / size, at % size));
        cells
            .filter(|&(row, column)| is_set(row, column))
            .for_each(|(row, column)| bits.set(row, column));
        bits
    }

    #[test]
    fn each_set_cell_is_visited_once_in_either_order_of_storage() {
        let is_set = |row: usize, column: usize| (3 * row + column * column) % 7 == 1;
        for (size, by_column) in [(1, false), (63, true), (64, false), (65, true), (130, false)] {
            let mut seen = Vec::new();
            pattern(size, by_column, is_set).for_each(|row, column| seen.push((row, column)));
            seen.sort_unstable();
            let cells = (0..size * size).map(|at| (at / size, at % size));
            assert!(cells.filter(|&(row, column)| is_set(row, column)).eq(seen));
        }
    }

    #[test]
    fn the_diagonal_lists_only_its_own_cells() {
        let bits = pattern(70, true, |row, column| row != column || row % 33 == 2);
        assert_eq!(bits.diagonal(), [2, 35, 68]);
    }

    #[test]
    fn a_line_ends_where_its_row_does() {
        let full = pattern(70, false, |_, _| true);
        assert_eq!([full.line_word(3, 0), full.line_word(3, 1)], [u64::MAX, 0b11_1111]);
    }
}
