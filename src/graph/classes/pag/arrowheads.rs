//! Unshielded colliders, and the rules that find every other arrowhead of a PAG:
//!
//! - R1. a *-> b o-* c, with a and c apart: b --> c.
//! - R2. a *-o c, with a --> b *-> c or a *-> b --> c: an arrowhead at c.
//! - R3. a *-> c <-* b and a *-o t o-* b, with a and b apart and t *-o c: an arrowhead at c.
//! - R4. w *-> v <-> ... <-> v' <-* b o-* c, with w and c apart and each v --> c: both marks of b-c.
//!
//! Each concludes something of an edge into c, so they are applied to one c at a time.

use super::Marks;
use crate::error::Result;
use crate::graph::classes::ends::Ends;
use crate::graph::classes::node_set::NodeSet;
use crate::graph::edge::Mark;
use crate::matrix::Lists;
use crate::runtime::{interrupt::checkpoint, memory};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub fn show(ends: &Ends, marks: &mut Marks) -> Result<()> {
    let size = ends.size();
    let heads = &ends.select(|end| marks.in_mag[end] == Mark::Arrow)?;
    let (reached, waiting, changed) =
        (NodeSet::new(size)?, memory::with_room(size)?, memory::zeros::<bool>(size)?);
    let mut rules = Rules { ends, marks, heads, reached, waiting, changed };
    for node in (0..size).filter(|&node| heads.of(node).len() > 1) {
        checkpoint()?;
        rules.show_colliders(node);
    }
    // Parents come first, so a sweep carries news along every arc. Only bidirected edges send it
    // backwards, to a later sweep over the nodes concerned.
    let (mut first_sweep, mut queue) =
        ((0..size).map(|node| Reverse((0, node))), BinaryHeap::from(memory::with_room(size)?));
    let mut is_queued = memory::filled(true, size)?;
    while let Some(Reverse((sweep, node))) = first_sweep.next().or_else(|| queue.pop()) {
        is_queued[node] = false;
        while rules.has_circle_into(node) {
            checkpoint()?;
            if !(rules.show_parents(node) | rules.show_acyclic(node)) {
                break;
            }
            rules.changed[node] = true;
        }
        if std::mem::take(&mut rules.changed[node]) {
            for end in
                ends.at(node).filter(|&end| rules.marks.in_mag[ends.twin(end)] == Mark::Arrow)
            {
                let next = ends.far(end);
                if !std::mem::replace(&mut is_queued[next], true) {
                    queue.push(Reverse((sweep + usize::from(next < node), next)));
                }
            }
        }
    }
    Ok(())
}

struct Rules<'a> {
    ends: &'a Ends,
    marks: &'a mut Marks,
    /// For each node, its ends with an arrowhead in the MAG.
    heads: &'a Lists<u32>,
    /// The inner nodes of R4's paths, and those of them still to be gone past.
    reached: NodeSet,
    waiting: Vec<usize>,
    /// The nodes with a new mark on an edge into them, of which their neighbours have not heard.
    changed: Vec<bool>,
}

impl<'a> Rules<'a> {
    fn heads(&self, node: usize) -> impl DoubleEndedIterator<Item = usize> + Clone + use<'a> {
        self.heads.of(node).iter().map(|&end| end as usize)
    }

    fn has_circle_into(&self, c: usize) -> bool {
        let shown = &self.marks.shown;
        self.heads(c).any(|end| !(shown[end] && shown[self.ends.twin(end)]))
    }

    /// Unshielded colliders, and then R3. A t that is in none is adjacent to every a and b that is
    /// in one, so R3 asks only that the MAG has a tail at t towards one of those.
    fn show_colliders(&mut self, c: usize) {
        let (ends, heads) = (self.ends, self.heads(c));
        self.waiting.clear();
        for end in heads.clone() {
            if heads.clone().any(|other| ends.are_apart(ends.far(end), ends.far(other))) {
                self.marks.show(end);
                self.waiting.push(ends.far(end));
            }
        }
        for end in heads {
            let to = |&a: &usize| ends.between(ends.far(end), a);
            let is_tail = |end: usize| self.marks.in_mag[end] == Mark::Tail;
            if !self.marks.shown[end] && self.waiting.iter().filter_map(to).any(is_tail) {
                self.marks.show(end);
            }
        }
    }

    /// R1, and R4, whose paths start at the parents that R1 applies to. Whether a circle went.
    fn show_parents(&mut self, c: usize) -> bool {
        let (ends, mut is_news) = (self.ends, false);
        self.reached.clear();
        self.waiting.clear();
        for end in self.heads(c) {
            let b = ends.far(end);
            let is_unshielded =
                |at_b| self.marks.is_arrow(at_b) && ends.are_apart(c, ends.far(at_b));
            if self.marks.in_mag[ends.twin(end)] == Mark::Tail && self.heads(b).any(is_unshielded) {
                is_news |= self.marks.show(end) | self.marks.show(ends.twin(end));
                self.reached.insert(b);
                self.waiting.push(b);
            }
        }
        while let Some(v) = self.waiting.pop() {
            for (at_v, at_c) in ends.triangles(v, c) {
                if !self.marks.is_arrow(at_v) {
                    continue;
                }
                let (b, at_b) = (ends.far(at_c), ends.twin(at_c));
                is_news |= self.marks.show(at_c);
                if self.marks.show(at_b) {
                    is_news = true;
                    self.changed[b] |= self.marks.is_arrow(at_b);
                }
                let is_inner = self.marks.is_tail(at_b) && self.marks.is_arrow(ends.twin(at_v));
                if is_inner && self.reached.insert(b) {
                    self.waiting.push(b);
                }
            }
        }
        is_news
    }

    /// R2. Whether a circle went.
    fn show_acyclic(&mut self, c: usize) -> bool {
        let (ends, mut is_news) = (self.ends, false);
        // The latest first, as one a is often the next one's b.
        for end in self.heads(c).rev() {
            let marks = &*self.marks;
            let is_between = |at_c: usize| {
                marks.is_arrow(at_c)
                    && ends.between(ends.far(end), ends.far(at_c)).is_some_and(|at_a| {
                        marks.is_arrow(ends.twin(at_a))
                            && (marks.is_tail(at_a) || marks.is_tail(ends.twin(at_c)))
                    })
            };
            if !marks.shown[end] && self.heads(c).any(is_between) {
                is_news |= self.marks.show(end);
            }
        }
        is_news
    }
}
