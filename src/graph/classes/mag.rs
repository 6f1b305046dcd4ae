//! The MAG of a DAG with latent nodes and selected nodes S (Richardson and Spirtes 2002).
//!
//! Observed a and b are adjacent if no set of observed nodes, with S, separates them. The mark at
//! a is a tail if a is an ancestor of b or of S, and otherwise an arrowhead.
//!
//! Among some nodes, a *district* is what the arcs out of latent nodes tie together. Then a and b
//! are adjacent exactly if, among the ancestors of a, b and S, one district and its parents hold
//! both. So one search from b, among the ancestors of b and S, finds all the edges with a tail at
//! the other end, and the *fringe*: the nodes that would join the district if they were ancestors.
//! For a <-> b, each must be in the other's fringe or descend from it, which leaves few pairs to try.

use super::canonical::{Canonical, Role};
use super::node_set::NodeSet;
use crate::error::Result;
use crate::graph::{Edge, Graph, Link};
use crate::matrix::Lists;
use crate::runtime::{interrupt::checkpoint, memory};
use std::collections::BinaryHeap;

/// Its nodes are numbered by *place*, in an order where parents come first.
pub struct Mag {
    /// For each place, the node's number among the observed ones.
    pub nodes: Vec<u32>,
    /// For each place, its earlier neighbours, and the edges as seen from them.
    earlier: Lists<(u32, Edge)>,
}

impl Mag {
    /// `check` sees each edge as it is found, and may stop the work.
    pub fn new(graph: &Canonical, check: impl Fn(Link) -> Result<()>) -> Result<Self> {
        let size = graph.dag.size();
        let is_observed = |&place: &usize| graph.roles[place] == Role::Observed;
        // For each observed place of the DAG: its place in the MAG, and its number there.
        let (mut places, mut numbers) = (memory::zeros(size)?, memory::zeros(size)?);
        (0..).zip((0..size).filter(is_observed)).for_each(|(new, old)| places[old] = new);
        let by_node = graph.dag.places.iter().map(|&place| place as usize).filter(is_observed);
        (0..).zip(by_node).for_each(|(number, place)| numbers[place] = number);

        let mut earlier = Lists::with_capacity(size, graph.dag.edge_count())?;
        let mut search = Search::new(graph)?;
        for place in 0..size {
            if is_observed(&place) {
                checkpoint()?;
                let edges = search.earlier_edges(place)?;
                earlier.reserve(edges.len())?;
                for &(other, edge) in edges {
                    check((numbers[other], numbers[place], edge))?;
                    earlier.push((places[other], edge));
                }
                earlier.close();
            }
            search.fringes.close();
        }
        let nodes = memory::collect((0..size).filter(is_observed).map(|place| numbers[place]))?;
        Ok(Self { nodes, earlier })
    }

    /// By place.
    pub fn links(&self) -> impl Iterator<Item = Link> + Clone {
        self.earlier.keyed().map(|(later, (earlier, edge))| (earlier, later, edge))
    }

    pub fn graph(&self) -> Result<Graph> {
        self.with_links(self.links())
    }

    /// The graph on the same nodes that has these links between places.
    pub fn with_links(&self, links: impl Iterator<Item = Link> + Clone) -> Result<Graph> {
        let node = |place: u32| self.nodes[place as usize];
        Graph::from_links(self.nodes.len(), links.map(|(a, b, edge)| (node(a), node(b), edge)))
    }
}

struct Search<'a> {
    graph: &'a Canonical,
    /// The district of the current node, and that of a node that may be its spouse.
    own: District<'a>,
    joint: District<'a>,
    /// For each earlier place.
    fringes: Lists<u32>,
    descendants: NodeSet,
    waiting: Vec<usize>,
    edges: Vec<(usize, Edge)>,
}

impl<'a> Search<'a> {
    fn new(graph: &'a Canonical) -> Result<Self> {
        let size = graph.dag.size();
        Ok(Self {
            graph,
            own: District::new(graph)?,
            joint: District::new(graph)?,
            fringes: Lists::with_capacity(size, 0)?,
            descendants: NodeSet::new(size)?,
            waiting: memory::with_room(size)?,
            edges: memory::with_room(size)?,
        })
    }

    /// The edges between an observed place and those before it, which have all had their turn.
    fn earlier_edges(&mut self, place: usize) -> Result<&[(usize, Edge)]> {
        self.own.search(&[place], |_| false);
        let leads_to_selection = place < self.graph.selection_end;
        let edge = if leads_to_selection { Edge::UNDIRECTED } else { Edge::FORWARD };
        self.edges.clear();
        let earlier = self.own.family.iter().filter(|&&other| other < place);
        self.edges.extend(earlier.map(|&other| (other, edge)));
        if !leads_to_selection {
            self.fringes.reserve(self.own.fringe.len())?;
            self.own.fringe.iter().for_each(|&other| self.fringes.push(other as u32));
            self.add_spouses(place)?;
        }
        Ok(&self.edges)
    }

