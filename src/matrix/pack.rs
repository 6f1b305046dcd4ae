//! The one pass over a dense matrix: test, validate and pack 64 cells to a word.

use super::dense::with_view;
use super::{Bits, Dense, Number};
use crate::error::{Fault, Result};
use crate::runtime::{
    memory, parallel,
    simd::{self, Unit},
};
use ndarray::{ArrayView2, ArrayViewMut1, s};

/// Below this many bytes, waking a thread costs more than it saves.
const PARALLEL_BYTES: usize = 3 << 20;
const TASK_BYTES: usize = 1 << 19;

pub struct Packed {
    /// The cells whose magnitude is above the threshold.
    pub bits: Bits,
    /// How many they are.
    pub count: usize,
    /// Whether every cell is 0 or 1.
    pub binary: bool,
    /// Bounds on the magnitudes of the non-zero cells. Integers, which are exact, count as 1.
    pub range: [f64; 2],
}

/// A bit for each cell, along the rows, and a spare word.
pub struct Flat {
    pub words: Vec<u64>,
    pub count: usize,
    /// The first cell that is not finite.
    pub not_finite: Option<usize>,
    /// As in `Packed`.
    pub binary: bool,
    pub range: [f64; 2],
}

#[derive(Clone, Copy, Default)]
struct Seen {
    count: usize,
    range: Range,
    /// Whether some cells that `range` leaves out count as 1.
    has_ones: bool,
    not_binary: bool,
    /// The stored index of the first cell that is not finite.
    not_finite: Option<usize>,
}

/// The least and the largest of some magnitudes.
#[derive(Clone, Copy)]
struct Range([f64; 2]);

impl Default for Range {
    fn default() -> Self {
        Self([f64::INFINITY, 0.0])
    }
}

impl Range {
    #[inline(always)]
    fn with(self, Self([least, most]): Self) -> Self {
        let [low, high] = self.0;
        Self([if least < low { least } else { low }, if most > high { most } else { high }])
    }

    /// Takes in the `nonzero` cells, up to the first that is not finite, whose place it returns.
    #[inline(always)]
    fn include<T: Number>(&mut self, unit: Unit, block: &[T; 64], nonzero: u64) -> Option<usize> {
        // After the first few blocks, hardly any cell is outside.
        let [least, most] = self.0;
        let inside =
            unit.mask(block, |cell| (cell.value().abs() >= least) & (cell.value().abs() <= most));
        simd::set_bits(nonzero & !inside).find(|&at| {
            let size = block[at].value().abs();
            *self = self.with(Self([size; 2]));
            !size.is_finite()
        })
    }
}

impl Dense<'_> {
    /// A negative threshold takes every cell.
    pub fn pack(&self, threshold: f64, argument: &str) -> Result<Packed> {
        let (size, by_column) = (self.size(), self.is_column_major());
        let lines = if by_column { self.transposed() } else { *self };
        let mut bits = Bits::new(size, by_column)?;
        let seen = lines.pack_into(threshold, bits.words_mut())?;
        if let Some(index) = seen.not_finite {
            let (line, place) = (index / size, index % size);
            let (row, column) = if by_column { (place, line) } else { (line, place) };
            return Err(Fault::NotFinite((row, column, self.get(row, column))).of(argument));
        }
        Ok(Packed { bits, count: seen.count, binary: !seen.not_binary, range: seen.bounds() })
    }

    /// As `pack`, for a view of any shape.
    pub fn pack_flat(&self, threshold: f64) -> Result<Flat> {
        let length = self.cells().div_ceil(64);
        let mut words = memory::zeros(length + 1)?;
        let seen = self.pack_into(threshold, &mut words[..length])?;
        let Seen { count, not_finite, not_binary, .. } = seen;
        Ok(Flat { words, count, not_finite, binary: !not_binary, range: seen.bounds() })
    }

    /// Whether a cell of a view that is one row has any of these values.
    pub fn has_any(&self, values: [f64; 5]) -> bool {
        fn look<T: Number>(cells: &[T], values: [f64; 5]) -> bool {
            let is_one =
                |cell: T| values.iter().fold(false, |is, &value| is | (cell.value() == value));
            simd::dispatch(
                #[inline(always)]
                |_| cells.iter().fold(false, |found, &cell| found | is_one(cell)),
            )
        }
        with_view!(self, |view| view.as_slice().is_none_or(|cells| look(cells, values)))
    }

    #[inline]
    fn pack_into(&self, threshold: f64, words: &mut [u64]) -> Result<Seen> {
        let pack = |first, words: &mut [u64]| {
            with_view!(self, |view| pack_words(view, threshold, first, words))
        };
        if self.bytes() < PARALLEL_BYTES {
            return Ok(pack(0, words));
        }
        let step = TASK_BYTES / 64 / (self.bytes() / self.cells());
        let tasks = words.chunks_mut(step).enumerate();
        let parts = parallel::map(true, tasks, |(task, chunk)| Ok(pack(task * step * 64, chunk)))?;
        Ok(parts.into_iter().fold(Seen::default(), Seen::then))
    }
}

