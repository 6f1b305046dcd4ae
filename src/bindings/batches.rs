//! Many graphs in one call, each truth prepared once and the estimates in parallel.

use super::arrays::{Array, Held, Source};
use super::call::run;
use super::graph::{self, Signature, cost_at};
use super::options::{self, Choice};
use super::results::{Batch, hold_each};
use super::structure::EVERY_MEASURE;
use crate::causal::{self, Distance};
use crate::error::{Error, Result, check_sizes};
use crate::graph::{Cpdag, Graph, Kind, Level, Reading};
use crate::matrix::Matrix;
use crate::measure::{Measure, Note, Row, Rows};
use crate::runtime::{interrupt::checkpoint, memory};
use crate::structure::{self, PairTable, Scorer};
use numpy::{PyReadonlyArray1, PyReadwriteArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyList;
use std::borrow::Cow;
use std::sync::OnceLock;

/// A task's rows together take at least this many nanoseconds to read.
const TASK_COST: usize = 10_000;

#[pyfunction(signature = (truths, estimates, /, *, level, threshold, measures, distances, labels, tally))]
#[expect(clippy::too_many_arguments, reason = "they are keywords")]
pub fn compare_graphs_many<'py>(
    truths: Vec<Bound<'py, graph::Graph>>,
    estimates: &Bound<'py, PyAny>,
    level: Choice<Level>,
    threshold: Option<f64>,
    measures: Option<Vec<PyBackedStr>>,
    distances: Vec<PyBackedStr>,
    labels: Vec<Option<Bound<'py, PyAny>>>,
    mut tally: Option<(PyReadonlyArray1<f64>, PyReadwriteArray2<f64>)>,
) -> PyResult<Batch<'py>> {
    let distances = &options::measures(causal::MEASURES, Some(distances))?;
    let chosen = measures.map(|names| options::measures(structure::MEASURES, Some(names)));
    let chosen = chosen.transpose()?.map(Scorer::new);
    let scorer = chosen.as_ref().unwrap_or(&EVERY_MEASURE);
    let (py, request) = (estimates.py(), Request { level: level.0, threshold, scorer, distances });
    let (listed, stack);
    let mut refused = Vec::new();
    let sources: Vec<_> = if let Ok(list) = estimates.cast::<PyList>() {
        listed = hold_each(list.iter().map(|item| Held::new(&item, "estimate")), &mut refused);
        listed.iter().map(|held| held.as_ref().map(Held::source)).collect()
    } else {
        stack = Array::new(estimates, 3, "estimates")?;
        let bytes = stack.depth().saturating_mul(size_of::<Source<graph::Graph>>());
        run(py, 0, None, || memory::require(bytes, "a batch"))?;
        (0..stack.depth()).map(|at| Some(Source::Matrix(Matrix::Dense(stack.dense(at))))).collect()
    };
    if truths.len() != 1 && truths.len() != sources.len() {
        return Err(PyValueError::new_err("there must be one truth, or one for each estimate"));
    }
    let truths: Vec<_> = truths.iter().map(|truth| &truth.get().0).collect();
    let tally = match &mut tally {
        Some((weights, sums)) => Some((weights.as_slice()?, sums.as_slice_mut()?)),
        None => None,
    };
    if tally
        .as_ref()
        .is_some_and(|(_, sums)| truths.iter().any(|truth| truth.size().pow(2) != sums.len()))
    {
        return Err(PyValueError::new_err("the tally needs a sum for each cell"));
    }
    let reading: usize = sources.iter().flatten().map(|source| 200 + source.cost()).sum();
    let cost = cost_at(level.0, reading * (1 + 64 * distances.len()));
    let rows = run(py, cost, labels.first().and_then(Option::as_ref), || {
        let measures = request.scorer.measures.iter().map(Measure::heading);
        let measures = measures.chain(distances.iter().map(Measure::heading)).collect();
        let mut rows = Rows::new(measures, sources.len())?;
        let shared = if let [truth] = truths[..] { Some(request.prepare(truth)?) } else { None };
        let step = (TASK_COST * sources.len() / cost.max(1)).max(1);
        let kept = Vec::from_iter(
            (0..tally.as_ref().map_or(0, |_| sources.len())).map(|_| OnceLock::new()),
        );
        rows.fill(0..sources.len(), cost > 4 * TASK_COST, step, |index, row| {
            let scored = match (&sources[index], &shared) {
                (None, _) => return Ok(()),
                (Some(source), Some(truth)) => request.score(truth, source, row)?,
                (Some(source), None) => {
                    request.score(&request.prepare(truths[index])?, source, row)?
                }
            };
            kept.get(index).map(|slot| slot.set(scored));
            Ok(())
        })?;
        if let Some((weights, sums)) = tally {
            // In order, so that the sums do not depend on the number of threads.
            for (graph, &weight) in kept.iter().zip(weights) {
                graph.get().inspect(|graph| graph.add_to_cells(weight, sums));
            }
        }
        Ok(rows)
    })?;
    Batch::new(py, rows, refused, &labels)
}

struct Request<'a> {
    level: Level,
    threshold: Option<f64>,
    scorer: &'a Scorer,
    distances: &'a [Measure<Distance>],
}

struct Truth<'a> {
    kind: Kind,
    at_level: Cow<'a, Graph>,
    /// For each distance, the validated graph or why there is none.
    validated: Vec<Result<Cpdag>>,
}

impl Request<'_> {
    fn prepare<'a>(&self, graph: &'a Graph) -> Result<Truth<'a>> {
        let validated = self.distances.iter().map(|distance| distance.how.validate(graph, "truth"));
        let (kind, at_level) = (self.kind(0, graph)?, graph.at(self.level, "truth")?);
        Ok(Truth { kind, at_level, validated: validated.collect() })
    }

    /// Returns the estimate at the level.
    fn score<'a>(
        &self,
        truth: &Truth,
        source: &Source<'a, graph::Graph>,
        mut row: Row,
    ) -> Result<Cow<'a, Graph>> {
        let (Signature { names, .. }, size) = (Signature::NATIVE, source.size());
        check_sizes((names[0], truth.at_level.size()), (names[1], size))?;
        let estimate =
            source.read(&Reading { threshold: self.threshold, ..Reading::UNSTATED }, names[1])?;
        let changed = estimate.changed_at(self.level, names[1])?;
        let table = PairTable::new(&truth.at_level, changed.as_ref().unwrap_or(&estimate))?;
        self.scorer.write(self.level, [truth.kind, self.kind(1, &estimate)?], &table, &mut row);
        for (Measure { name, how, .. }, truth) in self.distances.iter().zip(&truth.validated) {
            checkpoint()?;
            let count = truth.as_ref().map_err(Error::clone).and_then(|truth| {
                causal::aid(truth, &how.validate(&estimate, names[1])?, how.adjustment)
            });
            let count = match count {
                Err(error @ Error::Input { .. }) => {
                    row.note(name, Note::Error(error));
                    f64::NAN
                }
                count => count? as f64,
            };
            row.push_real(count);
            row.push_real(count / (2 * table.pairs()) as f64);
        }
        Ok(changed.map_or(estimate, Cow::Owned))
    }

    /// Any kind will do if no measure shows it.
    fn kind(&self, side: usize, graph: &Graph) -> Result<Kind> {
        if self.scorer.needs_kind(side) { graph.kind() } else { Ok(Kind::Dag) }
    }
}