    fn add_spouses(&mut self, place: usize) -> Result<()> {
        let graph = self.graph;
        self.descendants.clear();
        for &other in self.own.fringe.iter().filter(|&&other| other < place) {
            self.descendants.insert(other);
            self.waiting.push(other);
            self.edges.push((other, Edge::BIDIRECTED));
        }
        while let Some(parent) = self.waiting.pop() {
            for other in graph.children(parent).filter(|&other| other < place) {
                if self.descendants.insert(other) {
                    self.waiting.push(other);
                    if self.shares_district(other, place)? {
                        self.edges.push((other, Edge::BIDIRECTED));
                    }
                }
            }
        }
        Ok(())
    }

    /// Among the ancestors of both. `other` is earlier than the current `place`, and no ancestor.
    fn shares_district(&mut self, other: usize, place: usize) -> Result<bool> {
        let mut fringe = self.fringes.of(other).iter().map(|&node| node as usize);
        if fringe.clone().any(|node| self.own.members.contains(node)) {
            return Ok(true);
        }
        if !fringe.any(|node| self.own.ancestors.contains(node)) {
            return Ok(false);
        }
        checkpoint()?;
        Ok(self.joint.search(&[other, place], |node| self.own.members.contains(node)))
    }
}

struct District<'a> {
    graph: &'a Canonical,
    ancestors: Ancestors<'a>,
    members: NodeSet,
    /// The latent members, and what they reach through latent nodes.
    below: NodeSet,
    /// The observed members and parents of members, as a list and as a set.
    family: Vec<usize>,
    in_family: NodeSet,
    fringe: Vec<usize>,
    /// Nodes whose parents, and whose children, are still to be seen.
    rising: Vec<usize>,
    falling: Vec<usize>,
}

impl<'a> District<'a> {
    fn new(graph: &'a Canonical) -> Result<Self> {
        // A search adds each node to each list at most once.
        let (set, list) =
            (|| NodeSet::new(graph.dag.size()), || memory::with_room(graph.dag.size()));
        Ok(Self {
            graph,
            ancestors: Ancestors { graph, found: set()?, frontier: list()?.into() },
            members: set()?,
            below: set()?,
            family: list()?,
            in_family: set()?,
            fringe: list()?,
            rising: list()?,
            falling: list()?,
        })
    }

    /// Finds the districts that hold the first of `ends` or a child of it, among the ancestors of
    /// `ends` and S. Stops, and says so, at a member that `is_goal`.
    fn search(&mut self, ends: &[usize], is_goal: impl Fn(usize) -> bool) -> bool {
        let (graph, start) = (self.graph, ends[0]);
        self.ancestors.restart(ends);
        for set in [&mut self.members, &mut self.below, &mut self.in_family] {
            set.clear();
        }
        for list in [&mut self.family, &mut self.fringe, &mut self.rising, &mut self.falling] {
            list.clear();
        }
        self.join(start);
        if start < graph.selection_end {
            let children = graph.children(start).filter(|&child| child < graph.selection_end);
            children.for_each(|child| self.join(child));
        }
        loop {
            if let Some(member) = self.rising.pop() {
                if is_goal(member) {
                    return true;
                }
                self.rise_from(member);
            } else if let Some(latent) = self.falling.pop() {
                self.fall_from(latent);
            } else {
                return false;
            }
        }
    }

    fn join(&mut self, node: usize) {
        if self.members.insert(node) {
            self.rising.push(node);
        }
    }

    fn add_to_family(&mut self, node: usize) {
        if self.graph.roles[node] == Role::Observed && self.in_family.insert(node) {
            self.family.push(node);
        }
    }

    fn rise_from(&mut self, member: usize) {
        let graph = self.graph;
        self.add_to_family(member);
        if graph.roles[member] == Role::Latent && self.below.insert(member) {
            self.falling.push(member);
        }
        for parent in graph.parents(member) {
            match graph.roles[parent] {
                Role::Latent => self.join(parent),
                _ => self.add_to_family(parent),
            }
        }
    }

    /// A latent child need not be tested: if it is an ancestor, a member below will rise to it.
    fn fall_from(&mut self, latent: usize) {
        let graph = self.graph;
        for child in graph.children(latent) {
            if !self.below.insert(child) {
                continue;
            }
            if graph.roles[child] == Role::Latent {
                self.falling.push(child);
            } else if self.ancestors.contains(child) {
                self.join(child);
            } else {
                self.fringe.push(child);
            }
        }
    }
}

/// The ancestors of some nodes and of S, found latest first and only as far back as is asked.
struct Ancestors<'a> {
    graph: &'a Canonical,
    found: NodeSet,
    /// Those found whose parents are still to be seen.
    frontier: BinaryHeap<usize>,
}

impl Ancestors<'_> {
    fn restart(&mut self, nodes: &[usize]) {
        self.found.clear();
        self.frontier.clear();
        nodes.iter().for_each(|&node| self.add(node));
    }

    fn add(&mut self, node: usize) {
        if self.found.insert(node) {
            self.frontier.push(node);
        }
    }

    fn contains(&mut self, node: usize) -> bool {
        let graph = self.graph;
        if node < graph.selection_end {
            return true;
        }
        while !self.found.contains(node)
            && let Some(&latest) = self.frontier.peek().filter(|&&latest| latest > node)
        {
            self.frontier.pop();
            graph.parents(latest).for_each(|parent| self.add(parent));
        }
        self.found.contains(node)
    }
}
