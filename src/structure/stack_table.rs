//! The pair tables of a stack of estimates against one truth, each count a row of lanes.

use crate::error::Result;
use crate::graph::{Edge, Graph, Stack};
use crate::matrix::Lists;
use crate::matrix::lanes::{Counters, LANES, Lanes};
use crate::runtime::simd;

pub type Counts = [u16; LANES];

/// Each pair of nodes, under its true edge. A pair is turned round if that saves a list.
pub struct PairsByEdge {
    pairs: Lists<(u8, u8)>,
    loops: Vec<u32>,
}

impl PairsByEdge {
    /// The truth has at most `Stack::MAX_SIZE` nodes.
    pub fn new(truth: &Graph) -> Result<Self> {
        let pairs = (0..truth.size()).flat_map(|high| (0..high).map(move |low| (low, high)));
        let pairs = pairs.map(|(low, high)| match truth.edge(low, high) {
            edge if edge.flipped().index() < edge.index() => {
                (edge.flipped().index() as u32, (high as u8, low as u8))
            }
            edge => (edge.index() as u32, (low as u8, high as u8)),
        });
        Ok(Self { pairs: Lists::group(Edge::COUNT, pairs)?, loops: truth.loops().to_vec() })
    }

    /// Visits each true edge and estimated edge, with how many pairs have them in each lane.
    #[inline(always)]
    pub fn for_each_entry(&self, stack: &Stack, mut visit: impl FnMut(Edge, Edge, &Counts)) {
        for index in (0..Edge::COUNT).filter(|&index| !self.pairs.of(index).is_empty()) {
            let (pairs, mut counters) = (self.pairs.of(index), <[Counters; 3]>::default());
            for four in pairs.chunks(4) {
                let mut states = [[Lanes::default(); 4]; 3];
                for (at, &(a, b)) in four.iter().enumerate() {
                    let (cell, mirror) =
                        (stack.cell(a.into(), b.into()), stack.cell(b.into(), a.into()));
                    [states[0][at], states[1][at], states[2][at]] =
                        [cell & !mirror, mirror & !cell, cell & mirror];
                }
                for (counter, four) in counters.iter_mut().zip(states) {
                    counter.add_four(four);
                }
            }
            let (truth, mut rest) = (Edge::from_index(index), [pairs.len() as u16; LANES]);
            for (counter, estimate) in
                counters.iter().zip([Edge::FORWARD, Edge::BACKWARD, Edge::UNDIRECTED])
            {
                let counts = counter.small_totals();
                rest.iter_mut().zip(&counts).for_each(|(rest, count)| *rest -= count);
                visit(truth, estimate, &counts);
            }
            visit(truth, Edge::NONE, &rest);
        }
    }

    /// tp, tn, fp and fn of the self-loops.
    pub fn self_loops(&self, stack: &Stack) -> [Counts; 4] {
        let (mut found, mut extra) = ([0; LANES], [0; LANES]);
        simd::dispatch(
            #[inline(always)]
            |_| {
                for node in (0..stack.size).filter(|&node| stack.cell(node, node).any()) {
                    let is_true = self.loops.contains(&(node as u32));
                    stack.cell(node, node).add_to(if is_true { &mut found } else { &mut extra }, 1);
                }
            },
        );
        let (loops, others) = (self.loops.len() as u16, (stack.size - self.loops.len()) as u16);
        [found, extra.map(|count| others - count), extra, found.map(|count| loops - count)]
    }
}
