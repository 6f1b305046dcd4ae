//! A = L·U in a fill-reducing order: a sparse *head* of columns, then a dense *tail*.
//!
//! A dense matrix is all tail and a band nearly all head, so one factor serves every input. U = Lᵀ
//! when A is symmetric. A is positive definite when its symmetric part is, to working precision.

mod head;
mod inverse;
mod plan;
mod tail;

pub use inverse::Inverse;
pub use plan::Plan;

use super::determinant::Determinant;
use super::linalg::Square;
use super::operand::{Cells, Operand};
use super::probe::scattered;
use crate::error::Result;
use crate::runtime::memory;
use crate::runtime::simd::Unit;
use head::Head;

/// A factor, or the row at which the matrix failed to be positive definite, if there is one.
pub type Factored = std::result::Result<Factor, Option<usize>>;

pub struct Factor {
    /// Where each node's row is in the factor.
    pub places: Vec<u32>,
    pub determinant: Determinant,
    head: Head,
    tail: Square,
}

impl Factor {
    pub fn new(operand: &Operand, plan: Plan) -> Result<Factored> {
        if let Some(row) = operand.diagonal.iter().position(|&cell| cell <= 0.0) {
            return Ok(Err(Some(row)));
        }
        let roots = operand.roots()?;
        let attempt = |symmetrise: bool| -> Result<Factored> {
            let mut tail = Square::zeros(operand.size() - plan.head, symmetrise)?;
            let (head, symmetric) = match (&operand.cells, operand.sparse()) {
                (Cells::Dense(dense, _), _) => {
                    (Ok(Head::empty()?), tail::load(dense, &roots, symmetrise, &mut tail)?)
                }
                (_, sides) => {
                    let sides = sides.expect("a matrix that is not dense is sparse");
                    (
                        Head::eliminate(sides, &plan, symmetrise, &mut tail)?,
                        operand.is_nearly_symmetric(&roots)?,
                    )
                }
            };
            let failure = |place: usize| Ok(Err(Some(plan.nodes[place] as usize)));
            let head = match head {
                Ok(head) => head,
                Err(place) => return failure(place),
            };
            if let Some(row) = tail.factor()? {
                return failure(plan.head + row);
            }
            let pivots = head.pivots.iter().copied().chain(tail.diagonal());
            let mut determinant = Determinant { symmetric, ..Determinant::ONE };
            pivots
                .zip(&plan.nodes)
                .for_each(|(pivot, &node)| determinant.include(pivot, roots[node as usize]));
            Ok(Ok(Self { places: memory::copy(&plan.places)?, determinant, head, tail }))
        };
        let mut factor = match attempt(true)? {
            Ok(factor) => factor,
            failure => return Ok(failure),
        };
        let Some(sensitivity) = factor.probe(&roots, operand.singular_below())? else {
            return Ok(Err(None));
        };
        if !factor.determinant.symmetric {
            drop(factor);
            factor = match attempt(false)? {
                Ok(factor) => factor,
                // The symmetric part is definite, so only rounding can have done this.
                Err(_) => match attempt(true)? {
                    Ok(factor) => Self { determinant: factor.determinant.spoilt(), ..factor },
                    failure => return Ok(failure),
                },
            };
        }
        factor.determinant.sensitivity = factor.determinant.sensitivity.max(sensitivity);
        Ok(Ok(factor))
    }

    /// About the trace of the inverse, scaled to a unit diagonal; `None` if an eigenvalue is below
    /// `least`. Rounding can leave every pivot of a singular matrix well above zero, but inverse
    /// iteration finds the tiny eigenvalue that they hide.
    fn probe(&self, roots: &[f64], least: f64) -> Result<Option<f64>> {
        let size = roots.len();
        let mut vector = memory::collect((0..size as u64).map(scattered))?;
        let mut block = memory::filled([0.0], size)?;
        let mut length = (size as f64).sqrt();
        let mut grow = || -> Result<f64> {
            (0..size).for_each(|node| {
                block[self.places[node] as usize] = [vector[node] / length * roots[node]]
            });
            self.solve(&mut block)?;
            (0..size)
                .for_each(|node| vector[node] = block[self.places[node] as usize][0] * roots[node]);
            length = vector.iter().map(|entry| entry * entry).sum::<f64>().sqrt();
            Ok(length)
        };
        let first = grow()?;
        if (0.0..1e3).contains(&first) {
            return Ok(Some(first * (size as f64).sqrt()));
        }
        let last = grow()?.max(grow()?);
        Ok((0.0..1.0 / least).contains(&last).then_some(last.max(first * (size as f64).sqrt())))
    }

    /// The dense factor, if that is all there is.
    pub fn whole(&self) -> Option<&Square> {
        let is_in_order = self.places.iter().copied().eq(0..self.places.len() as u32);
        (self.head.pivots.is_empty() && is_in_order && self.determinant.symmetric)
            .then_some(&self.tail)
    }

    pub fn into_tail(self) -> Square {
        self.tail
    }

