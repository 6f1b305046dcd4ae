//! The two losses that need T⁻¹. With D = E − T and X = T⁻¹D:
//!
//! quadratic = ‖X‖²_F, and kl = tr X − log det E + log det T.
//!
//! X is made a block of columns at a time and never stored.

use super::difference::{Difference, Entries};
use super::factor::{Determinant, Factor, Inverse, gather};
use super::linalg::WIDTH;
use super::prepared::Prepared;
use crate::error::Result;
use crate::matrix::Sparse;
use crate::runtime::{interrupt::checkpoint, memory::Floats, parallel, simd};

/// Below this `kl` for each node, rounding in the determinants could reach 1e-10 of the answer.
const CANCELLATION: f64 = 3e-6;
const MAX_SERIES_TERMS: usize = 60;
/// Work that is worth a second thread, in nanoseconds.
const PARALLEL_COST: f64 = 150_000.0;

pub struct Product<'a> {
    factor: &'a Factor,
    difference: &'a Difference,
    trace: f64,
    squares: f64,
}

impl<'a> Product<'a> {
    pub fn new(truth: &Prepared, factor: &'a Factor, difference: &'a Difference) -> Result<Self> {
        let mut product = Self { factor, difference, trace: 0.0, squares: 0.0 };
        if difference.magnitude() == 0.0 {
            return Ok(product);
        }
        // The choice ignores whether the inverse is at hand, so a prepared truth gives the same bits.
        let parts = match &difference.entries {
            Entries::Sparse(columns)
                if truth.operand.arrived_dense && factor.prefers_inverse(columns.count()) =>
            {
                let inverse = match truth.inverse.get() {
                    Some(inverse) => inverse,
                    None => {
                        Inverse::new(factor).map(|inverse| truth.inverse.get_or_init(|| inverse))?
                    }
                };
                product.by_inverse(inverse, columns)?
            }
            // A factor that outgrows the cache is read from memory once for each block.
            _ if factor.tail_size() > 1200 => product.by_solves::<{ 3 * WIDTH }>()?,
            _ => product.by_solves::<WIDTH>()?,
        };
        // Only an overflow makes a NaN here.
        let total = |part: usize| {
            Some(parts.iter().map(|sums| sums[part]).sum::<f64>()).filter(|sum| !sum.is_nan())
        };
        product.trace = total(0).unwrap_or(f64::INFINITY) * difference.gain;
        product.squares = total(1).unwrap_or(f64::INFINITY) * difference.gain * difference.gain;
        Ok(product)
    }

    pub fn quadratic(&self) -> f64 {
        self.squares
    }

    pub fn kl(&self, estimate: &Determinant) -> Result<f64> {
        if self.difference.magnitude() == 0.0 {
            return Ok(0.0);
        }
        let truth = &self.factor.determinant;
        let mut kl = self.trace - estimate.log_ratio(truth);
        // The cap keeps an ill-conditioned truth from starting a series that is slow to converge.
        if kl.abs() < CANCELLATION * truth.sensitivity.min(100.0 * self.difference.size as f64) {
            kl = self.series()?.unwrap_or(kl);
        }
        Ok(if truth.symmetric && estimate.symmetric { kl.max(0.0) } else { kl })
    }

    /// Maps each block of X's columns, with rows in the factor's order. `task` also gets the
    /// block's first column, and room for `spare` more blocks.
    fn map_blocks<const W: usize, R: Send>(
        &self,
        spare: usize,
        task: impl Fn(usize, &mut [[f64; W]], &mut [[f64; W]]) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let size = self.difference.size;
        let workspace = || Floats::zeros((1 + spare) * size * W, "a block of columns");
        let is_large = self.factor.solve_cost() > PARALLEL_COST;
        parallel::map_with(is_large, (0..size).step_by(W), workspace, |space, first| {
            let (block, spare) = space.rows::<W>().split_at_mut(size);
            self.difference.copy_columns(first, &self.factor.places, block);
            self.factor.solve(block);
            task(first, block, spare)
        })
    }