impl Seen {
    fn bounds(&self) -> [f64; 2] {
        if self.has_ones { self.range.with(Range([1.0; 2])).0 } else { self.range.0 }
    }

    fn then(self, later: Self) -> Self {
        Self {
            count: self.count + later.count,
            range: self.range.with(later.range),
            has_ones: self.has_ones || later.has_ones,
            not_binary: self.not_binary || later.not_binary,
            not_finite: self.not_finite.or(later.not_finite),
        }
    }
}

/// Fills `words` from the cells of `view`, counted along its rows from `first`.
fn pack_words<T: Number>(
    view: &ArrayView2<T>,
    threshold: f64,
    first: usize,
    words: &mut [u64],
) -> Seen {
    let end = view.len().min(first + 64 * words.len());
    if let Some(cells) = view.as_slice() {
        return pack_cells(&cells[first..end], threshold, first, words);
    }
    // A strided view goes through a buffer that stays in the first-level cache.
    const WORDS: usize = 32;
    let mut buffer = [T::default(); 64 * WORDS];
    let mut seen = Seen::default();
    for (words, start) in words.chunks_mut(WORDS).zip((first..).step_by(64 * WORDS)) {
        let cells = &mut buffer[..(end - start).min(64 * WORDS)];
        let mut filled = 0;
        while filled < cells.len() {
            let (row, column) = ((start + filled) / view.ncols(), (start + filled) % view.ncols());
            let length = (view.ncols() - column).min(cells.len() - filled);
            ArrayViewMut1::from(&mut cells[filled..filled + length])
                .assign(&view.row(row).slice(s![column..column + length]));
            filled += length;
        }
        seen = seen.then(pack_cells(cells, threshold, start, words));
    }
    seen
}

#[inline(never)]
fn pack_cells<T: Number>(cells: &[T], threshold: f64, first: usize, words: &mut [u64]) -> Seen {
    simd::dispatch(
        #[inline(always)]
        |unit| {
            let mut seen = Seen::default();
            let (blocks, rest) = cells.as_chunks::<64>();
            for (index, (block, word)) in blocks.iter().zip(words.iter_mut()).enumerate() {
                *word = pack_block(unit, block, threshold, first + 64 * index, &mut seen);
                seen.count += word.count_ones() as usize;
            }
            if !rest.is_empty() {
                let mut padded = [T::default(); 64];
                padded[..rest.len()].copy_from_slice(rest);
                let word =
                    pack_block(unit, &padded, threshold, first + 64 * blocks.len(), &mut seen);
                words[blocks.len()] = word & u64::MAX >> (64 - rest.len());
                seen.count += words[blocks.len()].count_ones() as usize;
            }
            seen
        },
    )
}

#[inline(always)]
fn pack_block<T: Number>(
    unit: Unit,
    block: &[T; 64],
    threshold: f64,
    first: usize,
    seen: &mut Seen,
) -> u64 {
    let nonzero = unit.mask(block, T::is_nonzero);
    // Once a cell is neither 0 nor 1, there is no need to look for another.
    if nonzero != 0 && !seen.not_binary && nonzero == unit.mask(block, T::is_one) {
        seen.has_ones = true;
    } else if nonzero != 0 {
        seen.not_binary = true;
        if !T::IS_FLOAT {
            seen.has_ones = true;
        } else if let Some(at) = seen.range.include(unit, block, nonzero) {
            seen.not_finite.get_or_insert(first + at);
        }
    }
    if threshold == 0.0 { nonzero } else { unit.mask(block, |cell| cell.value().abs() > threshold) }
}
