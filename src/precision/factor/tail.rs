//! Loading a dense matrix, which is all tail, for factoring.

use super::ROUNDING;
use crate::error::Result;
use crate::matrix::Dense;
use crate::precision::linalg::Square;
use crate::runtime::parallel;
use ndarray::{ArrayViewMut2, s};

const TILE: usize = 64;

/// Copies the matrix, or the lower triangle of its symmetric part. Tells whether it was found to
/// be symmetric to rounding, given the roots of its diagonal.
pub fn load(dense: &Dense, roots: &[f64], symmetrise: bool, tail: &mut Square) -> Result<bool> {
    let size = dense.size();
    let side = TILE.min(size);
    // The tail is stored by columns. The symmetric part may be read whichever way is quicker.
    let lines = if symmetrise && !dense.is_column_major() { *dense } else { dense.transposed() };
    let groups = tail.column_groups(TILE).zip((0..).step_by(TILE));
    let verdicts = parallel::map_with(
        size >= 400,
        groups,
        || Ok(vec![0.0; side * side]),
        |mirrors, (mut group, first)| {
            let mut symmetric = symmetrise;
            for start in (if symmetrise { first } else { 0 }..size).step_by(TILE) {
                let mut tile = group.slice_mut(s![.., start..size.min(start + TILE)]);
                lines.copy_block((first, start), tile.view_mut());
                if symmetrise {
                    let (height, width) = tile.dim();
                    let mirrors = &mut mirrors[..height * width];
                    lines.transposed().copy_block(
                        (first, start),
                        ArrayViewMut2::from_shape((height, width), mirrors).expect("a tile"),
                    );
                    for ((cells, mirrors), root) in tile
                        .rows_mut()
                        .into_iter()
                        .zip(mirrors.chunks_exact(width))
                        .zip(&roots[first..])
                    {
                        let cells = cells.into_slice().expect("a column is contiguous");
                        for ((cell, mirror), other_root) in
                            cells.iter_mut().zip(mirrors).zip(&roots[start..])
                        {
                            symmetric &= (*cell - mirror).abs() <= ROUNDING * root * other_root;
                            *cell += 0.5 * (mirror - *cell);
                        }
                    }
                }
            }
            Ok(symmetric)
        },
    )?;
    Ok(verdicts.into_iter().all(|symmetric| symmetric))
}
