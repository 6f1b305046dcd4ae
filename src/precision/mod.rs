//! Losses and edge counts for an estimated precision matrix E against the true one T.

mod difference;
mod divergence;
mod edges;
mod factor;
mod lanczos;
mod linalg;
mod measures;
mod operand;
mod prepared;
mod shared;
mod spectral;

pub use edges::EdgeRule;
pub use measures::{How, MEASURES};
pub use prepared::Prepared;

use crate::error::{Remedy, Result};
use crate::measure::{Measure, Row};
use shared::{Need, Shared};

/// The matrices have the same size, and each has its rule for edges.
pub fn compare(
    pair: [&Prepared; 2],
    truth_name: &str,
    rules: [EdgeRule; 2],
    measures: &[Measure<How>],
    mut row: Row,
) -> Result<()> {
    let needed = |need| measures.iter().any(|measure| measure.how.needs.contains(&need));
    Shared::with(pair, truth_name, rules, needed, |shared| {
        measures.iter().try_for_each(|measure| (measure.how.write)(shared, &mut row))
    })
    .map_err(|error| error.advise(Remedy::Measures))
}

pub fn need_a_factor(measures: &[Measure<How>]) -> bool {
    measures.iter().any(|measure| measure.how.needs.contains(&Need::Product))
}
