//! Many graphs in one call, each truth prepared once and the estimates in parallel.

use super::arrays::Array;
use super::call::{describe, in_row, run, to_python};
use super::causal::{Distance, validate};
use super::graph::{self, Argument, Signature, Source, cost_at};
use super::structure::{Row, row};
use crate::causal::aid;
use crate::error::{Error, Result, check_sizes};
use crate::graph::{Cpdag, Graph, Kind, Level};
use crate::matrix::Matrix;
use crate::runtime::{interrupt::checkpoint, memory, parallel};
use crate::structure::{MarkCounts, PairTable};
use numpy::PyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;
use std::borrow::Cow;

/// A task's rows together take at least this many nanoseconds to read.
const TASK_COST: usize = 10_000;

struct Truth<'a> {
    kind: Kind,
    at_level: Cow<'a, Graph>,
    /// For each distance, the validated graph or why there is none.
    validated: Vec<Result<Cpdag>>,
}

/// A row, one of its distances, and why that is undefined.
type Note<Reason> = (usize, usize, Reason);

/// The rows, each a `Row` and then a count for each distance (0 where undefined), and the notes.
type Batch<'py> = (Bound<'py, PyArray1<u64>>, Vec<Note<String>>);

/// `truths` has one native graph, or one for each estimate, and `labels` the nodes of each.
/// `estimates` is a list or a 3-D array.
#[pyfunction]
pub fn compare_graphs_many<'py>(
    truths: Vec<Bound<'py, graph::Graph>>,
    estimates: &Bound<'py, PyAny>,
    level: &str,
    distances: Vec<String>,
    labels: Vec<Bound<'py, PyAny>>,
) -> PyResult<Batch<'py>> {
    let (py, level) = (estimates.py(), graph::level(level)?);
    let distances: Vec<_> =
        distances.iter().map(|name| Distance::named(name)).collect::<PyResult<_>>()?;
    let (listed, stack);
    let sources: Vec<_> = if let Ok(list) = estimates.cast::<PyList>() {
        let hold =
            |(row, item)| Argument::new(&item, "estimate").map_err(|error| in_row(py, row, error));
        listed = list.iter().enumerate().map(hold).collect::<PyResult<Vec<_>>>()?;
        listed.iter().map(Argument::source).collect()
    } else {
        stack = Array::new(estimates, 3, "estimates")?;
        memory::require(stack.depth().saturating_mul(size_of::<Source>()), "a batch")
            .map_err(|error| to_python(py, error, None))?;
        (0..stack.depth()).map(|index| Source::Matrix(Matrix::Dense(stack.dense(index)))).collect()
    };
    if truths.len() != 1 && truths.len() != sources.len() {
        return Err(PyValueError::new_err("there must be one truth, or one for each estimate"));
    }
    let truths: Vec<_> = truths.iter().map(|truth| &truth.get().0).collect();
    let labels_of = |row: usize| labels.get(row).or(labels.first());
    let cost = cost_at(
        level,
        sources.iter().map(|source| 200 + source.cost()).sum::<usize>()
            * (1 + 64 * distances.len()),
    );
    let outcome = run(py, cost, None, || score_all(&truths, &sources, level, &distances, cost))?;
    let (rows, notes) =
        outcome.map_err(|(row, error)| in_row(py, row, to_python(py, error, labels_of(row))))?;
    let notes = notes
        .into_iter()
        .map(|(row, distance, error)| (row, distance, describe(&error, labels_of(row))));
    Ok((PyArray1::from_vec(py, rows), notes.collect()))
}

/// The inner error is malformed input, with its row.
type Outcome<T> = Result<std::result::Result<T, (usize, Error)>>;

fn score_all(
    truths: &[&Graph],
    sources: &[Source],
    level: Level,
    distances: &[Distance],
    cost: usize,
) -> Outcome<(Vec<u64>, Vec<Note<Error>>)> {
    let width = size_of::<Row>() / 8 + distances.len();
    let mut rows: Vec<u64> = memory::zeros(sources.len() * width, "a batch")?;
    let shared =
        if let [truth] = truths { Some(Truth::new(truth, level, distances)?) } else { None };
    let step = (TASK_COST * sources.len() / cost.max(1)).max(1);
    let tasks = rows.chunks_mut(step * width).zip(sources.chunks(step)).zip((0..).step_by(step));
    let parts = parallel::map(cost > 4 * TASK_COST, tasks, |((rows, sources), first)| {
        let mut notes = Vec::new();
        for ((target, source), index) in rows.chunks_exact_mut(width).zip(sources).zip(first..) {
            let own = if shared.is_none() {
                Some(Truth::new(truths[index], level, distances)?)
            } else {
                None
            };
            let truth = shared.as_ref().or(own.as_ref()).expect("a shared truth or the row's own");
            match truth.score(source, level, distances, target, |distance, error| {
                notes.push((index, distance, error))
            }) {
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Err(error) => return Ok(Err((index, error))),
                Ok(()) => {}
            }
        }
        Ok(Ok(notes))
    })?;
    Ok(parts
        .into_iter()
        .collect::<std::result::Result<Vec<_>, _>>()
        .map(|notes| (rows, notes.into_iter().flatten().collect())))
}

impl<'a> Truth<'a> {
    fn new(graph: &'a Graph, level: Level, distances: &[Distance]) -> Result<Self> {
        let validated =
            distances.iter().map(|distance| validate(graph, distance.dags_only, "truth")).collect();
        Ok(Self { kind: graph.kind()?, at_level: graph.at(level)?, validated })
    }

    fn score(
        &self,
        source: &Source,
        level: Level,
        distances: &[Distance],
        target: &mut [u64],
        mut note: impl FnMut(usize, Error),
    ) -> Result<()> {
        let Signature { names, readings } = Signature::NATIVE;
        check_sizes((names[0], self.at_level.size()), (names[1], source.size()))?;
        let estimate = source.read(&readings[1], names[1])?;
        let counts = MarkCounts::new(&PairTable::new(&self.at_level, &*estimate.at(level)?)?);
        let (own, by_distance) = target.split_at_mut(target.len() - distances.len());
        own.copy_from_slice(&row([self.kind, estimate.kind()?], &counts));
        for (index, (distance, truth)) in distances.iter().zip(&self.validated).enumerate() {
            checkpoint()?;
            let count = truth.as_ref().map_err(Error::clone).and_then(|truth| {
                aid(truth, &validate(&estimate, distance.dags_only, names[1])?, distance.adjustment)
            });
            match count {
                Err(error @ Error::Input { .. }) => note(index, error),
                count => by_distance[index] = count?,
            }
        }
        Ok(())
    }
}
