//! The parents that an estimate lets each treatment have, and the mistakes of each such *choice*.
//!
//! A node's parents are its arcs in, and some of its undirected neighbours. If the undirected edges
//! are chordal, as in every CPDAG, those come from an orientation of its component. If not, each
//! node takes any subset of them on its own, as in the R package SID.

use super::orientations::{Explorer, Regions};
use super::places_between;
use super::walks::Walks;
use crate::error::Result;
use crate::graph::{Cpdag, Parts};
use crate::matrix::Lists;
use crate::matrix::lanes::{LANES, Lanes};
use crate::runtime::memory;

/// Small components are scored together, up to this many choices, to fill the lanes.
const CHOICES_AT_ONCE: usize = 1 << 18;

/// For one component: the true nodes that the walks of its choices reach, `LANES` walks at a time.
const MAX_VISITS: usize = 100_000_000;

/// A region, and the place in the estimate of the treatment that comes first in it.
pub type Choice = (u32, u32);

/// The truth is a DAG of the same size as the estimate, which `argument` names.
pub struct Choices<'a> {
    pub truth: &'a Cpdag,
    pub is_chordal: bool,
    undirected: &'a Cpdag,
    arcs_in: &'a Lists<u32>,
    to_truth: Vec<u32>,
    argument: &'a str,
}

impl<'a> Choices<'a> {
    pub fn of_class(truth: &'a Cpdag, estimate: &'a Cpdag, argument: &'a str) -> Result<Self> {
        let (arcs_in, to_truth) = (&estimate.parents, places_between(estimate, truth)?);
        Ok(Self { truth, is_chordal: true, undirected: estimate, arcs_in, to_truth, argument })
    }

    pub fn of_parts(truth: &'a Cpdag, estimate: &'a Parts, argument: &'a str) -> Result<Self> {
        let Parts { undirected, is_chordal, arcs_in } = estimate;
        Ok(Self {
            is_chordal: *is_chordal,
            arcs_in,
            ..Self::of_class(truth, undirected, argument)?
        })
    }

    /// Visits every choice, in batches that each hold all those of their treatments.
    pub fn for_each_batch(&self, mut visit: impl FnMut(&Regions) -> Result<()>) -> Result<()> {
        let mut explorer = Explorer::new(self.undirected)?;
        if self.is_chordal {
            explorer.check_cliques(self.argument)?;
        } else {
            explorer.check_subsets(self.argument)?;
        }
        let (size, mut place) = (self.undirected.size(), 0);
        while place < size {
            let mut regions = Regions::new()?;
            while place < size && regions.firsts.items().len() < CHOICES_AT_ONCE {
                if self.is_chordal {
                    let component = self.undirected.component(place);
                    place = component.end;
                    let first = regions.firsts.size();
                    explorer.explore(component.clone(), &mut regions, self.argument)?;
                    if self.is_too_slow(&regions, first)? {
                        return Err(explorer.refusal(component, self.argument));
                    }
                } else {
                    explorer.add_subsets(place, &mut regions)?;
                    place += 1;
                }
            }
            visit(&regions)?;
        }
        Ok(())
    }

    /// Judges the regions from `first` on by a few of their rounds, if they may be past the limit.
    fn is_too_slow(&self, regions: &Regions, first: usize) -> Result<bool> {
        const SAMPLES: usize = 8;
        let skipped = regions.firsts.starts()[first] as usize;
        let rounds = (regions.firsts.items().len() - skipped) / LANES;
        if rounds < SAMPLES || rounds * self.truth.size() <= MAX_VISITS {
            return Ok(false);
        }
        let choices = memory::collect(regions.firsts.keyed().skip(skipped))?;
        let (mut walks, mut visits) = (Walks::new(self.truth)?, 0);
        for round in choices.chunks(LANES).step_by(rounds / SAMPLES).take(SAMPLES) {
            self.for_each_mistake(&mut walks, regions, round, |_, _| visits += 1)?;
        }
        Ok(visits / SAMPLES * rounds > MAX_VISITS)
    }

    pub fn is_worth_threads(&self, choices: &[Choice]) -> bool {
        choices.len() * (self.truth.size() + self.truth.edge_count()) > 1_000_000
    }

    /// Gives each choice a lane, and visits outcomes with the lanes that are wrong about them.
    #[inline(always)]
    pub fn for_each_mistake(
        &self,
        walks: &mut Walks,
        regions: &Regions,
        choices: &[Choice],
        mut visit: impl FnMut(usize, Lanes),
    ) -> Result<()> {
        let in_truth = |place: u32| self.to_truth[place as usize] as usize;
        walks.start(choices.iter().map(|&(_, treatment)| in_truth(treatment)));
        for (lane, &(region, treatment)) in choices.iter().enumerate() {
            let chosen = regions.parents.of(region as usize);
            for &parent in self.arcs_in.of(treatment as usize).iter().chain(chosen) {
                walks.adjusted.add(in_truth(parent), Lanes::only(lane));
            }
        }
        walks.walk()?;
        walks.for_each_reached(
            #[inline(always)]
            |outcome| {
                visit(outcome, walks.mistakes(outcome, walks.adjusted[outcome], Lanes::default()))
            },
        );
        Ok(())
    }
}
