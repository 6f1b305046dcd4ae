//! The kind of each graph of a stack. Arcs and undirected edges are a CPDAG if they have no cycle,
//! the ends of each undirected edge have the same parents, those edges are chordal, and each arc is
//! strongly protected (Andersson, Madigan and Perlman 1997).

use super::Stack;
use crate::error::Result;
use crate::graph::Kind;
use crate::matrix::lanes::{LANES, Lanes};
use crate::runtime::{memory, simd};

/// Each table has a row for each node, and in it the graphs that have this with each other node.
struct Edges {
    size: usize,
    parents: Vec<Lanes>,
    children: Vec<Lanes>,
    siblings: Vec<Lanes>,
}

impl Stack {
    /// Each `Kind`, as a number.
    pub fn kinds(&self) -> Result<[u16; LANES]> {
        let (size, none) = (self.size, Lanes::default());
        let table = || memory::with_room(size * size);
        let mut edges = Edges { size, parents: table()?, children: table()?, siblings: table()? };
        Ok(simd::dispatch(
            #[inline(always)]
            |_| {
                let (mut loops, mut lines, mut arcs) = (none, none, none);
                for node in 0..size {
                    loops = loops | self.cell(node, node);
                    for other in 0..size {
                        let (into, out) = (self.cell(other, node), self.cell(node, other));
                        let line = if other == node { none } else { into & out };
                        edges.parents.push(into & !out);
                        edges.children.push(out & !into);
                        edges.siblings.push(line);
                        (arcs, lines) = (arcs | into & !out, lines | line);
                    }
                }
                let cyclic = edges.with_cycle() | loops & (arcs | !lines);
                let mut complete = lines & !(cyclic | loops);
                complete = complete & !edges.with_uneven_parents(complete);
                complete = complete & !edges.with_chordless_cycle(complete);
                complete = complete & !edges.with_loose_arc(complete);
                let (other, mut kinds) = (lines & !(cyclic | complete), [Kind::Dag as u16; LANES]);
                for (lanes, kind) in [
                    (cyclic, Kind::Cyclic),
                    (complete, Kind::Cpdag),
                    (other & arcs, Kind::Pdag),
                    (other & !arcs, Kind::Undirected),
                ] {
                    lanes.add_to(&mut kinds, kind as u16 - Kind::Dag as u16);
                }
                kinds
            },
        ))
    }
}

/// The lanes in which `test` holds for some node.
#[inline(always)]
fn for_some(size: usize, test: impl Fn(usize) -> Lanes) -> Lanes {
    let mut found = Lanes::default();
    for node in 0..size {
        found = found | test(node);
    }
    found
}

/// Each method that takes `open` looks only at those lanes.
impl Edges {
    /// A node's parents, children and siblings.
    #[inline(always)]
    fn of(&self, node: usize) -> [&[Lanes]; 3] {
        let row = node * self.size..(node + 1) * self.size;
        [&self.parents[row.clone()], &self.children[row.clone()], &self.siblings[row]]
    }

    /// Takes away the nodes that need not `stay` among those left, and returns where some remain.
    #[inline(always)]
    fn peel(&self, open: Lanes, stay: impl Fn(usize, &[Lanes]) -> Lanes) -> Lanes {
        let mut left = vec![open; self.size];
        loop {
            let (mut changed, mut remaining) = (Lanes::default(), Lanes::default());
            for node in 0..self.size {
                if left[node].any() {
                    let stays = stay(node, &left) & left[node];
                    (changed, remaining) = (changed | (stays ^ left[node]), remaining | stays);
                    left[node] = stays;
                }
            }
            if !(changed & remaining).any() {
                return remaining;
            }
        }
    }

    #[inline(always)]
    fn with_cycle(&self) -> Lanes {
        self.peel(
            !Lanes::default(),
            #[inline(always)]
            |node, left| {
                let [parents, ..] = self.of(node);
                for_some(
                    self.size,
                    #[inline(always)]
                    |other| parents[other] & left[other],
                )
            },
        )
    }

    #[inline(always)]
    fn with_uneven_parents(&self, open: Lanes) -> Lanes {
        let mut found = Lanes::default();
        for node in (0..self.size).filter(|_| open.any()) {
            let [own, _, siblings] = self.of(node);
            for (other, &line) in siblings[..node].iter().enumerate() {
                if (line & open & !found).any() {
                    let [theirs, ..] = self.of(other);
                    found = found
                        | line
                            & for_some(
                                self.size,
                                #[inline(always)]
                                |at| own[at] ^ theirs[at],
                            );
                }
            }
        }
        found
    }

    /// The lanes in which two of the nodes `among` are not siblings.
    #[inline(always)]
    fn with_two_apart(&self, among: impl Fn(usize) -> Lanes) -> Lanes {
        let mut found = Lanes::default();
        for node in 1..self.size {
            if (among(node) & !found).any() {
                let [.., siblings] = self.of(node);
                found = found
                    | among(node)
                        & for_some(
                            node,
                            #[inline(always)]
                            |other| among(other) & !siblings[other],
                        );
            }
        }
        found
    }

    /// A chordal graph always has a node whose neighbours are all adjacent.
    #[inline(always)]
    fn with_chordless_cycle(&self, open: Lanes) -> Lanes {
        self.peel(
            open,
            #[inline(always)]
            |node, left| {
                let [.., siblings] = self.of(node);
                self.with_two_apart(
                    #[inline(always)]
                    |other| siblings[other] & left[other] & left[node],
                )
            },
        )
    }

    /// An arc a → b is protected by c → a or c → b, with c not adjacent to the other; by a → c → b;
    /// or by two siblings of a that are parents of b and not adjacent.
    #[inline(always)]
    fn with_loose_arc(&self, open: Lanes) -> Lanes {
        let mut found = Lanes::default();
        for (a, b) in (0..self.size * usize::from(open.any()))
            .flat_map(|a| (0..self.size).map(move |b| (a, b)))
        {
            let ([into_a, out_of_a, beside_a], [into_b, out_of_b, beside_b]) =
                (self.of(a), self.of(b));
            let mut loose = out_of_a[b] & open & !found;
            if loose.any() {
                loose = loose
                    & !for_some(
                        self.size,
                        #[inline(always)]
                        |c| {
                            let other_parent = if c == a { Lanes::default() } else { into_b[c] };
                            into_a[c] & !(into_b[c] | out_of_b[c] | beside_b[c])
                                | other_parent & !(into_a[c] | beside_a[c])
                        },
                    );
            }
            if loose.any() {
                found = found
                    | loose
                        & !self.with_two_apart(
                            #[inline(always)]
                            |c| beside_a[c] & into_b[c] & loose,
                        );
            }
        }
        found
    }
}
