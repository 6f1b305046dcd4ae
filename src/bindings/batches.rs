//! Many graphs in one call, each truth prepared once and the estimates in parallel.

use super::arrays::{Array, Held, Source};
use super::call::{run, to_python};
use super::graph::{self, Signature, cost_at};
use super::options::{self, Choice};
use super::results::{Batch, hold_each};
use crate::causal::{self, Distance};
use crate::error::{Error, Result, check_sizes};
use crate::graph::{Cpdag, Graph, Kind, Level, Reading};
use crate::matrix::Matrix;
use crate::measure::{Measure, Note, Row, Rows};
use crate::runtime::memory::Either;
use crate::runtime::{interrupt::checkpoint, memory};
use crate::structure::{self, PairTable, Scorer, stacks};
use numpy::{PyReadonlyArray1, PyReadwriteArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyList;
use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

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
    let scorer = &*scorer_for(measures)?;
    let (py, request) = (estimates.py(), Request { level: level.0, threshold, scorer, distances });
    let truths: Vec<_> = truths.iter().map(|truth| &truth.get().0).collect();
    let mut tally = match &mut tally {
        Some((weights, sums)) => Some((weights.as_slice()?, sums.as_slice_mut()?)),
        None => None,
    };
    let count = estimates.len()?;
    if truths.len() != 1 && truths.len() != count {
        return Err(PyValueError::new_err("there must be one truth, or one for each estimate"));
    }
    if let Some((weights, sums)) = &tally
        && (weights.len() != count || truths.iter().any(|truth| truth.size().pow(2) != sums.len()))
    {
        return Err(PyValueError::new_err("the tally needs a weight for each row, and each sum"));
    }
    let (listed, stack);
    let mut refused = Vec::new();
    let sources = if let Ok(list) = estimates.cast::<PyList>() {
        listed = hold_each(list.iter().map(|item| Held::new(&item, "estimate")), &mut refused);
        memory::collect(listed.iter().map(|held| held.as_ref().map(Held::source)))
    } else {
        stack = Array::new(estimates, 3, "estimates")?;
        if let ([truth], Level::Graph, []) = (&truths[..], level.0, &distances[..])
            && let Some((axes @ [0, ..], cells)) = stack.flat()
            && stacks::are_worth_it(truth.size(), count, cells.cells())
            && let Some(columns) = run(py, cells.bytes() / 16, None, || {
                let reading = (&cells, axes[1] == 2, threshold);
                stacks::score(truth, reading, scorer, tally.as_mut())
            })?
        {
            return Batch::of_counts(py, columns, scorer.width());
        }
        memory::collect((0..count).map(|at| Some(Source::Matrix(Matrix::Dense(stack.dense(at))))))
    };
    let sources = sources.map_err(|error| to_python(py, error, None))?;
    let reading: usize = sources.iter().flatten().map(|source| 200 + source.cost()).sum();
    let cost = cost_at(level.0, reading * (1 + 64 * distances.len()));
    let rows = run(py, cost, labels.first().and_then(Option::as_ref), || {
        let measures = request.scorer.measures.iter().map(Measure::heading);
        let measures = measures.chain(distances.iter().map(Measure::heading)).collect();
        let mut rows = Rows::new(measures, sources.len())?;
        let shared = if let [truth] = truths[..] { Some(request.prepare(truth)?) } else { None };
        let step = (TASK_COST * sources.len() / cost.max(1)).max(1);
        let kept =
            memory::collect((0..tally.as_ref().map_or(0, |_| count)).map(|_| OnceLock::new()))?;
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

/// The last one is kept, as making it takes longer than scoring a thousand small graphs.
fn scorer_for(measures: Option<Vec<PyBackedStr>>) -> PyResult<Arc<Scorer>> {
    thread_local! {
        static LAST: RefCell<Option<Arc<Scorer>>> = const { RefCell::new(None) };
    }
    let wanted = options::measures(structure::MEASURES, measures)?;
    let fits = |last: &mut Arc<Scorer>| {
        last.measures.iter().map(|own| own.name).eq(wanted.iter().map(|own| own.name))
    };
    let last = LAST.take().take_if(fits).unwrap_or_else(|| Arc::new(Scorer::new(wanted)));
    LAST.set(Some(last.clone()));
    Ok(last)
}

struct Request<'a> {
    level: Level,
    threshold: Option<f64>,
    scorer: &'a Scorer,
    distances: &'a [Measure<Distance>],
}

struct Truth<'a> {
    kind: Kind,
    at_level: Either<'a, Graph>,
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
    ) -> Result<Either<'a, Graph>> {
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
        Ok(changed.map_or(estimate, Either::Owned))
    }

    /// Any kind will do if no measure shows it.
    fn kind(&self, side: usize, graph: &Graph) -> Result<Kind> {
        if self.scorer.needs_kind(side) { graph.kind() } else { Ok(Kind::Dag) }
    }
}
