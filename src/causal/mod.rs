//! Distances that count the causal effects an estimate gets wrong.

mod aid;
mod bounds;
mod field;
mod lanes;
mod measures;
mod orientations;
mod walks;

pub use aid::aid;
pub use bounds::sid_bounds;
pub use measures::{Distance, MEASURES};

use crate::graph::Cpdag;

/// For each place of `from`, the place of the same node in `to`.
fn places_between(from: &Cpdag, to: &Cpdag) -> Vec<u32> {
    from.nodes.iter().map(|&node| to.places[node as usize]).collect()
}
