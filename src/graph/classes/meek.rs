//! The class that remains of a CPDAG after interventions (Hauser and Bühlmann 2012) and knowledge.
//!
//! An edge with exactly one end in some target points as in the DAG, and a known arc as it is
//! given. Then Meek's rules (1995) turn a --- b into a --> b, until none applies, when:
//!
//! 1. c --> a, and c is not adjacent to b;
//! 2. a --> c --> b;
//! 3. c --> b <-- e is a v-structure, with c --- a --- e;
//! 4. e --> c --> b, with a adjacent to all three and e not to b.
//!
//! The nodes of an undirected component share their parents, so only its own edges matter. They
//! never make a v-structure, so the third rule has done all its work in the CPDAG.

use super::ends::Ends;
use crate::error::{Fault, Joined, Result};
use crate::graph::edge::Mark;
use crate::graph::{Cpdag, Edge, Graph};
use crate::matrix::Lists;
use crate::runtime::{interrupt::checkpoint, memory};

impl Graph {
    /// For a DAG or a CPDAG. `targets` has, for each node, the targets that hold it, ascending.
    pub fn refined_class(
        &self,
        targets: &Lists<u32>,
        known: impl Iterator<Item = (usize, usize)>,
        argument: &str,
    ) -> Result<Self> {
        let mut links = Cpdag::new(self, argument)?.completed()?.links()?;
        let lines = links.iter().copied().filter(|link| link.2 == Edge::UNDIRECTED);
        let (ends, marks) = Ends::new(self.size(), lines.clone())?;
        let mut closure = Closure::new(&ends, marks)?;
        for (a, b) in lines.map(|(a, b, _)| (a as usize, b as usize)) {
            if targets.of(a) != targets.of(b) {
                let (tail, head) = match self.edge(a, b) {
                    Edge::FORWARD => (a, b),
                    Edge::BACKWARD => (b, a),
                    _ => {
                        let kind = "a DAG to say what these targets show";
                        return Err(Fault::WrongEdge((a, "---", b), kind).of(argument));
                    }
                };
                closure.add(tail, head)?;
            }
        }
        for (tail, head) in known {
            match self.edge_from(tail, head) {
                Edge::NONE => return Err(Fault::AbsentArc(tail, head).of(argument)),
                Edge::BACKWARD => return Err(Fault::OpposedArc(tail, head).of(argument)),
                _ => {}
            }
            // Each edge that is still undirected can point either way, so with one arc at a time
            // this is the only way for knowledge to fail.
            if let Some(cause) = closure.cause_of(head, tail) {
                return Err(Fault::ClashingArcs([cause, (tail, "-->", head)]).of("known"));
            }
            closure.add(tail, head)?;
        }
        links.retain(|link| link.2 != Edge::UNDIRECTED);
        Self::from_links(self.size(), links.iter().copied().chain(ends.links(&closure.marks)))
    }
}

struct Closure<'a> {
    ends: &'a Ends,
    marks: Vec<Mark>,
    /// For each arrowhead, that of the added arc which led to it.
    causes: Vec<u32>,
    /// Whether the first rule has applied to the arc with this arrowhead.
    is_continuation: Vec<bool>,
    /// The arrowheads whose consequences are still to be drawn.
    waiting: Vec<u32>,
}

impl<'a> Closure<'a> {
    fn new(ends: &'a Ends, marks: Vec<Mark>) -> Result<Self> {
        let count = ends.count();
        let (causes, is_continuation) = (memory::zeros(count)?, memory::zeros::<bool>(count)?);
        Ok(Self { ends, marks, causes, is_continuation, waiting: memory::with_room(count / 2)? })
    }

    /// The added arc that made an undirected edge point this way, if any did.
    fn cause_of(&self, tail: usize, head: usize) -> Option<Joined> {
        let end = self.ends.between(head, tail).filter(|&end| self.marks[end] == Mark::Arrow)?;
        let cause = self.causes[end] as usize;
        Some((self.ends.far(cause), "-->", self.ends.near(cause)))
    }

    /// Adds an arc and all that follows, unless the CPDAG has it already.
    fn add(&mut self, tail: usize, head: usize) -> Result<()> {
        let Some(cause) = self.ends.between(head, tail) else { return Ok(()) };
        self.point_at(cause);
        while let Some(end) = self.waiting.pop() {
            checkpoint()?;
            self.causes[end as usize] = cause as u32;
            self.continue_past(end as usize);
            self.close_triangles(end as usize);
        }
        Ok(())
    }

    fn point_at(&mut self, end: usize) {
        if std::mem::replace(&mut self.marks[end], Mark::Arrow) != Mark::Arrow {
            self.waiting.push(end as u32);
        }
    }

    /// The first and fourth rules, for e --> c. One e is enough for each c --> b: if a is adjacent
    /// only to another e', the other rules give c --> a, e' --> a and then a --> b.
    fn continue_past(&mut self, arrowhead: usize) {
        let ends = self.ends;
        let (e, c) = (ends.far(arrowhead), ends.near(arrowhead));
        for (b, at_b) in ends.at(c).map(|end| (ends.far(end), ends.twin(end))) {
            if !self.is_continuation[at_b] && ends.are_apart(e, b) {
                self.is_continuation[at_b] = true;
                self.point_at(at_b);
                for (b_to_a, _) in ends.triangles(b, c) {
                    if !ends.are_apart(e, ends.far(b_to_a)) {
                        self.point_at(b_to_a);
                    }
                }
            }
        }
    }

    /// The second rule, with this arc as either of the two.
    fn close_triangles(&mut self, arrowhead: usize) {
        let ends = self.ends;
        for (at_tail, at_head) in ends.triangles(ends.far(arrowhead), ends.near(arrowhead)) {
            if self.marks[at_tail] == Mark::Arrow {
                self.point_at(at_head);
            } else if self.marks[ends.twin(at_head)] == Mark::Arrow {
                self.point_at(ends.twin(at_tail));
            }
        }
    }
}