    fn block_trace<const W: usize>(&self, first: usize, block: &[[f64; W]]) -> f64 {
        self.factor.places[first..]
            .iter()
            .zip(0..W)
            .map(|(&place, lane)| block[place as usize][lane])
            .sum()
    }

    /// The trace and the sum of squares, in parts.
    fn by_solves<const W: usize>(&self) -> Result<Vec<[f64; 2]>> {
        self.map_blocks::<W, _>(0, |first, block, _| {
            let squares = simd::dispatch(
                #[inline(always)]
                |unit| unit.dot(block.as_flattened(), block.as_flattened()),
            );
            Ok([self.block_trace(first, block), squares])
        })
    }

    /// A panel of T⁻¹'s columns, which are also its rows, gives the same rows of X.
    fn by_inverse(&self, inverse: &Inverse, columns: &Sparse) -> Result<Vec<[f64; 2]>> {
        let places = &self.factor.places;
        let mut columns = columns.rows.clone();
        columns.items_mut().iter_mut().for_each(|(row, _)| *row = places[*row as usize]);
        let is_large = (columns.items().len() * places.len()) as f64 / 16.0 > PARALLEL_COST;
        parallel::map(is_large, inverse.panels().enumerate(), |(index, panel)| {
            Ok(simd::dispatch(
                #[inline(always)]
                |unit| {
                    let (mut trace, mut squares) = (0.0, [0.0; WIDTH]);
                    for (column, &place) in places.iter().enumerate() {
                        let cells = gather(unit, columns.of(column), panel);
                        for lane in 0..WIDTH {
                            squares[lane] = unit.mul_add(cells[lane], cells[lane], squares[lane]);
                        }
                        if place as usize / WIDTH == index {
                            trace += columns
                                .of(column)
                                .iter()
                                .map(|&(row, value)| {
                                    value * panel[row as usize][place as usize % WIDTH]
                                })
                                .sum::<f64>();
                        }
                    }
                    [trace, squares.iter().sum()]
                },
            ))
        })
    }

    /// kl = tr X²/2 − tr X³/3 + …, which has no cancellation. `None` if it does not converge,
    /// as when an asymmetric estimate has a small `kl` but a large X.
    fn series(&self) -> Result<Option<f64>> {
        let (places, gain) = (&self.factor.places, self.difference.gain);
        let largest = |block: &[[f64; WIDTH]]| simd::largest_magnitude(block.as_flattened());
        let parts = self.map_blocks::<WIDTH, _>(2, |first, power, spare| {
            let (input, output) = spare.split_at_mut(places.len());
            let (mut sum, mut previous, mut second) = (0.0, largest(power) * gain, 0.0);
            for term in 2..MAX_SERIES_TERMS {
                checkpoint()?;
                for (row, &place) in input.iter_mut().zip(places) {
                    *row = power[place as usize];
                    row.iter_mut().for_each(|cell| *cell *= gain);
                }
                self.difference.multiply(input, output);
                output.iter().zip(places).for_each(|(row, &place)| power[place as usize] = *row);
                self.factor.solve(power);
                sum += self.block_trace(first, power) * gain
                    / if term % 2 == 0 { term as f64 } else { -(term as f64) };
                let size = largest(power) * gain;
                second = if term == 2 { size } else { second };
                // The next term, judged by the last two. One ratio alone can be a fluke.
                if size == 0.0 || (term > 2 && size * (size / previous) <= 1e-13 * second) {
                    return Ok(Some(sum));
                }
                if term > 4 && !(0.0..previous).contains(&size) {
                    break;
                }
                previous = size;
            }
            Ok(None)
        })?;
        Ok(parts.into_iter().sum::<Option<f64>>().filter(|sum| sum.is_finite()))
    }
}
