//! The pairs that are wrong under any choice of the treatment's parents, which is what the R
//! package SID reports for an estimate with undirected edges. It can exceed the upper bound, as
//! each pair may have a choice of its own.

use super::choices::{Choice, Choices};
use super::field::Field;
use super::walks::Walks;
use crate::error::Result;
use crate::matrix::lanes::{LANES, Lanes};
use crate::runtime::memory::{self, Grow};
use crate::runtime::{interrupt::checkpoint, parallel, simd};

pub fn sid_union(choices: &Choices) -> Result<u64> {
    let mut total = 0;
    choices.for_each_batch(|regions| {
        let mut batch = memory::collect(regions.firsts.keyed())?;
        batch.sort_unstable_by_key(|&(_, treatment)| treatment);
        let counts = parallel::map_with(
            choices.is_worth_threads(&batch),
            tasks(&batch)?,
            || Ok((Walks::new(choices.truth)?, Field::new(choices.truth.size())?)),
            |(walks, wrong), task| {
                simd::dispatch(
                    #[inline(always)]
                    |_| {
                        wrong.clear();
                        for round in task.chunks(LANES) {
                            checkpoint()?;
                            choices.for_each_mistake(
                                walks,
                                regions,
                                round,
                                #[inline(always)]
                                |outcome, lanes| wrong.add(outcome, lanes),
                            )?;
                        }
                        let (ends, mut count) = (last_lanes(task), 0);
                        Field::for_each_reached(
                            [wrong],
                            #[inline(always)]
                            |outcome| count += wrong[outcome].count_runs(ends),
                        );
                        Ok(count)
                    },
                )
            },
        )?;
        total += counts.iter().sum::<u64>();
        Ok(())
    })?;
    Ok(total)
}

/// Each is the choices of as many treatments as fit the lanes, or of one that does not fit.
fn tasks(batch: &[Choice]) -> Result<Vec<&[Choice]>> {
    let (mut tasks, mut start, mut end) = (Vec::new(), 0, 0);
    for own in batch.chunk_by(|a, b| a.1 == b.1) {
        if end > start && end - start + own.len() > LANES {
            tasks.try_push(&batch[start..end])?;
            start = end;
        }
        end += own.len();
    }
    tasks.try_push(&batch[start..end]).map(|()| tasks)
}

/// The lane at which each treatment's choices end.
fn last_lanes(task: &[Choice]) -> Lanes {
    let changes = (1..task.len().min(LANES)).filter(|&lane| task[lane - 1].1 != task[lane].1);
    changes.fold(Lanes::only(LANES - 1), |ends, lane| ends | Lanes::only(lane - 1))
}
