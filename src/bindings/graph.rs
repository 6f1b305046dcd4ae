//! The native graph, and reading the two arguments that every graph measure takes.

use super::arrays::Held;
use super::call::{Labels, choose, run};
use crate::error::{Result, check_limit, check_sizes};
use crate::graph::{self, Coding, Cpdag, Edge, Level, Reading};
use crate::matrix::{MAX_NODES, Matrix};
use crate::runtime::{memory, parallel};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::borrow::Cow;

#[pyclass(frozen, module = "graphscore._core")]
pub struct Graph(pub graph::Graph);

pub fn level(name: &str) -> PyResult<Level> {
    choose(
        "level",
        name,
        &[
            ("graph", Level::Graph),
            ("cpdag", Level::Cpdag),
            ("skeleton", Level::Skeleton),
            ("moral", Level::Moral),
        ],
    )
}

pub fn coding(name: Option<&str>) -> PyResult<Coding> {
    let codings = [
        ("weights", Coding::Weights),
        ("notears", Coding::Notears),
        ("gadjid", Coding::Gadjid),
        ("causal_learn", Coding::CausalLearn),
        ("pcalg_cpdag", Coding::PcalgCpdag),
        ("pcalg_pag", Coding::PcalgPag),
    ];
    name.map_or(Ok(Coding::Unstated), |name| choose("coding", name, &codings))
}

/// The moral graph can be much larger than the graph.
pub fn cost_at(level: Level, cost: usize) -> usize {
    if level == Level::Moral { cost.saturating_mul(cost / 64) } else { cost }
}

#[pymethods]
impl Graph {
    #[getter]
    fn size(&self) -> usize {
        self.0.size()
    }

    /// An index into `KINDS`.
    fn kind(&self, py: Python) -> PyResult<usize> {
        run(py, self.0.cost(), None, || self.0.kind()).map(|kind| kind as usize)
    }

    fn is_dag(&self, py: Python) -> PyResult<bool> {
        run(py, self.0.cost(), None, || self.0.is_dag())
    }

    fn at(&self, py: Python, level: &str) -> PyResult<Self> {
        let level = self::level(level)?;
        run(py, cost_at(level, self.0.cost()), None, || Ok(Self(self.0.at(level)?.into_owned())))
    }

    /// The CPDAG of a DAG or of a CPDAG; anything else is an error.
    fn completed(&self, py: Python, argument: &str, labels: Labels) -> PyResult<Self> {
        run(py, self.0.cost(), labels, || Cpdag::new(&self.0, argument)?.completed().map(Self))
    }

    fn moved(&self, places: PyReadonlyArray1<u32>, size: usize) -> PyResult<Self> {
        let (py, places) = (places.py(), places.as_slice()?);
        let mut taken: Vec<bool> = run(py, 0, None, || {
            check_limit(|| "the number of nodes".into(), size, MAX_NODES)?;
            memory::zeros(size, "a graph")
        })?;
        let is_free = |&place: &u32| {
            taken.get_mut(place as usize).is_some_and(|taken| !std::mem::replace(taken, true))
        };
        if places.len() != self.0.size() || !places.iter().all(is_free) {
            return Err(PyValueError::new_err("each node needs a place of its own"));
        }
        run(py, self.0.cost(), None, || self.0.moved(places, size).map(Self))
    }

    /// Three numbers for each edge, ascending: its lower and higher node, and an index into `SYMBOLS`.
    fn links<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<u32>>> {
        let rows = run(py, self.0.cost(), None, || {
            let mut links = self.0.links()?;
            links.sort_unstable_by_key(|link| (link.0, link.1));
            memory::require(12 * links.len(), "a list of edges")?;
            Ok(links.iter().map(|&(a, b, edge)| [a, b, edge.index() as u32]).collect::<Vec<_>>())
        })?;
        Ok(PyArray1::from_vec(py, rows.into_flattened()))
    }

    fn loops(&self) -> Vec<u32> {
        self.0.loops().to_vec()
    }
}

#[pyfunction]
pub fn read_graph(
    matrix: &Bound<PyAny>,
    coding: Option<&str>,
    threshold: f64,
    transposed: bool,
    two_cycles: bool,
    argument: &str,
    labels: Labels,
) -> PyResult<Graph> {
    let reading = Reading { coding: self::coding(coding)?, threshold, transposed, two_cycles };
    if threshold != 0.0 && !reading.coding.codes().is_empty() {
        return Err(PyValueError::new_err("threshold applies to weights, not to endpoint codes"));
    }
    let held = Held::new(matrix, argument)?;
    let cells = held.matrix();
    run(matrix.py(), cells.cost(), labels, || {
        graph::Graph::read(&cells, &reading, argument).map(Graph)
    })
}

#[pyfunction]
pub fn graph_from_edges(
    size: usize,
    first: PyReadonlyArray1<u32>,
    second: PyReadonlyArray1<u32>,
    marks: PyReadonlyArray1<u8>,
    two_cycles: bool,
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
    let read =
        || graph::Graph::from_edges(size, first, second, marks, two_cycles, argument).map(Graph);
    run(py, size.saturating_add(16 * marks.len()), labels, read)
}

/// A graph, or a matrix that is yet to be read as one.
pub enum Argument<'py> {
    Graph(Bound<'py, Graph>),
    Matrix(Held<'py>),
}

/// An `Argument` that any thread can use.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Graph(&'a graph::Graph),
    Matrix(Matrix<'a>),
}

impl<'py> Argument<'py> {
    #[inline]
    pub fn new(object: &Bound<'py, PyAny>, name: &str) -> PyResult<Self> {
        match object.cast_exact::<Graph>() {
            Ok(graph) => Ok(Self::Graph(graph.clone())),
            Err(_) => Held::new(object, name).map(Self::Matrix),
        }
    }

    #[inline]
    pub fn source(&self) -> Source<'_> {
        match self {
            Self::Graph(graph) => Source::Graph(&graph.get().0),
            Self::Matrix(held) => Source::Matrix(held.matrix()),
        }
    }
}

impl<'a> Source<'a> {
    #[inline]
    pub fn size(&self) -> usize {
        match self {
            Self::Graph(graph) => graph.size(),
            Self::Matrix(matrix) => matrix.size(),
        }
    }

    #[inline]
    pub fn cost(&self) -> usize {
        match self {
            Self::Graph(graph) => graph.cost(),
            Self::Matrix(matrix) => matrix.cost(),
        }
    }

    #[inline]
    pub fn read(&self, reading: &Reading, name: &str) -> Result<Cow<'a, graph::Graph>> {
        match self {
            Self::Graph(graph) => Ok(Cow::Borrowed(graph)),
            Self::Matrix(matrix) => graph::Graph::read(matrix, reading, name).map(Cow::Owned),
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
        Self { names: ["truth", "estimate"], readings: [Reading::of(Coding::Unstated); 2] };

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
            (Argument::new(graphs[0], self.names[0])?, Argument::new(graphs[1], self.names[1])?);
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
