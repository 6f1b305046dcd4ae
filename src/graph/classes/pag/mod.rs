//! The PAG of a MAG: the marks that all MAGs with its separations share, and circles elsewhere.
//!
//! Zhang's rules (2008) find them. They start from circles, and only ever replace one by the MAG's
//! own mark, so a rule is tried only where the MAG has its conclusion. Below, `*` is any mark, and
//! two nodes are *apart* if they are distinct and not adjacent.

mod arrowheads;
mod tails;
mod undirected;

use crate::error::Result;
use crate::graph::Graph;
use crate::graph::classes::ends::Ends;
use crate::graph::classes::mag::Mag;
use crate::graph::edge::Mark;
use crate::runtime::memory;

pub fn of(mag: &Mag) -> Result<Graph> {
    let (ends, in_mag) = Ends::new(mag.nodes.len(), mag.links())?;
    let shown = memory::zeros(ends.count())?;
    let mut marks = Marks { in_mag, shown };
    arrowheads::show(&ends, &mut marks)?;
    undirected::show(&ends, &mut marks)?;
    tails::show(&ends, &mut marks)?;
    let Marks { in_mag: mut marks, shown } = marks;
    for (mark, _) in marks.iter_mut().zip(shown).filter(|(_, shown)| !shown) {
        *mark = Mark::Circle;
    }
    mag.with_links(ends.links(&marks))
}

/// By end.
struct Marks {
    in_mag: Vec<Mark>,
    /// Whether the PAG has the MAG's mark, and not a circle.
    shown: Vec<bool>,
}

impl Marks {
    #[inline(always)]
    fn is_arrow(&self, end: usize) -> bool {
        self.shown[end] && self.in_mag[end] == Mark::Arrow
    }

    #[inline(always)]
    fn is_tail(&self, end: usize) -> bool {
        self.shown[end] && self.in_mag[end] == Mark::Tail
    }

    #[inline(always)]
    fn hides_tail(&self, end: usize) -> bool {
        !self.shown[end] && self.in_mag[end] == Mark::Tail
    }

    /// Whether it was a circle.
    #[inline(always)]
    fn show(&mut self, end: usize) -> bool {
        !std::mem::replace(&mut self.shown[end], true)
    }
}
