//! A validated DAG or CPDAG, and the step from a DAG to its CPDAG (Chickering 1995).

use super::pdag::Pdag;
use super::{Edge, Graph};
use crate::error::{Fault, Result};
use crate::matrix::Lists;
use crate::runtime::memory::{self, Grow};

/// A DAG or the CPDAG of one. Its nodes are numbered by *place* in an order where parents come
/// first, each undirected component is contiguous, and directing every undirected edge forwards
/// gives a DAG of the class.
pub struct Cpdag {
    /// The original number of the node at each place.
    pub nodes: Vec<u32>,
    /// The inverse of `nodes`.
    pub places: Vec<u32>,
    pub parents: Lists<u32>,
    pub children: Lists<u32>,
    /// Undirected neighbours at lower places, and at higher places.
    pub earlier: Lists<u32>,
    pub later: Lists<u32>,
    /// For each place, where its component starts and ends. Empty for a DAG.
    components: Vec<(u32, u32)>,
}

impl Cpdag {
    pub fn new(graph: &Graph, argument: &str) -> Result<Self> {
        Self::from_pdag(Pdag::new(graph, "a DAG or a CPDAG", argument)?, argument)
    }

    pub fn new_dag(graph: &Graph, argument: &str) -> Result<Self> {
        let pdag = Pdag::new(graph, "a DAG", argument)?;
        if let Some(&(a, b)) = pdag.undirected.first() {
            return Err(Fault::WrongEdge((a as usize, "---", b as usize), "a DAG").of(argument));
        }
        Self::from_pdag(pdag, argument)
    }

    pub(super) fn from_pdag(pdag: Pdag, argument: &str) -> Result<Self> {
        let nodes = pdag.topological_order(argument)?;
        let graph = Self::arranged(pdag, nodes, argument)?;
        graph.check_completed(argument)?;
        Ok(graph)
    }

    /// Places the `nodes`, which are in topological order. `check_completed` is still to do.
    pub(super) fn arranged(pdag: Pdag, mut nodes: Vec<u32>, argument: &str) -> Result<Self> {
        if !pdag.undirected.is_empty() {
            nodes = order_components(&pdag, &nodes, argument)?;
        }
        let size = nodes.len();
        let mut places = memory::zeros(size)?;
        (0..).zip(&nodes).for_each(|(place, &node)| places[node as usize] = place);
        let Pdag { mut arcs, mut undirected, .. } = pdag;
        for (a, b) in arcs.iter_mut().chain(&mut undirected) {
            (*a, *b) = (places[*a as usize], places[*b as usize]);
        }
        let mut graph = Self {
            parents: Lists::group(size, arcs.iter().map(|&(tail, head)| (head, tail)))?,
            children: Lists::group(size, arcs.iter().copied())?,
            earlier: Lists::group(size, undirected.iter().map(|&(a, b)| (a.max(b), a.min(b))))?,
            later: Lists::group(size, undirected.iter().map(|&(a, b)| (a.min(b), a.max(b))))?,
            nodes,
            places,
            components: Vec::new(),
        };
        if !graph.is_dag() {
            graph.components = memory::with_room(size)?;
            for end in (1..=size).filter(|&end| end == size || graph.earlier.of(end).is_empty()) {
                graph.components.resize(end, (graph.components.len() as u32, end as u32));
            }
        }
        Ok(graph)
    }

    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub fn is_dag(&self) -> bool {
        self.later.items().is_empty()
    }

    pub fn edge_count(&self) -> usize {
        self.parents.items().len() + self.later.items().len()
    }

    /// The undirected neighbours.
    #[inline(always)]
    pub fn siblings(&self, place: usize) -> impl Iterator<Item = &u32> {
        self.earlier.of(place).iter().chain(self.later.of(place))
    }

    /// The places of the undirected component that holds `place`.
    #[inline(always)]
    pub fn component(&self, place: usize) -> std::ops::Range<usize> {
        self.components
            .get(place)
            .map_or(place..place + 1, |&(start, end)| start as usize..end as usize)
    }

