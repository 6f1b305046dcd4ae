//! How well the magnitudes of scores rank the true edges first.

mod curve;
mod measures;
mod slots;

pub use curve::Curve;
pub use measures::MEASURES;

use crate::error::{Result, check_sizes};
use crate::graph::{Edge, Graph};
use crate::matrix::{Dense, Matrix, Sparse};
use crate::runtime::{memory, parallel};
use slots::{Cuts, Keys, Slot};

const TILE: usize = 64;

/// With `directed` unset, pairs are unordered if every true edge is undirected.
pub fn curve(
    truth: &Graph,
    scores: &Matrix,
    directed: Option<bool>,
    higher_is_edge: bool,
) -> Result<Curve> {
    check_sizes(("truth", truth.size()), ("scores", scores.size()))?;
    if let Matrix::Dense(dense) = scores {
        dense.pack(0.0, "scores")?;
    }
    let keys = Keys { flip: if higher_is_edge { 0 } else { Keys::MAGNITUDE } };
    let links = truth.links()?;
    let directed = directed.unwrap_or_else(|| links.iter().any(|link| link.2 != Edge::UNDIRECTED));
    memory::require(256 * links.len(), "the ranking")?;
    let mut positives = Vec::with_capacity(links.len());
    for (a, b, edge) in links {
        let both = [(a, b), (b, a)]
            .map(|(row, column)| keys.of(scores.get(row as usize, column as usize)));
        if directed {
            positives.extend(
                both.into_iter()
                    .zip(edge.cells())
                    .filter_map(|(key, is_edge)| is_edge.then_some(key)),
            );
        } else {
            positives.push(both[0].max(both[1]));
        }
    }
    let cuts = Cuts::new(positives, keys.of(0.0));
    let mut slots = match scores {
        Matrix::Dense(dense) => count_dense(dense, directed, keys, &cuts)?,
        Matrix::Sparse(sparse) => count_sparse(sparse, directed, keys, &cuts),
    };
    // Zeros are most of the candidates, so they are never counted one by one.
    let size = truth.size() as u64;
    let candidates = size * size.saturating_sub(1) / if directed { 1 } else { 2 };
    let zeros = candidates - slots.iter().map(|slot| slot.count).sum::<u64>();
    slots[cuts.slot_of_zero()].merge(Slot { count: zeros, top: keys.of(0.0) });
    Ok(Curve::new(&slots, &cuts, keys, directed))
}

fn count_dense(scores: &Dense, directed: bool, keys: Keys, cuts: &Cuts) -> Result<Vec<Slot>> {
    // Neither kind of candidate cares which way round the matrix is, so follow its memory.
    let scores = if scores.is_column_major() { scores.transposed() } else { *scores };
    let size = scores.size();
    let side = size.min(TILE);
    let workspace =
        || Ok((cuts.empty_slots(), vec![0.0; 2 * side * side], Vec::with_capacity(side * side)));
    let bands = (0..size).step_by(TILE);
    let parts =
        parallel::for_each_with(size > 300, bands, workspace, |(slots, buffer, found), top| {
            let (cells, mirrors) = buffer.split_at_mut(side * side);
            for left in (if directed { 0 } else { top }..size).step_by(TILE) {
                let (height, width) = (side.min(size - top), side.min(size - left));
                scores.copy_block((top, left), (height, width), cells, side);
                if !directed {
                    scores.transposed().copy_block((top, left), (height, width), mirrors, side);
                }
                found.clear();
                for row in 0..height {
                    let line = row * side;
                    let after = if top == left { row + 1 } else { 0 };
                    if directed {
                        found.extend(
                            cells[line..line + after.saturating_sub(1)]
                                .iter()
                                .map(|&cell| keys.of(cell)),
                        );
                        found.extend(
                            cells[line + after..line + width].iter().map(|&cell| keys.of(cell)),
                        );
                    } else {
                        let pairs =
                            cells[line + after..line + width].iter().zip(&mirrors[line + after..]);
                        found.extend(
                            pairs.map(|(&cell, &mirror)| keys.of(cell).max(keys.of(mirror))),
                        );
                    }
                }
                cuts.count(found, slots);
            }
            Ok(())
        })?;
    let merged = parts.into_iter().map(|part| part.0).reduce(|mut total, part| {
        total.iter_mut().zip(part).for_each(|(total, slot)| total.merge(slot));
        total
    });
    Ok(merged.unwrap_or_else(|| cuts.empty_slots()))
}

fn count_sparse(scores: &Sparse, directed: bool, keys: Keys, cuts: &Cuts) -> Vec<Slot> {
    let (mut slots, mut found) = (cuts.empty_slots(), Vec::new());
    for (row, column, score) in scores.cells().filter(|cell| cell.0 != cell.1) {
        if directed {
            found.push(keys.of(score));
        } else {
            let mirror = scores.get(column, row);
            found.extend(
                (row < column || mirror == 0.0).then(|| keys.of(score).max(keys.of(mirror))),
            );
        }
        if found.len() == TILE * TILE {
            cuts.count(&found, &mut slots);
            found.clear();
        }
    }
    cuts.count(&found, &mut slots);
    slots
}
