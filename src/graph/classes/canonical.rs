//! The canonical DAG of a mixed graph (Richardson and Spirtes 2002): a <-> b becomes a latent
//! parent of both ends, and a --- b a selected child of both.

use crate::error::{Fault, Joined, Result, check_limit};
use crate::graph::pdag::Pdag;
use crate::graph::{Cpdag, Edge, Graph};
use crate::matrix::MAX_NODES;
use crate::runtime::memory;

const KINDS: &str = "a DAG, a CPDAG or a MAG";

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    Observed,
    Latent,
    Selected,
}

pub struct Canonical {
    /// The graph's own nodes keep their numbers, and the added ones follow.
    pub dag: Cpdag,
    /// By place.
    pub roles: Vec<Role>,
    /// The selected nodes and their ancestors have the places below this.
    pub selection_end: usize,
}

impl Canonical {
    /// With a `class`, the graph is that CPDAG, and its undirected edges are directed instead.
    /// Nodes past the end of `roles` are observed.
    pub fn new(
        graph: &Graph,
        class: Option<&Cpdag>,
        roles: &[Role],
        argument: &str,
    ) -> Result<Self> {
        let (pdag, roles) = expanded(graph, class, roles, argument)?;
        let order = pdag.topological_order(argument)?;
        if class.is_none()
            && let Some(line) = line_at_arrowhead(graph)?
        {
            return Err(Fault::NotAncestral(line).of(argument));
        }
        let mut leads_to_selection = memory::zeros::<bool>(order.len())?;
        for node in order.iter().rev().map(|&node| node as usize) {
            leads_to_selection[node] = roles[node] == Role::Selected
                || pdag.children.of(node).iter().any(|&child| leads_to_selection[child as usize]);
        }
        let leads = &leads_to_selection;
        let part =
            |wanted| order.iter().copied().filter(move |&node| leads[node as usize] == wanted);
        let order = memory::collect(part(true).chain(part(false)))?;
        Ok(Self {
            selection_end: order.partition_point(|&node| leads_to_selection[node as usize]),
            roles: memory::collect(order.iter().map(|&node| roles[node as usize]))?,
            dag: Cpdag::arranged(pdag, order, argument)?,
        })
    }

    #[inline(always)]
    pub fn parents(&self, place: usize) -> impl Iterator<Item = usize> {
        self.dag.parents.of(place).iter().map(|&parent| parent as usize)
    }

    #[inline(always)]
    pub fn children(&self, place: usize) -> impl Iterator<Item = usize> {
        self.dag.children.of(place).iter().map(|&child| child as usize)
    }
}

/// The arcs, and the role of each node.
fn expanded(
    graph: &Graph,
    class: Option<&Cpdag>,
    given: &[Role],
    argument: &str,
) -> Result<(Pdag, Vec<Role>)> {
    let mut links = memory::with_room(2 * graph.edge_bound())?;
    let mut roles = memory::with_room(graph.size() + graph.edge_bound())?;
    roles.extend(given);
    roles.resize(graph.size(), Role::Observed);
    graph.for_each_edge(|low, high, edge| {
        let (a, b, added) = (low as u32, high as u32, roles.len() as u32);
        let (role, arc) = match (edge, class) {
            (Edge::BIDIRECTED, _) => (Role::Latent, Edge::BACKWARD),
            (Edge::UNDIRECTED, None) => (Role::Selected, Edge::FORWARD),
            (Edge::UNDIRECTED, Some(Cpdag { places, .. })) => {
                let arc = if places[low] < places[high] { Edge::FORWARD } else { Edge::BACKWARD };
                return links.push((a, b, arc));
            }
            _ => return links.push((a, b, edge)),
        };
        roles.push(role);
        links.extend([(a, added, arc), (b, added, arc)]);
    });
    check_limit(|| "the number of nodes, hidden ones included".into(), roles.len(), MAX_NODES)?;
    let mut dag = Graph::from_links(roles.len(), links.iter().copied())?;
    dag.loops = memory::copy(&graph.loops)?;
    Ok((Pdag::new(&dag, KINDS, argument)?, roles))
}

/// An undirected edge with an arrowhead into one of its nodes, which no MAG has.
pub fn line_at_arrowhead(graph: &Graph) -> Result<Option<Joined>> {
    if graph.line().is_none() {
        return Ok(None);
    }
    let mut has_arrowhead: Vec<bool> = memory::zeros(graph.size())?;
    graph.for_each_edge(|low, high, edge| {
        has_arrowhead[low] |= edge.arrowheads()[0];
        has_arrowhead[high] |= edge.arrowheads()[1];
    });
    Ok(graph.find_edge(|low, high, edge| {
        edge == Edge::UNDIRECTED && (has_arrowhead[low] || has_arrowhead[high])
    }))
}
