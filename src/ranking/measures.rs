//! The measures of a ranking, each a function of its curve.

use super::curve::Curve;
use crate::measure::{Measure, Shape};

type Formula = fn(&Curve) -> f64;

pub const MEASURES: &[Measure<Formula>] = &[
    Measure::new("auroc", Shape::Real, auroc),
    Measure::new("average_precision", Shape::Real, average_precision),
    Measure::new("prevalence", Shape::Real, |curve| curve.edges() / curve.candidates()),
    Measure::new("best_f1", Shape::Real, |curve| curve.best.f1),
    Measure::new("best_threshold", Shape::Real, |curve| curve.thresholds[curve.best.corner]),
    Measure::new("directed", Shape::Flag, |curve| f64::from(curve.directed)),
];

/// The chance that an edge outranks a non-edge, ties counting a half.
fn auroc(curve: &Curve) -> f64 {
    let area = curve.sum(|[tp, fp], [next_tp, next_fp]| (next_fp - fp) * (tp + next_tp) / 2.0);
    (area / (curve.edges() * (curve.candidates() - curve.edges()))).clamp(0.0, 1.0)
}

/// The mean, over the edges, of the precision among the candidates ranked at least as high.
fn average_precision(curve: &Curve) -> f64 {
    curve.sum(|[before, _], [tp, fp]| (tp - before) * (tp / (tp + fp))) / curve.edges()
}
