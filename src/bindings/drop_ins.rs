//! Entry points for `graphscore.compat`, each with its original's argument names and codes.

use super::call::Labels;
use super::graph::Signature;
use crate::graph::{Coding, Edge, Graph, Reading};
use crate::structure::{self, CellCounts, MarkCounts, PairTable};
use pyo3::prelude::*;
use std::convert::identity;

const WEIGHTS: Reading = Reading::of(Coding::Weights);
const GADJID: Reading = Reading { two_cycles: true, ..Reading::of(Coding::Gadjid) };

/// With `double`, the SHD; without, twice the SHD.
#[pyfunction]
pub fn cdt_shd(target: &Bound<PyAny>, pred: &Bound<PyAny>, double: bool) -> PyResult<u64> {
    const CDT: Signature = Signature { names: ["target", "pred"], readings: [WEIGHTS; 2] };
    CDT.call_directly([target, pred], None, identity, |target, pred| {
        Ok(structure::cdt_shd(&PairTable::new(target, pred)?, double))
    })
}

/// The pairs, then the fields of `CellCounts`. NOTEARS counts the diagonal and wants a DAG unless
/// an edge is undirected; gCastle does neither, and reads a mutual pair as undirected.
#[pyfunction]
pub fn cell_counts(
    truth: &Bound<PyAny>,
    estimate: &Bound<PyAny>,
    notears: bool,
    labels: Labels,
) -> PyResult<[u64; 8]> {
    let codes = Reading { two_cycles: notears, ..Reading::of(Coding::Notears) };
    let signature = Signature { names: ["B_true", "B_est"], readings: [WEIGHTS, codes] };
    signature.call_directly([truth, estimate], labels, identity, |truth, estimate| {
        let table = PairTable::new(truth, estimate)?;
        if notears && table.entries().all(|(_, edge, _)| edge != Edge::UNDIRECTED) {
            estimate.check_acyclic("B_est")?;
        }
        let cells = CellCounts::new(&table, notears);
        Ok([
            table.pairs(),
            cells.right,
            cells.unfounded,
            cells.reversed,
            cells.skeleton_errors,
            cells.true_cells,
            cells.estimated_cells,
            cells.shared_cells,
        ])
    })
}

/// The SHD and the number of pairs.
#[pyfunction]
pub fn gadjid_shd(
    truth: &Bound<PyAny>,
    estimate: &Bound<PyAny>,
    labels: Labels,
) -> PyResult<(u64, u64)> {
    let signature = Signature { names: ["g_true", "g_guess"], readings: [GADJID; 2] };
    let check = |side: usize, graph: &Graph| graph.check_acyclic(signature.names[side]);
    signature.call([truth, estimate], labels, identity, check, |[truth, estimate], _| {
        PairTable::new(truth, estimate).map(|table| (MarkCounts::new(&table).shd(), table.pairs()))
    })
}
