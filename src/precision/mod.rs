//! Losses and edge counts for an estimated precision matrix E against the true one T.

mod correlation;
mod determinant;
mod difference;
mod divergence;
mod edges;
mod factor;
mod lanczos;
mod linalg;
mod measures;
mod norms;
mod operand;
mod prepared;
mod probe;
mod shared;
mod spectral;
mod sweep;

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
    let mut write = || {
        let needed = |need| measures.iter().any(|measure| measure.how.need == need);
        let shared = Shared::new(pair, truth_name, rules, needed)?;
        measures.iter().try_for_each(|measure| {
            (measure.how.formula)(&shared).map(|value| row.push(measure.name, value))
        })
    };
    write().map_err(|error| error.advise(Remedy::Measures))
}

pub fn need_a_factor(measures: &[Measure<How>]) -> bool {
    measures.iter().any(|measure| measure.how.need != Need::Nothing)
}
