//! The direct way to the spectral norm.

use crate::error::{Error, Result};
use crate::runtime::{interrupt::abandonable, memory, simd::largest_magnitude};
use faer::Side;

/// Up to this size nalgebra finds eigenvalues sooner than faer.
const NALGEBRA_SIZE: usize = 16;

/// Of the square matrix `cells` times `shrink`, by a dense symmetric eigensolver.
pub fn largest_singular_value(
    cells: &[f64],
    size: usize,
    stride: usize,
    shrink: f64,
) -> Result<f64> {
    memory::require(16 * size * size, "the spectral norm")?;
    let scaled =
        faer::Mat::from_fn(size, size, |row, column| cells[column * stride + row] * shrink);
    let is_symmetric = scaled == scaled.transpose();
    let top = abandonable(size > 1000, move || {
        let matrix = if is_symmetric { scaled } else { gram(scaled) };
        if size <= NALGEBRA_SIZE {
            let matrix =
                nalgebra::DMatrix::from_fn(size, size, |row, column| matrix[(row, column)]);
            matrix
                .try_symmetric_eigen(f64::EPSILON, 100 * size)
                .map(|eigen| largest_magnitude(eigen.eigenvalues.as_slice()))
        } else {
            matrix
                .self_adjoint_eigenvalues(Side::Lower)
                .ok()
                .map(|values| largest_magnitude(&values))
        }
    })?;
    top.map(|top| if is_symmetric { top } else { top.sqrt() }).ok_or(Error::NoConvergence)
}

fn gram(matrix: faer::Mat<f64>) -> faer::Mat<f64> {
    matrix.transpose() * &matrix
}
