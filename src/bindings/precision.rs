//! The measures of precision matrices.

use super::arrays::Held;
use super::call::{Labels, choose, in_row, run, to_python};
use crate::error::{Error, Result, check_sizes};
use crate::matrix::Matrix;
use crate::precision::{self, EdgeRule, Operand, Request, Scores};
use crate::runtime::parallel;
use pyo3::prelude::*;
use pyo3::types::PyString;

/// Larger matrices are worth all the threads, one at a time, which also bounds the memory.
const SIDE_BY_SIDE_SIZE: usize = 2048;

/// A matrix that keeps its pattern, factor and inverse between calls.
#[pyclass(frozen, module = "graphscore._core")]
pub struct Prepared {
    /// Borrows from `_owner`, so it is declared, and dropped, first.
    operand: Operand<'static>,
    _owner: Py<PyAny>,
}

#[pymethods]
impl Prepared {
    /// Nobody may write to `matrix` afterwards.
    #[new]
    fn new(matrix: &Bound<PyAny>, argument: &str, labels: Labels) -> PyResult<Self> {
        let held = Held::new(matrix, argument)?;
        let cells = held.matrix();
        let operand = run(matrix.py(), cells.cost(), labels, || Operand::new(cells, argument))?;
        // SAFETY: the operand borrows only from the Python object in `held`, whose memory does not
        // move, and which `_owner` keeps alive for longer than the operand.
        let operand = unsafe { std::mem::transmute::<Operand<'_>, Operand<'static>>(operand) };
        let owner = match held {
            Held::Dense(array) => array.into_object(),
            Held::Sparse(sparse) => sparse.into_any().unbind(),
        };
        Ok(Self { operand, _owner: owner })
    }
}

enum Argument<'py> {
    Prepared(Bound<'py, Prepared>),
    Matrix(Held<'py>),
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Prepared(&'a Operand<'a>),
    Matrix(Matrix<'a>),
}

impl<'py> Argument<'py> {
    fn new(object: &Bound<'py, PyAny>, name: &str) -> PyResult<Self> {
        match object.cast_exact::<Prepared>() {
            Ok(prepared) => Ok(Self::Prepared(prepared.clone())),
            Err(_) => Held::new(object, name).map(Self::Matrix),
        }
    }

    fn source(&self) -> Source<'_> {
        match self {
            Self::Prepared(prepared) => Source::Prepared(&prepared.get().operand),
            Self::Matrix(held) => Source::Matrix(held.matrix()),
        }
    }
}

impl Source<'_> {
    fn size(&self) -> usize {
        match self {
            Self::Prepared(operand) => operand.size(),
            Self::Matrix(matrix) => matrix.size(),
        }
    }
}

fn score(sources: [Source; 2], request: &Request) -> Result<Scores> {
    let [truth, estimate] = request.names;
    check_sizes((truth, sources[0].size()), (estimate, sources[1].size()))?;
    let side_by_side = sources.iter().all(|source| matches!(source, Source::Matrix(matrix) if (20_000..4_000_000).contains(&matrix.cost())));
    let fresh = parallel::both(side_by_side, [0, 1], |side| match sources[side] {
        Source::Matrix(matrix) => Operand::new(matrix, request.names[side]).map(Some),
        Source::Prepared(_) => Ok(None),
    })?;
    let operand = |side: usize| match (&fresh[side], sources[side]) {
        (Some(operand), _) => operand,
        (None, Source::Prepared(operand)) => operand,
        (None, Source::Matrix(_)) => unreachable!("a matrix was read above"),
    };
    precision::compare(operand(0), operand(1), request)
}

/// The wanted measures: edges, frobenius, kl, quadratic and spectral.
type Wanted = (bool, bool, bool, bool, bool);

/// The threshold for each matrix, rounded to its type.
type Thresholds = Option<(f64, f64)>;

/// frobenius, kl, quadratic and spectral; tp, tn, fp and fn; whether the estimate is indefinite.
type Row = ([f64; 4], [u64; 4], bool);

