//! The measures of a precision matrix.

use super::shared::{Need, Shared};
use crate::error::Result;
use crate::measure::{Measure, Note, Row, Shape};

#[derive(Clone, Copy)]
pub struct How {
    pub(super) needs: &'static [Need],
    pub(super) write: fn(&Shared, &mut Row) -> Result<()>,
}

macro_rules! real {
    ($name:literal, $needs:expr, $formula:expr) => {{
        const FORMULA: fn(&Shared) -> Result<f64> = $formula;
        let write =
            |shared: &Shared, row: &mut Row| FORMULA(shared).map(|value| row.push_real(value));
        Measure::new($name, Shape::Real, How { needs: $needs, write })
    }};
}

pub const MEASURES: &[Measure<How>] = &[
    real!("sparsity", &[Need::Edges], |shared| Ok(shared.edges.sparsity())),
    real!("frobenius", &[Need::Difference], |shared| Ok(shared.difference().frobenius())),
    Measure::new("kl", Shape::Real, How { needs: &[Need::Product, Need::Determinant], write: kl }),
    real!("quadratic", &[Need::Product], |shared| Ok(shared.product().quadratic())),
    real!("spectral", &[Need::Difference], |shared| super::spectral::norm(shared.difference())),
    Measure::new(
        "edges",
        Shape::Confusion(&["precision", "recall", "f1", "mcc"]),
        How { needs: &[Need::Edges], write: edges },
    ),
];

fn kl(shared: &Shared, row: &mut Row) -> Result<()> {
    let kl = shared.determinant.map(|estimate| shared.product().kl(&estimate)).transpose()?;
    if kl.is_none() {
        row.note("kl", Note::Text("the estimate is not positive definite"));
    }
    row.push_real(kl.unwrap_or(f64::INFINITY));
    Ok(())
}

fn edges(shared: &Shared, row: &mut Row) -> Result<()> {
    row.next(4).copy_from_slice(&shared.edges.counts());
    Ok(())
}
