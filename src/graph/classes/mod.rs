//! The equivalence classes that learners recover when nodes are hidden, when some are intervened
//! on, or when some arcs are known. The plain class of a DAG is in `cpdag`.

mod canonical;
mod ends;
mod mag;
mod meek;
mod node_set;
mod pag;

pub use canonical::Role;

use crate::error::{Error, Fault, Joined, Result};
use crate::graph::{Cpdag, Edge, Graph, Link};
use canonical::{Canonical, line_at_arrowhead};
use mag::Mag;

impl Graph {
    /// The MAG on the observed nodes, which keep their order. `roles` has one for each node.
    pub fn mag(&self, roles: &[Role], argument: &str) -> Result<Self> {
        if self.as_class()?.is_some() {
            let hides = roles.iter().any(|&role| role != Role::Observed);
            // With nothing hidden, a CPDAG that is a MAG too is a MAG of its own class.
            let line = if hides { self.line() } else { line_at_arrowhead(self)? };
            if let Some(line) = line {
                return Err(Fault::NoSingleMag(line).of(argument));
            }
        }
        Mag::new(&Canonical::new(self, None, roles, argument)?, |_| Ok(()))?.graph()
    }

    /// The PAG on the observed nodes. It depends only on the separations, which the DAGs of a
    /// CPDAG share, so any of them serves.
    pub fn pag(&self, roles: &[Role], argument: &str) -> Result<Self> {
        let dag = Canonical::new(self, self.as_class()?.as_ref(), roles, argument)?;
        pag::of(&Mag::new(&dag, |_| Ok(()))?)
    }

    /// The PAG of a DAG, a CPDAG or a MAG. A PAG with no circle is the only MAG of its class, and
    /// no CPDAG unless it is empty, so it is its own answer.
    pub(super) fn own_pag(&self) -> Result<Option<Self>> {
        let class = self.as_class()?;
        let is_own = |(a, b, edge): Link| {
            if class.is_some() || self.edge_from(a as usize, b as usize) == edge {
                return Ok(());
            }
            Err(Fault::WrongEdge((a as usize, edge.symbol(), b as usize), "a MAG").of(""))
        };
        let dag = Canonical::new(self, class.as_ref(), &[], "");
        match dag.and_then(|dag| Mag::new(&dag, is_own)) {
            Err(Error::Input { .. }) => Ok(None),
            mag => pag::of(&mag?).map(Some),
        }
    }

    fn line(&self) -> Option<Joined> {
        self.find_edge(|_, _, edge| edge == Edge::UNDIRECTED)
    }

    /// This graph as a CPDAG, if it is one and no DAG.
    fn as_class(&self) -> Result<Option<Cpdag>> {
        match self.line().map(|_| Cpdag::new(self, "")) {
            Some(Err(Error::Input { .. })) => Ok(None),
            class => class.transpose(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::Lists;

    /// From edges such as "0-->1 1o-o2".
    fn sketch(size: usize, text: &str) -> Graph {
        let links = text.split(' ').map(|edge| {
            let index = Edge::SYMBOLS.iter().position(|&symbol| symbol == &edge[1..4]).unwrap();
            (edge[..1].parse().unwrap(), edge[4..].parse().unwrap(), Edge::from_index(index))
        });
        Graph::from_links(size, links).unwrap()
    }

    fn assert_is(found: Result<Graph>, text: &str) {
        let found = found.unwrap();
        assert_eq!(found.links().unwrap(), sketch(found.size(), text).links().unwrap());
    }

    #[test]
    fn an_inducing_path_joins_its_ends() {
        let graph = sketch(4, "0<->1 1<->2 2<->3 1-->3 2-->0");
        assert_is(graph.mag(&[], ""), "0<->1 1<->2 2<->3 1-->3 2-->0 0<->3");
        assert!(graph.own_pag().unwrap().is_none());
    }

    #[test]
    fn a_selected_child_joins_its_parents() {
        let roles = [Role::Observed, Role::Observed, Role::Selected];
        assert_is(sketch(3, "0-->2 1-->2").mag(&roles, ""), "0---1");
    }

    #[test]
    fn a_discriminating_path_shows_a_shielded_collider() {
        let mag = sketch(4, "0-->1 1<->2 2<->3 1-->3");
        assert_is(mag.pag(&[], ""), "0o->1 1<->2 2<->3 1-->3");
    }

    #[test]
    fn a_chordless_cycle_shows_selection() {
        let mag = sketch(6, "0---1 1---2 2---3 3---0 3---4 4-->5");
        assert_is(mag.pag(&[], ""), "0---1 1---2 2---3 3---0 3--o4 4--o5");
    }

    #[test]
    fn knowledge_needs_the_fourth_rule() {
        let class = sketch(4, "0---1 1---2 3---0 3---1 3---2");
        let targets = Lists::with_lengths(&[0; 4]).unwrap();
        let refined = class.refined_class(&targets, [(0, 1)].into_iter(), "");
        assert_is(refined, "0-->1 1-->2 3---0 3---1 3-->2");
    }
}
