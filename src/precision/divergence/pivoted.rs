//! Both losses by dense factors with row pivoting, where the skew part of T or E calls for it.

use super::Losses;
use crate::error::Result;
use crate::precision::difference::power_of_two_below;
use crate::precision::linalg::{Square, pivoted_solve};
use crate::precision::operand::Operand;
use crate::precision::sweep::near_identity;

/// `is_definite` says that of the estimate.
pub fn losses([truth, estimate]: [&Operand; 2], is_definite: bool) -> Result<Losses> {
    let size = truth.size();
    let scales =
        Vec::from_iter(truth.diagonal.iter().map(|cell| 1.0 / power_of_two_below(cell.sqrt())));
    let scaled = |cell: &dyn Fn(usize, usize) -> f64| {
        let mut matrix = Square::zeros(size, false)?;
        for (column, row) in (0..size).flat_map(|column| (0..size).map(move |row| (column, row))) {
            *matrix.at(row, column) = cell(row, column) * scales[row] * scales[column];
        }
        Ok(matrix)
    };
    let (real, estimated) = (truth.matrix(), estimate.matrix());
    let mut sides =
        vec![scaled(&|row, column| estimated.get(row, column) - real.get(row, column))?];
    // With a symmetric T, the skew part of D adds nothing to the trace but its rounding.
    let is_even = |row| (0..row).all(|column| real.get(row, column) == real.get(column, row));
    if is_definite && (0..size).all(is_even) {
        let mean = |row, column| estimated.get(row, column).midpoint(estimated.get(column, row));
        sides.push(scaled(&|row, column| mean(row, column) - real.get(row, column))?);
    }
    let (logarithm, mut solved) =
        pivoted_solve(scaled(&|row, column| real.get(row, column))?, sides)?;
    let trace: f64 = solved[solved.len() - 1].diagonal().sum();
    let product = &mut solved[0];
    let view = product.view();
    let squares = |column: usize| {
        (0..size)
            .map(|row| (view[(row, column)] * scales[row] / scales[column]).powi(2))
            .sum::<f64>()
    };
    let quadratic = (0..size).map(squares).sum();
    let kl = if !is_definite {
        None
    } else if view.norm_l2() < 0.5 {
        near_identity(product.view_mut(), size, false)?.map(|(kl, _)| kl)
    } else {
        let (estimated, _) =
            pivoted_solve(scaled(&|row, column| estimated.get(row, column))?, Vec::new())?;
        Some(trace - (estimated - logarithm))
    };
    Ok(Losses { kl, quadratic })
}
