//! The least and the greatest SID from a DAG to the DAGs of a class (Peters and Bühlmann 2015).
//!
//! A treatment's mistakes depend only on its parents, so the bounds add up over the undirected
//! components, and within one over the regions of `orientations`.

use super::lanes::{Counters, LANES, Lanes};
use super::orientations::{Explorer, Regions};
use super::places_between;
use super::walks::Walks;
use crate::error::Result;
use crate::graph::Cpdag;
use crate::runtime::{parallel, simd};

/// Small components are scored together, up to this many choices, to fill the lanes.
const CHOICES_AT_ONCE: usize = 1 << 18;

/// The truth is a DAG of the same size as the estimate, which `argument` names.
pub fn sid_bounds(truth: &Cpdag, estimate: &Cpdag, argument: &str) -> Result<[u64; 2]> {
    let to_truth = places_between(estimate, truth);
    let mut explorer = Explorer::new(estimate)?;
    explorer.check_cliques(argument)?;
    let (mut bounds, mut place) = ([0, 0], 0);
    while place < estimate.size() {
        let mut regions = Regions::new()?;
        while place < estimate.size() && regions.rests.size() < CHOICES_AT_ONCE {
            let component = estimate.component(place);
            place = component.end;
            explorer.explore(component, &mut regions, argument)?;
        }
        let [lower, upper] =
            extremes(&regions, &mistakes_by_choice(truth, estimate, &to_truth, &regions)?);
        bounds = [bounds[0] + lower, bounds[1] + upper];
    }
    Ok(bounds)
}

fn mistakes_by_choice(
    truth: &Cpdag,
    estimate: &Cpdag,
    to_truth: &[u32],
    regions: &Regions,
) -> Result<Vec<u32>> {
    let choices: Vec<_> = regions.firsts.keyed().collect();
    let is_large = choices.len() * (truth.size() + truth.edge_count()) > 1_000_000;
    let batches = parallel::map_with(
        is_large,
        choices.chunks(LANES),
        || Walks::new(truth),
        |walks, choices| {
            simd::dispatch(
                #[inline(always)]
                |_| {
                    walks
                        .start(choices.iter().map(|&(_, first)| to_truth[first as usize] as usize));
                    for (lane, &(region, first)) in choices.iter().enumerate() {
                        for &parent in estimate
                            .parents
                            .of(first as usize)
                            .iter()
                            .chain(regions.parents.of(region as usize))
                        {
                            walks
                                .adjusted
                                .add(to_truth[parent as usize] as usize, Lanes::only(lane));
                        }
                    }
                    walks.walk()?;
                    let mut counters = Counters::default();
                    walks.for_each_reached(
                        #[inline(always)]
                        |outcome| {
                            counters.add(walks.mistakes(
                                outcome,
                                walks.adjusted[outcome],
                                Lanes::default(),
                            ))
                        },
                    );
                    Ok(counters.totals())
                },
            )
        },
    )?;
    Ok(batches.into_flattened())
}

/// Sums the roots' bounds. The stack is explicit, as a path nests as deep as it is long.
fn extremes(regions: &Regions, mistakes: &[u32]) -> [u64; 2] {
    let mut solved = vec![None::<[u64; 2]>; regions.firsts.size()];
    let total = |solved: &[Option<[u64; 2]>], parts: &[u32], own: u64| {
        let parts = parts.iter().filter_map(|&part| solved[part as usize]);
        parts.fold([own; 2], |sum, part| [sum[0] + part[0], sum[1] + part[1]])
    };
    let mut pending = regions.roots.clone();
    while let Some(&region) = pending.last() {
        let (choices, height) = (regions.firsts.range(region as usize), pending.len());
        if solved[region as usize].is_none() {
            let rests = choices.clone().flat_map(|choice| regions.rests.of(choice));
            pending.extend(rests.filter(|&&rest| solved[rest as usize].is_none()));
            if pending.len() > height {
                continue;
            }
            let totals = choices
                .map(|choice| total(&solved, regions.rests.of(choice), mistakes[choice].into()));
            solved[region as usize] =
                totals.reduce(|best, next| [best[0].min(next[0]), best[1].max(next[1])]);
        }
        pending.pop();
    }
    total(&solved, &regions.roots, 0)
}
