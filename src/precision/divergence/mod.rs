//! The two losses that need T⁻¹. With D = E − T and X = T⁻¹D:
//!
//! quadratic = ‖X‖²_F, and kl = tr X − log det E + log det T.
//!
//! Solving for X takes d² steps at least. Sweeps take about as long as factoring the pattern of
//! T and D together, or of T and DDᵀ. Each loss takes whichever way is predicted to be cheaper.

mod gram;
mod pivoted;
mod solves;

use super::determinant::Determinant;
use super::difference::{Difference, Entries, padded};
use super::factor::{Factor, Factored, Plan};
use super::operand::Operand;
use super::prepared::{Prepared, cached};
use super::sweep::{self, Part, Swept, Tree};
use crate::error::{Fault, Result, check_limit};
use crate::runtime::parallel;
use gram::Gram;
use std::sync::OnceLock;

/// Below this `kl` for each unit of the determinants' sensitivity, their rounding could reach
/// 1e-10 of it.
const CANCELLATION: f64 = 3e-6;
/// From this size on, sweeps are looked at first.
const LARGE: usize = 10_000;
/// The nanoseconds that solving takes for each cell of X, at the least.
const CELL_COST: f64 = 0.5;
/// The sweeps of `kl` cost about this many of one matrix.
const KL_SWEEPS: f64 = 3.5;
const MAX_SECONDS: usize = 3600;

#[derive(Clone, Copy, Default)]
pub struct Losses {
    /// `None` if the estimate is not positive definite.
    pub kl: Option<f64>,
    pub quadratic: f64,
}

pub struct Request<'a> {
    pub truth: &'a Prepared<'a>,
    pub estimate: &'a Operand<'a>,
    /// What messages call the truth.
    pub name: &'a str,
    /// It is made as late as can be, so that it never shares memory with the estimate's factor.
    pub difference: &'a OnceLock<Difference>,
    pub kl: bool,
    pub quadratic: bool,
}

/// The determinants of T and E, the first-order sum for `kl`, and `quadratic`.
struct Found {
    truth: Determinant,
    estimate: Option<Determinant>,
    losses: Losses,
}

