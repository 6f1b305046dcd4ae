//! The norms of D = E − T that one pass over its cells gives.

use super::difference::{BLOCK, Difference, Entries, Norm, padded};
use super::operand::Operand;
use crate::error::Result;
use crate::runtime::memory::Grow;
use crate::runtime::{parallel, simd};

/// The largest column sum of |D|.
pub fn l1(difference: &Difference) -> f64 {
    let largest = match &difference.entries {
        Entries::Sparse(columns) => {
            let sum =
                |column| columns.rows.of(column).iter().map(|entry| entry.1.abs()).sum::<f64>();
            (0..columns.size()).map(sum).fold(0.0, f64::max)
        }
        Entries::Dense(cells) => {
            let mut sums = vec![0.0; padded(difference.size)];
            simd::dispatch(
                #[inline(always)]
                |_| {
                    for row in cells.chunks_exact(sums.len().max(1)) {
                        sums.iter_mut().zip(row).for_each(|(sum, cell)| *sum += cell.abs());
                    }
                },
            );
            simd::largest_magnitude(&sums)
        }
    };
    largest * difference.gain
}

/// The largest |D[i, j]|.
pub fn max(difference: &Difference) -> f64 {
    difference.norm.greatest * difference.gain
}

/// ‖D‖_F / ‖T‖_F.
pub fn relative_frobenius(difference: &Difference, truth: &Operand) -> Result<f64> {
    let size = truth.size();
    let norms = match truth.sparse() {
        Some([rows, _]) => Norm::of_blocks(rows).collect(),
        None => {
            let height = (BLOCK / size.max(1)).max(1);
            parallel::map_with(
                size >= 400,
                (0..size).step_by(height),
                || Ok(Vec::new()),
                |cells, first| {
                    cells.try_resize(height.min(size - first) * size, 0.0)?;
                    truth.copy_rows(first, cells, size);
                    Ok(Norm::of(cells))
                },
            )?
        }
    };
    Ok(difference.norm.over(norms.into_iter().fold(Norm::default(), Norm::merge)) * difference.gain)
}
