//! The kernel of every causal distance. Each lane is a treatment x with an adjustment set Z, and
//! the walks from x that never return to it show for which outcomes y that set is valid.
//!
//! Z is invalid for y if y is in Z, if a possibly directed walk reaches y through Z, or if an open
//! walk that is not possibly directed reaches y (Henckel, Würtzen and Weichwald 2024).

use super::field::Field;
use crate::error::Result;
use crate::graph::Cpdag;
use crate::matrix::lanes::Lanes;
use crate::runtime::{interrupt::checkpoint, simd};

/// Where possibly directed walks from the treatments lead.
pub struct Reach<'a> {
    pub graph: &'a Cpdag,
    pub treatment: Field,
    /// Reached with no adjusted node on the way. With nothing adjusted: the possible descendants.
    pub open: Field,
    /// Reached by a walk that starts with an undirected edge.
    pub non_amenable: Field,
}

impl<'a> Reach<'a> {
    pub fn new(graph: &'a Cpdag) -> Result<Self> {
        let field = || Field::new(graph.size());
        Ok(Self { graph, treatment: field()?, open: field()?, non_amenable: field()? })
    }

    /// Forgets the last queries, and gives each lane its treatment.
    #[inline(always)]
    pub fn start(&mut self, treatments: impl Iterator<Item = usize>) {
        for field in [&mut self.treatment, &mut self.open, &mut self.non_amenable] {
            field.clear();
        }
        for (lane, place) in treatments.enumerate() {
            self.treatment.add(place, Lanes::only(lane));
            self.open.wake_if(place, true);
        }
    }

    pub fn find_descendants(&mut self) {
        simd::dispatch(
            #[inline(always)]
            |_| {
                self.open.sweep_down(
                    self.graph,
                    #[inline(always)]
                    |place, lanes| lanes | self.treatment[place],
                )
            },
        );
    }

    pub fn find_non_amenable(&mut self) {
        let Self { graph, treatment, non_amenable, .. } = self;
        if graph.is_dag() {
            return;
        }
        simd::dispatch(
            #[inline(always)]
            |_| {
                Field::for_each_reached([treatment], |place| {
                    non_amenable.add_to_all(graph.earlier.of(place), treatment[place]);
                    non_amenable.add_to_all(graph.later.of(place), treatment[place]);
                });
                non_amenable.sweep_down(
                    graph,
                    #[inline(always)]
                    |place, lanes| lanes & !treatment[place],
                );
            },
        );
    }
}

pub struct Walks<'a> {
    pub reach: Reach<'a>,
    /// Z. It never holds the lane's treatment.
    pub adjusted: Field,
    /// Reached by a possibly directed walk through Z.
    blocked: Field,
    /// Reached by an open walk that has gone against an arrow.
    noncausal: Field,
    /// Reached by an open walk whose last step was against an arrow.
    rising: Field,
}

impl<'a> Walks<'a> {
    pub fn new(graph: &'a Cpdag) -> Result<Self> {
        let field = || Field::new(graph.size());
        Ok(Self {
            reach: Reach::new(graph)?,
            adjusted: field()?,
            blocked: field()?,
            noncausal: field()?,
            rising: field()?,
        })
    }

    /// As `Reach::start`. Fill `adjusted` next.
    #[inline(always)]
    pub fn start(&mut self, treatments: impl Iterator<Item = usize>) {
        self.reach.start(treatments);
        for field in [&mut self.adjusted, &mut self.blocked, &mut self.noncausal, &mut self.rising]
        {
            field.clear();
        }
    }

    /// The nodes of a component share their parents. So a walk that turns back at an adjusted node
    /// straight after an undirected edge, which is not allowed, reaches only what an allowed walk
    /// does, and the kernel need not remember by which kind of edge a lane came.
    pub fn walk(&mut self) -> Result<()> {
        let Self {
            reach: Reach { graph, treatment, open, .. },
            adjusted,
            blocked,
            noncausal,
            rising,
        } = self;
        simd::dispatch(
            #[inline(always)]
            |_| {
                open.sweep_down(
                    graph,
                    #[inline(always)]
                    |place, lanes| {
                        let stopped = lanes & adjusted[place];
                        blocked.add(place, stopped);
                        rising.wake_if(place, (stopped | treatment[place]).any());
                        lanes & !stopped | treatment[place]
                    },
                );
                blocked.sweep_down(
                    graph,
                    #[inline(always)]
                    |place, lanes| lanes & !treatment[place],
                );
                for round in 1_usize.. {
                    rising.sweep_up(
                        graph,
                        #[inline(always)]
                        |place, lanes| {
                            let passing = lanes & !adjusted[place] & !treatment[place];
                            let turning = (open[place] | noncausal[place]) & adjusted[place];
                            noncausal.add(place, passing);
                            passing | turning | treatment[place]
                        },
                    );
                    noncausal.sweep_down(
                        graph,
                        #[inline(always)]
                        |place, lanes| {
                            let turning = lanes & adjusted[place];
                            rising.wake_if(place, turning.any());
                            lanes & !turning & !treatment[place]
                        },
                    );
                    if !rising.is_waiting() {
                        break;
                    }
                    if round % 8 == 0 {
                        checkpoint()?;
                    }
                }
                Ok(())
            },
        )
    }

    #[inline(always)]
    pub fn invalid(&self, outcome: usize) -> Lanes {
        self.adjusted[outcome] | self.blocked[outcome] | self.noncausal[outcome]
    }

    /// The lanes in which an estimate is wrong about `outcome`. It claims `no_effect` in some and
    /// `non_amenable` in others; in the rest, it adjusts for Z.
    #[inline(always)]
    pub fn mistakes(&self, outcome: usize, no_effect: Lanes, non_amenable: Lanes) -> Lanes {
        let has_effect = self.reach.open[outcome] | self.blocked[outcome];
        let disagree = non_amenable ^ self.reach.non_amenable[outcome];
        let wrong_claim = disagree | !non_amenable & self.invalid(outcome);
        (no_effect & has_effect | !no_effect & wrong_claim) & !self.reach.treatment[outcome]
    }

    /// Visits every outcome that a walk has reached or `adjusted` has woken.
    #[inline(always)]
    pub fn for_each_reached(&self, visit: impl FnMut(usize)) {
        Field::for_each_reached(
            [&self.reach.open, &self.adjusted, &self.blocked, &self.noncausal],
            visit,
        );
    }
}
