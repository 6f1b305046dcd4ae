//! Distances that count the causal effects an estimate gets wrong.

mod aid;
mod bounds;
mod choices;
mod field;
mod measures;
mod orientations;
mod union;
mod walks;

pub use aid::aid;
pub use bounds::sid_bounds;
pub use choices::Choices;
pub use measures::{Distance, MEASURES};
pub use union::sid_union;

use crate::error::Result;
use crate::graph::Cpdag;
use crate::runtime::memory;

/// For each place of `from`, the place of the same node in `to`.
fn places_between(from: &Cpdag, to: &Cpdag) -> Result<Vec<u32>> {
    memory::collect(from.nodes.iter().map(|&node| to.places[node as usize]))
}
