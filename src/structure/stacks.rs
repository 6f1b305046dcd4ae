//! A batch of small dense estimates against one truth, scored a `Stack` at a time.

use super::Scorer;
use super::stack_table::PairsByEdge;
use crate::error::Result;
use crate::graph::{Graph, Stack};
use crate::matrix::Dense;
use crate::matrix::lanes::LANES;
use crate::runtime::memory::{self, Grow};
use crate::runtime::parallel;

/// With few graphs the lanes would be empty. `cells` is how many the graphs have together.
pub fn are_worth_it(size: usize, count: usize, cells: usize) -> bool {
    (2..=Stack::MAX_SIZE).contains(&size) && count >= 32.max(size) && cells == count * size * size
}

/// The columns one after another, or `None` if the estimates must be read one by one. They are one
/// row of cells, stored by column or not, to be cut at a threshold. `tally` has a weight for each,
/// and the sums to which its cells are added.
pub fn score(
    truth: &Graph,
    (cells, by_column, threshold): (&Dense, bool, Option<f64>),
    scorer: &Scorer,
    tally: Option<&mut (&[f64], &mut [f64])>,
) -> Result<Option<Vec<u16>>> {
    let (size, pairs, is_tallied) = (truth.size(), PairsByEdge::new(truth)?, tally.is_some());
    let (count, block) = (cells.cells() / (size * size), LANES * size * size);
    let true_kind = if scorer.needs_kind(0) { truth.kind()? as u16 } else { 0 };
    let mut columns: Vec<u16> = memory::zeros(scorer.width() * count)?;
    // Each task gets its own piece of every column.
    let step = (100_000 / block).max(1);
    let mut pieces =
        Vec::from_iter(columns.chunks_mut(count).map(|column| column.chunks_mut(step * LANES)));
    let tasks = (0..count)
        .step_by(step * LANES)
        .map(move |first| (first, Vec::from_iter(pieces.iter_mut().filter_map(Iterator::next))));
    let is_large = cells.bytes() + count * 16 * scorer.width() > 1 << 20;
    let parts = parallel::map(is_large, tasks, |(first, mut pieces)| {
        let mut kept = Vec::new();
        for done in (0..pieces[0].len()).step_by(LANES) {
            let start = (first + done) * size * size;
            let own = cells.part(start..cells.cells().min(start + block));
            let Some(stack) = Stack::read(&own, size, by_column, threshold)? else {
                return Ok(None);
            };
            let kinds = if scorer.needs_kind(1) { stack.kinds()? } else { [0; LANES] };
            let found = scorer.write_stack(&[[true_kind; LANES], kinds], &pairs, &stack);
            for (piece, counts) in pieces.iter_mut().zip(&found) {
                piece[done..][..stack.count].copy_from_slice(&counts[..stack.count]);
            }
            kept.try_extend(is_tallied.then_some(stack))?;
        }
        Ok(Some(kept))
    })?;
    if parts.iter().any(Option::is_none) {
        return Ok(None);
    }
    if let Some((weights, sums)) = tally {
        // In order, so that the sums do not depend on the number of threads.
        for (stack, weights) in parts.iter().flatten().flatten().zip(weights.chunks(LANES)) {
            stack.add_to_cells(weights, sums);
        }
    }
    Ok(Some(columns))
}
