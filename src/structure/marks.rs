//! The native measures, which compare the marks of each pair. SHD is the pairs that are not right.

use super::{Confusion, PairTable};
use crate::error::Result;
use crate::graph::{Edge, Graph};
use crate::runtime::memory;

/// What became of a pair that has an edge in either graph.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Right,
    Missing,
    Extra,
    /// An arc in both graphs, pointing opposite ways.
    Reversed,
    OtherMarks,
}

impl Verdict {
    pub const NAMES: [&'static str; 5] = ["right", "missing", "extra", "reversed", "other_marks"];

    #[inline(always)]
    fn of(truth: Edge, estimate: Edge) -> Self {
        match (truth, estimate) {
            _ if truth == estimate => Self::Right,
            (_, Edge::NONE) => Self::Missing,
            (Edge::NONE, _) => Self::Extra,
            _ if truth.is_arc() && estimate.is_arc() => Self::Reversed,
            _ => Self::OtherMarks,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct MarkCounts {
    pub missing: u64,
    pub extra: u64,
    pub reversed: u64,
    pub other_marks: u64,
    /// Over the d(d−1)/2 pairs.
    pub adjacency: Confusion,
    /// Over the d(d−1) edge ends.
    pub arrowheads: Confusion,
    /// Exact matches: wrong marks are one false positive and one false negative.
    pub edges: Confusion,
}

impl MarkCounts {
    pub fn new(table: &PairTable) -> Self {
        let mut counts = Self::default();
        for (truth, estimate, count) in table.entries() {
            match Verdict::of(truth, estimate) {
                Verdict::Right => counts.edges.add(truth.exists(), truth.exists(), count),
                Verdict::Missing => counts.missing += count,
                Verdict::Extra => counts.extra += count,
                Verdict::Reversed => counts.reversed += count,
                Verdict::OtherMarks => counts.other_marks += count,
            }
            counts.adjacency.add(truth.exists(), estimate.exists(), count);
            for end in 0..2 {
                counts.arrowheads.add(truth.arrowheads()[end], estimate.arrowheads()[end], count);
            }
        }
        counts.edges.fp = counts.extra + counts.reversed + counts.other_marks;
        counts.edges.fn_ = counts.missing + counts.reversed + counts.other_marks;
        counts
    }

    pub fn shd(&self) -> u64 {
        self.missing + self.extra + self.reversed + self.other_marks
    }
}

/// A row for each pair with an edge, ascending: the lower node, the higher node, and the indices
/// of the true edge, the estimated edge and the verdict.
pub fn edge_diff(truth: &Graph, estimate: &Graph) -> Result<Vec<[u32; 5]>> {
    let most = truth.edge_bound() + estimate.edge_bound();
    memory::require(20 * most, "the list of differences")?;
    let mut rows = Vec::with_capacity(most);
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
