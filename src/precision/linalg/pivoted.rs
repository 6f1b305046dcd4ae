//! Dense LU with row pivoting, for a matrix whose skew part far outweighs its symmetric part.

use super::Square;
use crate::error::Result;
use crate::runtime::{interrupt::abandonable, memory};
use faer::linalg::solvers::Solve;

/// log |det matrix|, and matrix⁻¹ times `right`.
pub fn pivoted_solve(matrix: Square, mut right: Option<Square>) -> Result<(f64, Option<Square>)> {
    let size = matrix.size();
    memory::require(24 * size * size, "the factorisation")?;
    abandonable(size > 1000, move || {
        let factors = matrix.view().partial_piv_lu();
        right.iter_mut().for_each(|right| factors.solve_in_place(right.view_mut()));
        ((0..size).map(|at| factors.U()[(at, at)].abs().ln()).sum(), right)
    })
}