impl Request<'_> {
    pub fn losses(&self) -> Result<Losses> {
        let tree = OnceLock::new();
        let Found { truth, estimate, mut losses } = self.by_cheaper_way(&tree)?;
        let operands = [&self.truth.operand, self.estimate];
        if truth.needs_pivoting || estimate.is_some_and(|estimate| estimate.needs_pivoting) {
            losses = pivoted::losses(operands, estimate.is_some())?;
        } else if let (Some(kl), Some(estimate)) = (&mut losses.kl, estimate) {
            // A far smaller diagonal cell in E makes `kl` large, and would be lost in T + D.
            let is_near = || {
                operands[0]
                    .diagonal
                    .iter()
                    .zip(&operands[1].diagonal)
                    .all(|(real, own)| 16.0 * own > *real)
            };
            let doubtful = (CANCELLATION * (truth.sensitivity + estimate.sensitivity))
                .min(operands[0].size() as f64);
            if kl.abs() <= doubtful && is_near() {
                *kl = self.remainder(&tree, truth.symmetric)?.unwrap_or(*kl);
            }
            *kl = if truth.symmetric && estimate.symmetric && *kl < 0.0 { 0.0 } else { *kl };
        }
        // Only an overflow makes a NaN here.
        let bounded = |loss: f64| if loss.is_nan() { f64::INFINITY } else { loss };
        Ok(Losses { kl: losses.kl.map(bounded), quadratic: bounded(losses.quadratic) })
    }

    fn difference(&self) -> Result<&Difference> {
        cached(self.difference, || Difference::new(&self.truth.operand, self.estimate))
    }

    /// One that covers both patterns. The truth keeps it if it is its own.
    fn tree<'t>(&'t self, cell: &'t OnceLock<Tree>) -> Result<&'t Tree> {
        let (truth, estimate) = (&self.truth.operand, self.estimate);
        let (Some(own), Some(other)) = (truth.sparse(), estimate.sparse()) else {
            return cached(cell, || Tree::whole(truth.size()));
        };
        let (own, other) = (&own[..truth.sides()], &other[..estimate.sides()]);
        if !other[0].is_within(own[0]) {
            return cached(cell, || Tree::new(&[own, other].concat()));
        }
        cached(&self.truth.tree, || Tree::new(own))
    }

    fn by_cheaper_way(&self, tree: &OnceLock<Tree>) -> Result<Found> {
        let (size, is_sparse) =
            (self.estimate.size(), self.truth.operand.is_sparse() && self.estimate.is_sparse());
        let least = CELL_COST * (size * size) as f64;
        if !is_sparse || size < LARGE {
            let plans = self.plans(self.kl)?;
            let flops = plans.iter().flatten().fold(0.0, |most, plan| plan.flops.max(most));
            let sweeps =
                KL_SWEEPS * f64::from(self.kl) + 3.0 * gram::SWEEPS * f64::from(self.quadratic);
            let solving = least + plans.iter().flatten().map(|plan| plan.cost).sum::<f64>();
            if !is_sparse
                || self.truth.factor.get().is_some()
                || solving < (1.0 + sweeps) * sweep::rough_cost(size, flops)
            {
                return self.by_solves(plans, None);
            }
        }
        // The two orderings take a thread each. G is tried again below, if it may cost more.
        let (plan, early) = (OnceLock::new(), OnceLock::new());
        if self.quadratic && size >= LARGE {
            parallel::both(true, [true, false], |is_tree| match is_tree {
                true => self.tree(tree).map(drop),
                false => self.gram(least).map(|gram| drop(early.set(gram))),
            })?;
        }
        // Planning to solve takes long, so it waits until that could be the cheaper way.
        let solving = |rival: f64| -> Result<f64> {
            let plan = || cached(&plan, || Plan::new(&self.truth.operand, size));
            Ok(if rival < least { least } else { least + plan()?.cost })
        };
        let tree = self.tree(tree)?;
        check_seconds(tree.cost)?;
        let estimate = || match self.kl {
            true => Ok(Swept::new(tree, self.estimate)?
                .map_or(Ok(Err(None)), |swept| swept.determinant())?
                .ok()),
            false => Ok(None),
        };
        let by_solves = |plan: OnceLock<Plan>| {
            let plan =
                plan.into_inner().map_or_else(|| Plan::new(&self.truth.operand, size), Ok)?;
            check_seconds(least + plan.cost)?;
            self.by_solves([self.truth.factor.get().is_none().then_some(plan), None], estimate()?)
        };
        let difference = self.difference()?;
        let Entries::Sparse(columns) = &difference.entries else { unreachable!("both are sparse") };
        let (mut cost, mut gram) = (KL_SWEEPS * tree.cost, None);
        if self.quadratic && columns.count() > 0 {
            let budget = solving(cost + gram::SWEEPS * tree.cost)?;
            gram = early.into_inner().flatten();
            if gram.is_none() && cost + gram::SWEEPS * tree.cost < budget {
                gram = self.gram(budget)?;
            }
            cost += gram.as_ref().map_or(f64::INFINITY, |gram| gram::SWEEPS * gram.tree.cost);
        }
        if cost > solving(cost)? {
            return by_solves(plan);
        }
        check_seconds(cost)?;
        let swept = Swept::new(tree, &self.truth.operand)?.map_err(Some);
        let rows = (self.truth.operand.sides() + self.estimate.sides() > 2)
            .then(|| columns.transposed())
            .transpose()?;
        let part = Part::Sparse([rows.as_ref().unwrap_or(columns), columns], difference.gain);
        let (truth, trace) =
            self.checked(swept.map_or_else(|node| Ok(Err(node)), |swept| swept.trace(part))?)?;
        let mut quadratic = 0.0;
        if let Some(gram) = gram {
            let [squares, error] = gram.squares(&self.truth.operand)?;
            // Where solving would take minutes, a few digits fewer are the lesser evil.
            let tolerance = if least < 1e10 { 3e-11 } else { 1e-8 };
            if !(0.0..=tolerance * squares).contains(&error) {
                return by_solves(plan);
            }
            quadratic = squares;
            if gram.heavy.size() > 0 {
                let factor = Factor::new(
                    &self.truth.operand,
                    Plan::new(&self.truth.operand, gram.heavy.size())?,
                )?;
                quadratic += solves::squares(&self.checked(factor)?, gram.heavy)?;
            }
        }
        let estimate = estimate()?;
        let kl = estimate.map(|estimate| trace - estimate.log_ratio(&truth));
        Ok(Found {
            truth,
            estimate,
            losses: Losses { kl, quadratic: quadratic * difference.gain * difference.gain },
        })
    }

    /// `None` unless `quadratic` can be had by a sweep, whose matrix is formed within `budget`.
    fn gram(&self, budget: f64) -> Result<Option<Gram>> {
        let (truth, difference) = (&self.truth.operand, self.difference()?);
        match &difference.entries {
            Entries::Sparse(columns)
                if self.quadratic
                    && columns.count() > 0
                    && truth.is_nearly_symmetric(&truth.roots()?)? =>
            {
                Gram::new(truth, difference, columns, budget).or_else(unless_too_large)
            }
            _ => Ok(None),
        }
    }

    /// For the truth, unless it has been factored, and for the estimate, if that is `wanted`.
    fn plans(&self, wanted: bool) -> Result<[Option<Plan>; 2]> {
        let (truth, size) = (&self.truth.operand, self.estimate.size());
        let jobs = [
            self.truth.factor.get().is_none().then_some((truth, size)),
            wanted.then_some((self.estimate, 0)),
        ];
        let side_by_side = size >= 120 && truth.is_sparse() && jobs.iter().all(Option::is_some);
        parallel::both(side_by_side, jobs, |job| {
            job.map(|(operand, columns)| Plan::new(operand, columns)).transpose()
        })
    }

    /// `known` is the estimate's determinant, where there is no plan for its factor.
    fn by_solves(
        &self,
        [first, second]: [Option<Plan>; 2],
        known: Option<Determinant>,
    ) -> Result<Found> {
        let is_moderate =
            |plan: &Option<Plan>| plan.as_ref().is_some_and(|plan| !plan.has_large_tail());
        // With `quadratic`, only the determinant of E is kept, so a large factor of it goes first.
        let side_by_side =
            self.estimate.size() >= 120 && is_moderate(&first) && is_moderate(&second);
        let jobs = [(self.estimate, second, !self.quadratic), (&self.truth.operand, first, true)];
        let [(estimate, other), (_, own)] =
            parallel::both(side_by_side, jobs, |(operand, plan, is_kept)| {
                let factored = plan.map(|plan| Factor::new(operand, plan)).transpose()?;
                let determinant = factored.iter().flatten().next().map(|factor| factor.determinant);
                Ok((determinant, factored.filter(|_| is_kept)))
            })?;
        let factored: &Factored =
            self.truth.factor.get_or_init(|| own.expect("a truth with no factor has a plan"));
        let factor = self.checked(factored.as_ref().map_err(|&node| node))?;
        let (truth, estimate) = (factor.determinant, estimate.or(known));
        let mut losses = Losses::default();
        match (factor.whole(), other.and_then(|other| other.ok())) {
            // With T = LLᵀ and E = MMᵀ, kl = ‖L⁻¹M‖² − d − 2 log det(L⁻¹M), and L⁻¹M is triangular.
            (Some(lower), Some(other)) if other.whole().is_some() => {
                let other = other.into_tail();
                let term = |(own, other): (f64, f64)| match other / own {
                    ratio @ 0.5..2.0 => {
                        (ratio - 1.0).powi(2) + 2.0 * sweep::above_logarithm(ratio - 1.0)
                    }
                    ratio => ratio * ratio - 1.0 - 2.0 * (other.ln() - own.ln()),
                };
                let on_diagonal: f64 = lower.diagonal().zip(other.diagonal()).map(term).sum();
                losses.kl = Some(on_diagonal + lower.squares_below(other)?);
            }
            (_, other) if self.quadratic || estimate.is_some() => {
                drop(other);
                let [trace, quadratic] = solves::product(self.truth, factor, self.difference()?)?;
                losses = Losses {
                    kl: estimate.map(|estimate| trace - estimate.log_ratio(&truth)),
                    quadratic,
                };
            }
            _ => {}
        }
        Ok(Found { truth, estimate, losses })
    }

    fn checked<T>(&self, outcome: std::result::Result<T, Option<usize>>) -> Result<T> {
        outcome.map_err(|node| Fault::NotPositiveDefinite(node).of(self.name))
    }

    /// `kl` with no cancellation, for an estimate near the truth.
    fn remainder(&self, tree: &OnceLock<Tree>, is_symmetric: bool) -> Result<Option<f64>> {
        let difference = self.difference()?;
        if difference.magnitude() == 0.0 {
            return Ok(Some(0.0));
        }
        let Ok(swept) = Swept::new(self.tree(tree)?, &self.truth.operand)? else { return Ok(None) };
        match &difference.entries {
            Entries::Sparse(columns) => {
                let rows = columns.transposed()?;
                swept.remainder(
                    Part::Sparse([&rows, columns], difference.gain),
                    is_symmetric && rows.rows == columns.rows,
                )
            }
            Entries::Dense(cells) => {
                let (size, stride) = (difference.size, padded(difference.size));
                let is_mirrored = |row: usize| {
                    (0..row)
                        .all(|column| cells[row * stride + column] == cells[column * stride + row])
                };
                let copy_rows =
                    |first, target: &mut [f64], stride| difference.copy_rows(first, target, stride);
                swept.remainder(Part::Dense(&copy_rows), is_symmetric && (0..size).all(is_mirrored))
            }
        }
    }
}

fn check_seconds(cost: f64) -> Result<()> {
    let what = || "the predicted time of the KL and quadratic losses, in seconds,".into();
    check_limit(what, (cost / 1e9) as usize, MAX_SECONDS)
}

/// A way that does not fit in memory is one way fewer.
fn unless_too_large<T>(error: crate::error::Error) -> Result<Option<T>> {
    if matches!(error, crate::error::Error::OutOfMemory { .. }) { Ok(None) } else { Err(error) }
}
