//! A graph kept as a sorted list of its edges.

use super::{Edge, Link};
use crate::error::Result;
use crate::matrix::Lists;

/// For each node, its higher neighbours in ascending order, each as `neighbour << 4 | edge`.
pub struct Pairs(Lists<u32>);

impl Pairs {
    /// From records `(lower node, higher node, tag below 16)`. `decide` gets each pair with the
    /// set of its tags, one bit for each, and names its edge.
    pub(super) fn from_tags(
        size: usize,
        records: impl Iterator<Item = (u32, u32, u32)> + Clone,
        decide: impl Fn(usize, usize, u32) -> Result<Edge>,
    ) -> Result<Self> {
        let mut rows = Lists::group(size, records.map(|(low, high, tag)| (low, high << 4 | tag)))?;
        rows.merge_runs(
            |record| record >> 4,
            |low, run| {
                let (high, tags) =
                    (run[0] >> 4, run.iter().fold(0, |tags, record| tags | 1 << (record & 15)));
                Ok(Some(high << 4 | decide(low, high as usize, tags)?.index() as u32))
            },
        )?;
        Ok(Self(rows))
    }

    pub(super) fn from_links(
        size: usize,
        links: impl Iterator<Item = Link> + Clone,
    ) -> Result<Self> {
        let records = links.map(|(a, b, edge)| {
            (a.min(b), a.max(b), if a < b { edge } else { edge.flipped() }.index() as u32)
        });
        Self::from_tags(size, records, |_, _, tags| {
            Ok(Edge::from_index(tags.trailing_zeros() as usize))
        })
    }

    #[inline(always)]
    pub fn size(&self) -> usize {
        self.0.size()
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.0.items().len()
    }

    #[inline(always)]
    pub fn edge(&self, low: usize, high: usize) -> Edge {
        let row = self.0.of(low);
        match row.get(row.partition_point(|&record| (record as usize) < high << 4)) {
            Some(&record) if record as usize >> 4 == high => Edge::from_index(record as usize & 15),
            _ => Edge::NONE,
        }
    }

    #[inline(always)]
    pub fn for_each_edge(&self, mut visit: impl FnMut(usize, usize, Edge)) {
        for (low, record) in self.0.keyed() {
            visit(low as usize, record as usize >> 4, Edge::from_index(record as usize & 15));
        }
    }

    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        self.0.items().iter().map(|&record| Edge::from_index(record as usize & 15))
    }

    pub(super) fn without_marks(&self) -> Result<Self> {
        self.0.map(|record| record & !15 | Edge::UNDIRECTED.index() as u32).map(Self)
    }
}