    /// Directs the undirected edges forwards, and labels each arc of that DAG: those into a node
    /// come together, as (tail, whether every DAG of the class has the arc).
    fn compelled_arcs(&self) -> Result<Lists<(u32, bool)>> {
        const NOBODY: u32 = u32::MAX;
        let mut arcs = Lists::<(u32, bool)>::with_capacity(self.size(), self.edge_count())?;
        // For each node, the latest head that it was found to point at, and to point at compelled.
        let (mut points_at, mut compelled_at) =
            (memory::filled(NOBODY, self.size())?, memory::filled(NOBODY, self.size())?);
        for head in 0..self.size() as u32 {
            let tails = self.parents.of(head as usize).iter().chain(self.earlier.of(head as usize));
            tails.clone().for_each(|&tail| points_at[tail as usize] = head);
            if let Some(&last) = tails.clone().max() {
                let (mut shared, mut all_compelled) = (0, false);
                for &(grandparent, compelled) in arcs.of(last as usize) {
                    if points_at[grandparent as usize] == head {
                        shared += 1;
                        compelled_at[grandparent as usize] = if compelled { head } else { NOBODY };
                    } else if compelled {
                        all_compelled = true;
                        break;
                    }
                }
                // A parent that is not joined to the last one makes a v-structure with it.
                all_compelled |= shared + 1 < tails.clone().count();
                tails.for_each(|&tail| {
                    arcs.push((tail, all_compelled || compelled_at[tail as usize] == head))
                });
            }
            arcs.close();
        }
        Ok(arcs)
    }

    /// A CPDAG is the CPDAG of any of its DAGs.
    pub(super) fn check_completed(&self, argument: &str) -> Result<()> {
        if self.is_dag() {
            return Ok(());
        }
        let arcs = self.compelled_arcs()?;
        for head in 0..self.size() {
            for (index, &(tail, compelled)) in arcs.of(head).iter().enumerate() {
                let (edge, why) = match (index < self.parents.of(head).len(), compelled) {
                    (true, false) => (
                        Edge::FORWARD,
                        "would be undirected in a CPDAG, as no v-structure forces it",
                    ),
                    (false, true) => (
                        Edge::UNDIRECTED,
                        "is in an undirected component that has a cycle with no chord",
                    ),
                    _ => continue,
                };
                let (tail, head) = (self.nodes[tail as usize], self.nodes[head]);
                return Err(Fault::NotCompleted(
                    (tail as usize, edge.symbol(), head as usize),
                    why,
                )
                .of(argument));
            }
        }
        Ok(())
    }

    /// The CPDAG of this graph's class.
    pub fn completed(&self) -> Result<Graph> {
        let arcs = self.compelled_arcs()?;
        let links = arcs.keyed().map(|(head, (tail, compelled))| {
            (
                self.nodes[tail as usize],
                self.nodes[head as usize],
                if compelled { Edge::FORWARD } else { Edge::UNDIRECTED },
            )
        });
        Graph::from_links(self.size(), links)
    }
}

/// Reorders the nodes so that each undirected component is contiguous and in the order of a
/// maximum cardinality search, which directs a chordal component with no v-structure.
fn order_components(pdag: &Pdag, topological: &[u32], argument: &str) -> Result<Vec<u32>> {
    const PLACED: u32 = u32::MAX;
    let size = topological.len();
    let both_ways =
        pdag.undirected.iter().copied().chain(pdag.undirected.iter().map(|&(a, b)| (b, a)));
    let (siblings, parents) = (Lists::group(size, both_ways)?, pdag.parents()?);
    let mut order = memory::with_room(size)?;
    let mut placed_neighbours = memory::zeros::<u32>(size)?;
    let mut parent_of = memory::filled(u32::MAX, size)?;
    // Candidates by their number of placed neighbours, each with the neighbour that named it.
    let mut buckets: Vec<Vec<(u32, u32)>> = vec![Vec::new()];
    for &first in topological {
        if placed_neighbours[first as usize] == PLACED {
            continue;
        }
        let shared_parents = parents.of(first as usize);
        shared_parents.iter().for_each(|&parent| parent_of[parent as usize] = first);
        buckets[0].push((first, first));
        let mut top = 0;
        loop {
            let Some((node, neighbour)) = buckets[top].pop() else {
                let Some(lower) = top.checked_sub(1) else { break };
                top = lower;
                continue;
            };
            if std::mem::replace(&mut placed_neighbours[node as usize], PLACED) == PLACED {
                continue;
            }
            // In a CPDAG the nodes of a component have the same parents, so it is ready as a whole.
            let own = parents.of(node as usize);
            if own.len() != shared_parents.len()
                || own.iter().any(|&parent| parent_of[parent as usize] != first)
            {
                let why = "cannot be undirected in a CPDAG, as its ends have different parents";
                let edge = (neighbour as usize, "---", node as usize);
                return Err(Fault::NotCompleted(edge, why).of(argument));
            }
            order.push(node);
            for &next in siblings.of(node as usize) {
                let count = &mut placed_neighbours[next as usize];
                if *count != PLACED {
                    *count += 1;
                    top = top.max(*count as usize);
                    buckets.try_resize(buckets.len().max(top + 1), Vec::new())?;
                    buckets[*count as usize].try_push((next, node))?;
                }
            }
        }
    }
    Ok(order)
}
