//! Everything that can go wrong, as data. The caller supplies the names of arguments and nodes.

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    /// Something is wrong with one input, which `argument` names.
    #[error("{}", fault.describe(argument, &|node| node.to_string()).concat())]
    Input { argument: String, fault: Fault },
    #[error("{0} has {1} nodes but {2} has {3}; they must be the same size")]
    SizesDiffer(String, usize, String, usize),
    #[error("{what} is {found}, past the limit of {limit}")]
    PastLimit { what: String, found: usize, limit: usize, remedy: Option<Remedy> },
    #[error("the work needs another {:.3} GB, more memory than is available", *bytes as f64 / 1e9)]
    OutOfMemory { bytes: usize, remedy: Option<Remedy> },
    #[error("the spectral norm did not converge")]
    NoConvergence,
    #[error("line {line}: {problem}")]
    Text { line: usize, problem: String },
    #[error("interrupted")]
    Interrupted,
}

/// An option that avoids the error. Python and the command each spell it their own way.
#[derive(Debug, Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Remedy {
    Coding,
    Level,
    Measures,
    Signed,
}

impl Error {
    /// Adds a way out to an error about size.
    pub fn advise(mut self, way_out: Remedy) -> Self {
        if let Self::OutOfMemory { remedy, .. } | Self::PastLimit { remedy, .. } = &mut self {
            *remedy = Some(way_out);
        }
        self
    }

    pub fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::OutOfMemory { remedy, .. } | Self::PastLimit { remedy, .. } => *remedy,
            Self::Input { fault: Fault::UnstatedCoding(_), .. } => Some(Remedy::Coding),
            Self::Input { fault: Fault::CircleMark(_), .. } => Some(Remedy::Level),
            Self::Input { fault: Fault::NotPositiveDefinite(_), .. } => Some(Remedy::Measures),
            Self::Input { fault: Fault::MayBeLogits(_), .. } => Some(Remedy::Signed),
            _ => None,
        }
    }
}

pub fn check_limit(what: impl FnOnce() -> String, found: usize, limit: usize) -> Result<()> {
    if found <= limit {
        return Ok(());
    }
    Err(Error::PastLimit { what: what(), found, limit, remedy: None })
}

pub fn check_sizes(first: (&str, usize), second: (&str, usize)) -> Result<()> {
    if first.1 == second.1 {
        return Ok(());
    }
    Err(Error::SizesDiffer(first.0.into(), first.1, second.0.into(), second.1))
}

