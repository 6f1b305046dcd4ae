//! One precision matrix, checked, in the form that suits its pattern.

use crate::error::{Cell, Result};
use crate::matrix::{Dense, Matrix, Packed, Sparse};
use crate::runtime::memory::{self, Either};

/// Up to this size, dense methods win whatever the pattern.
const ALWAYS_DENSE: usize = 64;
/// An array with a smaller share of non-zero cells is treated as sparse.
const SPARSE_SHARE: f64 = 0.15;

/// Cells and their mirrors that agree to this share of their diagonal cells' geometric mean differ
/// by no more than a factorisation's own rounding.
pub const ROUNDING: f64 = 4e-15;

pub enum Cells<'a> {
    Dense(Dense<'a>, Packed),
    Sparse {
        rows: Either<'a, Sparse>,
        /// The transpose, where it differs.
        columns: Option<Sparse>,
    },
}

pub struct Operand<'a> {
    pub cells: Cells<'a>,
    pub diagonal: Vec<f64>,
    /// Only then may a d × d workspace be taken for granted.
    pub arrived_dense: bool,
    is_single: bool,
}

impl<'a> Operand<'a> {
    pub fn new(matrix: Matrix<'a>, name: &str) -> Result<Self> {
        let size = matrix.size();
        let cells = match matrix {
            Matrix::Sparse(sparse) => Cells::sparse(Either::Borrowed(sparse))?,
            Matrix::Dense(dense) => {
                let nonzero = dense.pack(0.0, name)?;
                if size > ALWAYS_DENSE
                    && (nonzero.count as f64) < SPARSE_SHARE * (size * size) as f64
                {
                    Cells::sparse(Either::Owned(Sparse::gather(&dense, &nonzero)?))?
                } else {
                    Cells::Dense(dense, nonzero)
                }
            }
        };
        Ok(Self {
            cells,
            diagonal: memory::collect((0..size).map(|node| matrix.get(node, node)))?,
            arrived_dense: matches!(matrix, Matrix::Dense(_)),
            is_single: matrix.is_single(),
        })
    }

    /// Of the cells on the diagonal.
    pub fn roots(&self) -> Result<Vec<f64>> {
        memory::collect(self.diagonal.iter().map(|cell| cell.sqrt()))
    }

    pub fn size(&self) -> usize {
        self.diagonal.len()
    }

    pub fn matrix(&self) -> Matrix<'_> {
        match &self.cells {
            Cells::Dense(dense, _) => Matrix::Dense(*dense),
            Cells::Sparse { rows, .. } => Matrix::Sparse(rows),
        }
    }

    /// Scaled to a unit diagonal, an eigenvalue below this could be rounding's work: that of the
    /// factorisation, or that of the cells themselves.
    pub fn singular_below(&self) -> f64 {
        let of_cells = if self.is_single { 2.0 * f64::from(f32::EPSILON) } else { 0.0 };
        of_cells + 4.0 * f64::EPSILON * (self.size() as f64).sqrt()
    }

    /// Of a sparse matrix, given the roots of its diagonal.
    pub fn is_nearly_symmetric(&self, roots: &[f64]) -> Result<bool> {
        let Cells::Sparse { rows, columns: Some(columns) } = &self.cells else { return Ok(true) };
        let is_rounding =
            |(row, column, gap): Cell| gap.abs() <= ROUNDING * roots[row] * roots[column];
        Ok(rows.combine(columns, |cell, mirror| cell - mirror)?.cells().all(is_rounding))
    }

    pub fn is_sparse(&self) -> bool {
        matches!(self.cells, Cells::Sparse { .. })
    }

    /// How many of the two in `sparse` differ.
    pub fn sides(&self) -> usize {
        1 + usize::from(matches!(self.cells, Cells::Sparse { columns: Some(_), .. }))
    }

    /// The matrix by rows and by columns, if it is sparse.
    pub fn sparse(&self) -> Option<[&Sparse; 2]> {
        let Cells::Sparse { rows, columns } = &self.cells else { return None };
        Some([rows, columns.as_ref().unwrap_or(rows)])
    }

    /// Copies whole rows, from `first` on, to zeroed rows that start `stride` apart.
    pub fn copy_rows(&self, first: usize, target: &mut [f64], stride: usize) {
        match &self.cells {
            Cells::Dense(dense, _) => dense.copy_rows(first, target.len() / stride, target, stride),
            Cells::Sparse { rows, .. } => {
                for (row, target) in (first..).zip(target.chunks_exact_mut(stride)) {
                    rows.rows
                        .of(row)
                        .iter()
                        .for_each(|&(column, value)| target[column as usize] = value);
                }
            }
        }
    }
}

impl<'a> Cells<'a> {
    fn sparse(rows: Either<'a, Sparse>) -> Result<Self> {
        let columns = Some(rows.transposed()?).filter(|columns| columns.rows != rows.rows);
        Ok(Self::Sparse { rows, columns })
    }
}
