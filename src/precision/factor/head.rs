//! The sparse columns of a factor, made a row at a time (the up-looking method of Davis 2006).
//! A row of the tail stops at the head's end, and what is left of it is its Schur complement.

use super::{Plan, substitute};
use crate::error::Result;
use crate::matrix::{Lists, Sparse};
use crate::precision::linalg::Square;
use crate::runtime::memory;
use crate::runtime::{interrupt::checkpoint, simd};
use std::ops::Range;

type Entries = Lists<(u32, f64)>;

pub struct Head {
    /// The diagonal that L and U share.
    pub pivots: Vec<f64>,
    /// Every row of L, left of the diagonal and within the head.
    lower: Entries,
    /// The head's rows of U, right of the diagonal.
    upper: Entries,
    /// Negligible beside anything in a solve, or zero at scales where that is not sure.
    tiny: f64,
}

impl Head {
    pub fn empty() -> Result<Self> {
        Ok(Self {
            pivots: Vec::new(),
            lower: Lists::with_lengths(&[])?,
            upper: Lists::with_lengths(&[])?,
            tiny: 0.0,
        })
    }

    pub fn count(&self) -> usize {
        self.upper.items().len()
    }

    /// Factors the head of the matrix, or of its symmetric part, and fills `tail` with the rest.
    /// The inner error is the place of a pivot that is not positive.
    pub fn eliminate(
        [rows, columns]: [&Sparse; 2],
        plan: &Plan,
        symmetrise: bool,
        tail: &mut Square,
    ) -> Result<std::result::Result<Self, usize>> {
        let (size, head) = (rows.size(), plan.head);
        let mut upper = Entries::with_lengths(&plan.counts)?;
        let mut lower = Entries::with_capacity(size, upper.items().len())?;
        // The values of L's columns, in step with `upper`, where they differ from it.
        let mut lower_values =
            memory::zeros::<f64>(if symmetrise { 0 } else { upper.items().len() })?;
        let mut filled: Vec<_> = memory::collect(
            (0..head).map(|column| upper.range(column).start..upper.range(column).start),
        )?;
        let mut pivots = memory::with_room(head)?;
        // The current row and column of the matrix, as elimination turns them into L's and U's.
        let (mut across, mut down) =
            (memory::zeros::<f64>(size)?, memory::zeros::<f64>(if symmetrise { 0 } else { size })?);
        let mut reach = Reach {
            seen_by: memory::filled(u32::MAX, head)?,
            stack: memory::zeros(head)?,
            top: head,
        };
        for place in 0..size {
            let node = plan.nodes[place] as usize;
            reach.top = head;
            let mut scatter = |side: &Sparse, weight: f64, target: &mut [f64]| {
                for &(other, value) in side.rows.of(node) {
                    let other = plan.places[other as usize] as usize;
                    if other <= place {
                        target[other] += weight * value;
                        reach.climb(other, place, &plan.parents);
                    }
                }
            };
            if !symmetrise {
                scatter(rows, 1.0, &mut across);
                scatter(columns, 1.0, &mut down);
                down[place] = 0.0;
            } else if std::ptr::eq(rows, columns) {
                scatter(rows, 1.0, &mut across);
            } else {
                scatter(rows, 0.5, &mut across);
                scatter(columns, 0.5, &mut across);
            }
            let mut diagonal = std::mem::take(&mut across[place]);
            for &column in &reach.stack[reach.top..] {
                let (pivot, known): (f64, _) =
                    (pivots[column as usize], filled[column as usize].clone());
                let in_lower = std::mem::take(&mut across[column as usize]) / pivot;
                let entries = &upper.items()[known.clone()];
                entries
                    .iter()
                    .for_each(|&(other, value)| across[other as usize] -= in_lower * value);
                let mut in_upper = in_lower;
                if !symmetrise {
                    in_upper = std::mem::take(&mut down[column as usize]) / pivot;
                    entries
                        .iter()
                        .zip(&lower_values[known.clone()])
                        .for_each(|(&(other, _), value)| down[other as usize] -= in_upper * value);
                    lower_values[known.end] = in_lower;
                }
                diagonal -= in_lower * in_upper;
                upper.items_mut()[known.end] = (place as u32, in_upper);
                filled[column as usize].end += 1;
                lower.push((column, in_lower));
            }
            lower.close();
            if place < head {
                if !diagonal.sqrt().is_normal() {
                    return Ok(Err(place));
                }
                pivots.push(diagonal.sqrt());
            } else {
                let row = place - head;
                *tail.at(row, row) = diagonal;
                for (column, value) in across[head..place].iter_mut().enumerate() {
                    *tail.at(row, column) = std::mem::take(value);
                }
                for (column, value) in down.iter_mut().take(place).skip(head).enumerate() {
                    *tail.at(column, row) = std::mem::take(value);
                }
            }
            if place % 256 == 255 {
                checkpoint()?;
            }
        }
        let is_ordinary = pivots.iter().all(|pivot| (1e-50..1e50).contains(pivot));
        Ok(Ok(Self { pivots, lower, upper, tiny: if is_ordinary { 1e-270 } else { 0.0 } }))
    }

    /// Solves with L for the head's rows among `rows`, and takes the head's share from the others.
    pub fn forward<const W: usize>(&self, rows: Range<usize>, block: &mut [[f64; W]]) {
        simd::dispatch(
            #[inline(always)]
            |unit| {
                for row in rows.start..rows.end.min(self.lower.size()) {
                    let scale = self.pivots.get(row).map_or(1.0, |pivot| 1.0 / pivot);
                    substitute(unit, self.lower.of(row), row, scale, self.tiny, block);
                }
            },
        );
    }

    /// Solves with U for the head's rows, given the tail's.
    pub fn backward<const W: usize>(&self, block: &mut [[f64; W]]) {
        simd::dispatch(
            #[inline(always)]
            |unit| {
                for (row, pivot) in self.pivots.iter().enumerate().rev() {
                    substitute(unit, self.upper.of(row), row, 1.0 / pivot, self.tiny, block);
                }
            },
        );
    }
}

/// The head columns in which a row of L has entries: `stack[top..]`, children before parents.
struct Reach {
    seen_by: Vec<u32>,
    stack: Vec<u32>,
    top: usize,
}

impl Reach {
    /// Adds `column` and its ancestors in the elimination tree, up to `row`.
    #[inline(always)]
    fn climb(&mut self, mut column: usize, row: usize, parents: &[u32]) {
        let mut length = 0;
        while column < row.min(parents.len()) && self.seen_by[column] != row as u32 {
            self.seen_by[column] = row as u32;
            self.stack[length] = column as u32;
            length += 1;
            column = parents[column] as usize;
        }
        for index in (0..length).rev() {
            self.top -= 1;
            self.stack[self.top] = self.stack[index];
        }
    }
}
