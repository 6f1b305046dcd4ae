//! The corners of the ROC and precision-recall curves.

use super::keys::Keys;
use super::slots::{Cuts, Slot};
use crate::error::Result;
use crate::runtime::{
    memory,
    simd::{self, Unit},
};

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
    ) -> Result<Self> {
        let room = slots.len() + 1;
        let (mut tops, mut tp, mut fp) =
            (memory::zeros::<u64>(room)?, memory::zeros(room)?, memory::zeros(room)?);
        let (mut hits, mut others, mut corners) = (0, 0, 0);
        let (own_tops, own_tp, own_fp) =
            (&mut tops[..room - 1], &mut tp[1..room], &mut fp[1..room]);
        let mut add = |slot: Slot, edges: u32| {
            hits += i64::from(edges);
            others += slot.count as i64 - i64::from(edges);
            (own_tops[corners], own_tp[corners], own_fp[corners]) = (slot.top, hits, others);
            // An empty slot's corner is written over.
            corners += usize::from(slot.count > 0);
        };
        for (&[cut, above], &edges) in slots[1..].as_chunks().0.iter().zip(&cuts.edges).rev() {
            add(above, 0);
            add(cut, edges);
        }
        add(slots[0], 0);
        simd::dispatch(
            #[inline(always)]
            |_| tops[..corners].iter_mut().for_each(|top| *top = keys.score(*top).to_bits()),
        );
        let mut thresholds: Vec<f64> = bytemuck::cast_vec(tops);
        thresholds[corners] = keys.beyond();
        thresholds.truncate(corners + 1);
        tp.truncate(corners + 1);
        fp.truncate(corners + 1);
        let mut curve =
            Self { thresholds, tp, fp, directed, best: Best { f1: f64::NAN, corner: 0 }, early };
        let (edges, mut done) = (curve.edges(), 0);
        let mut best = Best { f1: f64::NAN, corner: 0 };
        curve.for_each_block(
            |_, [tp, fp]| 2.0 * tp / (tp + fp + edges),
            |_, scores| {
                let f1 = simd::largest_magnitude(scores);
                if best.f1.is_nan() || f1 > best.f1 {
                    let corner = done + 1 + scores.iter().take_while(|&&own| own < f1).count();
                    best = Best { f1, corner: if f1 > 0.0 { corner } else { 0 } };
                }
                done += scores.len();
            },
        );
        curve.best = best;
        Ok(curve)
    }

    pub(super) fn edges(&self) -> f64 {
        self.tp[self.tp.len() - 1] as f64
    }

    pub(super) fn candidates(&self) -> f64 {
        self.edges() + self.fp[self.fp.len() - 1] as f64
    }

    /// Over the steps, each from one corner's `[tp, fp]` to the next's.
    #[inline(always)]
    pub(super) fn sum(&self, term: impl Fn([f64; 2], [f64; 2]) -> f64) -> f64 {
        let mut sum = 0.0;
        self.for_each_block(
            term,
            #[inline(always)]
            |unit, terms| sum += unit.sum(terms),
        );
        sum
    }

    /// Visits the `term` of each step, some at a time.
    #[inline(always)]
    fn for_each_block(
        &self,
        term: impl Fn([f64; 2], [f64; 2]) -> f64,
        mut visit: impl FnMut(Unit, &[f64]),
    ) {
        simd::dispatch(
            #[inline(always)]
            |unit| {
                let (mut terms, steps) = ([0.0; 128], self.tp.len() - 1);
                for first in (0..steps).step_by(128) {
                    let length = (steps - first).min(128);
                    let (tp, fp) = (&self.tp[first..][..=length], &self.fp[first..][..=length]);
                    for at in 0..length {
                        terms[at] = term(
                            [tp[at] as f64, fp[at] as f64],
                            [tp[at + 1] as f64, fp[at + 1] as f64],
                        );
                    }
                    visit(unit, &terms[..length]);
                }
            },
        );
    }
}
