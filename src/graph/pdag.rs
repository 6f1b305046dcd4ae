//! Neighbour lists of a graph of arcs and undirected edges, and the order of its arcs.

use super::{Edge, Graph};
use crate::error::{Error, Fault, Result};
use crate::matrix::Lists;
use crate::runtime::memory::{self, Grow};
use std::hint::select_unpredictable;

pub(super) struct Pdag {
    /// From tail to head.
    pub arcs: Vec<(u32, u32)>,
    pub undirected: Vec<(u32, u32)>,
    pub children: Lists<u32>,
}

impl Pdag {
    /// Fails on any other edge, and on a self-loop. `wanted` names the kind for the message.
    pub fn new(graph: &Graph, wanted: &'static str, argument: &str) -> Result<Self> {
        let (mut undirected, mut outcome) = (Vec::new(), Ok(()));
        let mut fault = graph.loops().first().map(|&node| Fault::Cycle(vec![node as usize]));
        let arcs = Self::of_arcs(graph, |low, high, edge| {
            if edge == Edge::UNDIRECTED {
                let added = undirected.try_push((low as u32, high as u32));
                added.unwrap_or_else(|error| outcome = Err(error));
            } else if fault.is_none() {
                fault = Some(match edge {
                    Edge::TWO_CYCLE => Fault::Cycle(vec![low, high]),
                    _ => Fault::WrongEdge((low, edge.symbol(), high), wanted),
                });
            }
        })?;
        outcome?;
        fault.map_or(Ok(Self { undirected, ..arcs }), |fault| Err(fault.of(argument)))
    }

    /// The arcs alone. Every other edge goes to `other`.
    #[inline(always)]
    fn of_arcs(graph: &Graph, mut other: impl FnMut(usize, usize, Edge)) -> Result<Self> {
        let mut arcs = memory::with_room(graph.edge_bound())?;
        graph.for_each_edge(
            #[inline(always)]
            |low, high, edge| {
                let (a, b) = (low as u32, high as u32);
                if edge.is_arc() {
                    arcs.push(select_unpredictable(edge == Edge::FORWARD, (a, b), (b, a)));
                } else {
                    other(low, high, edge);
                }
            },
        );
        let children = Lists::group(graph.size(), arcs.iter().copied())?;
        Ok(Self { children, arcs, undirected: Vec::new() })
    }

    /// Whether a graph with any marks has a directed cycle or a self-loop.
    pub fn finds_cycle(graph: &Graph) -> Result<bool> {
        let mut is_found = !graph.loops().is_empty();
        let arcs = Self::of_arcs(graph, |_, _, edge| is_found |= edge == Edge::TWO_CYCLE)?;
        match arcs.topological_order("") {
            Err(Error::Input { .. }) => Ok(true),
            order => order.map(|_| is_found),
        }
    }

    pub fn parents(&self) -> Result<Lists<u32>> {
        Lists::group(self.children.size(), self.arcs.iter().map(|&(tail, head)| (head, tail)))
    }

    /// The nodes with every parent before its children, or the error that shows a cycle.
    pub fn topological_order(&self, argument: &str) -> Result<Vec<u32>> {
        let size = self.children.size();
        let mut waiting = memory::zeros::<u32>(size)?;
        self.arcs.iter().for_each(|&(_, head)| waiting[head as usize] += 1);
        // One spare slot lets a node be written before it is known to be ready, with no branch.
        let (mut order, mut ready, mut done) = (memory::zeros(size + 1)?, 0, 0);
        for (node, &parents) in waiting.iter().enumerate() {
            order[ready] = node as u32;
            ready += usize::from(parents == 0);
        }
        while done < ready {
            for &child in self.children.of(order[done] as usize) {
                waiting[child as usize] -= 1;
                order[ready] = child;
                ready += usize::from(waiting[child as usize] == 0);
            }
            done += 1;
        }
        order.truncate(done);
        if done == size { Ok(order) } else { Err(Fault::Cycle(self.cycle(&waiting)?).of(argument)) }
    }

    /// Each node still waiting has a waiting parent, so walking up from one must repeat itself.
    fn cycle(&self, waiting: &[u32]) -> Result<Vec<usize>> {
        let (mut parent, mut start) = (memory::zeros(waiting.len())?, 0);
        for &(tail, head) in self.arcs.iter().filter(|&&(tail, _)| waiting[tail as usize] > 0) {
            (parent[head as usize], start) = (tail as usize, head as usize);
        }
        let on_cycle = (0..waiting.len()).fold(start, |node, _| parent[node]);
        let upward = std::iter::successors(Some(on_cycle), |&node| {
            Some(parent[node]).filter(|&next| next != on_cycle)
        });
        let mut cycle = memory::collect(upward)?;
        cycle.reverse();
        let lowest = (0..cycle.len()).min_by_key(|&index| cycle[index]).unwrap_or(0);
        cycle.rotate_left(lowest);
        Ok(cycle)
    }
}
