//! Many small graphs side by side, a graph to a lane, so that one operation serves them all.

mod kinds;

use super::plain_edges;
use crate::error::Result;
use crate::matrix::Dense;
use crate::matrix::lanes::Lanes;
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
        let (mut cells, used) =
            (memory::with_room(each.next_multiple_of(64))?, Lanes::below(count));
        simd::dispatch(
            #[inline(always)]
            |_| {
                for first in (0..each).step_by(64) {
                    let mut tile = Lanes::transposed(
                        #[inline(always)]
                        |lane| {
                            let index = lane.min(count - 1) * each + first;
                            let pair = &words[index / 64..][..2];
                            ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (index % 64))
                                as u64
                        },
                    );
                    for lanes in &mut tile {
                        *lanes = *lanes & used;
                    }
                    cells.extend_from_slice(&tile);
                }
            },
        );
        Ok(Some(Self { size, count, cells, by_column }))
    }

    #[inline(always)]
    pub fn cell(&self, row: usize, column: usize) -> Lanes {
        self.cells[if self.by_column { column * self.size + row } else { row * self.size + column }]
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
