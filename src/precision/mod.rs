//! Losses and edge counts for an estimated precision matrix E against the true one T.

mod difference;
mod divergence;
mod edges;
mod factor;
mod lanczos;
mod linalg;
mod operand;
mod spectral;

pub use edges::EdgeRule;
pub use operand::Operand;

use crate::error::{Fault, Result, check_limit, check_sizes};
use crate::runtime::parallel;
use crate::structure::Confusion;
use difference::Difference;
use factor::{Factor, Plan};

/// The KL and quadratic losses take at least d² steps, however sparse the matrices are.
const MAX_FACTORED_NODES: usize = 500_000;
const LEAVE_OUT: &str =
    "; compare_precision(..., measures=('edges', 'frobenius')) needs no factorisation";

#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// What messages call the truth and the estimate.
    pub names: [&'a str; 2],
    /// One rule for the truth and one for the estimate.
    pub edges: Option<[EdgeRule; 2]>,
    pub frobenius: bool,
    pub kl: bool,
    pub quadratic: bool,
    pub spectral: bool,
}

/// What was not asked for is NaN or zero.
#[derive(Clone, Copy)]
pub struct Scores {
    pub frobenius: f64,
    pub kl: f64,
    pub quadratic: f64,
    pub spectral: f64,
    pub edges: Confusion,
    /// Whether `kl` is infinite because the estimate is not positive definite.
    pub indefinite: bool,
}

pub fn compare(truth: &Operand, estimate: &Operand, request: &Request) -> Result<Scores> {
    check_sizes((request.names[0], truth.size()), (request.names[1], estimate.size()))?;
    let nan = f64::NAN;
    let mut scores = Scores {
        frobenius: nan,
        kl: nan,
        quadratic: nan,
        spectral: nan,
        edges: Confusion::default(),
        indefinite: false,
    };
    if let Some(rules) = request.edges {
        scores.edges = edges::compare([truth, estimate], rules)?;
    }
    if request.frobenius || request.spectral || request.kl || request.quadratic {
        add_losses(truth, estimate, request, &mut scores)
            .map_err(|error| error.advise(LEAVE_OUT))?;
    }
    Ok(scores)
}

fn add_losses(
    truth: &Operand,
    estimate: &Operand,
    request: &Request,
    scores: &mut Scores,
) -> Result<()> {
    let size = truth.size();
    let solves = request.kl || request.quadratic;
    if solves {
        check_limit(
            || "the number of nodes for the KL and quadratic losses".into(),
            size,
            MAX_FACTORED_NODES,
        )?;
    }
    // The estimate's factor is dropped before the difference is made, so they never share memory.
    let wanted = [
        (solves && !truth.is_factored()).then_some((truth, size)),
        request.kl.then_some((estimate, 0)),
    ];
    let side_by_side = size >= 120 && wanted.iter().all(Option::is_some);
    let plans = parallel::both(side_by_side && truth.is_sparse(), wanted, |job| {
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
    let estimated_determinant =
        estimated_factor.and_then(|factor| factor.ok()).map(|factor| factor.determinant);
    let factor = match truth.factor.get().filter(|_| solves) {
        Some(Err(row)) => return Err(Fault::NotPositiveDefinite(*row).of(request.names[0])),
        factor => factor.and_then(|factor| factor.as_ref().ok()),
    };

    let difference = Difference::new(truth, estimate)?;
    if request.frobenius {
        scores.frobenius = difference.frobenius();
    }
    if request.spectral {
        scores.spectral = spectral::norm(&difference)?;
    }
    if let Some(factor) = factor {
        let product = divergence::Product::new(truth, factor, &difference)?;
        if request.quadratic {
            scores.quadratic = product.quadratic();
        }
        if request.kl {
            scores.indefinite = estimated_determinant.is_none();
            scores.kl = estimated_determinant
                .map_or(Ok(f64::INFINITY), |determinant| product.kl(&determinant))?;
        }
    }
    Ok(())
}
