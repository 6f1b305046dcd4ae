//! A stationary graph of a time series: links from a cause at t − lag to an effect at t.

mod arrays;
mod marks;

pub use marks::Marks;

use crate::error::{Error, Fault, Result};
use crate::graph::{Edge, Graph, Mutual};
use crate::matrix::{Bits, Lists};
use crate::runtime::memory::{self, Grow};

/// Ordered by cause, effect, lag and marks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LaggedLink(u128);

impl LaggedLink {
    #[inline(always)]
    pub fn new([cause, effect, lag]: [u32; 3], marks: Marks) -> Self {
        let parts = [cause, effect, lag, marks.code().into()];
        Self(parts.into_iter().fold(0, |all, part| all << 32 | u128::from(part)))
    }

    /// The cause, the effect and the lag.
    #[inline(always)]
    pub fn place(self) -> [u32; 3] {
        [96, 64, 32].map(|shift| (self.0 >> shift) as u32)
    }

    /// The same, as one number.
    #[inline(always)]
    pub fn key(self) -> u128 {
        self.0 >> 32
    }

    #[inline(always)]
    pub fn marks(self) -> Marks {
        Marks::from_code(self.0 as u8)
    }

    #[inline(always)]
    pub fn is_auto(self) -> bool {
        self.place()[0] == self.place()[1]
    }

    fn fault(self, problem: &str, argument: &str) -> Error {
        let [cause, effect, lag] = self.place();
        let link = (cause as usize, self.marks().symbol(), effect as usize);
        Fault::BadLink(link, lag.into(), problem.into()).of(argument)
    }
}

pub struct Lagged {
    /// The links at lag 0. It has no self-loop.
    pub now: Graph,
    /// Those of them with a conflict, each from its lower node, ascending.
    pub conflicts: Vec<LaggedLink>,
    /// The other links, ascending, with distinct keys.
    pub past: Vec<LaggedLink>,
}

impl Lagged {
    /// From links in any order, whose nodes are below `size`. Repeats are harmless.
    pub fn from_links(
        size: usize,
        links: impl ExactSizeIterator<Item = ([u32; 2], i64, Marks)>,
        argument: &str,
    ) -> Result<Self> {
        let mut builder = Builder::new(links.len(), argument)?;
        for ([cause, effect], lag, marks) in links {
            let Ok(lag) = u32::try_from(lag) else {
                let problem = match lag {
                    ..0 => "but a lag counts the steps back to the cause, so it is at least 0",
                    _ => "which is past the limit of 2**32 - 1",
                };
                let link = (cause as usize, marks.symbol(), effect as usize);
                return Err(Fault::BadLink(link, lag, problem.into()).of(argument));
            };
            builder.add([cause, effect, lag], marks)?;
        }
        builder.past.sort_unstable();
        builder.past.dedup();
        if let Some(pair) = builder.past.windows(2).find(|pair| pair[0].key() == pair[1].key()) {
            return Err(pair[0].fault(&format!("and also {}", pair[1].marks().symbol()), argument));
        }
        builder.finish(size)
    }

    pub fn size(&self) -> usize {
        self.now.size()
    }

    /// Roughly the nanoseconds that a pass over the links takes.
    pub fn cost(&self) -> usize {
        self.now.cost() + 4 * self.past.len()
    }

    /// By lag, cause and effect. At lag 0 the lower node comes first.
    pub fn links(&self) -> Result<Vec<LaggedLink>> {
        let mut links = memory::with_room(self.past.len() + self.now.edge_bound())?;
        self.now.for_each_edge(|low, high, edge| {
            let link = LaggedLink::new([low as u32, high as u32, 0], Marks::of(edge));
            links.push(self.conflict_at(link).unwrap_or(link));
        });
        links.extend(&self.past);
        links.sort_unstable_by_key(|link| (link.place()[2], link.key()));
        Ok(links)
    }

    /// The links at each lag below `depth`, as a graph whose cells are [cause, effect].
    pub fn layers(&self, depth: usize) -> Result<Vec<Graph>> {
        let (size, mut layers) = (self.size(), memory::with_room(depth.max(1))?);
        let past = self.past.iter().map(|link| link.place());
        let past = past.filter(|place| (place[2] as usize) < depth);
        let by_lag = Lists::group(depth, past.map(|[cause, effect, lag]| (lag, (cause, effect))))?;
        layers.push(Graph::from_links(size, self.now.links()?.into_iter())?);
        for links in (1..depth).map(|lag| by_lag.of(lag)) {
            // Bits need no sorting, and here take no more room than a list.
            layers.push(if size * size <= 64 * (links.len() + size) {
                let mut cells = Bits::new(size, false)?;
                links
                    .iter()
                    .for_each(|&(cause, effect)| cells.set(cause as usize, effect as usize));
                Graph::from_bits(cells, links.len())
            } else {
                let arcs = links.iter().map(|&(cause, effect)| (cause, effect, Edge::NONE));
                Graph::from_edges(size, arcs, Mutual::Undirected, "the graph")?
            });
        }
        Ok(layers)
    }

    pub fn conflict_at(&self, link: LaggedLink) -> Option<LaggedLink> {
        let found = self.conflicts.binary_search_by_key(&link.key(), |other| other.key());
        found.ok().map(|at| self.conflicts[at])
    }
}

struct Builder<'a> {
    past: Vec<LaggedLink>,
    now: Vec<LaggedLink>,
    argument: &'a str,
}

impl<'a> Builder<'a> {
    fn new(most: usize, argument: &'a str) -> Result<Self> {
        Ok(Self { past: memory::with_room(most)?, now: Vec::new(), argument })
    }

    #[inline(always)]
    fn add(&mut self, place: [u32; 3], marks: Marks) -> Result<()> {
        let link = LaggedLink::new(place, marks);
        if place[2] == 0 {
            if link.is_auto() {
                return Err(link.fault("but nothing causes itself at the same time", self.argument));
            }
            self.now.try_push(link)?;
        } else if marks == Marks::BARE || marks == Marks::ARC {
            self.past.push(LaggedLink::new(place, Marks::ARC));
        } else if matches!(&*marks.symbol(), "<=>" | "<--" | "o--" | "x--" | "<-o") {
            return Err(link.fault("but no link can point back in time", self.argument));
        } else {
            self.past.push(link);
        }
        Ok(())
    }

    /// `past` is as `Lagged` needs it.
    fn finish(self, size: usize) -> Result<Lagged> {
        let edges = self.now.iter().map(|link| {
            let [cause, effect, _] = link.place();
            (cause, effect, link.marks().edge())
        });
        let now = Graph::from_edges(size, edges, Mutual::Undirected, self.argument)?;
        let mut conflicts = self.now;
        conflicts.retain(|link| link.marks().has_conflict());
        for link in &mut conflicts {
            let [cause, effect, _] = link.place();
            if cause > effect {
                *link = LaggedLink::new([effect, cause, 0], link.marks().flipped());
            }
        }
        conflicts.sort_unstable();
        conflicts.dedup_by_key(|link| link.key());
        conflicts.shrink_to_fit();
        Ok(Lagged { now, conflicts, past: self.past })
    }
}
