//! The measures of a ranking.

use super::arrays::{Held, HeldMatrix};
use super::call::{Labels, run};
use super::graph::Graph;
use super::results::{instance, named, record};
use crate::error::check_sizes;
use crate::graph::Reading;
use crate::measure::{Measure, Rows};
use crate::ranking::{self, Candidates, Layer, MEASURES};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyType;

/// The fields of `Layer` in `_inputs/candidates.py`.
#[derive(FromPyObject)]
pub struct Given<'py>(
    Bound<'py, PyAny>,
    Bound<'py, PyAny>,
    Option<bool>,
    Option<Bound<'py, PyAny>>,
    Option<PyReadonlyArray1<'py, bool>>,
    Option<PyReadonlyArray1<'py, bool>>,
    bool,
    bool,
);

#[pyfunction(signature = (layers, signed, higher_is_edge, labels, /))]
pub fn compare_ranking<'py>(
    py: Python<'py>,
    layers: Vec<Given<'py>>,
    signed: Option<bool>,
    higher_is_edge: bool,
    labels: Labels,
) -> PyResult<Bound<'py, PyAny>> {
    let hold = |Given(truth, scores, _, edges, ..): &Given<'py>| {
        let edges = edges.as_ref().map(|edges| Held::<Graph>::new(edges, "candidates"));
        Ok((
            Held::<Graph>::new(truth, "truth")?,
            HeldMatrix::new(scores, "scores")?,
            edges.transpose()?,
        ))
    };
    let held = layers.iter().map(hold).collect::<PyResult<Vec<_>>>()?;
    let (mut sources, mut cost) = (Vec::with_capacity(held.len()), 0);
    for (Given(_, _, directed, _, rows, columns, diagonal, regulators), (truth, scores, edges)) in
        layers.iter().zip(&held)
    {
        let (truth, scores) = (truth.source(), scores.matrix());
        let rows = rows.as_ref().map(PyReadonlyArray1::as_slice).transpose()?;
        let columns = columns.as_ref().map(PyReadonlyArray1::as_slice).transpose()?;
        if rows.iter().chain(&columns).any(|nodes| nodes.len() != truth.size()) {
            return Err(PyValueError::new_err("rows and columns need a flag for each node"));
        }
        cost += truth.cost() + 16 * scores.cost();
        let edges = edges.as_ref().map(Held::source);
        sources.push((truth, edges, scores, *directed, [rows, columns], [*diagonal, *regulators]));
    }
    let is_labelled = labels.is_some();
    let (rows, curve) = run(py, cost, labels, || {
        let mut graphs = Vec::with_capacity(sources.len());
        for (truth, edges, scores, .., [_, regulators]) in &sources {
            // Matched nodes may be more than the scores have.
            if !is_labelled || scores.size() > truth.size() {
                check_sizes(("truth", truth.size()), ("scores", scores.size()))?;
            }
            if let Some(edges) = edges {
                check_sizes(("truth", truth.size()), ("candidates", edges.size()))?;
            }
            let edges = edges.as_ref().map(|edges| edges.read(&Reading::UNSTATED, "candidates"));
            let truth = truth.read(&Reading::UNSTATED, "truth")?;
            let regulators = regulators.then(|| ranking::regulators(&truth)).transpose()?;
            graphs.push((truth, edges.transpose()?, regulators));
        }
        let mut layers = Vec::with_capacity(sources.len());
        for (
            (truth, edges, regulators),
            &(_, _, scores, directed, [rows, columns], [diagonal, _]),
        ) in graphs.iter().zip(&sources)
        {
            let block =
                Candidates::Block { rows: regulators.as_deref().or(rows), columns, diagonal };
            let candidates = edges.as_deref().map_or(block, Candidates::Edges);
            layers.push(Layer::new(truth, scores, candidates, directed));
        }
        let curve = ranking::curve(&mut layers, signed, higher_is_edge)?;
        let rows = Rows::one(MEASURES.iter().map(Measure::heading).collect(), |mut row| {
            MEASURES.iter().for_each(|measure| row.push_real((measure.how)(&curve)));
            Ok(())
        });
        Ok((rows?, curve))
    })?;
    let corners = [
        ("thresholds", PyArray1::from_vec(py, curve.thresholds).into_any()),
        ("tp", PyArray1::from_vec(py, curve.tp).into_any()),
        ("fp", PyArray1::from_vec(py, curve.fp).into_any()),
    ];
    static CURVE: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    static SCORES: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    const HOME: &str = "graphscore._measures.ranking";
    let (record, curve) = (record(py, &rows)?, CURVE.import(py, HOME, "Curve")?);
    record.set_item(pyo3::intern!(py, "curve"), instance(curve, &named(py, corners)?)?)?;
    instance(SCORES.import(py, HOME, "RankingScores")?, &record)
}
