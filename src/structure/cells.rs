//! The measures of cdt, NOTEARS and gCastle, which count matrix cells, the diagonal included.

use super::table::PairTable;
use crate::error::Result;
use crate::graph::{Edge, Graph};

/// cdt's SHD. With `double` it is the differing cells. Without, it is the pairs with a differing
/// cell plus a half for each differing diagonal cell, and twice that is returned.
#[inline]
pub fn cdt_shd(target: &Graph, pred: &Graph, double: bool) -> Result<u64> {
    let stored = target.stored_cells().zip(pred.stored_cells()).filter(|_| double);
    if let Some(count) = stored.and_then(|(first, second)| first.count_differing(second)) {
        return Ok(count);
    }
    let table = PairTable::new(target, pred)?;
    let [in_truth, in_estimate, in_both] = table.loops;
    let mut total = in_truth + in_estimate - 2 * in_both;
    table.entries().for_each(|(truth, estimate, count)| {
        let [first, second] =
            [0, 1].map(|cell| u64::from(truth.cells()[cell] != estimate.cells()[cell]));
        total += count * if double { first + second } else { 2 * (first | second) };
    });
    Ok(total)
}

/// What NOTEARS and gCastle make their ratios from. An undirected estimated edge is one
/// prediction, and right if the truth joins the pair at all.
#[derive(Default)]
pub struct CellCounts {
    pub right: u64,
    /// Predictions between nodes that the truth does not join.
    pub unfounded: u64,
    /// Arcs that the truth has only the other way.
    pub reversed: u64,
    /// Pairs that only one graph joins.
    pub skeleton_errors: u64,
    pub true_cells: u64,
    /// With undirected edges written in both cells: the estimate's cells, and those in both graphs.
    pub estimated_cells: u64,
    pub shared_cells: u64,
}

impl CellCounts {
    pub fn new(table: &PairTable, with_diagonal: bool) -> Self {
        let [in_truth, in_estimate, in_both] = if with_diagonal { table.loops } else { [0; 3] };
        let mut counts = Self {
            right: in_both,
            unfounded: in_estimate - in_both,
            reversed: 0,
            skeleton_errors: in_truth + in_estimate - 2 * in_both,
            true_cells: in_truth,
            estimated_cells: in_estimate,
            shared_cells: in_both,
        };
        for (truth, estimate, count) in table.entries() {
            let number = |cells: [bool; 2]| count * (u64::from(cells[0]) + u64::from(cells[1]));
            let shared = number([0, 1].map(|cell| truth.cells()[cell] && estimate.cells()[cell]));
            counts.true_cells += number(truth.cells());
            counts.estimated_cells += number(estimate.cells());
            counts.shared_cells += shared;
            counts.skeleton_errors += count * u64::from(truth.exists() != estimate.exists());
            match (truth.exists(), estimate == Edge::UNDIRECTED) {
                (true, true) => counts.right += count,
                (false, true) => counts.unfounded += count,
                (false, false) => counts.unfounded += number(estimate.cells()),
                (true, false) => {
                    counts.right += shared;
                    counts.reversed += number(estimate.cells()) - shared;
                }
            }
        }
        counts
    }
}
