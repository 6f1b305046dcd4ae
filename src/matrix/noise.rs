//! Rounding noise, which inverting a symmetric matrix leaves where the inverse has zeros.
//!
//! It is sought only in a matrix with a positive diagonal, or one that is symmetric to rounding.
//! A cell is measured against the geometric mean of its two diagonal cells or, where those are
//! next to nothing, against the largest cell.

use super::{Dense, Matrix, Packed, Sparse};
use crate::error::{Cell, Result};
use crate::runtime::memory;
use std::ops::ControlFlow::{self, Break, Continue};

/// A share below this is always noise.
const TINY: f64 = 1e-10;
/// The shares below this are noise if they are `GAP` times smaller than all the others, and either
/// outnumber those or were float32.
const SMALL: f64 = 1e-4;
const GAP: f64 = 1e3;

/// Whether a diagonal is zero but for rounding, as that of partial correlations is. Those are at
/// most 1, and may have been float32 once.
pub fn is_hollow(mut diagonal: impl Iterator<Item = f64>, largest: f64) -> bool {
    diagonal.all(|cell| cell.abs() <= (1e-5 * largest.min(1.0)).max(TINY * largest))
}

pub struct Noise {
    /// Of the diagonal cells; zero for one that is next to nothing.
    roots: Vec<f64>,
    largest: f64,
    cut: f64,
}

type Visit<'a> = &'a mut dyn FnMut(Cell) -> ControlFlow<()>;

impl Noise {
    pub fn of_sparse(sparse: &Sparse) -> Result<Option<Self>> {
        if sparse.is_exact {
            return Ok(None);
        }
        let magnitudes = sparse.rows.items().iter().map(|entry| entry.1.abs());
        let range = magnitudes
            .fold([f64::INFINITY, 0.0], |[least, most], cell| [least.min(cell), cell.max(most)]);
        Self::find(&Matrix::Sparse(sparse), range, &|visit| {
            sparse.cells().try_for_each(visit).is_break()
        })
    }

    /// From bounds on the magnitudes of the cells that are not zero.
    pub fn is_possible([least, largest]: [f64; 2]) -> bool {
        least < SMALL * largest
    }

    /// `None` if there is none. `scan` visits the non-zero cells, and tells whether it was stopped.
    fn find(
        matrix: &Matrix,
        [least, largest]: [f64; 2],
        scan: &dyn Fn(Visit) -> bool,
    ) -> Result<Option<Self>> {
        if !Self::is_possible([least, largest]) {
            return Ok(None);
        }
        let is_positive = matrix.has_positive_diagonal();
        let slack = largest * if matrix.is_single() { 1e-5 } else { 1e-6 };
        let stop_if = |wanted| if wanted { Break(()) } else { Continue(()) };
        if !is_positive
            && scan(&mut |(row, column, value)| {
                stop_if((value - matrix.get(column, row)).abs() > slack)
            })
        {
            return Ok(None);
        }
        let roots =
            memory::collect((0..matrix.size()).map(|node| matrix.get(node, node).abs().sqrt()))?;
        let mut noise = Self { roots, largest, cut: TINY };
        // In a precision matrix whose units differ widely, no cell outgrows its diagonal cells.
        let floor = (TINY * largest).sqrt();
        let has_faint = noise.roots.iter().any(|&root| root < floor);
        if is_hollow(noise.roots.iter().map(|root| root * root), largest) {
            noise.roots.fill(0.0);
        } else if has_faint && (!is_positive || scan(&mut |cell| stop_if(noise.share(cell) > 2.0)))
        {
            noise.roots.iter_mut().for_each(|root| *root *= f64::from(*root >= floor));
        }
        let (mut counts, mut below, mut above) = ([0_u64; 2], 0_f64, f64::INFINITY);
        let has_no_gap = scan(&mut |cell| {
            if cell.0 != cell.1 {
                let share = noise.share(cell);
                // Rounding does not leave small whole numbers.
                let is_small = share < SMALL && !(cell.2.abs() < 1e6 && cell.2 == cell.2.trunc());
                counts[usize::from(is_small)] += 1;
                (below, above) =
                    if is_small { (below.max(share), above) } else { (below, above.min(share)) };
            }
            stop_if(below * GAP > above)
        });
        if !has_no_gap
            && counts[0] > 0
            && counts[1] > 0
            && (counts[1] > counts[0] || matrix.is_single())
        {
            noise.cut = TINY.max(2.0 * below);
        }
        Ok((least < noise.cut * largest).then_some(noise))
    }

    #[inline]
    fn share(&self, (row, column, value): Cell) -> f64 {
        let mean = self.roots[row] * self.roots[column];
        value.abs() / if mean > 0.0 { mean } else { self.largest }
    }

    #[inline]
    pub fn covers(&self, cell: Cell) -> bool {
        self.share(cell) < self.cut
    }
}

impl Packed {
    /// It holds the non-zero cells of `dense`.
    pub fn drop_noise(&mut self, dense: &Dense) -> Result<()> {
        let cell = |row, column| (row, column, dense.get(row, column));
        let scan =
            |visit: Visit| self.bits.try_for_each(|row, column| visit(cell(row, column))).is_some();
        if let Some(noise) = Noise::find(&Matrix::Dense(*dense), self.range, &scan)? {
            self.count -= self.bits.retain(|row, column| !noise.covers(cell(row, column)));
        }
        Ok(())
    }
}
