//! The SHD of two compressed sparse matrices, read in place: the cells that differ, less the pairs
//! of those that face each other.

use crate::error::Result;
use crate::graph::plain_edges;
use crate::matrix::{Dense, Lists};
use crate::runtime::memory::{Grow, Room};
use crate::runtime::{parallel, simd};

/// A task's cells stay in the cache.
const TASK_CELLS: usize = 8192;

/// SciPy's `indptr`, `indices` and `data`, the last as one row.
pub struct Compressed<'a> {
    pub starts: &'a [i32],
    pub indices: &'a [i32],
    pub values: Dense<'a>,
}

/// The columns of each row of a COO matrix, ascending. `None` if a row is out of range.
pub fn compress(size: usize, rows: &[i32], columns: &[i32]) -> Result<Option<Lists<i32>>> {
    if rows.len() != columns.len()
        || rows.iter().fold(0, |most, &row| most.max(row as u32)) as usize >= size
    {
        return Ok(None);
    }
    let mut lists =
        Lists::group(size, rows.iter().zip(columns).map(|(&row, &column)| (row as u32, column)))?;
    lists.sort_each(|&column| column);
    Ok(Some(lists))
}

impl Compressed<'_> {
    /// The cells of some lines, as `line << 32 | index`, and then `u64::MAX`. False unless they
    /// are in range, ascending and distinct.
    fn list(&self, lines: std::ops::Range<usize>, cells: &mut Vec<u64>) -> Result<bool> {
        let starts = &self.starts[lines.start..=lines.end];
        let range = starts[0] as usize..starts[starts.len() - 1] as usize;
        let (Some(indices), size) = (self.indices.get(range.clone()), self.starts.len() as u32 - 1)
        else {
            return Ok(false);
        };
        cells.clear();
        cells.try_resize(indices.len() + 1, 0)?;
        Ok(simd::dispatch(
            #[inline(always)]
            |_| {
                if starts.windows(2).fold(false, |falls, pair| falls | (pair[0] > pair[1])) {
                    return false;
                }
                // Marking where each line starts and carrying that on takes no unpredictable branch.
                for (line, &start) in lines.clone().zip(starts) {
                    if let Some(cell) = cells.get_mut((start as usize).wrapping_sub(range.start)) {
                        *cell = (line as u64) << 32;
                    }
                }
                let mut line = 0;
                for (cell, &index) in cells.iter_mut().zip(indices) {
                    line = line.max(*cell);
                    *cell = line | u64::from(index as u32);
                }
                cells[indices.len()] = u64::MAX;
                let is_wrong = |pair: &[u64]| (pair[0] >= pair[1]) | (pair[0] as u32 >= size);
                !cells.windows(2).fold(false, |found, pair| found | is_wrong(pair))
            },
        ))
    }
}

/// `None` unless both are tidy, as SciPy leaves them, and have only plain edges.
pub fn sparse_shd(matrices: &[Compressed; 2]) -> Result<Option<u64>> {
    let size = matrices[0].starts.len().saturating_sub(1);
    for Compressed { starts, indices, values } in matrices {
        let is_whole =
            starts.len() == size + 1 && starts[0] == 0 && values.cells() == indices.len();
        if !is_whole || plain_edges(values, None)?.is_none_or(|edges| edges.count < indices.len()) {
            return Ok(None);
        }
    }
    let stored = matrices[0].indices.len() + matrices[1].indices.len();
    let step = (size * 2 * TASK_CELLS / stored.max(1)).clamp(1, 16 * TASK_CELLS);
    let workspace = || Ok((true, [Vec::new(), Vec::new()], [Vec::new(), Vec::new()]));
    let is_large = stored + size > 100_000;
    let parts =
        parallel::for_each_with(is_large, (0..size).step_by(step), workspace, |space, first| {
            let (is_tidy, [ours, theirs], differing) = space;
            let lines = first..size.min(first + step);
            *is_tidy = *is_tidy
                && matrices[0].list(lines.clone(), ours)?
                && matrices[1].list(lines, theirs)?;
            if *is_tidy { add_differing(ours, theirs, differing) } else { Ok(()) }
        })?;
    if parts.iter().any(|(is_tidy, ..)| !is_tidy) {
        return Ok(None);
    }
    let side =
        |side: usize| parts.iter().flat_map(move |(.., differing)| differing[side].iter().copied());
    let counts = [0, 1].map(|side| parts.iter().map(|(.., own)| own[side].len()).sum::<usize>());
    Ok(Some((counts[0] + counts[1] - count_shared(side(0), side(1), counts[0])?) as u64))
}

/// Adds the cells that only one has: those above the diagonal, and the mirrors of those below it.
fn add_differing(ours: &mut Vec<u64>, theirs: &[u64], found: &mut [Vec<u64>; 2]) -> Result<()> {
    let (length, most) = (ours.len(), ours.len() + theirs.len());
    ours.try_resize(length + most, 0)?;
    let (ours, differing) = ours.split_at_mut(length);
    let (mut at, mut other, mut count) = (0, 0, 0);
    while at + other < most - 2 {
        let (first, second) = (ours[at], theirs[other]);
        differing[count] = first.min(second);
        count += usize::from(first != second);
        (at, other) = (at + usize::from(first <= second), other + usize::from(second <= first));
    }
    let mut lengths = [found[0].len(), found[1].len()];
    for side in &mut *found {
        side.try_resize(side.len() + count + 1, 0)?;
    }
    for &cell in &differing[..count] {
        let mirror = cell.rotate_left(32);
        (found[0][lengths[0]], found[1][lengths[1]]) = (cell, mirror);
        lengths =
            [lengths[0] + usize::from(cell < mirror), lengths[1] + usize::from(mirror < cell)];
    }
    found.iter_mut().zip(lengths).for_each(|(side, length)| side.truncate(length));
    Ok(())
}

/// Each has distinct items, and the first has `count` of them.
fn count_shared(
    first: impl Iterator<Item = u64>,
    second: impl Iterator<Item = u64>,
    count: usize,
) -> Result<usize> {
    let mut known = rustc_hash::FxHashMap::default();
    known.make_room(count)?;
    first.for_each(|cell| _ = known.insert(cell, ()));
    Ok(second.filter(|cell| known.contains_key(cell)).count())
}
