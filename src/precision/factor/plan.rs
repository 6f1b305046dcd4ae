//! The order of elimination, and where to switch from sparse to dense, chosen by predicted cost.
//! Costs are nanoseconds on one core; only their ratios matter.

use crate::error::{Result, check_limit};
use crate::matrix::{Lists, MAX_EDGES, Sparse};
use crate::precision::linalg::{self, WIDTH};
use crate::precision::operand::Operand;
use crate::runtime::memory;

const DENSE_FLOP: f64 = 0.01;

/// For one right-hand side, with `head` sparse entries and a dense tail of side `tail`.
pub(super) fn solve_cost(head: f64, tail: f64) -> f64 {
    0.12 * head + 2.0 * tail * tail * DENSE_FLOP
}

pub struct Plan {
    /// The node at each place, and the place of each node.
    pub(super) nodes: Vec<u32>,
    pub(super) places: Vec<u32>,
    /// How many columns are sparse: a multiple of `WIDTH`.
    pub(super) head: usize,
    /// For each of them, its parent's place in the elimination tree, and its number of entries.
    pub(super) parents: Vec<u32>,
    pub(super) counts: Vec<u32>,
    pub cost: f64,
    /// Of a wholly sparse factorisation.
    pub flops: f64,
}

impl Plan {
    /// For a factor that will be solved with for `columns` right-hand sides.
    pub fn new(operand: &Operand, columns: usize) -> Result<Self> {
        if let Some(sides) = operand.sparse() {
            return Self::for_sparse(sides, columns);
        }
        let nodes = memory::collect(0..operand.size() as u32)?;
        let cost = tail_cost(operand.size(), columns);
        Ok(Self {
            places: memory::copy(&nodes)?,
            nodes,
            head: 0,
            parents: Vec::new(),
            counts: Vec::new(),
            cost,
            flops: (operand.size() as f64).powi(3) / 3.0,
        })
    }

    /// Whether the dense part is worth all the threads.
    pub fn has_large_tail(&self) -> bool {
        self.nodes.len() - self.head > 1000
    }

    fn for_sparse([rows, columns]: [&Sparse; 2], solves: usize) -> Result<Self> {
        let size = rows.size();
        let linalg::Order { nodes: order, fill, flops } =
            linalg::fill_reducing_order(rows.rows.map(|entry| entry.0)?)?;
        // Planning a factor that cannot fit would only put off the refusal.
        memory::check_room((16.0 * fill) as usize)?;
        check_limit(
            || "the number of entries in the factorisation".into(),
            fill as usize,
            MAX_EDGES,
        )?;
        let ranks = linalg::inverted(&order)?;
        let mut lower = Lists::with_capacity(size, rows.count())?;
        for (rank, &node) in (0..).zip(&order) {
            for side in
                [rows, columns].into_iter().take(if std::ptr::eq(rows, columns) { 1 } else { 2 })
            {
                let neighbours =
                    side.rows.of(node as usize).iter().map(|&(other, _)| ranks[other as usize]);
                lower.reserve(neighbours.len())?;
                neighbours.filter(|&other| other < rank).for_each(|other| lower.push(other));
            }
            lower.close();
        }
        let (parents, counts) = linalg::elimination_tree(lower, fill)?;

        // Any order that keeps children before parents has the same fill. Sorting by the fullest
        // column of each subtree is one, and leaves the full columns for the tail.
        let mut fullest = memory::copy(&counts)?;
        for rank in 0..size {
            if let Ok(parent) = usize::try_from(parents[rank]) {
                fullest[parent] = fullest[parent].max(fullest[rank]);
            }
        }
        let by_fullness = Lists::group(size, fullest.iter().copied().zip(0..size as u32))?;
        let mut sorted = memory::copy(by_fullness.items())?;
        let (mut head, mut cost, mut head_cost) = (0, tail_cost(size, solves), 0.0);
        for (index, group) in sorted.chunks_exact(WIDTH).enumerate() {
            for count in group.iter().map(|&rank| f64::from(counts[rank as usize])) {
                head_cost +=
                    20.0 + count * (8.0 + 0.25 * count) + solves as f64 * solve_cost(count, 0.0);
            }
            let total = head_cost + tail_cost(size - (index + 1) * WIDTH, solves);
            if total < cost {
                (head, cost) = ((index + 1) * WIDTH, total);
            }
        }
        // Within the head, the first order keeps related columns together.
        sorted[..head].sort_unstable();
        let place_of_rank = linalg::inverted(&sorted)?;
        let nodes = memory::collect(sorted.iter().map(|&rank| order[rank as usize]))?;
        let parent_of = |&rank: &u32| {
            usize::try_from(parents[rank as usize]).map_or(u32::MAX, |parent| place_of_rank[parent])
        };
        let counts = memory::collect(sorted[..head].iter().map(|&rank| counts[rank as usize]))?;
        Ok(Self {
            places: linalg::inverted(&nodes)?,
            nodes,
            head,
            parents: memory::collect(sorted[..head].iter().map(parent_of))?,
            counts,
            cost,
            flops,
        })
    }
}

fn tail_cost(tail: usize, columns: usize) -> f64 {
    let tail = tail as f64;
    tail * tail * (1.0 + tail / 3.0 * DENSE_FLOP) + columns as f64 * solve_cost(0.0, tail)
}
