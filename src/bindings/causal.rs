//! The causal distances.

use super::call::{Labels, choose};
use super::graph::{Signature, coding};
use crate::causal::{self, Adjustment};
use crate::error::Result;
use crate::graph::{self, Coding, Cpdag, Reading};
use pyo3::prelude::*;
use pyo3::types::PyString;

/// A distance by the name of its column. The SID is the parent distance on DAGs alone.
#[derive(Clone, Copy)]
pub struct Distance {
    pub adjustment: Adjustment,
    pub dags_only: bool,
}

impl Distance {
    pub fn named(name: &str) -> PyResult<Self> {
        let of = |adjustment, dags_only| Self { adjustment, dags_only };
        let distances = [
            ("sid", of(Adjustment::Parent, true)),
            ("parent_aid", of(Adjustment::Parent, false)),
            ("ancestor_aid", of(Adjustment::Ancestor, false)),
            ("oset_aid", of(Adjustment::Oset, false)),
        ];
        choose("the distance", name, &distances)
    }
}

pub fn validate(graph: &graph::Graph, dag_only: bool, name: &str) -> Result<Cpdag> {
    if dag_only { Cpdag::new_dag(graph, name) } else { Cpdag::new(graph, name) }
}

fn signature<'a>(names: (&'a str, &'a str), coding: Coding, transposed: bool) -> Signature<'a> {
    Signature {
        names: names.into(),
        readings: [Reading {
            transposed,
            two_cycles: coding == Coding::Gadjid,
            ..Reading::of(coding)
        }; 2],
    }
}

/// The mistakes and the number of nodes. `coding` and `transposed` apply to bare matrices.
#[pyfunction]
pub fn aid(
    truth: &Bound<PyAny>,
    estimate: &Bound<PyAny>,
    distance: &str,
    names: (Bound<PyString>, Bound<PyString>),
    coding: Option<&str>,
    transposed: bool,
    labels: Labels,
) -> PyResult<(u64, usize)> {
    let distance = Distance::named(distance)?;
    let signature =
        signature((names.0.to_str()?, names.1.to_str()?), self::coding(coding)?, transposed);
    signature.call(
        [truth, estimate],
        labels,
        |cost| 256 * cost,
        |side, graph| validate(graph, distance.dags_only, signature.names[side]),
        |_, [truth, estimate]| {
            Ok((causal::aid(&truth, &estimate, distance.adjustment)?, truth.size()))
        },
    )
}

#[pyfunction]
pub fn sid_bounds(
    truth: &Bound<PyAny>,
    estimate: &Bound<PyAny>,
    names: (Bound<PyString>, Bound<PyString>),
    coding: Option<&str>,
    labels: Labels,
) -> PyResult<(u64, u64)> {
    let signature = signature((names.0.to_str()?, names.1.to_str()?), self::coding(coding)?, false);
    signature.call(
        [truth, estimate],
        labels,
        // Even a small clique can take long.
        |_| usize::MAX,
        |side, graph| validate(graph, side == 0, signature.names[side]),
        |_, [truth, estimate]| {
            causal::sid_bounds(&truth, &estimate, signature.names[1]).map(Into::into)
        },
    )
}
