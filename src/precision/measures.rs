//! The measures of a precision matrix.

use super::shared::{Need, Shared};
use super::{correlation::correlation, norms, spectral};
use crate::error::Result;
use crate::measure::Value::{Counts, Noted, Real, Whole};
use crate::measure::{Better, Measure, Shape, Value};

type Formula = fn(&Shared) -> Result<Value>;

#[derive(Clone, Copy)]
pub struct How {
    pub(super) need: Need,
    pub(super) formula: Formula,
}

const fn declare(name: &'static str, shape: Shape, need: Need, formula: Formula) -> Measure<How> {
    Measure::new(name, shape, How { need, formula })
}

const fn real(name: &'static str, formula: Formula) -> Measure<How> {
    declare(name, Shape::Real, Need::Nothing, formula)
}

const INDEFINITE: Value = Noted(f64::INFINITY, "the estimate is not positive definite");
const NO_PARTIALS: Value = Noted(f64::NAN, "a diagonal is neither positive nor zero");
const CONSTANT: Value = Noted(f64::NAN, "one matrix's partial correlations are all the same");

pub const MEASURES: &[Measure<How>] = &[
    real("sparsity", |of| Ok(Real(of.edges()?.counts.sparsity()))).better(Better::Neither),
    real("frobenius", |of| Ok(Real(of.difference()?.frobenius()))),
    declare("kl", Shape::Real, Need::Kl, |of| Ok(of.losses.kl.map_or(INDEFINITE, Real))),
    declare("quadratic", Shape::Real, Need::Quadratic, |of| Ok(Real(of.losses.quadratic))),
    real("spectral", |of| spectral::norm(of.difference()?).map(Real)),
    real("l1", |of| Ok(Real(norms::l1(of.difference()?)))),
    real("max", |of| Ok(Real(norms::max(of.difference()?)))),
    real("relative_frobenius", |of| {
        norms::relative_frobenius(of.difference()?, of.operands[0]).map(Real)
    }),
    declare("wrong_sign", Shape::Count, Need::Nothing, |of| {
        of.edges()?.wrong_signs(of.operands).map(Whole)
    }),
    real("correlation", |of| {
        let defined = |value: f64| if value.is_nan() { CONSTANT } else { Real(value) };
        Ok(correlation(of.operands)?.map_or(NO_PARTIALS, defined))
    })
    .better(Better::Higher),
    declare(
        "edges",
        Shape::Confusion(&["precision", "recall", "f1", "mcc"]),
        Need::Nothing,
        |of| Ok(Counts(of.edges()?.counts.counts())),
    ),
];
