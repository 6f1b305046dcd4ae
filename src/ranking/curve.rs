//! The corners of the ROC and precision-recall curves.

use super::keys::Keys;
use super::slots::{Cuts, Slot};

/// From nothing chosen to everything: the candidates that rank strictly above `thresholds[k]` are
/// `tp[k]` edges and `fp[k]` others.
pub struct Curve {
    pub thresholds: Vec<f64>,
    pub tp: Vec<i64>,
    pub fp: Vec<i64>,
    /// Whether the candidates are ordered pairs.
    pub directed: bool,
    pub(super) best: Best,
    /// The true edges, and all the candidates, that `early_precision` takes.
    pub(super) early: [u64; 2],
}

pub(super) struct Best {
    pub f1: f64,
    pub corner: usize,
}

impl Curve {
    pub(super) fn new(
        slots: &[Slot],
        cuts: &Cuts,
        keys: Keys,
        directed: bool,
        early: [u64; 2],
    ) -> Self {
        let edges = cuts.total() as f64;
        let (mut thresholds, mut tp, mut fp) = (Vec::new(), vec![0], vec![0]);
        let (mut hits, mut chosen, mut best) = (0, 0, Best { f1: f64::NAN, corner: 0 });
        for (index, slot) in slots.iter().enumerate().rev().filter(|(_, slot)| slot.count > 0) {
            (hits, chosen) = (hits + cuts.edges_in(index), chosen + slot.count);
            let f1 = 2.0 * hits as f64 / (chosen as f64 + edges);
            if best.f1.is_nan() || f1 > best.f1 {
                best = Best { f1, corner: if hits > 0 { tp.len() } else { 0 } };
            }
            thresholds.push(keys.score(slot.top));
            tp.push(hits as i64);
            fp.push((chosen - hits) as i64);
        }
        thresholds.push(keys.beyond());
        Self { thresholds, tp, fp, directed, best, early }
    }

    pub(super) fn edges(&self) -> f64 {
        self.tp[self.tp.len() - 1] as f64
    }

    pub(super) fn candidates(&self) -> f64 {
        self.edges() + self.fp[self.fp.len() - 1] as f64
    }

    /// Over the steps, each from one corner's `[tp, fp]` to the next's.
    #[inline]
    pub(super) fn sum(&self, term: impl Fn([f64; 2], [f64; 2]) -> f64) -> f64 {
        let corners = self.tp.iter().zip(&self.fp).map(|(&tp, &fp)| [tp as f64, fp as f64]);
        corners.clone().zip(corners.skip(1)).fold(0.0, |sum, (from, to)| sum + term(from, to))
    }
}
