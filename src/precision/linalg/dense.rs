//! A dense factor, and solving with it.

use super::panel::{self, BLOCK};
use crate::error::Result;
use crate::runtime::memory::Floats;
use crate::runtime::{parallel, simd};
use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place, solve_upper_triangular_in_place,
};
use faer::reborrow::ReborrowMut;
use faer::{MatMut, MatRef, Par};

/// A dense matrix by columns that is factored in place as L·U, where the two triangles share
/// their diagonal. If it is `symmetric`, only the lower triangle is used, and U = Lᵀ.
pub struct Square {
    cells: Floats,
    size: usize,
    stride: usize,
    symmetric: bool,
}

impl Square {
    pub fn zeros(size: usize, symmetric: bool) -> Result<Self> {
        // Columns a large power of two apart would compete for the same cache sets.
        let stride = size.next_multiple_of(8)
            + if size.next_multiple_of(8).is_multiple_of(128) { 8 } else { 0 };
        // Once columns span many small pages, the unused triangle need not take any memory.
        let allocate =
            if symmetric && size > 5000 { Floats::zeros_partly_used } else { Floats::zeros };
        Ok(Self { cells: allocate(size * stride)?, size, stride, symmetric })
    }

    pub fn size(&self) -> usize {
        self.size
    }

    #[inline(always)]
    pub fn at(&mut self, row: usize, column: usize) -> &mut f64 {
        &mut self.cells[column * self.stride + row]
    }

    pub fn diagonal(&self) -> impl Iterator<Item = f64> {
        self.cells.iter().step_by(self.stride + 1).copied()
    }

    /// The cells, and how far apart the columns start.
    pub fn columns_mut(&mut self) -> (&mut [f64], usize) {
        (&mut self.cells, self.stride.max(1))
    }

    pub fn view(&self) -> MatRef<'_, f64> {
        MatRef::from_column_major_slice_with_stride(&self.cells, self.size, self.size, self.stride)
    }

    pub fn view_mut(&mut self) -> MatMut<'_, f64> {
        MatMut::from_column_major_slice_with_stride_mut(
            &mut self.cells,
            self.size,
            self.size,
            self.stride,
        )
    }

    /// With no pivoting. Returns the row of the first pivot that is not positive, if any.
    pub fn factor(&mut self) -> Result<Option<usize>> {
        let symmetric = self.symmetric;
        panel::factor(self.view_mut(), symmetric)
    }

    /// The sum of the squares below the diagonal of L⁻¹M, where L and M are the Cholesky factors
    /// in `self` and `other`. A column of the product is zero above the diagonal, as M's is.
    pub fn squares_below(&self, mut other: Self) -> Result<f64> {
        let (size, lower) = (self.size, self.view());
        let parts =
            parallel::map(size > BLOCK, panel::column_bands(other.view_mut()), |(first, band)| {
                super::prepare_thread()?;
                let mut band = band.subrows_mut(first, size - first);
                for column in 0..band.ncols() {
                    band.rb_mut().col_mut(column).subrows_mut(0, column).fill(0.0);
                }
                let triangle = lower.submatrix(first, first, size - first, size - first);
                solve_lower_triangular_in_place(triangle, band.rb_mut(), Par::Seq);
                let squares = |cells: &[f64]| {
                    simd::dispatch(
                        #[inline(always)]
                        |unit| unit.dot(cells, cells),
                    )
                };
                Ok(band
                    .col_iter_mut()
                    .enumerate()
                    .map(|(at, column)| squares(&panel::cells(column)[at + 1..]))
                    .sum::<f64>())
            })?;
        Ok(parts.into_iter().sum())
    }

    /// Solves with the trailing part of the factors that is as large as `block`.
    pub fn solve<const W: usize>(&self, block: &mut [[f64; W]]) -> Result<()> {
        super::prepare_thread()?;
        let (rows, skipped) = (block.len(), self.size - block.len());
        let factors = self.view().submatrix(skipped, skipped, rows, rows);
        let mut block = MatMut::from_row_major_slice_mut(block.as_flattened_mut(), rows, W);
        solve_lower_triangular_in_place(factors, block.rb_mut(), Par::Seq);
        solve_upper_triangular_in_place(
            if self.symmetric { factors.transpose() } else { factors },
            block,
            Par::Seq,
        );
        Ok(())
    }
}
