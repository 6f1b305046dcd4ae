//! The rules that turn a o-> c into a --> c, as a is an ancestor of c in every MAG of the class.
//!
//! A *step* crosses an edge from an end with no arrowhead to an end with no tail. A *walk* is a run
//! of steps on which nodes two steps from each other are apart, so if its first step is an arc, all
//! are. Call n a *lead* of a if a walk that starts from a to n reaches c or a parent of c. There is
//! a tail at a if it has one towards a lead (R8), or if two leads are apart, so that it cannot have
//! arrowheads from both (R9, where one is c itself, and R10).
//!
//! One search backwards from c takes each step at most once, and finds the leads of every a.

use super::Marks;
use crate::error::Result;
use crate::graph::classes::ends::Ends;
use crate::graph::classes::node_set::NodeSet;
use crate::graph::pdag::Pdag;
use crate::matrix::Lists;
use crate::runtime::{interrupt::checkpoint, memory};

const NONE: u32 = u32::MAX;

pub fn show(ends: &Ends, marks: &mut Marks) -> Result<()> {
    let (size, count) = (ends.size(), ends.count());
    // A step is known by the end that it arrives at. These rules add and remove none.
    let steps = ends.select(|end| !marks.is_tail(end) && !marks.is_arrow(ends.twin(end)))?;
    let layers = Layers::new(ends, marks, &steps)?;
    let mut search = Search {
        ends,
        marks,
        layers,
        steps,
        entered: NodeSet::new(size)?,
        untaken: memory::zeros(size)?,
        taken: memory::with_room(count)?,
        highest: 0,
        open: memory::filled(NONE, size)?,
        open_count: 0,
        last_lead: memory::filled(NONE, size)?,
        earlier_lead: memory::filled(NONE, count)?,
        groups_seen: [NodeSet::new(size)?, NodeSet::new(size)?],
    };
    // R8 needs the edges into the parents of c, which come first.
    (0..size).try_for_each(|c| search.settle(c))
}

/// Where each node lies among the groups that edges with no arrowhead tie together. The other steps
/// make no cycle of groups, so a walk that changes its group gains depth and loses height.
struct Layers {
    groups: Vec<u32>,
    /// By group: the longest run of steps between groups that ends there, and that starts there.
    depths: Vec<u32>,
    heights: Vec<u32>,
}

impl Layers {
    fn new(ends: &Ends, marks: &Marks, steps: &Lists<u32>) -> Result<Self> {
        let size = ends.size();
        let (mut groups, mut waiting) = (memory::filled(NONE, size)?, memory::with_room(size)?);
        for first in 0..size {
            if groups[first] == NONE {
                groups[first] = first as u32;
                waiting.push(first);
            }
            while let Some(node) = waiting.pop() {
                for end in ends.at(node) {
                    let is_tie = !marks.is_arrow(end) && !marks.is_arrow(ends.twin(end));
                    if is_tie && std::mem::replace(&mut groups[ends.far(end)], first as u32) == NONE
                    {
                        waiting.push(ends.far(end));
                    }
                }
            }
        }
        let mut arcs = memory::with_room(steps.items().len())?;
        let joined = |(to, end): (u32, u32)| (groups[ends.far(end as usize)], groups[to as usize]);
        arcs.extend(steps.keyed().map(joined).filter(|(from, to)| from != to));
        let children = Lists::group(size, arcs.iter().copied())?;
        let between = Pdag { children, arcs, undirected: Vec::new() };
        let order = between.topological_order("the PAG")?;
        let below = |group: u32| between.children.of(group as usize).iter().map(|&to| to as usize);
        let (mut depths, mut heights) = (memory::zeros::<u32>(size)?, memory::zeros::<u32>(size)?);
        for &group in &order {
            below(group).for_each(|to| depths[to] = depths[to].max(depths[group as usize] + 1));
        }
        for &group in order.iter().rev() {
            heights[group as usize] = below(group).map(|to| heights[to] + 1).max().unwrap_or(0);
        }
        Ok(Self { groups, depths, heights })
    }

    fn group(&self, node: usize) -> usize {
        self.groups[node] as usize
    }

    fn depth(&self, node: usize) -> u32 {
        self.depths[self.group(node)]
    }

    fn height(&self, node: usize) -> u32 {
        self.heights[self.group(node)]
    }
}

