//! The measures of a ranking.

use super::arrays::Held;
use super::call::{Labels, run};
use super::graph::{Argument, Signature};
use crate::ranking;
use numpy::PyArray1;
use pyo3::prelude::*;

/// Whether pairs are ordered; AUROC, average precision, prevalence, the best F1 and its threshold;
/// and the curve's thresholds, true positives and false positives.
type Ranking<'py> = (
    bool,
    [f64; 5],
    Bound<'py, PyArray1<f64>>,
    Bound<'py, PyArray1<i64>>,
    Bound<'py, PyArray1<i64>>,
);

#[pyfunction]
pub fn compare_ranking<'py>(
    truth: &Bound<'py, PyAny>,
    scores: &Bound<'py, PyAny>,
    directed: Option<bool>,
    higher_is_edge: bool,
    labels: Labels,
) -> PyResult<Ranking<'py>> {
    let py = truth.py();
    let (truth, scores) = (Argument::new(truth, "truth")?, Held::new(scores, "scores")?);
    let (truth, scores) = (truth.source(), scores.matrix());
    let found = run(py, truth.cost() + 16 * scores.cost(), labels, || {
        ranking::compare(
            &*truth.read(&Signature::NATIVE.readings[0], "truth")?,
            &scores,
            directed,
            higher_is_edge,
        )
    })?;
    let measures = [
        found.auroc,
        found.average_precision,
        found.prevalence,
        found.best_f1,
        found.best_threshold,
    ];
    Ok((
        found.directed,
        measures,
        PyArray1::from_vec(py, found.thresholds),
        PyArray1::from_vec(py, found.tp),
        PyArray1::from_vec(py, found.fp),
    ))
}
