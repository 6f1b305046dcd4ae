//! D = E − T, which every loss starts from, and its Frobenius norm. Working from D gives exact
//! zeros on equal input.

use super::linalg;
use super::operand::Operand;
use crate::error::Result;
use crate::matrix::Sparse;
use crate::runtime::{memory::Floats, parallel, simd};

/// Cells in one step of a pass. Sums go block by block, in order, whatever the number of threads.
const BLOCK: usize = 1 << 15;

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
    norm: Norm,
}

/// The root of a sum of squares, as `largest · √sum`, which neither overflows nor underflows.
#[derive(Clone, Copy, Default)]
struct Norm {
    largest: f64,
    sum: f64,
}

impl Norm {
    /// Leaves `values` scaled.
    fn of(values: &mut [f64]) -> Self {
        simd::dispatch(
            #[inline(always)]
            |unit| {
                let largest = simd::largest_magnitude(values);
                if largest == 0.0 {
                    return Self::default();
                }
                let largest = power_of_two_below(largest);
                let shrink = 1.0 / largest;
                values.iter_mut().for_each(|value| *value *= shrink);
                Self { largest, sum: unit.dot(values, values) }
            },
        )
    }

    fn merge(self, other: Self) -> Self {
        let largest = self.largest.max(other.largest);
        let part = |norm: Self| {
            if norm.sum > 0.0 { norm.sum * (norm.largest / largest).powi(2) } else { 0.0 }
        };
        Self { largest, sum: part(self) + part(other) }
    }
}

/// Whole vectors and whole groups of rows keep remainders out of the inner loops.
pub fn padded(size: usize) -> usize {
    size.next_multiple_of(8)
}

/// At least the smallest normal float.
fn power_of_two_below(value: f64) -> f64 {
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
        let (entries, norms): (_, Vec<_>) = if let (Some([_, truth]), Some([_, estimate])) =
            (truth.sparse(), estimate.sparse())
        {
            let columns = estimate.combine(truth, subtract)?;
            let blocks = columns.rows.items().chunks(BLOCK);
            let norms = blocks
                .map(|block| Norm::of(&mut block.iter().map(|entry| entry.1).collect::<Vec<_>>()))
                .collect();
            (Entries::Sparse(columns), norms)
        } else {
            let stride = padded(size).max(1);
            let mut cells = Floats::zeros(padded(size) * stride, "the difference of the matrices")?;
            let rows = (BLOCK / stride).clamp(8, size.max(8));
            let blocks = cells[..size * stride].chunks_mut(rows * stride).enumerate();
            let norms = parallel::map_with(
                size >= 400,
                blocks,
                || Ok(Vec::new()),
                |real, (index, block)| {
                    real.clear();
                    real.resize(block.len(), 0.0);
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

    /// Fills `block` with the columns from `first` on, row `i` going to `places[i]`.
    pub fn copy_columns<const WIDTH: usize>(
        &self,
        first: usize,
        places: &[u32],
        block: &mut [[f64; WIDTH]],
    ) {
        let width = WIDTH.min(self.size - first);
        match &self.entries {
            Entries::Dense(cells) => {
                for (row, &place) in cells.chunks_exact(padded(self.size)).zip(places) {
                    let target = &mut block[place as usize];
                    match row[first..].first_chunk() {
                        Some(whole) => *target = *whole,
                        None => {
                            *target = [0.0; WIDTH];
                            target[..width].copy_from_slice(&row[first..self.size]);
                        }
                    }
                }
            }
            Entries::Sparse(columns) => {
                block.fill([0.0; WIDTH]);
                for (lane, column) in (first..first + width).enumerate() {
                    for &(row, value) in columns.rows.of(column) {
                        block[places[row as usize] as usize][lane] = value;
                    }
                }
            }
        }
    }

    /// `product = entries · block`.
    pub fn multiply<const WIDTH: usize>(
        &self,
        block: &[[f64; WIDTH]],
        product: &mut [[f64; WIDTH]],
    ) {
        match &self.entries {
            Entries::Dense(cells) => linalg::multiply(cells, padded(self.size), block, product),
            Entries::Sparse(columns) => simd::dispatch(
                #[inline(always)]
                |unit| {
                    product.fill([0.0; WIDTH]);
                    for (column, row, value) in columns.cells() {
                        unit.add_scaled(&mut product[row], value, &block[column]);
                    }
                },
            ),
        }
    }
}
