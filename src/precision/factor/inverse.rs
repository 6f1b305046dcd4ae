//! The whole inverse of a symmetric factor. By symmetry the dense tail is solved with for only a
//! triangle of its own columns, and never for the head's.

use super::Factor;
use crate::error::Result;
use crate::precision::linalg::WIDTH;
use crate::runtime::{memory::Floats, parallel};

type Row = [f64; WIDTH];

/// In the factor's order, as panels of `WIDTH` columns, each row after row.
pub struct Inverse {
    cells: Floats,
    size: usize,
}

impl Inverse {
    pub fn new(factor: &Factor) -> Result<Self> {
        let (size, head) = (factor.places.len(), factor.head.pivots.len());
        let mut cells = Floats::zeros(size.next_multiple_of(WIDTH) * size)?;
        let (head_panels, tail_panels) = cells.rows::<WIDTH>().split_at_mut(head / WIDTH * size);
        let is_large = size >= 300;
        let set_identity = |rows: &mut [Row]| {
            rows.iter_mut().zip(0..WIDTH).for_each(|(row, lane)| row[lane] = 1.0)
        };

        let numbered = tail_panels.chunks_exact_mut(size).zip((head..).step_by(WIDTH));
        parallel::for_each(is_large, numbered, |(panel, first)| {
            set_identity(&mut panel[first..]);
            factor.tail.solve(&mut panel[first..])?;
            Ok(())
        })?;
        // Each panel takes its upper rows from the lower rows of the panels before it.
        let split = |(panel, first): (_, usize)| <[Row]>::split_at_mut(panel, first);
        let (uppers, lowers): (Vec<_>, Vec<_>) =
            tail_panels.chunks_exact_mut(size).zip((head..).step_by(WIDTH)).map(split).unzip();
        parallel::for_each(is_large, uppers, |upper: &mut [Row]| {
            let first = upper.len();
            for (index, rows) in upper[head..].chunks_exact_mut(WIDTH).enumerate() {
                mirror(&lowers[index][first - head - index * WIDTH..], rows);
            }
            Ok(())
        })?;
        parallel::for_each(is_large && head > 0, tail_panels.chunks_exact_mut(size), |panel| {
            factor.head.backward(panel);
            Ok(())
        })?;

        let numbered = head_panels.chunks_exact_mut(size).zip((0..).step_by(WIDTH));
        parallel::for_each(is_large, numbered, |(panel, first)| {
            set_identity(&mut panel[first..]);
            factor.head.forward(first..head, panel);
            for (rows, source) in
                panel[head..].chunks_mut(WIDTH).zip(tail_panels.chunks_exact(size))
            {
                mirror(&source[first..], rows);
            }
            factor.head.backward(panel);
            Ok(())
        })?;
        Ok(Self { cells, size })
    }

    pub fn panels(&self) -> impl Iterator<Item = &[Row]> + Send {
        self.cells.as_chunks().0.chunks_exact(self.size)
    }
}

/// Writes the transpose of the tile at the start of `source`.
fn mirror(source: &[Row], target: &mut [Row]) {
    for (row, target) in target.iter_mut().enumerate() {
        target.iter_mut().zip(source).for_each(|(cell, source)| *cell = source[row]);
    }
}
