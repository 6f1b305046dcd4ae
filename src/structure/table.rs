//! The pair table: how many node pairs have each edge in the truth and each in the estimate.

use crate::error::Result;
use crate::graph::{Edge, Graph, Storage};
use crate::matrix::Bits;
use crate::runtime::{parallel, simd};

/// Counting a pair of 64 × 64 tiles costs about as much as visiting this many set cells.
const CELLS_PER_TILE: usize = 300;

pub struct PairTable {
    pub size: usize,
    /// A true edge, an estimated edge, and some pairs that have them. None has a count of zero.
    entries: Vec<(Edge, Edge, u64)>,
    /// Self-loops in the truth, in the estimate, and in both.
    pub loops: [u64; 3],
}

impl PairTable {
    /// The graphs have the same size.
    pub fn new(truth: &Graph, estimate: &Graph) -> Result<Self> {
        let size = truth.size();
        let shared = truth
            .loops()
            .iter()
            .filter(|node| estimate.loops().binary_search(node).is_ok())
            .count();
        let mut table = Self {
            size,
            entries: Vec::with_capacity(16),
            loops: [truth.loops().len(), estimate.loops().len(), shared].map(|count| count as u64),
        };
        let blocks = size.div_ceil(64);
        if let (Storage::Planes(truth), Storage::Planes(estimate)) =
            (truth.storage(), estimate.storage())
            && let (Some(true_edges), Some(estimated_edges)) =
                (truth.plain_edges(), estimate.plain_edges())
        {
            let counts =
                if truth.count + estimate.count > CELLS_PER_TILE * blocks * (blocks + 1) / 2 {
                    count_tiles(&truth.any, &estimate.any)?
                } else {
                    truth.any.count_facing_cells(&estimate.any)
                };
            for (cells, &count) in counts.iter().enumerate().skip(1) {
                table.add(true_edges[cells / 4], estimated_edges[cells % 4], count);
            }
        } else {
            table.look_up(truth, estimate)?;
        }
        let joined: u64 = table.entries().map(|(.., count)| count).sum();
        table.add(Edge::NONE, Edge::NONE, table.pairs() - joined);
        Ok(table)
    }

    pub fn pairs(&self) -> u64 {
        self.size as u64 * self.size.saturating_sub(1) as u64 / 2
    }

    #[inline(always)]
    fn add(&mut self, truth: Edge, estimate: Edge, count: u64) {
        if count > 0 {
            self.entries.push((truth, estimate, count));
        }
    }

    /// Together they count every pair once. The same two edges may come more than once.
    #[inline(always)]
    pub fn entries(&self) -> impl Iterator<Item = (Edge, Edge, u64)> {
        self.entries.iter().copied()
    }

    /// Looks each graph's edges up in the other, in O(edges · log degree).
    fn look_up(&mut self, truth: &Graph, estimate: &Graph) -> Result<()> {
        let sides = [(truth, estimate), (estimate, truth)];
        let [by_truth, by_estimate] =
            parallel::both(truth.cost() > 200_000, sides, |(own, other)| {
                let mut counts = [[0_u64; Edge::COUNT]; Edge::COUNT];
                own.for_each_edge(
                    #[inline(always)]
                    |low, high, edge| counts[edge.index()][other.edge(low, high).index()] += 1,
                );
                Ok(counts)
            })?;
        for own in 1..Edge::COUNT {
            for (other, &count) in by_truth[own].iter().enumerate() {
                self.add(Edge::from_index(own), Edge::from_index(other), count);
            }
            self.add(Edge::NONE, Edge::from_index(own), by_estimate[own][0]);
        }
        Ok(())
    }
}

/// The same as `Bits::count_facing_cells`, by popcounts, in time that goes with the size alone.
#[inline]
fn count_tiles(truth: &Bits, estimate: &Bits) -> Result<[u64; 16]> {
    let blocks = truth.size().div_ceil(64);
    let mut counts = [0; 16];
    if blocks < 16 {
        (0..blocks).for_each(|rows| count_tile_row(truth, estimate, rows, &mut counts));
    } else {
        let count_row = |counts: &mut _, rows| {
            count_tile_row(truth, estimate, rows, counts);
            Ok(())
        };
        for part in parallel::for_each_with(true, 0..blocks, || Ok([0; 16]), count_row)? {
            counts.iter_mut().zip(part).for_each(|(total, count)| *total += count);
        }
    }
    Ok(counts)
}

fn count_tile_row(truth: &Bits, estimate: &Bits, rows: usize, counts: &mut [u64; 16]) {
    simd::dispatch(
        #[inline(always)]
        |_| {
            let height = (truth.size() - 64 * rows).min(64).next_multiple_of(8);
            for columns in rows..truth.size().div_ceil(64) {
                let [true_cells, true_mirrors] = truth.facing_tiles(rows, columns);
                let [cells, mirrors] = estimate.facing_tiles(rows, columns);
                let states = |cell: u64, mirror: u64| {
                    [!cell & !mirror, !cell & mirror, cell & !mirror, cell & mirror]
                };
                for row in 0..height.min(64) {
                    let above_diagonal =
                        if rows == columns { u64::MAX << row << 1 } else { u64::MAX };
                    let true_states = states(true_cells[row], true_mirrors[row])
                        .map(|state| state & above_diagonal);
                    let estimated_states = states(cells[row], mirrors[row]);
                    for index in 1..16 {
                        counts[index] += u64::from(
                            (true_states[index / 4] & estimated_states[index % 4]).count_ones(),
                        );
                    }
                }
            }
        },
    );
}
