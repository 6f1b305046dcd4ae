//! What the scores look like: whether they are numbers, and whether their magnitudes can be meant.

use super::keys::{Keys, MAGNITUDE};
use super::layer::Layer;
use crate::error::{Fault, Result};
use crate::matrix::Matrix;
use crate::runtime::{memory::Grow, simd};

/// Fewer listed scores than this say nothing by being negative.
const FEW: u64 = 8;
/// The absent edges of a continuous learner have weights of any ratio, but far below this. As a
/// logit, it would be a probability of 0.475.
const FAINT: f64 = 0.1;

#[derive(Default)]
pub struct Survey {
    count: u64,
    zeros: u64,
    negatives: u64,
    /// The top 16 bits of each magnitude, which are about 16 times its logarithm, added up: for
    /// all the scores, and for the negative ones.
    logs: u64,
    negative_logs: u64,
    /// The bits of the largest magnitude.
    largest: u64,
}

impl Survey {
    /// At most 2¹⁶ scores.
    pub fn add(&mut self, scores: &[f64]) {
        let mut own = Self { count: scores.len() as u64, ..Self::default() };
        simd::dispatch(
            #[inline(always)]
            |_| {
                // Each sum has a count in its upper half, so that few lanes are needed.
                const ONE: u64 = 1 << 32;
                let (mut all, mut negative, mut largest) = (0, 0, 0);
                for score in scores {
                    let size = score.to_bits() & MAGNITUDE;
                    let term = ONE | size >> 48;
                    all += if size != 0 { term } else { 0 };
                    negative += if score.to_bits() > !MAGNITUDE { term } else { 0 };
                    largest = size.max(largest);
                }
                (own.zeros, own.logs, own.largest) = (own.count - all / ONE, all % ONE, largest);
                (own.negatives, own.negative_logs) = (negative / ONE, negative % ONE);
            },
        );
        self.merge(&own);
    }

    pub fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.zeros += other.zeros;
        self.negatives += other.negatives;
        self.logs += other.logs;
        self.negative_logs += other.negative_logs;
        self.largest = self.largest.max(other.largest);
    }

    pub fn has_zeros(&self) -> bool {
        self.zeros > 0
    }

    pub fn has_negatives(&self) -> bool {
        self.negatives > 0
    }

    pub fn positives(&self) -> u64 {
        self.count - self.negatives - self.zeros
    }

    fn largest(&self) -> f64 {
        f64::from_bits(self.largest)
    }

    pub fn is_in_range(&self, keys: Keys) -> bool {
        is_in_range(self.largest(), keys)
    }

    pub fn check_range(&self, layer: &Layer, keys: Keys) -> Result<()> {
        if self.is_in_range(keys) {
            return Ok(());
        }
        // Another thread may have changed the array since.
        let cell = layer.find(|score| !is_in_range(score, keys)).unwrap_or((0, 0, f64::NAN));
        Err(Fault::NotFinite(cell).of("scores"))
    }

    /// Fails if the scores may be logits, or endpoint codes. The candidates have so many `cells`.
    pub fn check_magnitudes(&self, layers: &[Layer], cells: u64) -> Result<()> {
        if let [Layer { scores, .. }] = layers
            && self.has_negatives()
            && [1.0, 2.0].contains(&self.largest())
            && (0..scores.size()).all(|node| scores.get(node, node) == 0.0)
        {
            scores.check_no_marks(None, "scores")?;
        }
        let positives = self.positives();
        let mean = |logs: u64, count: u64| logs as f64 / count as f64;
        let finding = if 4 * self.negatives > 3 * if self.count < FEW { cells } else { self.count }
        {
            "over three quarters of them are negative"
        } else if self.zeros == 0
            && self.count >= cells
            && self.negatives > 1
            // The geometric means rule most scores out, with no need for the medians.
            && mean(self.negative_logs, self.negatives)
                > mean(self.logs - self.negative_logs, positives) + 4.0
            && are_negatives_larger(layers)?
        {
            "the negative ones are typically over twice the size of the positive"
        } else {
            return Ok(());
        };
        if layers.iter().all(|layer| is_like_a_precision_matrix(&layer.scores)) {
            return Ok(());
        }
        Err(Fault::MayBeLogits(finding).of("scores"))
    }
}

/// The logarithm of a probability of 0 has its place in an order by value.
fn is_in_range(score: f64, keys: Keys) -> bool {
    if keys.signed { !score.is_nan() } else { score.is_finite() }
}

fn are_negatives_larger(layers: &[Layer]) -> Result<bool> {
    let mut sizes = [Vec::new(), Vec::new()];
    for layer in layers {
        let keep = |all: &mut Vec<f64>, cells: &[f64], mirrors: &[f64]| {
            all.try_extend(cells.iter().chain(mirrors).copied())
        };
        for score in layer.scan(|| Ok(Vec::new()), keep)?.into_iter().flatten() {
            sizes[usize::from(score < 0.0)].try_push(score.abs())?;
        }
    }
    let [positive, negative] = sizes.map(|mut sizes| {
        let middles = [sizes.len().saturating_sub(1) / 2, sizes.len() / 2];
        let mut nth = |at| *sizes.select_nth_unstable_by(at, f64::total_cmp).1;
        if middles == [0; 2] {
            sizes.iter().sum()
        } else {
            nth(middles[0]) / 2.0 + nth(middles[1]) / 2.0
        }
    });
    Ok(negative > FAINT.max(2.0 * positive))
}

/// Symmetric to rounding, with a positive diagonal.
fn is_like_a_precision_matrix(scores: &Matrix) -> bool {
    let is_even = |row: usize, column: usize| {
        let scale = scores.get(row, row).sqrt() * scores.get(column, column).sqrt();
        (scores.get(row, column) - scores.get(column, row)).abs() <= 1e-4 * scale
    };
    scores.has_positive_diagonal()
        && match scores {
            Matrix::Sparse(sparse) => sparse.cells().all(|cell| is_even(cell.0, cell.1)),
            Matrix::Dense(_) => {
                (0..scores.size()).all(|row| (0..row).all(|column| is_even(row, column)))
            }
        }
}
