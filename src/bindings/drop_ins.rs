//! Entry points for `graphscore.compat`, each with its original's argument names and codes.

use super::arrays::HeldMatrix;
use super::call::{Labels, run};
use super::graph::Signature;
use super::results::named;
use crate::graph::{Coding, Edge, Graph, Mutual, Reading};
use crate::structure::{self, CellCounts, PairTable};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::convert::identity;

#[pyfunction(signature = (target, pred, /, *, double))]
pub fn cdt_shd(target: &Bound<PyAny>, pred: &Bound<PyAny>, double: bool) -> PyResult<u64> {
    const CDT: Signature = Signature { names: ["target", "pred"], readings: [Reading::CDT; 2] };
    CDT.call_directly([target, pred], None, identity, |target, pred| {
        structure::cdt_shd(target, pred, double)
    })
}

#[pyfunction(signature = (matrix, /, *, argument))]
pub fn check_no_marks(matrix: &Bound<PyAny>, argument: &str) -> PyResult<()> {
    let held = HeldMatrix::new(matrix, argument)?;
    let cells = held.matrix();
    run(matrix.py(), cells.cost(), None, || cells.check_no_marks(None, argument))
}

#[pyfunction(signature = (truth, estimate, /, *, notears, labels))]
pub fn cell_counts<'py>(
    truth: &Bound<'py, PyAny>,
    estimate: &Bound<PyAny>,
    notears: bool,
    labels: Labels,
) -> PyResult<Bound<'py, PyDict>> {
    let mutual = if notears { Mutual::TwoCycle } else { Mutual::Undirected };
    let readings = [Reading::WEIGHTS, Reading::of(Coding::Notears, mutual)];
    let signature = Signature { names: ["B_true", "B_est"], readings };
    let counts =
        signature.call_directly([truth, estimate], labels, identity, |truth, estimate| {
            let table = PairTable::new(truth, estimate)?;
            if notears && table.entries().all(|(_, edge, _)| edge != Edge::UNDIRECTED) {
                estimate.check_acyclic("B_est")?;
            }
            let cells = CellCounts::new(&table, notears);
            Ok([
                ("pairs", table.pairs()),
                ("right", cells.right),
                ("unfounded", cells.unfounded),
                ("reversed", cells.reversed),
                ("skeleton_errors", cells.skeleton_errors),
                ("true_cells", cells.true_cells),
                ("estimated_cells", cells.estimated_cells),
                ("shared_cells", cells.shared_cells),
            ])
        })?;
    named(truth.py(), counts)
}

#[pyfunction(signature = (truth, estimate, /, *, labels))]
pub fn gadjid_shd(
    truth: &Bound<PyAny>,
    estimate: &Bound<PyAny>,
    labels: Labels,
) -> PyResult<(f64, u64)> {
    let readings = [Reading::of(Coding::Gadjid, Mutual::TwoCycle); 2];
    let signature = Signature { names: ["g_true", "g_guess"], readings };
    let check = |side: usize, graph: &Graph| graph.check_acyclic(signature.names[side]);
    signature.call([truth, estimate], labels, identity, check, |[truth, estimate], _| {
        let table = PairTable::new(truth, estimate)?;
        let count = structure::shd(&table, 1) as u64;
        Ok((count as f64 / table.pairs().max(1) as f64, count))
    })
}
