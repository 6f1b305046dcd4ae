//! One precision matrix, checked, in the form that suits its pattern.

use crate::error::Result;
use crate::matrix::{Dense, Matrix, Packed, Sparse};
use std::borrow::Cow;

/// Up to this size, dense methods win whatever the pattern.
const ALWAYS_DENSE: usize = 64;
/// An array with a smaller share of non-zero cells is treated as sparse.
const SPARSE_SHARE: f64 = 0.15;

pub enum Cells<'a> {
    Dense(Dense<'a>, Packed),
    Sparse {
        rows: Cow<'a, Sparse>,
        /// The transpose, where it differs.
        columns: Option<Sparse>,
    },
}

pub struct Operand<'a> {
    pub cells: Cells<'a>,
    pub diagonal: Vec<f64>,
    /// Only then may a d × d workspace be taken for granted.
    pub arrived_dense: bool,
}

impl<'a> Operand<'a> {
    pub fn new(matrix: Matrix<'a>, name: &str) -> Result<Self> {
        let size = matrix.size();
        let cells = match matrix {
            Matrix::Sparse(sparse) => Cells::sparse(Cow::Borrowed(sparse))?,
            Matrix::Dense(dense) => {
                let nonzero = dense.pack(0.0, name)?;
                if size > ALWAYS_DENSE
                    && (nonzero.count as f64) < SPARSE_SHARE * (size * size) as f64
                {
                    Cells::sparse(Cow::Owned(Sparse::gather(&dense, &nonzero)?))?
                } else {
                    Cells::Dense(dense, nonzero)
                }
            }
        };
        crate::runtime::memory::require(8 * size, "a diagonal")?;
        Ok(Self {
            cells,
            diagonal: (0..size).map(|node| matrix.get(node, node)).collect(),
            arrived_dense: matches!(matrix, Matrix::Dense(_)),
        })
    }

    pub fn size(&self) -> usize {
        self.diagonal.len()
    }

    pub fn is_sparse(&self) -> bool {
        matches!(self.cells, Cells::Sparse { .. })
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
    fn sparse(rows: Cow<'a, Sparse>) -> Result<Self> {
        let columns = Some(rows.transposed()?).filter(|columns| columns.rows != rows.rows);
        Ok(Self::Sparse { rows, columns })
    }
}
