//! Square matrices as users hand them over: dense in any type and layout, or sparse.

mod bits;
mod dense;
mod lists;
mod noise;
mod pack;
mod sparse;

pub use bits::Bits;
pub use dense::{Dense, Number};
pub use lists::Lists;
pub use noise::{Noise, is_hollow};
pub use pack::Packed;
pub use sparse::{Layout, Sparse};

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

    /// As a precision matrix has, and no matrix of endpoint codes.
    pub fn has_positive_diagonal(&self) -> bool {
        (0..self.size()).all(|node| self.get(node, node) > 0.0)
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
