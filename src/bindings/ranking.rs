//! The measures of a ranking.

use super::arrays::{Held, HeldMatrix};
use super::call::{Labels, run};
use super::graph::Graph;
use super::results::{named, record};
use crate::graph::Reading;
use crate::measure::{Measure, Rows};
use crate::ranking::{self, MEASURES};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyDict;

#[pyfunction(signature = (truth, scores, /, *, directed, higher_is_edge, labels))]
pub fn compare_ranking<'py>(
    truth: &Bound<'py, PyAny>,
    scores: &Bound<'py, PyAny>,
    directed: Option<bool>,
    higher_is_edge: bool,
    labels: Labels,
) -> PyResult<Bound<'py, PyDict>> {
    let py = truth.py();
    let (truth, scores) = (Held::<Graph>::new(truth, "truth")?, HeldMatrix::new(scores, "scores")?);
    let (truth, scores) = (truth.source(), scores.matrix());
    let (rows, curve) = run(py, truth.cost() + 16 * scores.cost(), labels, || {
        let truth = truth.read(&Reading::UNSTATED, "truth")?;
        let curve = ranking::curve(&truth, &scores, directed, higher_is_edge)?;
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
    let record = record(py, &rows)?;
    record.set_item(pyo3::intern!(py, "curve"), named(py, corners)?).map(|()| record)
}
