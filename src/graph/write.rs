//! A graph as a matrix in one of the codings.

use super::{Coding, Edge, Graph};
use crate::error::{Fault, Result, check_limit};
use crate::matrix::MAX_DENSE_NODES;
use crate::runtime::memory;
use strum::VariantArray;

impl Graph {
    /// Adds `weight` to the cells that its 0/1 matrix has set, in a matrix stored row after row.
    pub fn add_to_cells(&self, weight: f64, sums: &mut [f64]) {
        let size = self.size();
        self.for_each_cell(|row, column| sums[row * size + column] += weight);
    }

    /// Row after row. A self-loop is a 1.
    pub fn to_matrix(&self, coding: Coding) -> Result<Vec<i8>> {
        let size = self.size();
        check_limit(|| "the size of a dense matrix".into(), size, MAX_DENSE_NODES)?;
        let spellings: [_; Edge::COUNT] =
            std::array::from_fn(|at| coding.encode(Edge::from_index(at)));
        let (mut cells, mut misfit) = (memory::untouched_zeros(size * size)?, None);
        self.for_each_edge(|low, high, edge| match spellings[edge.index()] {
            Some(pair) => [cells[low * size + high], cells[high * size + low]] = pair,
            None => misfit = misfit.or(Some((low, edge, high))),
        });
        if let Some((low, edge, high)) = misfit {
            let other = Coding::VARIANTS.iter().find(|other| other.encode(edge).is_some());
            let names = [coding, *other.expect("some coding holds each edge")].map(Into::into);
            return Err(Fault::NoCode((low, edge.symbol(), high), names).of("the graph"));
        }
        self.loops.iter().for_each(|&node| cells[node as usize * (size + 1)] = 1);
        Ok(cells)
    }
}
