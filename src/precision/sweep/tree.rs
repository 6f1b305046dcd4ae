//! The order of a sweep: dense *fronts*, each of which eliminates a few nodes and hands what is
//! left to its parent. Costs are nanoseconds on one core, for a sweep of one matrix.

use crate::error::Result;
use crate::matrix::{Lists, Sparse};
use crate::precision::linalg::{self, Supernodes};
use crate::runtime::memory::{self, Grow};
use std::ops::Range;

/// Subtrees are grouped into about this many tasks, whatever the number of threads.
const TASKS: f64 = 32.0;
const LEAST_TASK_COST: f64 = 100_000.0;

pub struct Tree {
    /// The node at each place, and the place of each node.
    pub(super) nodes: Vec<u32>,
    pub(super) places: Vec<u32>,
    /// `None` for a dense matrix, which is one front.
    fronts: Option<Supernodes>,
    pub(super) children: Lists<u32>,
    /// Each task's fronts, ascending. The last task has those that join the others' subtrees.
    pub(super) tasks: Lists<u32>,
    pub cost: f64,
    /// About the most cells of one matrix that the fronts hold at a time.
    pub(super) peak: usize,
}

/// From the number of nodes and the operations of their factorisation.
pub fn rough_cost(size: usize, flops: f64) -> f64 {
    250.0 * size as f64 + 0.02 * flops
}

impl Tree {
    pub fn whole(size: usize) -> Result<Self> {
        let nodes = memory::collect(0..size as u32)?;
        Self::with_fronts(memory::copy(&nodes)?, nodes, None)
    }

    /// For the cells of all these matrices, and for their mirrors. Each is symmetric in pattern,
    /// or comes with its transpose.
    pub fn new(patterns: &[&Sparse]) -> Result<Self> {
        let size = patterns[0].size();
        let most = patterns.iter().map(|pattern| pattern.count()).max().unwrap_or(0);
        let (mut union, mut row) = (Lists::with_capacity(size, most + size)?, Vec::new());
        for node in 0..size {
            row.clear();
            for pattern in patterns {
                row.try_extend(pattern.rows.of(node).iter().map(|entry| entry.0))?;
            }
            if patterns.len() > 1 {
                row.sort_unstable();
                row.dedup();
            }
            union.add(row.iter().copied())?;
        }
        let order = linalg::fill_reducing_order(union.copied()?)?;
        // The largest front is about this large, and listing the fronts takes as long as filling it.
        memory::check_room(
            (8.0 * order.flops * order.flops / order.fill.max(1.0).powi(2)) as usize,
        )?;
        let places = linalg::inverted(&order.nodes)?;
        let mut lower = Lists::with_capacity(size, union.items().len() / 2)?;
        for (place, &node) in (0..).zip(&order.nodes) {
            let others = union.of(node as usize).iter().map(|&other| places[other as usize]);
            lower.add(others.filter(|&other| other < place))?;
        }
        drop(union);
        Self::with_fronts(order.nodes, places, Some(linalg::supernodes(lower, order.fill)?))
    }

    fn with_fronts(nodes: Vec<u32>, places: Vec<u32>, fronts: Option<Supernodes>) -> Result<Self> {
        let count = fronts.as_ref().map_or(1, Supernodes::count);
        let empty = || Lists::with_capacity(0, 0);
        let mut tree =
            Self { nodes, places, fronts, children: empty()?, tasks: empty()?, cost: 0.0, peak: 0 };
        let front_of = memory::collect(
            (0..count).flat_map(|front| tree.columns(front).map(move |_| front as u32)),
        )?;
        let parents = memory::collect(
            (0..count)
                .map(|front| tree.rows_below(front).first().map(|&row| front_of[row as usize])),
        )?;
        let (mut costs, mut held) = (memory::zeros::<f64>(count)?, memory::zeros::<usize>(count)?);
        for front in 0..count {
            let (width, rest) =
                (tree.columns(front).len() as f64, tree.rows_below(front).len() as f64);
            let own = 1000.0
                + 80.0 * width
                + 0.7 * (width + rest).powi(2)
                + 0.016 * width * (rest * (rest + width) + width * width / 3.0);
            let cells = (width + rest + 1.0).powi(2) as usize;
            (tree.cost, tree.peak) = (tree.cost + own, tree.peak.max(cells + held[front]));
            costs[front] += own;
            if let Some(parent) = parents[front] {
                costs[parent as usize] += costs[front];
                held[parent as usize] += cells;
            }
        }
        // From the roots down, a subtree that is cheap enough joins the task that is being filled.
        let (most, top) = ((tree.cost / TASKS).max(LEAST_TASK_COST), u32::MAX);
        let (mut owners, mut task, mut filled) = (memory::filled(top, count)?, 0, 0.0);
        for front in (0..count).rev().filter(|&front| costs[front] <= most) {
            owners[front] = parents[front].map_or(top, |parent| owners[parent as usize]);
            if owners[front] == top {
                (task, filled) = if filled > most / 2.0 { (task + 1, 0.0) } else { (task, filled) };
                (owners[front], filled) = (task, filled + costs[front]);
            }
        }
        tree.tasks = Lists::group(
            task as usize + 2,
            owners.iter().map(|&owner| owner.min(task + 1)).zip(0..count as u32),
        )?;
        tree.children = Lists::group(
            count,
            parents
                .iter()
                .zip(0..count as u32)
                .filter_map(|(&parent, front)| Some((parent?, front))),
        )?;
        Ok(tree)
    }

    /// The places that a front eliminates.
    pub(super) fn columns(&self, front: usize) -> Range<usize> {
        self.fronts.as_ref().map_or(0..self.nodes.len(), |fronts| fronts.columns(front))
    }

    /// Its other places, ascending.
    pub(super) fn rows_below(&self, front: usize) -> &[u32] {
        self.fronts.as_ref().map_or(&[], |fronts| fronts.rows_below(front))
    }
}