struct Search<'a> {
    ends: &'a Ends,
    marks: &'a mut Marks,
    layers: Layers,
    /// The steps into each node. If the search has `entered` it, the first `untaken` are untaken.
    steps: Lists<u32>,
    entered: NodeSet,
    untaken: Vec<u32>,
    /// The steps that start a walk to c or to a parent of c, as they were found.
    taken: Vec<u32>,
    /// No walk from an open node comes above this height.
    highest: u32,
    /// For each a whose circle towards c may yet go, that end.
    open: Vec<u32>,
    open_count: usize,
    /// The steps from each open node to its leads, as a linked list.
    last_lead: Vec<u32>,
    earlier_lead: Vec<u32>,
    /// The groups with a step to c, and those with several.
    groups_seen: [NodeSet; 2],
}

impl Search<'_> {
    fn settle(&mut self, c: usize) -> Result<()> {
        let ends = self.ends;
        self.open_circles(c);
        if self.open_count == 0 {
            return Ok(());
        }
        self.entered.clear();
        self.taken.clear();
        self.take_steps_into(c, None);
        for end in ends.at(c) {
            if self.marks.is_arrow(end) && self.marks.is_tail(ends.twin(end)) {
                self.take_steps_into(ends.far(end), None);
            }
        }
        let mut done = 0;
        while self.open_count > 0 && done < self.taken.len() {
            if done % 256 == 0 {
                checkpoint()?;
            }
            let step = self.taken[done] as usize;
            let from = ends.far(step);
            let is_new_parent = self.open[from] != NONE && self.add_lead(from, step);
            self.take_steps_into(from, (!is_new_parent).then(|| ends.near(step)));
            done += 1;
        }
        ends.at(c).for_each(|end| self.open[ends.far(end)] = NONE);
        Ok(())
    }

    /// Opens each a o-> c from which a walk may reach another node with a step to c.
    fn open_circles(&mut self, c: usize) {
        let (ends, layers, [once, twice]) = (self.ends, &self.layers, &mut self.groups_seen);
        let steps = self.steps.of(c).iter().map(|&end| (end as usize, ends.far(end as usize)));
        let mut deepest = 0;
        once.clear();
        twice.clear();
        for (_, from) in steps.clone() {
            deepest = deepest.max(layers.depth(from));
            if !once.insert(layers.group(from)) {
                twice.insert(layers.group(from));
            }
        }
        (self.open_count, self.highest) = (0, 0);
        for (end, a) in steps {
            let may_lead = layers.depth(a) < deepest || twice.contains(layers.group(a));
            let is_circle = self.marks.is_arrow(end) && self.marks.hides_tail(ends.twin(end));
            if is_circle && may_lead && ends.at(a).len() > 1 {
                (self.open[a], self.last_lead[a]) = (ends.twin(end) as u32, NONE);
                self.open_count += 1;
                self.highest = self.highest.max(layers.height(a));
            }
        }
    }

    /// Takes the untaken steps into `node` that can go on to `next`, or with no `next` all of them.
    fn take_steps_into(&mut self, node: usize, next: Option<usize>) {
        let range = self.steps.range(node);
        if self.entered.insert(node) {
            self.untaken[node] = range.len() as u32;
        }
        let (steps, untaken) = (&mut self.steps.items_mut()[range], &mut self.untaken[node]);
        for index in (0..*untaken as usize).rev() {
            let (step, from) = (steps[index], self.ends.far(steps[index] as usize));
            if next.is_none_or(|next| self.ends.are_apart(next, from)) {
                *untaken -= 1;
                steps.swap(index, *untaken as usize);
                if self.layers.height(from) <= self.highest {
                    self.taken.push(step);
                }
            }
        }
    }

    /// Notes that `step` goes from the open node `a` to a lead. Whether that shows its tail.
    fn add_lead(&mut self, a: usize, step: usize) -> bool {
        let (ends, lead) = (self.ends, self.ends.near(step));
        let link = |step: u32| (step != NONE).then_some(step as usize);
        let mut earlier =
            std::iter::successors(link(self.last_lead[a]), |&step| link(self.earlier_lead[step]));
        let is_ancestor = self.marks.is_tail(ends.twin(step))
            || earlier.any(|other| ends.are_apart(lead, ends.near(other)));
        if is_ancestor {
            self.marks.show(std::mem::replace(&mut self.open[a], NONE) as usize);
            self.open_count -= 1;
        } else {
            self.earlier_lead[step] = std::mem::replace(&mut self.last_lead[a], step as u32);
        }
        is_ancestor
    }
}
