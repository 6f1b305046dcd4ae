//! Distances that count the causal effects an estimate gets wrong.

mod aid;
mod bounds;
mod choices;
mod field;
mod lanes;
mod measures;
mod orientations;
mod union;
mod walks;

pub use aid::aid;
pub use bounds::sid_bounds;
pub use choices::Choices;
pub use measures::{Distance, MEASURES};
pub use union::sid_union;

use crate::graph::Cpdag;

/// For each place of `from`, the place of the same node in `to`.
fn places_between(from: &Cpdag, to: &Cpdag) -> Vec<u32> {
    from.nodes.iter().map(|&node| to.places[node as usize]).collect()
}
