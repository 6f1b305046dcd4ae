//! The order divergence (Rolland et al. 2022): the arcs that point backwards in an order.

use crate::error::Result;
use crate::graph::{Edge, Graph};
use crate::runtime::memory;

/// `None` unless `order` has each node once, causes first. Of two opposite arcs, one points back.
pub fn backward_arcs(graph: &Graph, order: &[i64]) -> Result<Option<u64>> {
    let mut places = memory::filled(u32::MAX, graph.size())?;
    for (place, &node) in order.iter().enumerate() {
        places.get_mut(node as usize).into_iter().for_each(|own| *own = place as u32);
    }
    if order.len() != places.len() || places.contains(&u32::MAX) {
        return Ok(None);
    }
    let mut count = 0;
    graph.for_each_edge(
        #[inline(always)]
        |low, high, edge| {
            let backward = if places[low] < places[high] { Edge::BACKWARD } else { Edge::FORWARD };
            count += u64::from((edge == backward) | (edge == Edge::TWO_CYCLE));
        },
    );
    Ok(Some(count))
}
