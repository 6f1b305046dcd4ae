//! Pearson's correlation, over the pairs above the diagonal, between two matrices' partial
//! correlations −M[i, j] / √(M[i, i] · M[j, j]). A matrix with a zero diagonal holds those already.

use super::difference::BLOCK;
use super::operand::{Cells, Operand};
use crate::error::Result;
use crate::matrix::is_hollow;
use crate::runtime::memory::{self, Grow, Room};
use crate::runtime::{parallel, simd};

/// Sums of products about the means, which merge with no cancellation.
#[derive(Clone, Copy, Default)]
struct Moments {
    count: f64,
    means: [f64; 2],
    /// Of the first with itself, of the second with itself, and of the two.
    products: [f64; 3],
}

impl Moments {
    /// Leaves the values changed.
    fn of([first, second]: [&mut [f64]; 2]) -> Self {
        let count = first.len() as f64;
        simd::dispatch(
            #[inline(always)]
            |unit| {
                // Starting from a value of its own, a constant has exactly no spread.
                let means = [&mut *first, &mut *second].map(
                    #[inline(always)]
                    |values| {
                        let start = values.first().copied().unwrap_or(0.0);
                        values.iter_mut().for_each(|value| *value -= start);
                        let mean = unit.sum(values) / count.max(1.0);
                        values.iter_mut().for_each(|value| *value -= mean);
                        start + mean
                    },
                );
                Self {
                    count,
                    means,
                    products: [
                        unit.dot(first, first),
                        unit.dot(second, second),
                        unit.dot(first, second),
                    ],
                }
            },
        )
    }

    fn merge(self, other: Self) -> Self {
        if self.count == 0.0 {
            return other;
        }
        let (count, gaps) =
            (self.count + other.count, [0, 1].map(|side| other.means[side] - self.means[side]));
        let between = [gaps[0] * gaps[0], gaps[1] * gaps[1], gaps[0] * gaps[1]];
        Self {
            count,
            means: [0, 1].map(|side| self.means[side] + gaps[side] * (other.count / count)),
            products: [0, 1, 2].map(|at| {
                self.products[at]
                    + other.products[at]
                    + between[at] * (self.count * other.count / count)
            }),
        }
    }
}

/// The partial correlation of [i, j] is the cell times `factors[i] · factors[j] · sign`, up to a
/// constant. `None` if the diagonal is neither positive nor zero.
fn scaling(operand: &Operand) -> Result<Option<(Vec<f64>, f64)>> {
    let largest = match &operand.cells {
        Cells::Dense(_, packed) => packed.range[1],
        Cells::Sparse { rows, .. } => {
            rows.rows.items().iter().fold(0.0, |most, entry| entry.1.abs().max(most))
        }
    };
    if is_hollow(operand.diagonal.iter().copied(), largest) {
        let factor = largest.max(f64::MIN_POSITIVE).sqrt().recip();
        return Ok(Some((memory::filled(factor, operand.size())?, 1.0)));
    }
    let factors = memory::collect(operand.diagonal.iter().map(|cell| cell.sqrt().recip()))?;
    Ok(operand.diagonal.iter().all(|&cell| cell > 0.0).then_some((factors, -1.0)))
}

/// `None` if either matrix has no partial correlations.
pub fn correlation(operands: [&Operand; 2]) -> Result<Option<f64>> {
    let size = operands[0].size();
    let [Some((first, sign)), Some((second, other_sign))] =
        [scaling(operands[0])?, scaling(operands[1])?]
    else {
        return Ok(None);
    };
    let (factors, sparse) = ([first, second], operands[0].sparse().zip(operands[1].sparse()));
    let per_row = sparse
        .map_or(size, |(truth, estimate)| (truth[0].count() + estimate[0].count()) / size.max(1));
    let height = (BLOCK / per_row.max(1)).max(1);
    let workspace = || Ok((Vec::new(), [Vec::new(), Vec::new()]));
    let parts = parallel::map_with(
        size * per_row > 200_000,
        (0..size).step_by(height),
        workspace,
        |(cells, values), top| {
            let rows = top..size.min(top + height);
            values.iter_mut().for_each(Vec::clear);
            if let Some(([truth, _], [estimate, _])) = sparse {
                for row in rows {
                    let most = truth.rows.of(row).len() + estimate.rows.of(row).len();
                    values.iter_mut().try_for_each(|values| values.make_room(most))?;
                    truth.merge_row(estimate, row, |column, cells| {
                        for side in (0..2).filter(|_| column as usize > row) {
                            values[side].push(
                                cells[side] * factors[side][row] * factors[side][column as usize],
                            );
                        }
                    });
                }
            } else {
                for ((operand, values), factors) in operands.iter().zip(&mut *values).zip(&factors)
                {
                    cells.clear();
                    cells.try_resize(rows.len() * size, 0.0)?;
                    values.make_room(cells.len())?;
                    operand.copy_rows(top, cells, size);
                    for (row, cells) in rows.clone().zip(cells.chunks_exact(size)) {
                        let later = cells[row + 1..].iter().zip(&factors[row + 1..]);
                        values.extend(later.map(|(cell, factor)| cell * factors[row] * factor));
                    }
                }
            }
            Ok(Moments::of(values.each_mut().map(Vec::as_mut_slice)))
        },
    )?;
    let stored = parts.into_iter().fold(Moments::default(), Moments::merge);
    let zeros = Moments {
        count: (size * size.saturating_sub(1) / 2) as f64 - stored.count,
        ..Moments::default()
    };
    let [first, second, both] = stored.merge(zeros).products;
    let spread = if first == second { first } else { first.sqrt() * second.sqrt() };
    Ok(Some((sign * other_sign * both / spread).clamp(-1.0, 1.0)))
}