/// A row, a column and the value there.
pub type Cell = (usize, usize, f64);
/// Two nodes, and between them the symbol of their edge.
pub type Joined = (usize, &'static str, usize);

#[derive(Debug, Clone, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Fault {
    NotFinite(Cell),
    UnknownCode(Cell, &'static str),
    /// A cell, and the value of its mirror, which the coding does not allow with it.
    ClashingCodes(Cell, f64, &'static str),
    UnstatedCoding(Cell),
    /// A tail of causal-learn's, where numbers were wanted.
    EndpointMarks(Cell),
    /// What makes scores look like logits.
    MayBeLogits(&'static str),
    /// An edge that the first coding cannot hold, and a coding that can.
    NoCode(Joined, [&'static str; 2]),
    BrokenSparse(String),
    ClashingEdges(usize, usize),
    /// The nodes in order; the last points back to the first.
    Cycle(Vec<usize>),
    /// An edge that a graph of the named kind cannot have.
    WrongEdge(Joined, &'static str),
    /// An edge that would have other marks in a CPDAG, and why.
    NotCompleted(Joined, &'static str),
    /// An edge with a circle, at the level of CPDAGs.
    CircleMark(Joined),
    /// An undirected edge of a graph that is no CPDAG, with an arrowhead into one of its nodes.
    NotAncestral(Joined),
    /// An undirected edge of a CPDAG.
    NoSingleMag(Joined),
    /// The tail and the head of a known arc, whose nodes the graph does not join.
    AbsentArc(usize, usize),
    /// The same, where the graph has the reverse.
    OpposedArc(usize, usize),
    /// A known arc, and a later one whose reverse follows from it and those before it.
    ClashingArcs([Joined; 2]),
    /// A cause, a symbol and an effect; the lag; and the rest of the sentence.
    BadLink((usize, String, usize), i64, String),
    NotPositiveDefinite(Option<usize>),
    /// The nodes of an undirected component with too many orientations.
    TooManyOrientations(Vec<usize>),
}

impl Fault {
    pub fn of(self, argument: &str) -> Error {
        Error::Input { argument: argument.into(), fault: self }
    }

    /// What was found, and then the rest of the sentence.
    pub fn describe(&self, argument: &str, name: &dyn Fn(usize) -> String) -> [String; 2] {
        let cell = |&(row, column, value): &Cell| {
            format!("{argument}[{}, {}] is {value}", name(row), name(column))
        };
        let edge = |&(a, symbol, b): &Joined| format!("{} {symbol} {}", name(a), name(b));
        let join = |nodes: &[usize], between| {
            const SHOWN: usize = 20;
            let mut names: Vec<_> = nodes.iter().take(SHOWN).map(|&node| name(node)).collect();
            names.extend((nodes.len() > SHOWN).then(|| format!("({} more)", nodes.len() - SHOWN)));
            names.join(between)
        };
        let finding = match self {
            Self::NotFinite(at) => return [cell(at), "; every cell must be finite".into()],
            Self::UnknownCode(at, codes) => return [cell(at), format!(", but {codes}")],
            Self::ClashingCodes(at, mirror, rule) => {
                format!("{} and {}, but {rule}", cell(at), cell(&(at.1, at.0, *mirror)))
            }
            Self::UnstatedCoding(at) => format!(
                "{}, and every cell off the diagonal is a small integer: these may be weights or \
                 endpoint codes",
                cell(at)
            ),
            Self::EndpointMarks(at) => format!(
                "{} and faces a 1, as in causal-learn's matrix of endpoint marks; pass its graph \
                 itself, or Graph.from_adjacency(..., coding='causal_learn')",
                cell(at)
            ),
            Self::MayBeLogits(finding) => {
                format!("{argument} may be logits or logarithms, as {finding}")
            }
            Self::NoCode(joined, [coding, other]) => {
                format!("the {coding} coding cannot hold {}; use coding='{other}'", edge(joined))
            }
            Self::BrokenSparse(problem) => {
                format!("{argument} is not a valid sparse matrix: {problem}")
            }
            Self::ClashingEdges(a, b) => format!(
                "{argument} joins {} and {} more than once, with different marks (for an arc and a \
                 confounder on one pair, add the latent parent as a node)",
                name(*a),
                name(*b)
            ),
            Self::Cycle(nodes) => {
                let what = if nodes.len() == 1 { "self-loop" } else { "cycle" };
                format!("{argument} has a {what}: {} --> {}", join(nodes, " --> "), name(nodes[0]))
            }
            Self::WrongEdge(joined, kind) => {
                format!("{argument} must be {kind}, but has the edge {}", edge(joined))
            }
            Self::NotCompleted(joined, why) => {
                format!("{argument} is neither a DAG nor a CPDAG: the edge {} {why}", edge(joined))
            }
            Self::CircleMark(joined) => {
                format!("{argument} has the edge {}, which no CPDAG has", edge(joined))
            }
            Self::NotAncestral(joined) => format!(
                "{argument} is not a DAG, a CPDAG or a MAG: its edge {} meets an arrowhead, and \
                 it is not the CPDAG of any DAG",
                edge(joined)
            ),
            Self::NoSingleMag(joined) => format!(
                "{argument} is a CPDAG, and a MAG needs to know which way {} points; start from \
                 a DAG, or use to_pag(), which is the same for all its DAGs",
                edge(joined)
            ),
            Self::AbsentArc(tail, head) => format!(
                "known has {}, but {argument} has no edge between them",
                edge(&(*tail, "-->", *head))
            ),
            Self::OpposedArc(tail, head) => format!(
                "known has {}, but {argument} has {}",
                edge(&(*tail, "-->", *head)),
                edge(&(*head, "-->", *tail))
            ),
            Self::ClashingArcs([earlier, later]) => format!(
                "{argument} has {}, but its arcs up to {} force {}: together they would make a \
                 cycle or a new v-structure",
                edge(later),
                edge(earlier),
                edge(&(later.2, "-->", later.0))
            ),
            Self::BadLink((cause, symbol, effect), lag, problem) => format!(
                "{argument} has the link {} {symbol} {} at lag {lag}, {problem}",
                name(*cause),
                name(*effect)
            ),
            Self::NotPositiveDefinite(at) => format!(
                "{argument} is not positive definite ({}), so the KL and quadratic losses are \
                 undefined",
                match at {
                    Some(node) => format!("its Cholesky factor fails at row {}", name(*node)),
                    None => "it is singular to working precision".into(),
                }
            ),
            Self::TooManyOrientations(nodes) => format!(
                "{argument} has an undirected component of {} nodes ({}) whose orientations are \
                 past the work limit for the exact SID; for a CPDAG, aid() has no such limit",
                nodes.len(),
                join(nodes, ", ")
            ),
        };
        [finding, String::new()]
    }
}
