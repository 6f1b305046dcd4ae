//! A graph with a mark at each end of each edge, however it arrived.

mod classes;
mod coding;
mod cpdag;
mod edge;
mod kind;
mod lagged;
mod moral;
mod pairs;
mod parts;
mod pdag;
mod planes;
mod read;
mod stack;
mod write;

pub use classes::Role;
pub use coding::{Coding, Direction, Mutual, Reading};
pub use cpdag::Cpdag;
pub use edge::Edge;
pub use kind::{Kind, Level};
pub use lagged::{Lagged, LaggedLink, Marks};
pub use pairs::Pairs;
pub use parts::Parts;
pub use planes::Planes;
pub use read::plain_edges;
pub use stack::Stack;

use crate::error::{Joined, Result};
use crate::matrix::Bits;
use crate::runtime::memory;
use std::cmp::Ordering;
use std::ops::ControlFlow;

pub enum Storage {
    /// From a dense matrix: a few bits for each cell, however many edges there are.
    Planes(Planes),
    /// From anything else: O(nodes + edges).
    Pairs(Pairs),
}

pub struct Graph {
    storage: Storage,
    /// The nodes with a self-loop, ascending. The diagonal is not a pair.
    loops: Vec<u32>,
}

/// Two nodes, the lower first, and the edge seen from the lower.
pub type Link = (u32, u32, Edge);

impl Graph {
    #[inline(always)]
    pub fn size(&self) -> usize {
        match &self.storage {
            Storage::Planes(planes) => planes.any.size(),
            Storage::Pairs(pairs) => pairs.size(),
        }
    }

    pub fn storage(&self) -> &Storage {
        &self.storage
    }

    pub fn loops(&self) -> &[u32] {
        &self.loops
    }

    /// At least the number of edges, and at most twice that plus the loops.
    #[inline(always)]
    pub fn edge_bound(&self) -> usize {
        match &self.storage {
            Storage::Planes(planes) => planes.count,
            Storage::Pairs(pairs) => pairs.count(),
        }
    }

    /// Roughly the nanoseconds that a pass over the edges takes.
    pub fn cost(&self) -> usize {
        let scan = match &self.storage {
            Storage::Planes(_) => self.size() * self.size() / 256,
            Storage::Pairs(_) => 2 * self.size(),
        };
        scan + 8 * self.edge_bound()
    }

    /// The edge between `low` and a higher node.
    #[inline(always)]
    pub fn edge(&self, low: usize, high: usize) -> Edge {
        match &self.storage {
            Storage::Planes(planes) => planes.edge(low, high),
            Storage::Pairs(pairs) => pairs.edge(low, high),
        }
    }

    /// The edge between any two nodes, seen from the first. A self-loop is none.
    pub fn edge_from(&self, first: usize, second: usize) -> Edge {
        match first.cmp(&second) {
            Ordering::Less => self.edge(first, second),
            Ordering::Equal => Edge::NONE,
            Ordering::Greater => self.edge(second, first).flipped(),
        }
    }

    /// An edge that is `wanted`, for a message.
    pub fn find_edge(&self, wanted: impl Fn(usize, usize, Edge) -> bool) -> Option<Joined> {
        let mut found = None;
        self.for_each_edge(|low, high, edge| {
            if found.is_none() && wanted(low, high, edge) {
                found = Some((low, edge.symbol(), high));
            }
        });
        found
    }

    /// Visits each edge once, as a lower node, a higher node and the marks, in no stated order.
    #[inline(always)]
    pub fn for_each_edge(&self, visit: impl FnMut(usize, usize, Edge)) {
        match &self.storage {
            Storage::Planes(planes) => planes.for_each_edge(visit),
            Storage::Pairs(pairs) => pairs.for_each_edge(visit),
        }
    }

    /// Its 0/1 matrix, if that is how it is kept.
    #[inline(always)]
    pub fn stored_cells(&self) -> Option<&Bits> {
        let Storage::Planes(planes) = &self.storage else { return None };
        planes.plain_edges().filter(|edges| edges[2] == Edge::FORWARD).map(|_| &planes.any)
    }

    /// Visits the cells that its 0/1 matrix has set, as a row and a column, in no stated order.
    #[inline(always)]
    pub fn for_each_cell(&self, mut visit: impl FnMut(usize, usize)) {
        if let Some(cells) = self.stored_cells() {
            return cells.for_each(visit);
        }
        self.loops.iter().for_each(|&node| visit(node as usize, node as usize));
        self.for_each_edge(|low, high, edge| {
            let [forth, back] = edge.cells();
            let (row, column) = if forth { (low, high) } else { (high, low) };
            visit(row, column);
            if forth && back {
                visit(high, low);
            }
        });
    }

    pub fn has_edge(&self, is_wanted: impl Fn(Edge) -> bool) -> bool {
        match &self.storage {
            Storage::Planes(planes) => {
                let look = |row: usize, column: usize| {
                    let is_found =
                        row != column && is_wanted(planes.edge(row.min(column), row.max(column)));
                    if is_found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                };
                planes.any.try_for_each(look).is_some()
            }
            Storage::Pairs(pairs) => pairs.edges().any(is_wanted),
        }
    }

    pub fn links(&self) -> Result<Vec<Link>> {
        let mut links = memory::with_room(self.edge_bound())?;
        self.for_each_edge(
            #[inline(always)]
            |low, high, edge| links.push((low as u32, high as u32, edge)),
        );
        Ok(links)
    }

    /// From edges on distinct pairs, either node first.
    pub fn from_links(size: usize, links: impl Iterator<Item = Link> + Clone) -> Result<Self> {
        Ok(Self { storage: Storage::Pairs(Pairs::from_links(size, links)?), loops: Vec::new() })
    }

    /// The same graph among `size` nodes, with node `k` at `places[k]`. The places are distinct.
    pub fn moved(&self, places: &[u32], size: usize) -> Result<Self> {
        let place = |node: u32| places[node as usize];
        let links = self.links()?;
        let mut graph =
            Self::from_links(size, links.iter().map(|&(a, b, edge)| (place(a), place(b), edge)))?;
        graph.loops = memory::collect(self.loops.iter().map(|&node| place(node)))?;
        graph.loops.sort_unstable();
        Ok(graph)
    }

    /// Every edge made undirected, and no self-loops.
    pub fn skeleton(&self) -> Result<Self> {
        let storage = match &self.storage {
            Storage::Planes(planes) => Storage::Planes(planes.without_marks()?),
            Storage::Pairs(pairs) => Storage::Pairs(pairs.without_marks()?),
        };
        Ok(Self { storage, loops: Vec::new() })
    }
}