fn request<'a>(
    names: [&'a str; 2],
    wanted: Wanted,
    default: EdgeRule,
    thresholds: Thresholds,
) -> Request<'a> {
    let (edges, frobenius, kl, quadratic, spectral) = wanted;
    let rules = thresholds
        .map_or([default; 2], |thresholds| <[f64; 2]>::from(thresholds).map(EdgeRule::Above));
    Request { names, edges: edges.then_some(rules), frobenius, kl, quadratic, spectral }
}

fn row(scores: Scores) -> Row {
    (
        [scores.frobenius, scores.kl, scores.quadratic, scores.spectral],
        scores.edges.counts(),
        scores.indefinite,
    )
}

/// `rule` finds the edges where there are no thresholds: "noise", or grasps's "upper".
#[pyfunction]
pub fn compare_precision(
    truth: &Bound<PyAny>,
    estimate: &Bound<PyAny>,
    names: (Bound<PyString>, Bound<PyString>),
    wanted: Wanted,
    rule: &str,
    thresholds: Thresholds,
    labels: Labels,
) -> PyResult<Row> {
    let rule = choose(
        "rule",
        rule,
        &[("noise", EdgeRule::AboveNoise), ("upper", EdgeRule::UpperNonzero)],
    )?;
    let request = request([names.0.to_str()?, names.1.to_str()?], wanted, rule, thresholds);
    let arguments =
        [Argument::new(truth, request.names[0])?, Argument::new(estimate, request.names[1])?];
    let sources = [arguments[0].source(), arguments[1].source()];
    run(truth.py(), 1000 * sources[0].size(), labels, || score(sources, &request).map(row))
}

/// A truth, an estimate, their thresholds and their nodes.
type Job<'py> = (Bound<'py, PyAny>, Bound<'py, PyAny>, Thresholds, Option<Bound<'py, PyAny>>);

#[pyfunction]
pub fn compare_precision_many<'py>(
    py: Python<'py>,
    jobs: Vec<Job<'py>>,
    wanted: Wanted,
) -> PyResult<Vec<Row>> {
    const NAMES: [&str; 2] = ["truth", "estimate"];
    let hold =
        |job: &Job<'py>| Ok([Argument::new(&job.0, NAMES[0])?, Argument::new(&job.1, NAMES[1])?]);
    let arguments = jobs
        .iter()
        .enumerate()
        .map(|(index, job)| hold(job).map_err(|error| in_row(py, index, error)));
    let arguments: Vec<_> = arguments.collect::<PyResult<_>>()?;
    let requests = jobs.iter().map(|job| request(NAMES, wanted, EdgeRule::AboveNoise, job.2));
    let tasks: Vec<_> =
        arguments.iter().map(|pair| pair.each_ref().map(Argument::source)).zip(requests).collect();
    let rows = run(py, usize::MAX, None, || {
        let attempt = |(sources, request): &([Source; 2], Request)| match score(*sources, request) {
            Err(Error::Interrupted) => Err(Error::Interrupted),
            scores => Ok(scores.map(row)),
        };
        // The first runs alone, so that a shared truth is factored once and with every thread.
        let is_unfactored = |(sources, request): &([Source; 2], Request)| {
            (request.kl || request.quadratic)
                && matches!(sources[0], Source::Prepared(truth) if !truth.is_factored())
        };
        let (first, rest) = tasks.split_at(usize::from(tasks.first().is_some_and(is_unfactored)));
        let mut rows = parallel::map(false, first, attempt)?;
        if rows.iter().all(Result::is_ok) {
            rows.extend(parallel::map(
                rest.iter().all(|(sources, _)| sources[0].size() <= SIDE_BY_SIDE_SIZE),
                rest,
                attempt,
            )?);
        }
        Ok(rows)
    })?;
    let located = |(index, row): (usize, Result<Row>)| {
        row.map_err(|error| in_row(py, index, to_python(py, error, jobs[index].3.as_ref())))
    };
    rows.into_iter().enumerate().map(located).collect()
}
