//! The native graph, and reading the two arguments that every graph measure takes.

use super::arrays::{Held, HeldMatrix, Source};
use super::call::{Labels, run};
use super::options::Choice;
use super::results::{array_of, named};
use crate::error::{Result, check_limit, check_sizes};
use crate::graph::{self, Coding, Cpdag, Direction, Edge, Level, Link, Mutual, Reading};
use crate::matrix::{MAX_NODES, Matrix};
use crate::runtime::memory::Either;
use crate::runtime::{memory, parallel};
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

#[pyclass(frozen, module = "graphscore._core")]
pub struct Graph(pub graph::Graph);

/// The moral graph, and the search for a PAG, can be much larger than the graph.
pub fn cost_at(level: Level, cost: usize) -> usize {
    if matches!(level, Level::Moral | Level::Pag) { cost.saturating_mul(cost / 64) } else { cost }
}

#[pymethods]
impl Graph {
    #[getter]
    fn size(&self) -> usize {
        self.0.size()
    }

    fn kind(&self, py: Python) -> PyResult<&'static str> {
        run(py, self.0.cost(), None, || self.0.kind()).map(Into::into)
    }

    fn is_dag(&self, py: Python) -> PyResult<bool> {
        run(py, self.0.cost(), None, || self.0.is_dag())
    }

    fn has_cycle(&self, py: Python) -> PyResult<bool> {
        run(py, self.0.cost(), None, || self.0.has_cycle())
    }

    #[getter]
    fn edge_bound(&self) -> usize {
        self.0.edge_bound()
    }

    fn skeleton(&self, py: Python) -> PyResult<Self> {
        run(py, self.0.cost(), None, || self.0.skeleton().map(Self))
    }

    fn moral(&self, py: Python) -> PyResult<Self> {
        run(py, cost_at(Level::Moral, self.0.cost()), None, || self.0.moral().map(Self))
    }

    #[pyo3(signature = (*, level))]
    fn at<'py>(own: &Bound<'py, Self>, level: Choice<Level>) -> PyResult<Bound<'py, Self>> {
        let (py, graph, level) = (own.py(), &own.get().0, level.0);
        let changed =
            run(py, cost_at(level, graph.cost()), None, || graph.changed_at(level, "the graph"))?;
        changed.map_or(Ok(own.clone()), |graph| Bound::new(py, Self(graph)))
    }

    #[pyo3(signature = (*, argument, labels))]
    fn completed(&self, py: Python, argument: &str, labels: Labels) -> PyResult<Self> {
        run(py, self.0.cost(), labels, || Cpdag::new(&self.0, argument)?.completed().map(Self))
    }

    #[pyo3(signature = (*, places, size))]
    fn moved(&self, places: PyReadonlyArray1<u32>, size: usize) -> PyResult<Self> {
        let (py, places) = (places.py(), places.as_slice()?);
        let mut taken: Vec<bool> = run(py, 0, None, || {
            check_limit(|| "the number of nodes".into(), size, MAX_NODES)?;
            memory::zeros(size)
        })?;
        let is_free = |&place: &u32| {
            taken.get_mut(place as usize).is_some_and(|taken| !std::mem::replace(taken, true))
        };
        if places.len() != self.0.size() || !places.iter().all(is_free) {
            return Err(PyValueError::new_err("each node needs a place of its own"));
        }
        run(py, self.0.cost(), None, || self.0.moved(places, size).map(Self))
    }

    fn links<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let links = run(py, self.0.cost(), None, || {
            let mut links = self.0.links()?;
            links.sort_unstable_by_key(|link| (link.0, link.1));
            Ok(links)
        })?;
        let column = |part: fn(&Link) -> u32| array_of(py, links.iter().map(part));
        let marks = column(|link| link.2.index() as u32)?;
        named(
            py,
            [("low", column(|link| link.0)?), ("high", column(|link| link.1)?), ("marks", marks)],
        )
    }

    #[pyo3(signature = (*, coding, labels))]
    fn to_matrix<'py>(
        &self,
        py: Python<'py>,
        coding: Choice<Coding>,
        labels: Labels,
    ) -> PyResult<Bound<'py, PyArray2<i8>>> {
        let cells = run(py, self.0.cost(), labels, || self.0.to_matrix(coding.0))?;
        PyArray1::from_vec(py, cells).reshape([self.0.size(); 2])
    }

    fn loops<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<u32>>> {
        array_of(py, self.0.loops().iter().copied())
    }
}

