//! Square matrices as users hand them over: dense in any type and layout, or sparse.

mod bits;
mod dense;
mod divisor;
pub mod lanes;
mod lists;
mod noise;
mod pack;
mod sparse;

pub use bits::Bits;
pub(crate) use dense::with_view;
pub use dense::{Dense, Number};
pub use divisor::Divisor;
pub use lists::Lists;
pub use noise::{Noise, is_hollow};
pub use pack::{Flat, Packed};
pub use sparse::{Layout, Sparse};

use crate::error::{Fault, Result};
use std::ops::ControlFlow::{Break, Continue};

/// The side of the largest dense matrix: 10¹⁰ cells.
pub const MAX_DENSE_NODES: usize = 100_000;
/// A node and an edge's marks must fit 32 bits together.
pub const MAX_NODES: usize = 100_000_000;
/// Offsets into a list of edges are 32 bits, and an edge may be listed at both of its ends.
pub const MAX_EDGES: usize = 2_000_000_000;

#[derive(Clone, Copy)]
pub enum Matrix<'a> {
    Dense(Dense<'a>),
    Sparse(&'a Sparse),
}

impl Matrix<'_> {
    pub fn size(&self) -> usize {
        match self {
            Self::Dense(dense) => dense.size(),
            Self::Sparse(sparse) => sparse.size(),
        }
    }

    pub fn get(&self, row: usize, column: usize) -> f64 {
        match self {
            Self::Dense(dense) => dense.get(row, column),
            Self::Sparse(sparse) => sparse.get(row, column),
        }
    }

    /// How many cells it stores.
    pub fn stored(&self) -> usize {
        match self {
            Self::Dense(dense) => dense.cells(),
            Self::Sparse(sparse) => sparse.count(),
        }
    }

    /// As a precision matrix has, and no matrix of endpoint codes.
    pub fn has_positive_diagonal(&self) -> bool {
        (0..self.size()).all(|node| self.get(node, node) > 0.0)
    }

    /// Fails on causal-learn's codes, which make no sense as weights or scores: each cell is a
    /// mark that faces another, and some tail faces an arrowhead. `nonzero` is of a dense matrix.
    pub fn check_no_marks(&self, nonzero: Option<&Bits>, argument: &str) -> Result<()> {
        let mut tail = None;
        let mut watch = |row: usize, column: usize| {
            let [cell, mirror] = [self.get(row, column), self.get(column, row)];
            tail = tail.or((cell == -1.0 && mirror == 1.0).then_some((row, column, cell)));
            let is_mark = row != column && mirror != 0.0 && [-1.0, 1.0, 2.0].contains(&cell);
            if is_mark { Continue(()) } else { Break(()) }
        };
        let are_marks = match (self, nonzero) {
            (Self::Sparse(sparse), _) => {
                sparse.cells().try_for_each(|cell| watch(cell.0, cell.1)).is_continue()
            }
            (_, Some(bits)) => bits.try_for_each(watch).is_none(),
            (Self::Dense(dense), None) => {
                dense.pack(0.0, argument)?.bits.try_for_each(watch).is_none()
            }
        };
        tail.filter(|_| are_marks)
            .map_or(Ok(()), |cell| Err(Fault::EndpointMarks(cell).of(argument)))
    }

    /// Whether its values were float32, or narrower.
    pub fn is_single(&self) -> bool {
        matches!(self, Self::Dense(Dense::F32(_)) | Self::Sparse(Sparse { is_single: true, .. }))
    }

    /// Roughly the nanoseconds that reading it takes.
    pub fn cost(&self) -> usize {
        match self {
            Self::Dense(dense) => dense.bytes() / 32,
            Self::Sparse(sparse) => 4 * sparse.size() + 16 * sparse.count(),
        }
    }
}
