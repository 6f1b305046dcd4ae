//! Any graph of arcs and undirected edges, cyclic or not, with the two kinds taken apart.

use super::pdag::Pdag;
use super::{Cpdag, Edge, Graph};
use crate::error::{Error, Fault, Result};
use crate::matrix::Lists;
use crate::runtime::memory;

pub struct Parts {
    /// The undirected edges alone. They always have places and components, but are a valid CPDAG
    /// only if they are chordal.
    pub undirected: Cpdag,
    pub is_chordal: bool,
    /// The tails of the arcs into each node, by the places of `undirected`.
    pub arcs_in: Lists<u32>,
}

impl Parts {
    /// As in a 0/1 matrix, an edge that points both ways is undirected. Self-loops are left out,
    /// and a circle mark is an error. The places follow `order` as far as the components allow.
    pub fn new(graph: &Graph, order: &[u32], argument: &str) -> Result<Self> {
        let room = || memory::with_room(graph.edge_bound());
        let (mut arcs, mut lines, mut circled) = (room()?, room()?, None);
        graph.for_each_edge(|low, high, edge| match edge {
            Edge::FORWARD => arcs.push((low as u32, high as u32)),
            Edge::BACKWARD => arcs.push((high as u32, low as u32)),
            Edge::UNDIRECTED | Edge::BIDIRECTED | Edge::TWO_CYCLE => {
                lines.push((low as u32, high as u32))
            }
            _ => circled = circled.or(Some((low, edge.symbol(), high))),
        });
        if let Some(edge) = circled {
            return Err(Fault::WrongEdge(edge, "a graph with no circle marks").of(argument));
        }
        let children = Lists::group(graph.size(), std::iter::empty())?;
        let pdag = Pdag { arcs: Vec::new(), undirected: lines, children };
        let undirected = Cpdag::arranged(pdag, memory::copy(order)?, argument)?;
        let is_chordal = match undirected.check_completed(argument) {
            Err(Error::Input { .. }) => false,
            checked => checked.map(|()| true)?,
        };
        let place = |node: u32| undirected.places[node as usize];
        let by_head = arcs.iter().map(|&(tail, head)| (place(head), place(tail)));
        Ok(Self { arcs_in: Lists::group(graph.size(), by_head)?, undirected, is_chordal })
    }
}
