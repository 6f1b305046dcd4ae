//! Loading a dense matrix, which is all tail, for factoring.

use crate::error::Result;
use crate::matrix::Dense;
use crate::precision::linalg::Square;
use crate::precision::operand::ROUNDING;
use crate::runtime::memory;
use crate::runtime::{parallel, simd};

const TILE: usize = 64;

/// Copies the matrix, or the lower triangle of its symmetric part. Tells whether it was found to
/// be symmetric to rounding, given the roots of its diagonal.
pub fn load(dense: &Dense, roots: &[f64], symmetrise: bool, tail: &mut Square) -> Result<bool> {
    let size = dense.size();
    let side = TILE.min(size);
    // The tail is stored by columns. The symmetric part may be read whichever way is quicker.
    let lines = if symmetrise && !dense.is_column_major() { *dense } else { dense.transposed() };
    let (columns, stride) = tail.columns_mut();
    let groups = columns.chunks_mut(TILE * stride).zip((0..).step_by(TILE));
    let workspace = || memory::zeros(side * side);
    let verdicts =
        parallel::map_with(size >= 400, groups, workspace, |mirrors, (group, first)| {
            let height = group.len() / stride;
            if !symmetrise {
                lines.copy_rows(first, height, group, stride);
                return Ok(false);
            }
            let mut symmetric = true;
            for start in (first..size).step_by(TILE) {
                let width = TILE.min(size - start);
                lines.copy_block((first, start), (height, width), &mut group[start..], stride);
                lines.transposed().copy_block((first, start), (height, width), mirrors, width);
                let lines = group[start..].chunks_mut(stride).zip(mirrors.chunks_exact(width));
                simd::dispatch(
                    #[inline(always)]
                    |_| {
                        for ((cells, mirrors), root) in lines.zip(&roots[first..first + height]) {
                            let mut agree = true;
                            for ((cell, mirror), other_root) in
                                cells.iter_mut().zip(mirrors).zip(&roots[start..])
                            {
                                agree &= (*cell - mirror).abs() <= ROUNDING * root * other_root;
                                *cell += 0.5 * (mirror - *cell);
                            }
                            symmetric &= agree;
                        }
                    },
                );
            }
            Ok(symmetric)
        })?;
    Ok(verdicts.into_iter().all(|symmetric| symmetric))
}
