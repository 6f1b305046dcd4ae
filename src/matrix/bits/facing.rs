//! Bringing each cell together with its mirror: one at a time, or by transposing tiles.

use super::Bits;
use crate::runtime::simd::{self, Unit};
use std::ops::ControlFlow;

impl Bits {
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

    /// For the nodes i of block `rows` and j of block `columns`: bit j of word i is the cell
    /// [i, j] in the first tile, and its mirror [j, i] in the second.
    #[inline(always)]
    pub fn facing_tiles(&self, rows: usize, columns: usize) -> [[u64; 64]; 2] {
        let along = self.tile(rows, columns);
        let mut across = if rows == columns { along } else { self.tile(columns, rows) };
        simd::transpose::<1>(bytemuck::cast_mut(&mut across));
        if self.by_column { [across, along] } else { [along, across] }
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

#[cfg(test)]
mod tests {
    use super::super::tests::pattern;

    #[test]
    fn facing_cells_are_counted_by_their_four_bits() {
        let ours = |row: usize, column: usize| (row + 2 * column) % 5 < 2;
        let theirs = |row: usize, column: usize| (row * row + column) % 3 == 1;
        let mut expected = [0; 16];
        for (i, j) in (0..70).flat_map(|j| (0..j).map(move |i| (i, j))) {
            let bits = [ours(i, j), ours(j, i), theirs(i, j), theirs(j, i)];
            expected[bits.iter().fold(0, |index, &bit| 2 * index + usize::from(bit))] += 1;
        }
        let counts = pattern(70, true, ours).count_facing_cells(&pattern(70, false, theirs));
        assert_eq!(counts[1..], expected[1..]);
    }

    #[test]
    fn facing_tiles_hold_each_cell_and_its_mirror() {
        let is_set = |row: usize, column: usize| {
            row < 70 && column < 70 && (row * 7 + column * column) % 5 < 2
        };
        for by_column in [false, true] {
            let bits = pattern(70, by_column, is_set);
            for (rows, columns) in [(0, 0), (0, 1), (1, 1)] {
                let [cells, mirrors] = bits.facing_tiles(rows, columns);
                for (i, j) in (0..4096).map(|k| (k / 64, k % 64)) {
                    assert_eq!(cells[i] >> j & 1 == 1, is_set(64 * rows + i, 64 * columns + j));
                    assert_eq!(mirrors[i] >> j & 1 == 1, is_set(64 * columns + j, 64 * rows + i));
                }
            }
        }
    }
}
