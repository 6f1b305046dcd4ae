//! What became of each pair of nodes. SHD is the pairs that are not right.

use super::table::PairTable;
use crate::error::Result;
use crate::graph::{Edge, Graph};
use crate::runtime::memory;

#[derive(Clone, Copy, PartialEq, Eq, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Verdict {
    Right,
    Missing,
    Extra,
    /// An arc in both graphs, pointing opposite ways.
    Reversed,
    OtherMarks,
}

impl Verdict {
    #[inline(always)]
    pub(super) fn of(truth: Edge, estimate: Edge) -> Self {
        match (truth, estimate) {
            _ if truth == estimate => Self::Right,
            (_, Edge::NONE) => Self::Missing,
            (Edge::NONE, _) => Self::Extra,
            _ if truth.is_arc() && estimate.is_arc() => Self::Reversed,
            _ => Self::OtherMarks,
        }
    }
}

#[inline]
pub fn shd(table: &PairTable, reversal_cost: u64) -> u128 {
    let cost = |truth, estimate| match Verdict::of(truth, estimate) {
        Verdict::Right => 0,
        Verdict::Reversed => u128::from(reversal_cost),
        _ => 1,
    };
    table.entries().map(|(truth, estimate, count)| cost(truth, estimate) * u128::from(count)).sum()
}

/// The columns of `edge_diff`: the lower and the higher node, two edges and a verdict, as indices.
pub const DIFF_COLUMNS: [&str; 5] = ["a", "b", "truth", "estimate", "verdict"];

/// A row for each pair with an edge, ascending.
pub fn edge_diff(truth: &Graph, estimate: &Graph) -> Result<Vec<[u32; 5]>> {
    let most = truth.edge_bound() + estimate.edge_bound();
    let mut rows = memory::with_room(most)?;
    let mut add = |low: usize, high: usize, truth: Edge, estimate: Edge| {
        rows.push(
            [low, high, truth.index(), estimate.index(), Verdict::of(truth, estimate) as usize]
                .map(|item| item as u32),
        );
    };
    truth.for_each_edge(|low, high, edge| add(low, high, edge, estimate.edge(low, high)));
    estimate.for_each_edge(|low, high, edge| {
        if !truth.edge(low, high).exists() {
            add(low, high, Edge::NONE, edge);
        }
    });
    rows.sort_unstable_by_key(|row| (row[0], row[1]));
    Ok(rows)
}
