//! Everything that can go wrong, as data. The caller supplies the names of arguments and nodes.

use crate::graph::Edge;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    /// Something is wrong with one input, which `argument` names.
    #[error("{}", fault.describe(argument, &|node| node.to_string()))]
    Input { argument: String, fault: Fault },
    #[error("{0} has {1} nodes but {2} has {3}; they must be the same size")]
    SizesDiffer(String, usize, String, usize),
    #[error("{what} is {found}, past the limit of {limit}{advice}")]
    PastLimit { what: String, found: usize, limit: usize, advice: &'static str },
    #[error("{what} needs {:.3} GB, more memory than is available{advice}", *bytes as f64 / 1e9)]
    OutOfMemory { what: &'static str, bytes: usize, advice: &'static str },
    #[error("the spectral norm did not converge")]
    NoConvergence,
    #[error("line {line}: {problem}")]
    Text { line: usize, problem: String },
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// Adds a way out to an error about size.
    pub fn advise(mut self, way_out: &'static str) -> Self {
        if let Self::OutOfMemory { advice, .. } | Self::PastLimit { advice, .. } = &mut self {
            *advice = way_out;
        }
        self
    }
}

pub fn check_limit(what: impl FnOnce() -> String, found: usize, limit: usize) -> Result<()> {
    if found <= limit {
        return Ok(());
    }
    Err(Error::PastLimit { what: what(), found, limit, advice: "" })
}

pub fn check_sizes(first: (&str, usize), second: (&str, usize)) -> Result<()> {
    if first.1 == second.1 {
        return Ok(());
    }
    Err(Error::SizesDiffer(first.0.into(), first.1, second.0.into(), second.1))
}

/// A row, a column and the value there.
pub type Cell = (usize, usize, f64);

#[derive(Debug, Clone, PartialEq)]
pub enum Fault {
    NotFinite(Cell),
    UnknownCode(Cell, &'static str),
    /// A cell, and the value of its mirror, which the coding does not allow with it.
    ClashingCodes(Cell, f64, &'static str),
    UnstatedCoding(Cell),
    BrokenSparse(String),
    ClashingEdges(usize, usize),
    /// The nodes in order; the last points back to the first.
    Cycle(Vec<usize>),
    /// An edge that a graph of the named kind cannot have.
    WrongEdge(usize, Edge, usize, &'static str),
    /// An edge that would have other marks in a CPDAG, and why.
    NotCompleted(usize, Edge, usize, &'static str),
    NotPositiveDefinite(Option<usize>),
    /// The nodes of an undirected component with too many orientations.
    TooManyOrientations(Vec<usize>),
}

impl Fault {
    pub fn of(self, argument: &str) -> Error {
        Error::Input { argument: argument.into(), fault: self }
    }

    pub fn describe(&self, argument: &str, name: &dyn Fn(usize) -> String) -> String {
        let cell = |&(row, column, value): &Cell| {
            format!("{argument}[{}, {}] is {value}", name(row), name(column))
        };
        let edge = |a, edge: &Edge, b| format!("{} {} {}", name(a), edge.symbol(), name(b));
        let join = |nodes: &[usize], between| {
            const SHOWN: usize = 20;
            let mut names: Vec<_> = nodes.iter().take(SHOWN).map(|&node| name(node)).collect();
            names.extend((nodes.len() > SHOWN).then(|| format!("({} more)", nodes.len() - SHOWN)));
            names.join(between)
        };
        match self {
            Self::NotFinite(at) => format!("{}; every cell must be finite", cell(at)),
            Self::UnknownCode(at, codes) => format!("{}, but {codes}", cell(at)),
            Self::ClashingCodes(at, mirror, rule) => {
                format!("{} and {}, but {rule}", cell(at), cell(&(at.1, at.0, *mirror)))
            }
            Self::UnstatedCoding(at) => format!(
                "{}, and every cell off the diagonal is -1, 0, 1, 2 or 3: these may be weights or \
                 endpoint codes. Say which with Graph.from_adjacency(matrix, coding=...): \
                 'weights', 'notears', 'gadjid', 'causal_learn', 'pcalg_cpdag' or 'pcalg_pag'",
                cell(at)
            ),
            Self::BrokenSparse(problem) => {
                format!("{argument} is not a valid sparse matrix: {problem}")
            }
            Self::ClashingEdges(a, b) => format!(
                "{argument} joins {} and {} more than once, with different marks",
                name(*a),
                name(*b)
            ),
            Self::Cycle(nodes) => {
                let what = if nodes.len() == 1 { "self-loop" } else { "cycle" };
                format!("{argument} has a {what}: {} --> {}", join(nodes, " --> "), name(nodes[0]))
            }
            Self::WrongEdge(a, marks, b, kind) => {
                format!("{argument} must be {kind}, but has the edge {}", edge(*a, marks, *b))
            }
            Self::NotCompleted(a, marks, b, why) => format!(
                "{argument} is neither a DAG nor a CPDAG: the edge {} {why}",
                edge(*a, marks, *b)
            ),
            Self::NotPositiveDefinite(at) => format!(
                "{argument} is not positive definite ({}), so the KL and quadratic losses are \
                 undefined; compare_precision(..., measures=...) can leave them out",
                match at {
                    Some(node) => format!("its Cholesky factor fails at row {}", name(*node)),
                    None => "it is singular to working precision".into(),
                }
            ),
            Self::TooManyOrientations(nodes) => format!(
                "{argument} has an undirected component of {} nodes ({}) whose orientations are \
                 past the work limit for exact SID bounds; aid() scores a CPDAG of any size",
                nodes.len(),
                join(nodes, ", ")
            ),
        }
    }
}
