//! Which pairs of a precision matrix are edges, and how many of those in both have the wrong sign.

use super::operand::{Cells, Operand};
use crate::error::Result;
use crate::graph::{Edge, Graph, Reading};
use crate::matrix::Dense;
use crate::matrix::Packed;
use crate::runtime::{parallel, simd};
use crate::structure::{Confusion, PairTable};

const TILE: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum EdgeRule {
    /// Either cell is more than rounding noise.
    AboveNoise,
    /// Either cell's magnitude is above this.
    Above(f64),
    /// The cell above the diagonal is not exactly zero, as in grasps.
    UpperNonzero,
}

pub struct Edges {
    graphs: [Graph; 2],
    pub counts: Confusion,
}

impl Edges {
    pub fn new(operands: [&Operand; 2], rules: [EdgeRule; 2]) -> Result<Self> {
        let is_large =
            |operand: &&Operand| operand.sparse().is_some_and(|[rows, _]| rows.count() > 5_000);
        let graphs = parallel::both(operands.iter().all(is_large), [0, 1], |side| {
            graph(operands[side], rules[side])
        })?;
        let is_edge = |edge: Edge| {
            if rules[0] == EdgeRule::UpperNonzero { edge.cells()[0] } else { edge.exists() }
        };
        let mut counts = Confusion::default();
        for (truth, estimate, count) in PairTable::new(&graphs[0], &graphs[1])?.entries() {
            counts.add(is_edge(truth), is_edge(estimate), count);
        }
        Ok(Self { graphs, counts })
    }

    /// The true positives whose sign differs, each pair judged by its larger cell.
    pub fn wrong_signs(&self, operands: [&Operand; 2]) -> Result<u64> {
        let is_shared = |low, high| self.graphs.iter().all(|graph| graph.edge(low, high).exists());
        let fewer =
            &self.graphs[usize::from(self.graphs[1].edge_bound() < self.graphs[0].edge_bound())];
        if let [Cells::Dense(truth, _), Cells::Dense(estimate, _)] =
            operands.map(|operand| &operand.cells)
            && truth.size() > TILE
        {
            return wrong_in_tiles([truth, estimate], is_shared);
        }
        let mut count = 0;
        fewer.for_each_edge(|low, high, _| {
            let [truth, estimate] = operands.map(|operand| {
                let (matrix, cell) = (operand.matrix(), operand.matrix().get(low, high));
                is_negative(
                    cell,
                    if operand.is_sparse() && operand.sides() == 1 {
                        cell
                    } else {
                        matrix.get(high, low)
                    },
                )
            });
            count += u64::from(truth != estimate && is_shared(low, high));
        });
        Ok(count)
    }
}

#[inline(always)]
fn is_negative(upper: f64, lower: f64) -> bool {
    (if lower.abs() > upper.abs() { lower } else { upper }) < 0.0
}

fn wrong_in_tiles(
    matrices: [&Dense; 2],
    is_shared: impl Fn(usize, usize) -> bool + Sync,
) -> Result<u64> {
    let size = matrices[0].size();
    let workspace = || Ok(vec![[0.0; TILE]; 4 * TILE]);
    let counts =
        parallel::map_with(size > 400, (0..size).step_by(TILE), workspace, |tiles, top| {
            let mut count = 0;
            for left in (top..size).step_by(TILE) {
                let (height, width) = (TILE.min(size - top), TILE.min(size - left));
                let views = matrices.into_iter().flat_map(|matrix| [*matrix, matrix.transposed()]);
                for (view, tile) in views.zip(tiles.chunks_exact_mut(TILE)) {
                    view.copy_block((top, left), (height, width), tile.as_flattened_mut(), TILE);
                }
                for row in 0..height {
                    let [a, b, c, d] = [0, 1, 2, 3].map(|tile| &tiles[tile * TILE + row]);
                    let differ = simd::dispatch(
                        #[inline(always)]
                        |unit| {
                            unit.mask(
                                &std::array::from_fn(|at| {
                                    is_negative(a[at], b[at]) != is_negative(c[at], d[at])
                                }),
                                |differs| differs,
                            )
                        },
                    );
                    let columns = simd::set_bits(differ).map(|column| left + column);
                    count += columns
                        .filter(|&column| {
                            (top + row + 1..size).contains(&column) && is_shared(top + row, column)
                        })
                        .count() as u64;
                }
            }
            Ok(count)
        })?;
    Ok(counts.into_iter().sum())
}

fn graph(operand: &Operand, rule: EdgeRule) -> Result<Graph> {
    let threshold = match rule {
        EdgeRule::AboveNoise => None,
        EdgeRule::Above(threshold) => Some(threshold),
        EdgeRule::UpperNonzero => Some(0.0),
    };
    match &operand.cells {
        Cells::Dense(dense, nonzero) if threshold.unwrap_or(0.0) == 0.0 => {
            let mut edges = Packed { bits: nonzero.bits.copied()?, ..*nonzero };
            if threshold.is_none() {
                edges.drop_noise(dense)?;
            }
            Ok(Graph::from_bits(edges.bits, edges.count))
        }
        _ => {
            Graph::read(&operand.matrix(), &Reading { threshold, ..Reading::WEIGHTS }, "the matrix")
        }
    }
}
