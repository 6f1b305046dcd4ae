//! The causal distances.

use super::call::Labels;
use super::graph::Signature;
use super::options::{Choice, choose};
use crate::causal::{self, Choices};
use crate::error::Result;
use crate::graph::{Coding, Cpdag, Direction, Mutual, Parts, Reading};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

type Names = (PyBackedStr, PyBackedStr);

fn signature(names: &Names, coding: Option<Choice<Coding>>, direction: Direction) -> Signature<'_> {
    let coding = coding.map(|coding| coding.0);
    let mutual = if coding == Some(Coding::Gadjid) { Mutual::TwoCycle } else { Mutual::Undirected };
    let threshold = coding.map(|_| 0.0);
    let reading = Reading { coding, direction, mutual, threshold, ..Reading::UNSTATED };
    Signature { names: [&names.0, &names.1], readings: [reading; 2] }
}

#[derive(IntoPyObject)]
pub struct Mistakes {
    count: u64,
    pairs: u64,
}

#[pyfunction(signature = (truth, estimate, /, *, distance, names, coding, direction, labels))]
pub fn aid(
    truth: &Bound<PyAny>,
    estimate: &Bound<PyAny>,
    distance: &str,
    names: Names,
    coding: Option<Choice<Coding>>,
    direction: Choice<Direction>,
    labels: Labels,
) -> PyResult<Mistakes> {
    let distance = choose("the distance", distance, causal::MEASURES, |measure| measure.name)?.how;
    let signature = signature(&names, coding, direction.0);
    signature.call(
        [truth, estimate],
        labels,
        |cost| 256 * cost,
        |side, graph| distance.validate(graph, signature.names[side]),
        |_, [truth, estimate]| {
            let pairs = truth.size() as u64 * (truth.size() as u64).saturating_sub(1);
            Ok(Mistakes { count: causal::aid(&truth, &estimate, distance.adjustment)?, pairs })
        },
    )
}

#[derive(IntoPyObject)]
pub struct Bounds {
    lower: u64,
    upper: u64,
}

/// The cost of trying every choice of parents. Even a small clique can take long.
fn unbounded(_: usize) -> usize {
    usize::MAX
}

#[pyfunction(signature = (truth, estimate, /, *, names, coding, labels))]
pub fn sid_bounds(
    truth: &Bound<PyAny>,
    estimate: &Bound<PyAny>,
    names: Names,
    coding: Option<Choice<Coding>>,
    labels: Labels,
) -> PyResult<Bounds> {
    let signature = signature(&names, coding, Direction::RowToColumn);
    let [lower, upper] = signature.call(
        [truth, estimate],
        labels,
        unbounded,
        |side, graph| [Cpdag::new_dag, Cpdag::new][side](graph, signature.names[side]),
        |_, [truth, estimate]| {
            causal::sid_bounds(&Choices::of_class(&truth, &estimate, signature.names[1])?)
        },
    )?;
    Ok(Bounds { lower, upper })
}

/// Runs `measure` on a DAG and any estimate, as cdt hands them to R.
fn on_any_estimate<R: Send>(
    graphs: [&Bound<PyAny>; 2],
    labels: Labels,
    measure: fn(&Choices) -> Result<R>,
) -> PyResult<R> {
    const CDT: Signature = Signature { names: ["target", "pred"], readings: [Reading::CDT; 2] };
    CDT.call_directly(graphs, labels, unbounded, |target, pred| {
        let truth = Cpdag::new_dag(target, CDT.names[0])?;
        // Treatments that are close in the truth's order share more of their walks.
        let estimate = Parts::new(pred, &truth.nodes, CDT.names[1])?;
        measure(&Choices::of_parts(&truth, &estimate, CDT.names[1])?)
    })
}

#[pyfunction(signature = (target, pred, /, *, labels))]
pub fn cdt_sid(target: &Bound<PyAny>, pred: &Bound<PyAny>, labels: Labels) -> PyResult<u64> {
    on_any_estimate([target, pred], labels, causal::sid_union)
}

#[pyfunction(signature = (target, pred, /, *, labels))]
pub fn cdt_sid_bounds(
    target: &Bound<PyAny>,
    pred: &Bound<PyAny>,
    labels: Labels,
) -> PyResult<Bounds> {
    let [lower, upper] = on_any_estimate([target, pred], labels, causal::sid_bounds)?;
    Ok(Bounds { lower, upper })
}
