//! Many small graphs side by side, a graph to a lane, so that one operation serves them all.

use super::{Graph, Kind, plain_edges};
use crate::error::Result;
use crate::matrix::lanes::{LANES, Lanes};
use crate::matrix::{Bits, Dense};
use crate::runtime::{memory, simd};

/// Two cells that face each other are an undirected edge.
pub struct Stack {
    pub size: usize,
    /// How many lanes are used.
    pub count: usize,
    /// For each cell, in the order of the array, the graphs that have it set.
    cells: Vec<Lanes>,
    by_column: bool,
}

impl Stack {
    /// A count over the ends of all the pairs must fit 16 bits.
    pub const MAX_SIZE: usize = 256;

    /// `cells` is one row, of up to `LANES` matrices. `None` as in `plain_edges`.
    pub fn read(
        cells: &Dense,
        size: usize,
        by_column: bool,
        threshold: Option<f64>,
    ) -> Result<Option<Self>> {
        let Some(flat) = plain_edges(cells, threshold)? else { return Ok(None) };
        let (each, count, words) = (size * size, cells.cells() / (size * size), &flat.words[..]);
        let mut cells = memory::with_room(each.next_multiple_of(64))?;
        simd::dispatch(
            #[inline(always)]
            |_| {
                for first in (0..each).step_by(64) {
                    let tile = Lanes::transposed(
                        #[inline(always)]
                        |lane| {
                            let index = lane.min(count - 1) * each + first;
                            let pair = &words[index / 64..][..2];
                            ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (index % 64))
                                as u64
                        },
                    );
                    cells.extend(tile.iter().map(|&lanes| lanes & Lanes::below(count)));
                }
            },
        );
        Ok(Some(Self { size, count, cells, by_column }))
    }

    #[inline(always)]
    pub fn cell(&self, row: usize, column: usize) -> Lanes {
        self.cells[if self.by_column { column * self.size + row } else { row * self.size + column }]
    }

    /// Each `Kind`, as a number.
    pub fn kinds(&self) -> Result<[u16; LANES]> {
        let (mut kinds, unsettled) = self.plain_kinds()?;
        for lane in unsettled.iter() {
            let mut bits = Bits::new(self.size, self.by_column)?;
            let mut count = 0;
            for (word, cells) in
                bits.words_mut().iter_mut().zip(self.cells[..self.size.pow(2)].chunks(64))
            {
                *word = cells.iter().rfold(0, |word, cell| word << 1 | u64::from(cell.has(lane)));
                count += word.count_ones() as usize;
            }
            kinds[lane] = Graph::from_bits(bits, count).kind()? as u16;
        }
        Ok(kinds)
    }

    /// The kinds, and the lanes where they are still open, as those graphs may be CPDAGs.
    fn plain_kinds(&self) -> Result<([u16; LANES], Lanes)> {
        let (size, none) = (self.size, Lanes::default());
        // For each node, the graphs with an arc into it from each other.
        let mut arcs: Vec<Lanes> = memory::with_room(size * size)?;
        let mut left = memory::filled(!none, size)?;
        Ok(simd::dispatch(
            #[inline(always)]
            |_| {
                let (mut loops, mut lines, mut any_arc) = (none, none, none);
                for head in 0..size {
                    loops = loops | self.cell(head, head);
                    for tail in 0..size {
                        let (cell, mirror) = (self.cell(tail, head), self.cell(head, tail));
                        arcs.push(cell & !mirror);
                        any_arc = any_arc | cell & !mirror;
                        lines = lines | if tail == head { none } else { cell & mirror };
                    }
                }
                // Nodes leave when all their parents have. Those that never do are on or past a cycle.
                let cycles = loop {
                    let (mut changed, mut remaining) = (none, none);
                    for (head, parents) in arcs.chunks_exact(size).enumerate() {
                        let mut stays = none;
                        if left[head].any() {
                            parents
                                .iter()
                                .zip(&left)
                                .for_each(|(&arc, &tail)| stays = stays | arc & tail);
                        }
                        (changed, remaining) = (changed | (stays ^ left[head]), remaining | stays);
                        left[head] = stays;
                    }
                    if !(changed & remaining).any() {
                        break remaining;
                    }
                };
                let cyclic = cycles | loops & any_arc;
                // In a CPDAG the ends of an undirected edge have the same parents.
                let mut uneven = none;
                for low in (0..size).filter(|_| (lines & !cyclic).any()) {
                    for high in low + 1..size {
                        let line = self.cell(low, high) & self.cell(high, low) & !(uneven | cyclic);
                        if line.any() {
                            let parents =
                                arcs[low * size..][..size].iter().zip(&arcs[high * size..]);
                            parents.for_each(|(&a, &b)| uneven = uneven | line & (a ^ b));
                        }
                    }
                }
                let mut kinds = [Kind::Dag as u16; LANES];
                cyclic.add_to(&mut kinds, Kind::Cyclic as u16 - Kind::Dag as u16);
                uneven.add_to(&mut kinds, Kind::Pdag as u16 - Kind::Dag as u16);
                (kinds, (lines | loops) & !(cyclic | uneven))
            },
        ))
    }

    /// As `Graph::add_to_cells`, for each graph in turn.
    pub fn add_to_cells(&self, weights: &[f64], sums: &mut [f64]) {
        let are_ones = weights.iter().all(|&weight| weight == 1.0);
        simd::dispatch(
            #[inline(always)]
            |_| {
                for (row, sums) in sums.chunks_exact_mut(self.size).enumerate() {
                    for (column, sum) in sums.iter_mut().enumerate() {
                        let lanes = self.cell(row, column);
                        if are_ones {
                            *sum += lanes.count() as f64;
                        } else {
                            *sum = lanes.iter().fold(*sum, |sum, lane| sum + weights[lane]);
                        }
                    }
                }
            },
        );
    }
}
