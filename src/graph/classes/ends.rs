//! Numbers for the two ends of each edge, for rules that look at triangles and change marks.

use crate::error::Result;
use crate::graph::edge::Mark;
use crate::graph::{Edge, Link};
use crate::matrix::Lists;
use crate::runtime::memory;
use std::ops::Range;

const ABSENT: u32 = u32::MAX;

pub struct Ends {
    /// For each node, ascending. An *end* is an index into all their items, and is at that node.
    neighbours: Lists<u32>,
    /// For each end, the other end of its edge.
    twins: Vec<u32>,
    /// The end for each ordered pair of nodes. Empty unless edges fill a good part of it.
    table: Vec<u32>,
}

impl Ends {
    /// With the mark at each end.
    pub fn new(
        size: usize,
        links: impl Iterator<Item = Link> + Clone,
    ) -> Result<(Self, Vec<Mark>)> {
        let forwards = links.clone().map(|(a, b, edge)| (a, (b, edge.marks()[0])));
        let backwards = links.map(|(a, b, edge)| (b, (a, edge.marks()[1])));
        let mut sorted = Lists::group(size, forwards.chain(backwards))?;
        sorted.sort_each(|&(neighbour, _)| neighbour);
        let (neighbours, count) = (sorted.map(|(node, _)| node)?, sorted.items().len());
        let cells = Some(size * size).filter(|&cells| cells <= 16 * count).unwrap_or(0);
        let mut next = memory::copy(neighbours.starts())?;
        let twins = neighbours.items().iter().map(|&node| {
            next[node as usize] += 1;
            next[node as usize] - 1
        });
        let (twins, mut table) = (memory::collect(twins)?, memory::filled(ABSENT, cells)?);
        if cells > 0 {
            for (end, (a, b)) in (0..).zip(neighbours.keyed()) {
                table[a as usize * size + b as usize] = end;
            }
        }
        let marks = memory::collect(sorted.items().iter().map(|&(_, mark)| mark))?;
        Ok((Self { neighbours, twins, table }, marks))
    }

    #[inline(always)]
    pub fn size(&self) -> usize {
        self.neighbours.size()
    }

    pub fn count(&self) -> usize {
        self.twins.len()
    }

    #[inline(always)]
    pub fn at(&self, node: usize) -> Range<usize> {
        self.neighbours.range(node)
    }

    #[inline(always)]
    pub fn twin(&self, end: usize) -> usize {
        self.twins[end] as usize
    }

    /// The node that the end is at.
    #[inline(always)]
    pub fn near(&self, end: usize) -> usize {
        self.far(self.twin(end))
    }

    /// The node at the other end.
    #[inline(always)]
    pub fn far(&self, end: usize) -> usize {
        self.neighbours.items()[end] as usize
    }

    /// The end at `near` of its edge with `far`.
    #[inline(always)]
    pub fn between(&self, near: usize, far: usize) -> Option<usize> {
        if let Some(&end) = self.table.get(near * self.size() + far) {
            return (end != ABSENT).then_some(end as usize);
        }
        let index = self.neighbours.of(near).binary_search(&(far as u32)).ok()?;
        Some(self.at(near).start + index)
    }

    /// Whether they are distinct and not adjacent.
    #[inline(always)]
    pub fn are_apart(&self, a: usize, b: usize) -> bool {
        a != b && self.between(a, b).is_none()
    }

    /// For each neighbour of both nodes, the end at `a` and the end at `b` that lead to it. It
    /// goes through the shorter list, so that a hub costs no more than the node beside it.
    #[inline(always)]
    pub fn triangles(&self, a: usize, b: usize) -> impl Iterator<Item = (usize, usize)> {
        let is_swapped = self.at(b).len() < self.at(a).len();
        let (few, many) = if is_swapped { (b, a) } else { (a, b) };
        self.at(few).filter_map(move |end| {
            let other = self.between(many, self.far(end))?;
            Some(if is_swapped { (other, end) } else { (end, other) })
        })
    }

    /// For each node, its ends that are `wanted`.
    pub fn select(&self, wanted: impl Fn(usize) -> bool) -> Result<Lists<u32>> {
        let mut lists = Lists::with_capacity(self.size(), self.count())?;
        for node in 0..self.size() {
            self.at(node).filter(|&end| wanted(end)).for_each(|end| lists.push(end as u32));
            lists.close();
        }
        Ok(lists)
    }

    /// Each edge once, with these marks.
    pub fn links(&self, marks: &[Mark]) -> impl Iterator<Item = Link> + Clone {
        let once = self.neighbours.keyed().enumerate().filter(|(_, (a, b))| a < b);
        once.map(|(end, (a, b))| (a, b, Edge::new(marks[end], marks[self.twin(end)])))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ends_are_found_with_and_without_the_table() {
        let links = [(2, 0, Edge::FORWARD), (0, 1, Edge::BIDIRECTED), (1, 2, Edge::UNDIRECTED)];
        for size in [4, 100] {
            let (ends, marks) = Ends::new(size, links.into_iter()).unwrap();
            assert_eq!(ends.table.is_empty(), size == 100);
            let end = ends.between(2, 0).unwrap();
            assert_eq!((ends.near(end), ends.far(end)), (2, 0));
            assert_eq!((marks[end], marks[ends.twin(end)]), (Mark::Tail, Mark::Arrow));
            assert!(ends.are_apart(0, 3) && !ends.are_apart(3, 3));
            let far = |(first, second)| (ends.far(first), ends.far(second));
            assert_eq!(Vec::from_iter(ends.triangles(0, 1).map(far)), [(2, 2)]);
        }
    }
}
