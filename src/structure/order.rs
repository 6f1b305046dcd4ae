//! The order divergence (Rolland et al. 2022): the arcs that point backwards in an order.

use crate::graph::{Edge, Graph};

/// `places` has each node's position, causes first. Of two opposite arcs, one points backwards.
pub fn backward_arcs(graph: &Graph, places: &[u32]) -> u64 {
    let mut count = 0;
    graph.for_each_edge(
        #[inline(always)]
        |low, high, edge| {
            let backward = if places[low] < places[high] { Edge::BACKWARD } else { Edge::FORWARD };
            count += u64::from((edge == backward) | (edge == Edge::TWO_CYCLE));
        },
    );
    count
}
