//! The causal distances.

use super::call::Labels;
use super::graph::Signature;
use super::options::{Choice, choose};
use crate::causal;
use crate::graph::{Coding, Cpdag, Direction, Mutual, Reading};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

type Names = (PyBackedStr, PyBackedStr);

fn signature(names: &Names, coding: Option<Choice<Coding>>, direction: Direction) -> Signature<'_> {
    let coding = coding.map(|coding| coding.0);
    let mutual = if coding == Some(Coding::Gadjid) { Mutual::TwoCycle } else { Mutual::Undirected };
    let reading = Reading { coding, direction, mutual, ..Reading::UNSTATED };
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
        // Even a small clique can take long.
        |_| usize::MAX,
        |side, graph| [Cpdag::new_dag, Cpdag::new][side](graph, signature.names[side]),
        |_, [truth, estimate]| causal::sid_bounds(&truth, &estimate, signature.names[1]),
    )?;
    Ok(Bounds { lower, upper })
}