#[pyfunction(signature = (matrix, /, *, coding, threshold, direction, mutual, argument, labels))]
pub fn read_graph(
    matrix: &Bound<PyAny>,
    coding: Option<Choice<Coding>>,
    threshold: Option<f64>,
    direction: Choice<Direction>,
    mutual: Choice<Mutual>,
    argument: &str,
    labels: Labels,
) -> PyResult<Graph> {
    let coding = coding.map(|coding| coding.0);
    let (direction, mutual) = (direction.0, mutual.0);
    let reading = Reading { coding, threshold, direction, mutual, ..Reading::UNSTATED };
    if reading.cut() != 0.0 && !reading.coding().codes().is_empty() {
        return Err(PyValueError::new_err("threshold applies to weights, not to endpoint codes"));
    }
    let held = HeldMatrix::new(matrix, argument)?;
    let cells = held.matrix();
    run(matrix.py(), cells.cost(), labels, || {
        graph::Graph::read(&cells, &reading, argument).map(Graph)
    })
}

#[pyfunction(signature = (*, size, first, second, marks, mutual, argument, labels))]
pub fn graph_from_edges(
    size: usize,
    first: PyReadonlyArray1<u32>,
    second: PyReadonlyArray1<u32>,
    marks: PyReadonlyArray1<u8>,
    mutual: Choice<Mutual>,
    argument: &str,
    labels: Labels,
) -> PyResult<Graph> {
    let py = marks.py();
    let (first, second, marks) = (first.as_slice()?, second.as_slice()?, marks.as_slice()?);
    if first.iter().chain(second).any(|&node| node as usize >= size)
        || marks.iter().any(|&mark| usize::from(mark) >= Edge::COUNT)
    {
        return Err(PyValueError::new_err(format!(
            "{argument} has a node or a mark that is out of range"
        )));
    }
    let edges = first.iter().zip(second).zip(marks);
    let edges = edges.map(|((&a, &b), &mark)| (a, b, Edge::from_index(mark.into())));
    let read = || graph::Graph::from_edges(size, edges, mutual.0, argument).map(Graph);
    run(py, size.saturating_add(16 * marks.len()), labels, read)
}

impl<'a> Source<'a, Graph> {
    #[inline]
    pub fn size(&self) -> usize {
        match self {
            Self::Ready(graph) => graph.0.size(),
            Self::Matrix(matrix) => matrix.size(),
        }
    }

    #[inline]
    pub fn cost(&self) -> usize {
        match self {
            Self::Ready(graph) => graph.0.cost(),
            Self::Matrix(matrix) => matrix.cost(),
        }
    }

    #[inline]
    pub fn read(&self, reading: &Reading, name: &str) -> Result<Either<'a, graph::Graph>> {
        match self {
            Self::Ready(graph) => Ok(Either::Borrowed(&graph.0)),
            Self::Matrix(matrix) => graph::Graph::read(matrix, reading, name).map(Either::Owned),
        }
    }
}

/// How a function names and reads its truth and its estimate.
pub struct Signature<'a> {
    pub names: [&'a str; 2],
    pub readings: [Reading; 2],
}

impl Signature<'_> {
    pub const NATIVE: Self =
        Self { names: ["truth", "estimate"], readings: [Reading::UNSTATED; 2] };

    /// Reads each graph and applies `prepare` to it, given its side, then runs `measure` on both.
    /// `cost` predicts the time of it all from that of the reading.
    #[inline]
    pub fn call<P: Send, R: Send>(
        &self,
        graphs: [&Bound<PyAny>; 2],
        labels: Labels,
        cost: impl FnOnce(usize) -> usize,
        prepare: impl Fn(usize, &graph::Graph) -> Result<P> + Sync,
        measure: impl FnOnce([&graph::Graph; 2], [P; 2]) -> Result<R> + Send,
    ) -> PyResult<R> {
        let (truth, estimate) =
            (Held::<Graph>::new(graphs[0], self.names[0])?, Held::new(graphs[1], self.names[1])?);
        let sources = [truth.source(), estimate.source()];
        let costs = [sources[0].cost(), sources[1].cost()];
        run(graphs[0].py(), cost(costs[0] + costs[1]), labels, || {
            check_sizes((self.names[0], sources[0].size()), (self.names[1], sources[1].size()))?;
            // A large dense matrix is worth all the threads by itself.
            let is_alone = |side: usize| {
                costs[side] > 500_000 && matches!(sources[side], Source::Matrix(Matrix::Dense(_)))
            };
            let side_by_side = (0..2).all(|side| costs[side] > 30_000 && !is_alone(side));
            let [(truth, first), (estimate, second)] =
                parallel::both(side_by_side, [0, 1], |side| {
                    let graph = sources[side].read(&self.readings[side], self.names[side])?;
                    prepare(side, &graph).map(|prepared| (graph, prepared))
                })?;
            measure([&truth, &estimate], [first, second])
        })
    }

    /// As `call`, with nothing to prepare.
    #[inline]
    pub fn call_directly<R: Send>(
        &self,
        graphs: [&Bound<PyAny>; 2],
        labels: Labels,
        cost: impl FnOnce(usize) -> usize,
        measure: impl FnOnce(&graph::Graph, &graph::Graph) -> Result<R> + Send,
    ) -> PyResult<R> {
        self.call(
            graphs,
            labels,
            cost,
            |_, _| Ok(()),
            |[truth, estimate], _| measure(truth, estimate),
        )
    }
}
