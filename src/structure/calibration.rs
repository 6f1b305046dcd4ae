//! How near each cell's probability is to its being an edge: the Brier score, and bins of cells.

use crate::error::Result;
use crate::graph::Graph;
use crate::matrix::Bits;

const BINS: usize = 10;

/// Over the cells off the diagonal.
#[derive(Default)]
pub struct Calibration {
    pub brier: f64,
    /// Over the bins, the sum of |Σ (probability − truth)|, divided by the number of cells.
    pub error: f64,
    /// For each bin: the mean probability, the share of its cells that are true, and their number.
    pub predicted: [f64; BINS],
    pub observed: [f64; BINS],
    pub cells: [isize; BINS],
}

impl Calibration {
    /// `marginals` has a probability for each cell, row after row.
    pub fn new(truth: &Graph, marginals: &[f64]) -> Result<Self> {
        let (size, mut found) = (truth.size(), Self::default());
        let (mut is_true, count) = (Bits::new(size, false)?, size * size.saturating_sub(1));
        truth.for_each_cell(|row, column| is_true.set(row, column));
        for (row, shares) in marginals.chunks_exact(size.max(1)).enumerate() {
            let mut squares = 0.0;
            for (column, &share) in shares.iter().enumerate() {
                let target = f64::from(is_true.get(row, column));
                if share + target > 0.0 && row != column {
                    // A share of 0.3 is in the third bin, even if its sum was rounded up.
                    let bin = ((share * BINS as f64 - 1e-11) as usize).min(BINS - 1);
                    found.predicted[bin] += share;
                    found.observed[bin] += target;
                    found.cells[bin] += 1;
                    squares += (share - target).powi(2);
                }
            }
            found.brier += squares;
        }
        found.cells[0] = count as isize - found.cells[1..].iter().sum::<isize>();
        for bin in 0..BINS {
            found.error += (found.predicted[bin] - found.observed[bin]).abs();
            found.predicted[bin] /= found.cells[bin] as f64;
            found.observed[bin] /= found.cells[bin] as f64;
        }
        Ok(Self { brier: found.brier / count as f64, error: found.error / count as f64, ..found })
    }
}
