//! The work that several measures share, done once and only if one of them needs it.

use super::difference::Difference;
use super::divergence::Product;
use super::edges::{self, EdgeRule};
use super::factor::{Determinant, Factor, Plan};
use super::prepared::Prepared;
use crate::error::{Fault, Result, check_limit};
use crate::runtime::parallel;
use crate::structure::Confusion;

/// The KL and quadratic losses take at least d² steps, however sparse the matrices are.
const MAX_FACTORED_NODES: usize = 500_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Edges,
    /// D = E − T.
    Difference,
    /// T⁻¹D.
    Product,
    /// Of the estimate.
    Determinant,
}

pub struct Shared<'a> {
    pub edges: Confusion,
    difference: Option<&'a Difference>,
    product: Option<Product<'a>>,
    /// `None` if the estimate is not positive definite.
    pub determinant: Option<Determinant>,
}

impl Shared<'_> {
    /// Does what is `needed`, and hands it to `measure`.
    pub fn with(
        [truth, estimate]: [&Prepared; 2],
        truth_name: &str,
        rules: [EdgeRule; 2],
        needed: impl Fn(Need) -> bool,
        measure: impl FnOnce(&Shared) -> Result<()>,
    ) -> Result<()> {
        let operands = [&truth.operand, &estimate.operand];
        let edges = needed(Need::Edges).then(|| edges::compare(operands, rules)).transpose()?;
        let solves = needed(Need::Product);
        // The estimate's factor is dropped before the difference is made, so they never share memory.
        let determinant = factor([truth, estimate], solves, needed(Need::Determinant))?;
        let factor = match truth.factor.get().filter(|_| solves) {
            Some(Err(row)) => return Err(Fault::NotPositiveDefinite(*row).of(truth_name)),
            factor => factor.and_then(|factor| factor.as_ref().ok()),
        };
        let subtracts = solves || needed(Need::Difference);
        let difference =
            subtracts.then(|| Difference::new(operands[0], operands[1])).transpose()?;
        let difference = difference.as_ref();
        let product = factor.zip(difference).map(|(factor, d)| Product::new(truth, factor, d));
        let (edges, product) = (edges.unwrap_or_default(), product.transpose()?);
        measure(&Shared { edges, difference, product, determinant })
    }

    pub fn difference(&self) -> &Difference {
        self.difference.expect("the measure declares that it needs the difference")
    }

    pub fn product(&self) -> &Product<'_> {
        self.product.as_ref().expect("the measure declares that it needs the product")
    }
}

/// Leaves the truth's factor with the truth, and returns the estimate's determinant.
fn factor(
    [truth, estimate]: [&Prepared; 2],
    of_truth: bool,
    of_estimate: bool,
) -> Result<Option<Determinant>> {
    let size = truth.operand.size();
    if of_truth {
        let what = || "the number of nodes for the KL and quadratic losses".into();
        check_limit(what, size, MAX_FACTORED_NODES)?;
    }
    let wanted = [
        (of_truth && truth.factor.get().is_none()).then_some((&truth.operand, size)),
        of_estimate.then_some((&estimate.operand, 0)),
    ];
    let side_by_side = size >= 120 && wanted.iter().all(Option::is_some);
    let plans = parallel::both(side_by_side && truth.operand.is_sparse(), wanted, |job| {
        job.map(|(operand, columns)| Ok((operand, Plan::new(operand, columns)?))).transpose()
    })?;
    let side_by_side =
        side_by_side && plans.iter().flatten().all(|(_, plan)| !plan.has_large_tail());
    let [true_factor, estimated_factor] = parallel::both(side_by_side, plans, |job| {
        job.map(|(operand, plan)| Factor::new(operand, plan)).transpose()
    })?;
    if let Some(factor) = true_factor {
        truth.factor.get_or_init(|| factor);
    }
    Ok(estimated_factor.and_then(|factor| factor.ok()).map(|factor| factor.determinant))
}
