//! D = E − T, which every loss starts from, and its Frobenius norm. Working from D gives exact
//! zeros on equal input.

use super::operand::Operand;
use crate::error::Result;
use crate::matrix::Sparse;
use crate::runtime::{
    memory::{Floats, Grow},
    parallel, simd,
};

/// Cells in one step of a pass. Sums go block by block, in order, whatever the number of threads.
pub const BLOCK: usize = 1 << 15;

pub enum Entries {
    /// Row after row, with zeros to make it a square of side `padded(size)`.
    Dense(Floats),
    /// List `j` is column `j` of D.
    Sparse(Sparse),
}

/// D is `entries` times `gain`, which is 1 unless D is at the very ends of the range of floats.
pub struct Difference {
    pub size: usize,
    pub entries: Entries,
    pub gain: f64,
    pub norm: Norm,
}

/// The root of a sum of squares, as `largest · √sum`, which neither overflows nor underflows.
#[derive(Clone, Copy, Default)]
pub struct Norm {
    largest: f64,
    sum: f64,
    /// The greatest magnitude itself, where `largest` is a power of two.
    pub greatest: f64,
}

impl Norm {
    /// Leaves `values` scaled.
    pub fn of(values: &mut [f64]) -> Self {
        simd::dispatch(
            #[inline(always)]
            |unit| {
                let greatest = simd::largest_magnitude(values);
                if greatest == 0.0 {
                    return Self::default();
                }
                let largest = power_of_two_below(greatest);
                let shrink = 1.0 / largest;
                values.iter_mut().for_each(|value| *value *= shrink);
                Self { largest, sum: unit.dot(values, values), greatest }
            },
        )
    }

    pub fn of_blocks(sparse: &Sparse) -> impl Iterator<Item = Self> {
        let blocks = sparse.rows.items().chunks(BLOCK);
        blocks.map(|block| Self::of(&mut Vec::from_iter(block.iter().map(|entry| entry.1))))
    }

    /// `self / other`, even where either would overflow.
    pub fn over(self, other: Self) -> f64 {
        (self.sum / other.sum).sqrt() * (self.largest.max(f64::MIN_POSITIVE) / other.largest)
    }

    pub fn merge(self, other: Self) -> Self {
        let largest = self.largest.max(other.largest);
        let part = |norm: Self| {
            if norm.sum > 0.0 { norm.sum * (norm.largest / largest).powi(2) } else { 0.0 }
        };
        Self { largest, sum: part(self) + part(other), greatest: self.greatest.max(other.greatest) }
    }
}

/// Whole vectors and whole groups of rows keep remainders out of the inner loops.
pub fn padded(size: usize) -> usize {
    size.next_multiple_of(8)
}

/// At least the smallest normal float.
pub fn power_of_two_below(value: f64) -> f64 {
    f64::from_bits(value.to_bits() & f64::INFINITY.to_bits()).max(f64::MIN_POSITIVE)
}

impl Difference {
    pub fn new(truth: &Operand, estimate: &Operand) -> Result<Self> {
        let (step, difference) = (2_f64.powi(200), Self::scaled(truth, estimate, 1.0, 1.0)?);
        match difference.norm.largest {
            0.0 | 1e-270..1e270 => Ok(difference),
            largest => {
                drop(difference);
                let (before, after) = if largest > 1.0 { (1.0 / step, 1.0) } else { (1.0, step) };
                Self::scaled(truth, estimate, before, after)
            }
        }
    }

    /// Scales by `before`, subtracts, and scales by `after`.
    fn scaled(truth: &Operand, estimate: &Operand, before: f64, after: f64) -> Result<Self> {
        let size = truth.size();
        let subtract =
            move |estimated: f64, real: f64| (estimated * before - real * before) * after;
        let (entries, norms): (_, Vec<_>) =
            if let (Some([_, truth]), Some([_, estimate])) = (truth.sparse(), estimate.sparse()) {
                let columns = estimate.combine(truth, subtract)?;
                let norms = Norm::of_blocks(&columns).collect();
                (Entries::Sparse(columns), norms)
            } else {
                let stride = padded(size).max(1);
                let mut cells = Floats::zeros(padded(size) * stride)?;
                let rows = (BLOCK / stride).clamp(8, size.max(8));
                let blocks = cells[..size * stride].chunks_mut(rows * stride).enumerate();
                let norms = parallel::map_with(
                    size >= 400,
                    blocks,
                    || Ok(Vec::new()),
                    |real, (index, block)| {
                        real.clear();
                        real.try_resize(block.len(), 0.0)?;
                        estimate.copy_rows(index * rows, block, stride);
                        truth.copy_rows(index * rows, real, stride);
                        simd::dispatch(
                            #[inline(always)]
                            |_| {
                                for (cell, real) in block.iter_mut().zip(real.iter_mut()) {
                                    *cell = subtract(*cell, *real);
                                    *real = *cell;
                                }
                            },
                        );
                        Ok(Norm::of(real))
                    },
                )?;
                (Entries::Dense(cells), norms)
            };
        let norm = norms.into_iter().fold(Norm::default(), Norm::merge);
        Ok(Self { size, entries, gain: 1.0 / (before * after), norm })
    }

    /// A power of two near the largest magnitude in `entries`; zero if D is.
    pub fn magnitude(&self) -> f64 {
        self.norm.largest
    }

    pub fn frobenius(&self) -> f64 {
        self.norm.sum.sqrt() * self.norm.largest * self.gain
    }

    /// Copies the rows of D from `first` on to zeroed rows that start `stride` apart.
    pub fn copy_rows(&self, first: usize, target: &mut [f64], stride: usize) {
        let Entries::Dense(cells) = &self.entries else {
            unreachable!("only a dense D is copied whole")
        };
        for (target, row) in
            target.chunks_exact_mut(stride).zip(cells.chunks_exact(padded(self.size)).skip(first))
        {
            target
                .iter_mut()
                .zip(&row[..self.size])
                .for_each(|(cell, entry)| *cell = entry * self.gain);
        }
    }
}

impl Entries {
    /// Fills `block` with the columns from `first` on, row `i` going to `places[i]`.
    pub fn copy_columns<const WIDTH: usize>(
        &self,
        first: usize,
        places: &[u32],
        block: &mut [[f64; WIDTH]],
    ) {
        let width = WIDTH.min(self.columns(places.len()) - first);
        match self {
            Self::Dense(cells) => {
                for (row, &place) in cells.chunks_exact(padded(places.len())).zip(places) {
                    let target = &mut block[place as usize];
                    match row[first..].first_chunk() {
                        Some(whole) => *target = *whole,
                        None => {
                            *target = [0.0; WIDTH];
                            target[..width].copy_from_slice(&row[first..places.len()]);
                        }
                    }
                }
            }
            Self::Sparse(columns) => {
                block.fill([0.0; WIDTH]);
                for (lane, column) in (first..first + width).enumerate() {
                    for &(row, value) in columns.rows.of(column) {
                        block[places[row as usize] as usize][lane] = value;
                    }
                }
            }
        }
    }

    pub fn columns(&self, rows: usize) -> usize {
        if let Self::Sparse(columns) = self { columns.size() } else { rows }
    }
}
