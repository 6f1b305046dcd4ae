//! The measures of precision matrices.

use super::arrays::{Held, HeldMatrix, Source};
use super::call::{Labels, run};
use super::options;
use super::results::{Batch, hold_each, record};
use crate::error::{Result, check_sizes};
use crate::measure::{Measure, Row, Rows};
use crate::precision::{self, EdgeRule, How, MEASURES};
use crate::runtime::parallel;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyDict;

/// Larger matrices are worth all the threads, one at a time, which also bounds the memory.
const SIDE_BY_SIDE_SIZE: usize = 2048;

#[pyclass(frozen, module = "graphscore._core")]
pub struct Prepared {
    /// Borrows from `_owner`, so it is declared, and dropped, first.
    inner: precision::Prepared<'static>,
    _owner: Py<PyAny>,
}

#[pymethods]
impl Prepared {
    #[new]
    #[pyo3(signature = (matrix, /, *, argument, labels))]
    fn new(matrix: &Bound<PyAny>, argument: &str, labels: Labels) -> PyResult<Self> {
        let held = HeldMatrix::new(matrix, argument)?;
        let cells = held.matrix();
        let inner =
            run(matrix.py(), cells.cost(), labels, || precision::Prepared::new(cells, argument))?;
        // SAFETY: it borrows only from the Python object in `held`, whose memory does not move,
        // and which `_owner` keeps alive for longer.
        let inner = unsafe {
            std::mem::transmute::<precision::Prepared, precision::Prepared<'static>>(inner)
        };
        Ok(Self { inner, _owner: held.into_object() })
    }
}

impl Source<'_, Prepared> {
    fn nodes(&self) -> usize {
        match self {
            Self::Ready(prepared) => prepared.inner.size(),
            Self::Matrix(matrix) => matrix.size(),
        }
    }
}

/// For the truth and for the estimate, each rounded to its matrix's type.
type Thresholds = (Option<f64>, Option<f64>);

fn rules(thresholds: Thresholds, upper: bool) -> [EdgeRule; 2] {
    let default = if upper { EdgeRule::UpperNonzero } else { EdgeRule::AboveNoise };
    <[_; 2]>::from(thresholds).map(|threshold| threshold.map_or(default, EdgeRule::Above))
}

fn score(
    sources: &[Source<Prepared>; 2],
    names: [&str; 2],
    rules: [EdgeRule; 2],
    measures: &[Measure<How>],
    row: Row,
) -> Result<()> {
    check_sizes((names[0], sources[0].nodes()), (names[1], sources[1].nodes()))?;
    let is_middling = |source: &Source<_>| matches!(source, Source::Matrix(matrix) if (20_000..4_000_000).contains(&matrix.cost()));
    let fresh =
        parallel::both(sources.iter().all(is_middling), [0, 1], |side| match sources[side] {
            Source::Matrix(matrix) => precision::Prepared::new(matrix, names[side]).map(Some),
            Source::Ready(_) => Ok(None),
        })?;
    let pair = [0, 1].map(|side| match sources[side] {
        Source::Ready(prepared) => &prepared.inner,
        Source::Matrix(_) => fresh[side].as_ref().expect("a matrix was read above"),
    });
    precision::compare(pair, names[0], rules, measures, row)
}

#[pyfunction(signature = (truth, estimate, /, *, names, measures, thresholds, upper, labels))]
pub fn compare_precision<'py>(
    truth: &Bound<'py, PyAny>,
    estimate: &Bound<PyAny>,
    names: (PyBackedStr, PyBackedStr),
    measures: Option<Vec<PyBackedStr>>,
    thresholds: Thresholds,
    upper: bool,
    labels: Labels,
) -> PyResult<Bound<'py, PyDict>> {
    let (names, measures) = ([&*names.0, &*names.1], options::measures(MEASURES, measures)?);
    let rules = rules(thresholds, upper);
    let held = (Held::new(truth, names[0])?, Held::new(estimate, names[1])?);
    let sources = [held.0.source(), held.1.source()];
    let rows = run(truth.py(), 1000 * sources[0].nodes(), labels, || {
        let headings = measures.iter().map(Measure::heading).collect();
        Rows::one(headings, |row| score(&sources, names, rules, &measures, row))
    })?;
    record(truth.py(), &rows)
}

#[derive(FromPyObject)]
pub struct Job<'py> {
    truth: Bound<'py, PyAny>,
    estimate: Bound<'py, PyAny>,
    thresholds: Thresholds,
    labels: Option<Bound<'py, PyAny>>,
}

#[pyfunction(signature = (jobs, /, *, measures))]
pub fn compare_precision_many<'py>(
    py: Python<'py>,
    jobs: Vec<Option<Job<'py>>>,
    measures: Option<Vec<PyBackedStr>>,
) -> PyResult<Batch<'py>> {
    const NAMES: [&str; 2] = ["truth", "estimate"];
    let (measures, mut refused) = (options::measures(MEASURES, measures)?, Vec::new());
    let hold = |job: &Option<Job<'py>>| {
        let job = job.as_ref().ok_or_else(|| PyTypeError::new_err("there is no estimate"))?;
        Ok([Held::new(&job.truth, NAMES[0])?, Held::new(&job.estimate, NAMES[1])?])
    };
    let held = hold_each(jobs.iter().map(hold), &mut refused);
    let sources =
        Vec::from_iter(held.iter().map(|pair| Some(pair.as_ref()?.each_ref().map(Held::source))));
    let rules = Vec::from_iter(
        jobs.iter()
            .map(|job| rules(job.as_ref().map_or((None, None), |job| job.thresholds), false)),
    );
    let rows = run(py, usize::MAX, None, || {
        let mut rows = Rows::new(measures.iter().map(Measure::heading).collect(), sources.len())?;
        let score = |index: usize, row: Row| match &sources[index] {
            Some(pair) => score(pair, NAMES, rules[index], &measures, row),
            None => Ok(()),
        };
        // The first runs alone, so that a shared truth is factored once and with every thread.
        let alone = usize::from(
            precision::need_a_factor(&measures)
                && matches!(sources.first(), Some(Some([Source::Ready(truth), _])) if !truth.inner.is_factored()),
        );
        let are_small = sources.iter().flatten().all(|pair| pair[0].nodes() <= SIDE_BY_SIDE_SIZE);
        rows.fill(0..alone, false, 1, score)?;
        rows.fill(alone..sources.len(), are_small, 1, score).map(|()| rows)
    })?;
    Batch::new(
        py,
        rows,
        refused,
        &Vec::from_iter(jobs.iter().map(|job| job.as_ref()?.labels.clone())),
    )
}
