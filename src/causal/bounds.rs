//! The least and the greatest SID from a DAG to the DAGs of a class (Peters and Bühlmann 2015).
//!
//! A treatment's mistakes depend only on its parents, so the bounds add up over the undirected
//! components, and within one over the regions of `orientations`.

use super::choices::Choices;
use super::orientations::Regions;
use super::walks::Walks;
use crate::error::Result;
use crate::matrix::lanes::{Counters, LANES};
use crate::runtime::memory::{self, Grow};
use crate::runtime::{parallel, simd};

pub fn sid_bounds(choices: &Choices) -> Result<[u64; 2]> {
    let mut bounds = [0, 0];
    choices.for_each_batch(|regions| {
        let extremes = if choices.is_chordal { extremes } else { independent_extremes };
        let [lower, upper] = extremes(regions, &mistakes_by_choice(choices, regions)?)?;
        bounds = [bounds[0] + lower, bounds[1] + upper];
        Ok(())
    })?;
    Ok(bounds)
}

fn mistakes_by_choice(choices: &Choices, regions: &Regions) -> Result<Vec<u32>> {
    let batch = memory::collect(regions.firsts.keyed())?;
    let counts = parallel::map_with(
        choices.is_worth_threads(&batch),
        batch.chunks(LANES),
        || Walks::new(choices.truth),
        |walks, round| {
            simd::dispatch(
                #[inline(always)]
                |_| {
                    let mut counters = Counters::default();
                    choices.for_each_mistake(
                        walks,
                        regions,
                        round,
                        #[inline(always)]
                        |_, lanes| counters.add(lanes),
                    )?;
                    Ok(counters.totals())
                },
            )
        },
    )?;
    Ok(counts.into_flattened())
}

/// Each treatment makes its best and its worst choice, whatever the others do.
fn independent_extremes(regions: &Regions, mistakes: &[u32]) -> Result<[u64; 2]> {
    let (mut bounds, mut start) = ([0, 0], 0);
    for own in regions.firsts.items().chunk_by(|a, b| a == b) {
        let counts = mistakes[start..start + own.len()].iter().map(|&count| u64::from(count));
        bounds[0] += counts.clone().min().unwrap_or(0);
        bounds[1] += counts.max().unwrap_or(0);
        start += own.len();
    }
    Ok(bounds)
}

/// Sums the roots' bounds. The stack is explicit, as a path nests as deep as it is long.
fn extremes(regions: &Regions, mistakes: &[u32]) -> Result<[u64; 2]> {
    let mut solved = memory::filled(None::<[u64; 2]>, regions.firsts.size())?;
    let total = |solved: &[Option<[u64; 2]>], parts: &[u32], own: u64| {
        let parts = parts.iter().filter_map(|&part| solved[part as usize]);
        parts.fold([own; 2], |sum, part| [sum[0] + part[0], sum[1] + part[1]])
    };
    let mut pending = memory::copy(&regions.roots)?;
    while let Some(&region) = pending.last() {
        let (choices, height) = (regions.firsts.range(region as usize), pending.len());
        if solved[region as usize].is_none() {
            let rests = choices.clone().flat_map(|choice| regions.rests.of(choice));
            pending.try_extend(rests.copied().filter(|&rest| solved[rest as usize].is_none()))?;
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
    Ok(total(&solved, &regions.roots, 0))
}
