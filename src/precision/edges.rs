//! Which pairs of a precision matrix are edges.

use super::operand::{Cells, Operand};
use crate::error::Result;
use crate::graph::{Edge, Graph, Reading};
use crate::matrix::Matrix;
use crate::runtime::parallel;
use crate::structure::{Confusion, PairTable};

/// A cell below this share of the geometric mean of its two diagonal cells is rounding noise.
const NOISE: f64 = 1e-10;

#[derive(Clone, Copy, PartialEq)]
pub enum EdgeRule {
    /// Either cell is more than rounding noise.
    AboveNoise,
    /// Either cell's magnitude is above this.
    Above(f64),
    /// The cell above the diagonal is not exactly zero, as in grasps.
    UpperNonzero,
}

pub fn compare(operands: [&Operand; 2], rules: [EdgeRule; 2]) -> Result<Confusion> {
    let sides = [(operands[0], rules[0]), (operands[1], rules[1])];
    let is_large = operands
        .iter()
        .all(|operand| operand.sparse().is_some_and(|[rows, _]| rows.count() > 5_000));
    let [truth, estimate] =
        parallel::both(is_large, sides, |(operand, rule)| graph(operand, rule))?;
    let is_edge = |edge: Edge| {
        if rules[0] == EdgeRule::UpperNonzero { edge.cells()[0] } else { edge.exists() }
    };
    let mut confusion = Confusion::default();
    for (truth, estimate, count) in PairTable::new(&truth, &estimate)?.entries() {
        confusion.add(is_edge(truth), is_edge(estimate), count);
    }
    Ok(confusion)
}

fn graph(operand: &Operand, rule: EdgeRule) -> Result<Graph> {
    let threshold = if let EdgeRule::Above(threshold) = rule { threshold } else { 0.0 };
    let reading = Reading { threshold: Some(threshold), ..Reading::WEIGHTS };
    let roots = || operand.diagonal.iter().map(|cell| cell.abs().sqrt()).collect::<Vec<_>>();
    let is_signal = |roots: &[f64], (row, column, value): (usize, usize, f64)| {
        value.abs() >= NOISE * (roots[row] * roots[column])
    };
    match (&operand.cells, rule) {
        (Cells::Sparse { rows, .. }, EdgeRule::AboveNoise) => {
            let roots = roots();
            Graph::from_cells(rows, &reading, |cell| is_signal(&roots, cell), "the matrix")
        }
        (Cells::Sparse { rows, .. }, _) => {
            Graph::read(&Matrix::Sparse(rows), &reading, "the matrix")
        }
        (Cells::Dense(dense, nonzero), EdgeRule::AboveNoise) => {
            // Only cells that the largest diagonal cell could turn into noise need a closer look.
            let roots = roots();
            let largest = roots.iter().fold(0.0, |largest: f64, &root| largest.max(root));
            let mut clear = dense.pack(NOISE * (largest * largest), "the matrix")?;
            if clear.count < nonzero.count {
                nonzero.bits.for_each(|row, column| {
                    if !clear.bits.get(row, column)
                        && is_signal(&roots, (row, column, dense.get(row, column)))
                    {
                        clear.bits.set(row, column);
                        clear.count += 1;
                    }
                });
            }
            Ok(Graph::from_bits(clear.bits, clear.count))
        }
        (Cells::Dense(_, nonzero), _) if threshold == 0.0 => {
            Ok(Graph::from_bits(nonzero.bits.clone(), nonzero.count))
        }
        (Cells::Dense(dense, _), _) => Graph::read(&Matrix::Dense(*dense), &reading, "the matrix"),
    }
}
