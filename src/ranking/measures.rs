//! The measures of a ranking, each a function of its curve.

use super::curve::Curve;
use crate::measure::{Better, Measure, Shape};

type Formula = fn(&Curve) -> f64;

const fn gain(name: &'static str, formula: Formula) -> Measure<Formula> {
    Measure::new(name, Shape::Real, formula).better(Better::Higher)
}

pub const MEASURES: &[Measure<Formula>] = &[
    gain("auroc", auroc),
    gain("average_precision", average_precision),
    gain("pr_area", pr_area),
    gain("early_precision", early_precision),
    gain("early_precision_ratio", |curve| early_precision(curve) / prevalence(curve)),
    gain("prevalence", prevalence).better(Better::Neither),
    gain("best_f1", |curve| curve.best.f1),
    gain("best_threshold", |curve| curve.thresholds[curve.best.corner]).better(Better::Neither),
    Measure::<Formula>::new("directed", Shape::Flag, |curve| f64::from(curve.directed))
        .better(Better::Neither),
];

fn prevalence(curve: &Curve) -> f64 {
    curve.edges() / curve.candidates()
}

/// The chance that an edge outranks a non-edge, ties counting a half.
fn auroc(curve: &Curve) -> f64 {
    let area = curve.sum(|[tp, fp], [next_tp, next_fp]| (next_fp - fp) * (tp + next_tp) / 2.0);
    (area / (curve.edges() * (curve.candidates() - curve.edges()))).clamp(0.0, 1.0)
}

/// The mean, over the edges, of the precision among the candidates ranked at least as high.
fn average_precision(curve: &Curve) -> f64 {
    curve.sum(|[before, _], [tp, fp]| (tp - before) * (tp / (tp + fp))) / curve.edges()
}

/// The trapezoid sum under the precision-recall points, which start from a precision of 1.
fn pr_area(curve: &Curve) -> f64 {
    let precision = |[tp, fp]: [f64; 2]| if tp + fp == 0.0 { 1.0 } else { tp / (tp + fp) };
    curve.sum(|from, to| (to[0] - from[0]) * (precision(from) + precision(to)) / 2.0)
        / curve.edges()
}

/// With k edges, the precision of all that score at least the k-th best, zeros excepted.
fn early_precision(curve: &Curve) -> f64 {
    curve.early[0] as f64 / curve.early[1] as f64
}
