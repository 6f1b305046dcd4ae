//! The adjustment identification distance (Henckel, Würtzen and Weichwald 2024): the ordered pairs
//! (x, y) for which the estimate is wrong about whether x affects y, about whether adjustment can
//! identify that effect, or in its adjustment set. With parents, on two DAGs, it is the SID.

use super::field::Field;
use super::places_between;
use super::walks::{Reach, Walks};
use crate::error::Result;
use crate::graph::Cpdag;
use crate::matrix::lanes::{LANES, Lanes};
use crate::runtime::memory;
use crate::runtime::{interrupt::checkpoint, parallel, simd};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Adjustment {
    Parent,
    Ancestor,
    /// The optimal adjustment set, which depends on the outcome too.
    Oset,
}

/// The graphs have the same size.
pub fn aid(truth: &Cpdag, estimate: &Cpdag, adjustment: Adjustment) -> Result<u64> {
    let size = truth.size();
    let (to_estimate, to_truth) =
        (places_between(truth, estimate)?, places_between(estimate, truth)?);
    let work = size * (size + truth.edge_count() + estimate.edge_count());
    // A treatment stands for up to d queries with the optimal set, so its tasks take fewer.
    let (is_large, step) = match adjustment {
        Adjustment::Oset if work > 40_000 => (true, (size / 16).clamp(8, LANES)),
        _ => (work > 4_000_000, LANES),
    };
    let workspace = || {
        Ok(Queries {
            truth: Walks::new(truth)?,
            estimate: Reach::new(estimate)?,
            above: Field::new(size)?,
            to_estimate: &to_estimate,
            to_truth: &to_truth,
            mistakes: 0,
            undecided: memory::with_room(if adjustment == Adjustment::Oset { size } else { 0 })?,
        })
    };
    let parts =
        parallel::for_each_with(is_large, (0..size).step_by(step), workspace, |queries, first| {
            queries.check_treatments(first..size.min(first + step), adjustment)
        })?;
    Ok(parts.iter().map(|queries| queries.mistakes).sum())
}

/// One thread's state. Treatments and outcomes are places of the truth.
struct Queries<'a> {
    truth: Walks<'a>,
    estimate: Reach<'a>,
    /// Ancestors in the estimate.
    above: Field,
    to_estimate: &'a [u32],
    to_truth: &'a [u32],
    mistakes: u64,
    /// For the optimal set: the outcomes left to check, each with its treatments' lanes.
    undecided: Vec<(usize, Lanes)>,
}

impl Queries<'_> {
    #[inline(always)]
    fn start(&mut self, treatments: impl Iterator<Item = usize> + Clone) {
        self.truth.start(treatments.clone());
        self.estimate.start(treatments.map(|place| self.to_estimate[place] as usize));
        self.above.clear();
    }

    fn check_treatments(&mut self, treatments: Range<usize>, adjustment: Adjustment) -> Result<()> {
        self.undecided.clear();
        let mut undecided = std::mem::take(&mut self.undecided);
        simd::dispatch(
            #[inline(always)]
            |_| {
                self.start(treatments.clone());
                let Self { truth, estimate, above, to_estimate, to_truth, mistakes, .. } = self;
                estimate.find_non_amenable();
                truth.reach.find_non_amenable();
                if adjustment != Adjustment::Parent {
                    estimate.find_descendants();
                }
                if adjustment == Adjustment::Oset {
                    truth.reach.find_descendants();
                } else {
                    Field::for_each_reached([&estimate.treatment], |place| {
                        above.add_to_all(
                            estimate.graph.parents.of(place),
                            estimate.treatment[place],
                        );
                    });
                    if adjustment == Adjustment::Ancestor {
                        above.sweep_up(estimate.graph, |_, lanes| lanes);
                    }
                    Field::for_each_reached([above], |place| {
                        truth.adjusted.add(to_truth[place] as usize, above[place])
                    });
                    truth.walk()?;
                }
                Field::for_each_reached([&estimate.open, &estimate.non_amenable], |place| {
                    truth.adjusted.wake_if(to_truth[place] as usize, true);
                });
                truth.for_each_reached(
                    #[inline(always)]
                    |outcome| {
                        let place = to_estimate[outcome] as usize;
                        let no_effect = if adjustment == Adjustment::Parent {
                            above[place]
                        } else {
                            !estimate.open[place]
                        };
                        let wrong =
                            truth.mistakes(outcome, no_effect, estimate.non_amenable[place]);
                        *mistakes += wrong.count();
                        let decided = no_effect
                            | wrong
                            | estimate.non_amenable[place]
                            | estimate.treatment[place];
                        if adjustment == Adjustment::Oset && (!decided).any() {
                            undecided.push((outcome, !decided));
                        }
                    },
                );
                Ok(())
            },
        )?;
        let mut pairs = Vec::with_capacity(LANES);
        for &(outcome, lanes) in &undecided {
            for lane in lanes.iter() {
                pairs.push((treatments.start + lane, outcome));
                if pairs.len() == LANES {
                    self.check_optimal_sets(&pairs)?;
                    pairs.clear();
                    checkpoint()?;
                }
            }
        }
        self.undecided = undecided;
        if pairs.is_empty() { Ok(()) } else { self.check_optimal_sets(&pairs) }
    }

    /// The optimal set is the parents of the nodes after x on directed paths to y, less x and its
    /// descendants: the first nodes outside them that a walk up from y meets.
    fn check_optimal_sets(&mut self, pairs: &[(usize, usize)]) -> Result<()> {
        simd::dispatch(
            #[inline(always)]
            |_| {
                self.start(pairs.iter().map(|&(treatment, _)| treatment));
                let Self { truth, estimate, above, to_estimate, to_truth, mistakes, .. } = self;
                estimate.find_descendants();
                for (lane, &(_, outcome)) in pairs.iter().enumerate() {
                    above.add(to_estimate[outcome] as usize, Lanes::only(lane));
                }
                above.sweep_up(
                    estimate.graph,
                    #[inline(always)]
                    |place, lanes| {
                        let lanes = lanes & !estimate.treatment[place];
                        truth.adjusted.add(to_truth[place] as usize, lanes & !estimate.open[place]);
                        lanes & estimate.open[place]
                    },
                );
                truth.walk()?;
                for (lane, &(_, outcome)) in pairs.iter().enumerate() {
                    *mistakes += u64::from(truth.invalid(outcome).has(lane));
                }
                Ok(())
            },
        )
    }
}
