//! The direct way to the spectral norm.

use super::{Square, scratch};
use crate::error::{Error, Result};
use crate::runtime::{interrupt::abandonable, memory, simd::largest_magnitude};
use faer::dyn_stack::MemStack;
use faer::linalg::evd::{ComputeEigenvectors, self_adjoint_evd, self_adjoint_evd_scratch};
use faer::linalg::matmul::matmul;
use faer::{Accum, ColMut, MatRef, Par, unzip, zip};

/// Up to this size nalgebra finds eigenvalues sooner than faer.
const NALGEBRA_SIZE: usize = 16;

/// Of the square matrix `cells` times `shrink`, by a dense symmetric eigensolver.
pub fn largest_singular_value(
    cells: &[f64],
    size: usize,
    stride: usize,
    shrink: f64,
) -> Result<f64> {
    let given = MatRef::from_column_major_slice_with_stride(cells, size, size, stride);
    let (is_symmetric, mut matrix) = (given == given.transpose(), Square::zeros(size, false)?);
    zip!(matrix.view_mut(), given).for_each(|unzip!(cell, given)| *cell = given * shrink);
    let mut gram = (!is_symmetric).then(|| Square::zeros(size, false)).transpose()?;
    let need = self_adjoint_evd_scratch::<f64>(
        size,
        ComputeEigenvectors::No,
        Par::Seq,
        Default::default(),
    );
    let (mut buffer, mut values) = (scratch(need)?, memory::zeros(size)?);
    let top = abandonable(size > 1000, move || {
        super::prepare_thread()?;
        if let Some(gram) = &mut gram {
            matmul(
                gram.view_mut(),
                Accum::Replace,
                matrix.view().transpose(),
                matrix.view(),
                1.0,
                Par::Seq,
            );
        }
        let matrix = gram.as_ref().unwrap_or(&matrix).view();
        if size <= NALGEBRA_SIZE {
            let matrix =
                nalgebra::DMatrix::from_fn(size, size, |row, column| matrix[(row, column)]);
            let eigen =
                matrix.try_symmetric_eigen(f64::EPSILON, 100 * size).ok_or(Error::NoConvergence)?;
            return Ok(largest_magnitude(eigen.eigenvalues.as_slice()));
        }
        let (found, stack) = (ColMut::from_slice_mut(&mut values), MemStack::new(&mut buffer));
        self_adjoint_evd(
            matrix,
            found.as_diagonal_mut(),
            None,
            Par::Seq,
            stack,
            Default::default(),
        )
        .map_err(|_| Error::NoConvergence)?;
        Ok(largest_magnitude(&values))
    })??;
    Ok(if is_symmetric { top } else { top.sqrt() })
}
