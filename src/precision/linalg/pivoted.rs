//! Dense LU with row pivoting, for a matrix whose skew part far outweighs its symmetric part.

use super::{Square, scratch};
use crate::error::Result;
use crate::runtime::{interrupt::abandonable, memory};
use faer::Par;
use faer::dyn_stack::MemStack;
use faer::linalg::lu::partial_pivoting::{factor, solve};

/// log |det matrix|, and matrix⁻¹ times each of the `sides`.
pub fn pivoted_solve(mut matrix: Square, mut sides: Vec<Square>) -> Result<(f64, Vec<Square>)> {
    let size = matrix.size();
    let factoring =
        factor::lu_in_place_scratch::<u32, f64>(size, size, Par::Seq, Default::default());
    let solving = solve::solve_in_place_scratch::<u32, f64>(size, size, Par::Seq);
    let mut buffer = scratch(factoring.or(solving))?;
    let (mut rows, mut places) = (memory::zeros::<u32>(size)?, memory::zeros(size)?);
    abandonable(size > 1000, move || {
        super::prepare_thread()?;
        let (stack, cells) = (MemStack::new(&mut buffer), matrix.view_mut());
        let (_, order) =
            factor::lu_in_place(cells, &mut rows, &mut places, Par::Seq, stack, Default::default());
        for side in &mut sides {
            solve::solve_in_place(
                matrix.view(),
                matrix.view(),
                order,
                side.view_mut(),
                Par::Seq,
                stack,
            );
        }
        Ok((matrix.diagonal().map(|pivot| pivot.abs().ln()).sum(), sides))
    })?
}
