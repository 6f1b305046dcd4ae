//! The native measures of structure.

use super::graph::{self, Signature, cost_at};
use crate::error::Result;
use crate::graph::{Graph, Kind};
use crate::structure::{self, MarkCounts, PairTable, RATES};
use numpy::{PyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// The two kinds; SHD and its four parts; then tp, tn, fp, fn for adjacency, arrowheads and edges.
pub type Row = [u64; 19];

#[inline]
pub fn row(kinds: [Kind; 2], counts: &MarkCounts) -> Row {
    let mut row = [0; 19];
    row[..7].copy_from_slice(&[
        kinds[0] as u64,
        kinds[1] as u64,
        counts.shd(),
        counts.missing,
        counts.extra,
        counts.reversed,
        counts.other_marks,
    ]);
    row[7..].copy_from_slice(
        [counts.adjacency, counts.arrowheads, counts.edges]
            .map(|confusion| confusion.counts())
            .as_flattened(),
    );
    row
}

/// Runs `measure` on both graphs at `level`, with what `inspect` finds of each as it was given.
#[inline]
fn at_level<P: Send, R: Send>(
    graphs: [&Bound<PyAny>; 2],
    level: &str,
    inspect: impl Fn(&Graph) -> Result<P> + Sync,
    measure: impl FnOnce(&Graph, &Graph, [P; 2]) -> Result<R> + Send,
) -> PyResult<R> {
    let level = graph::level(level)?;
    Signature::NATIVE.call(
        graphs,
        None,
        |cost| cost_at(level, cost),
        |_, graph| Ok((inspect(graph)?, graph.changed_at(level)?.map(Box::new))),
        |given, [(first, truth), (second, estimate)]| {
            measure(
                truth.as_deref().unwrap_or(given[0]),
                estimate.as_deref().unwrap_or(given[1]),
                [first, second],
            )
        },
    )
}

/// The SHD, and how much of it is reversals.
#[pyfunction]
pub fn shd(truth: &Bound<PyAny>, estimate: &Bound<PyAny>, level: &str) -> PyResult<(u64, u64)> {
    at_level(
        [truth, estimate],
        level,
        |_| Ok(()),
        |truth, estimate, _| {
            let counts = MarkCounts::new(&PairTable::new(truth, estimate)?);
            Ok((counts.shd(), counts.reversed))
        },
    )
}

#[pyfunction]
pub fn compare_graphs(truth: &Bound<PyAny>, estimate: &Bound<PyAny>, level: &str) -> PyResult<Row> {
    at_level([truth, estimate], level, Graph::kind, |truth, estimate, kinds| {
        Ok(row(kinds, &MarkCounts::new(&PairTable::new(truth, estimate)?)))
    })
}

/// How many are in the truth, in the estimate, and in both.
#[pyfunction]
pub fn v_structures(truth: &Bound<PyAny>, estimate: &Bound<PyAny>) -> PyResult<[u64; 3]> {
    Signature::NATIVE.call_directly(
        [truth, estimate],
        None,
        |cost| 16 * cost,
        structure::v_structures,
    )
}

/// Five numbers for each pair; see `structure::edge_diff`.
#[pyfunction]
pub fn edge_diff<'py>(
    truth: &Bound<'py, PyAny>,
    estimate: &Bound<'py, PyAny>,
    level: &str,
) -> PyResult<Bound<'py, PyArray1<u32>>> {
    let rows = at_level(
        [truth, estimate],
        level,
        |_| Ok(()),
        |truth, estimate, _| structure::edge_diff(truth, estimate),
    )?;
    Ok(PyArray1::from_vec(truth.py(), rows.into_flattened()))
}

fn formula(index: usize) -> PyResult<fn([f64; 4]) -> f64> {
    RATES.get(index).copied().ok_or_else(|| PyValueError::new_err("there is no such rate"))
}

/// `index` is into `RATES`.
#[pyfunction]
#[pyo3(signature = (index, tp, tn, fp, r#fn))]
pub fn rate(index: usize, tp: f64, tn: f64, fp: f64, r#fn: f64) -> PyResult<f64> {
    Ok(formula(index)?([tp, tn, fp, r#fn]))
}

/// The rate for each row of tp, tn, fp and fn.
#[pyfunction]
pub fn rate_column<'py>(
    index: usize,
    counts: PyReadonlyArray2<'py, i64>,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let (formula, rows) = (formula(index)?, counts.as_array());
    let of_row = |row: ndarray::ArrayView1<i64>| {
        formula(std::array::from_fn(|at| row.get(at).map_or(f64::NAN, |&count| count as f64)))
    };
    Ok(PyArray1::from_iter(counts.py(), rows.rows().into_iter().map(of_row)))
}
