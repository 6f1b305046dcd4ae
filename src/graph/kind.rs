//! Which kind of graph this is, and the levels at which two graphs can be compared.

use super::pdag::Pdag;
use super::{Cpdag, Edge, Graph, Storage};
use crate::error::{Error, Fault, Result};
use crate::runtime::memory::{self, Either};
use strum::{IntoStaticStr, VariantArray, VariantNames};

#[derive(Clone, Copy, PartialEq, Eq, Debug, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    Dag,
    /// With at least one undirected edge.
    Cpdag,
    /// Arcs with no cycle, and undirected edges, but no CPDAG.
    Pdag,
    /// Only undirected edges, and no CPDAG.
    Undirected,
    /// With a directed cycle or a self-loop.
    Cyclic,
    /// With a bidirected edge, and no circle mark.
    Bidirected,
    /// With a circle mark.
    Pag,
}

#[derive(Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Level {
    Graph,
    Cpdag,
    Pag,
    Skeleton,
    Moral,
}

impl Graph {
    /// The answer, where the bits alone give it. That is quicker than listing the edges, and takes
    /// no memory, unless the rows are long and nearly empty.
    #[inline]
    fn is_dag_by_bits(&self) -> Option<bool> {
        let Storage::Planes(planes) = &self.storage else { return None };
        planes.plain_edges().filter(|edges| edges[1].is_arc())?;
        (256 * planes.count >= self.size().pow(2) || self.size() <= 256)
            .then(|| planes.any.is_acyclic())
    }

    pub fn is_dag(&self) -> Result<bool> {
        if let Some(answer) = self.is_dag_by_bits() {
            return Ok(answer);
        }
        let check = |pdag: Pdag| pdag.topological_order("").map(|_| pdag.undirected.is_empty());
        match Pdag::new(self, "", "").and_then(check) {
            Err(Error::Input { .. }) => Ok(false),
            answer => answer,
        }
    }

    pub fn has_cycle(&self) -> Result<bool> {
        Pdag::finds_cycle(self)
    }

    /// Fails, showing the place, on a directed cycle or on marks other than `-->` and `---`.
    pub fn check_acyclic(&self, argument: &str) -> Result<()> {
        if self.is_dag_by_bits() != Some(true) {
            Pdag::new(self, "a DAG or a CPDAG", argument)?.topological_order(argument)?;
        }
        Ok(())
    }

    pub fn kind(&self) -> Result<Kind> {
        if self.is_dag_by_bits() == Some(true) {
            return Ok(Kind::Dag);
        }
        let (mut has_arcs, mut has_undirected) = (false, false);
        let validated = Pdag::new(self, "", "").and_then(|pdag| {
            (has_arcs, has_undirected) = (!pdag.arcs.is_empty(), !pdag.undirected.is_empty());
            if has_undirected {
                Cpdag::from_pdag(pdag, "").map(drop)
            } else {
                pdag.topological_order("").map(drop)
            }
        });
        match validated {
            Ok(()) => Ok(if has_undirected { Kind::Cpdag } else { Kind::Dag }),
            Err(Error::Input { fault: Fault::NotCompleted(..), .. }) => {
                Ok(if has_arcs { Kind::Pdag } else { Kind::Undirected })
            }
            Err(Error::Input { .. }) => Ok(self.kind_by_marks()),
            Err(error) => Err(error),
        }
    }

    /// For a graph that has other marks, a cycle or a self-loop.
    fn kind_by_marks(&self) -> Kind {
        let mut seen = [false; Edge::COUNT];
        self.for_each_edge(|_, _, edge| seen[edge.index()] = true);
        let edges: Vec<_> =
            (0..Edge::COUNT).filter(|&index| seen[index]).map(Edge::from_index).collect();
        if edges.iter().any(|edge| edge.has_circle()) {
            Kind::Pag
        } else if edges.contains(&Edge::BIDIRECTED) {
            Kind::Bidirected
        } else if edges == [Edge::UNDIRECTED] {
            Kind::Undirected
        } else {
            Kind::Cyclic
        }
    }

    /// The CPDAG of a DAG. A circle would never match a CPDAG's mark, so it is an error.
    fn own_cpdag(&self, argument: &str) -> Result<Option<Self>> {
        let pdag = match Pdag::new(self, "", "") {
            Err(Error::Input { .. }) => {
                let circled = self.find_edge(|_, _, edge| edge.has_circle());
                return circled.map_or(Ok(None), |edge| Err(Fault::CircleMark(edge).of(argument)));
            }
            pdag => pdag?,
        };
        if !pdag.undirected.is_empty() {
            return Ok(None);
        }
        match Cpdag::from_pdag(pdag, "") {
            Err(Error::Input { .. }) => Ok(None),
            dag => dag?.completed().map(Some),
        }
    }

    /// The graph at `level`, unless that is this graph.
    #[inline]
    pub fn changed_at(&self, level: Level, argument: &str) -> Result<Option<Self>> {
        match level {
            Level::Graph => Ok(None),
            Level::Cpdag => self.own_cpdag(argument),
            Level::Pag => self.own_pag(),
            Level::Skeleton => self.with_own_loops(self.skeleton()?),
            Level::Moral => self.with_own_loops(self.moral()?),
        }
    }

    fn with_own_loops(&self, other: Self) -> Result<Option<Self>> {
        Ok(Some(Self { loops: memory::copy(&self.loops)?, ..other }))
    }

    #[inline]
    pub fn at(&self, level: Level, argument: &str) -> Result<Either<'_, Self>> {
        Ok(self.changed_at(level, argument)?.map_or(Either::Borrowed(self), Either::Owned))
    }
}