    /// Replaces `block`, whose rows are in the factor's order, by A⁻¹ times it.
    pub fn solve<const W: usize>(&self, block: &mut [[f64; W]]) -> Result<()> {
        self.head.forward(0..block.len(), block);
        self.tail.solve(&mut block[self.head.pivots.len()..])?;
        self.head.backward(block);
        Ok(())
    }

    pub fn tail_size(&self) -> usize {
        self.tail.size()
    }

    /// Nanoseconds to solve for d columns.
    pub fn solve_cost(&self) -> f64 {
        let size = self.places.len();
        size as f64 * plan::solve_cost(self.head.count() as f64, self.tail.size() as f64)
    }

    /// Whether forming the inverse and multiplying it by `count` entries beats solving.
    pub fn prefers_inverse(&self, count: usize) -> bool {
        let (size, tail) = (self.places.len() as f64, self.tail.size() as f64);
        let head_and_product =
            size * plan::solve_cost(self.head.count() as f64 * 0.75 + count as f64 / 2.0, 0.0);
        let inverse =
            head_and_product + tail / 3.0 * plan::solve_cost(0.0, tail) + 0.6 * size * size;
        self.determinant.symmetric && inverse < self.solve_cost()
    }
}

/// The sum of `value · block[row]` over the entries: the inner loop of every sparse product.
#[inline(always)]
pub fn gather<const W: usize>(unit: Unit, entries: &[(u32, f64)], block: &[[f64; W]]) -> [f64; W] {
    let mut sum = [0.0; W];
    for &(row, value) in entries {
        let row = &block[row as usize];
        for lane in 0..W {
            sum[lane] = unit.mul_add(value, row[lane], sum[lane]);
        }
    }
    sum
}

/// One step of a triangular solve. Adding and taking away `tiny` rounds off the entries of a
/// decaying inverse before they turn subnormal, which many processors are very slow at.
#[inline(always)]
fn substitute<const W: usize>(
    unit: Unit,
    entries: &[(u32, f64)],
    row: usize,
    scale: f64,
    tiny: f64,
    block: &mut [[f64; W]],
) {
    let known = gather(unit, entries, block);
    let row = &mut block[row];
    for lane in 0..W {
        row[lane] = unit.mul_add(row[lane] - known[lane], scale, tiny) - tiny;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::{Dense, Matrix};
    use ndarray::Array2;

    /// 2 + `shift` on the diagonal, −1 below it and −1 + `skew` above it.
    fn band(size: usize, shift: f64, skew: f64) -> Array2<f64> {
        Array2::from_shape_fn((size, size), |(row, column)| match column as i64 - row as i64 {
            0 => 2.0 + shift,
            -1 => -1.0,
            1 => skew - 1.0,
            _ => 0.0,
        })
    }

    fn factor(matrix: &Array2<f64>) -> Factored {
        let operand = Operand::new(Matrix::Dense(Dense::F64(matrix.view())), "").unwrap();
        Factor::new(&operand, Plan::new(&operand, 0).unwrap()).unwrap()
    }

    fn assert_solves(matrix: &Array2<f64>) {
        let (factor, size) = (factor(matrix).unwrap(), matrix.nrows());
        let wanted = ndarray::Array1::from_shape_fn(size, |at| scattered(at as u64));
        let mut block = vec![[0.0]; size];
        for (row, &place) in matrix.rows().into_iter().zip(&factor.places) {
            block[place as usize] = [(&row * &wanted).sum()];
        }
        factor.solve(&mut block).unwrap();
        for (wanted, &place) in wanted.iter().zip(&factor.places) {
            assert!((block[place as usize][0] - wanted).abs() < 1e-12);
        }
    }

    #[test]
    fn a_symmetric_factor_solves_whether_dense_or_sparse() {
        [1, 40, 300].into_iter().for_each(|size| assert_solves(&band(size, 0.5, 0.0)));
    }

    #[test]
    fn an_asymmetric_factor_solves_whether_dense_or_sparse() {
        [2, 40, 300].into_iter().for_each(|size| assert_solves(&band(size, 0.5, 0.3)));
    }

    #[test]
    fn the_second_difference_has_the_determinant_size_plus_one() {
        for size in [5, 300] {
            let [band, unit] = [band(size, 0.0, 0.0), Array2::eye(size)]
                .map(|matrix| factor(&matrix).unwrap().determinant);
            assert!((band.log_ratio(&unit) - (size as f64 + 1.0).ln()).abs() < 1e-10);
        }
    }

    #[test]
    fn an_indefinite_matrix_names_the_row_that_fails() {
        assert_eq!(factor(&ndarray::array![[1.0, 2.0], [2.0, 1.0]]).err(), Some(Some(1)));
        assert!(factor(&band(300, -0.01, 0.0)).is_err());
    }

    #[test]
    fn a_laplacian_is_singular() {
        let mut laplacian = band(200, 0.0, 0.0);
        (laplacian[[0, 0]], laplacian[[199, 199]]) = (1.0, 1.0);
        assert!(factor(&(laplacian * 0.1)).is_err());
    }
}
