//! The largest eigenvalue of a positive semidefinite operator, by the Lanczos recurrence.
//!
//! It keeps three vectors and does not reorthogonalise: lost orthogonality repeats eigenvalues
//! that have converged, but does not move them (Paige 1980).

use crate::error::Result;
use crate::runtime::{interrupt::checkpoint, memory::Floats, simd};

/// An eigenvalue lies within the residual of the estimate. It is far below the accuracy that is
/// promised, so that a close neighbour of the top eigenvalue cannot pass for it.
const TOLERANCE: f64 = 1e-11;

/// A fixed vector with no pattern, so that no structured eigenvector is orthogonal to it.
pub fn scattered(index: usize) -> f64 {
    // The SplitMix64 finaliser.
    let mut bits = (index as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    // Magnitudes from 0.5 to 1.5: an eigenvector on a single node is never nearly missed.
    (0.5 + (bits >> 11) as f64 / (1_u64 << 53) as f64) * if bits & 1024 == 0 { 1.0 } else { -1.0 }
}

pub struct Lanczos {
    /// The previous vector, the current one, and the operator's image of it.
    vectors: [Floats; 3],
    diagonal: Vec<f64>,
    /// `beside[k]` joins steps k − 1 and k; the first is zero.
    beside: Vec<f64>,
    /// The latest estimate, which approaches the eigenvalue from below.
    pub top: f64,
}

impl Lanczos {
    pub fn new(size: usize) -> Result<Self> {
        let vector = || Floats::zeros(size, "the spectral norm");
        let mut start = vector()?;
        start.iter_mut().enumerate().for_each(|(index, cell)| *cell = scattered(index));
        let length = start.iter().map(|cell| cell * cell).sum::<f64>().sqrt();
        start.iter_mut().for_each(|cell| *cell /= length);
        Ok(Self {
            vectors: [vector()?, start, vector()?],
            diagonal: Vec::with_capacity(64),
            beside: vec![0.0],
            top: 0.0,
        })
    }

    /// Takes up to `steps` more steps, and tells whether `top` has converged.
    pub fn run(
        &mut self,
        steps: usize,
        mut apply: impl FnMut(&[f64], &mut [f64]) -> Result<()>,
    ) -> Result<bool> {
        let last = self.diagonal.len() + steps;
        let size = self.vectors[0].len();
        let mut next_test = self.diagonal.len() + 18;
        while self.diagonal.len() < last {
            let [previous, current, image] = &mut self.vectors;
            apply(current, image)?;
            let joined = self.beside[self.diagonal.len()];
            let (along, left) = simd::dispatch(
                #[inline(always)]
                |unit| {
                    unit.add_scaled(image, -joined, previous);
                    let along = unit.dot(image, current);
                    unit.add_scaled(image, -along, current);
                    let left = unit.dot(image, image).sqrt();
                    image.iter_mut().for_each(|cell| *cell *= 1.0 / left);
                    (along, left)
                },
            );
            self.vectors.rotate_left(1);
            self.diagonal.push(along);
            self.top = self.top.max(along);
            let steps = self.diagonal.len();
            // A tiny remainder means an invariant subspace, where the next step would be noise.
            if steps >= next_test || steps == last || left <= 1e-6 * self.top {
                let last_weight = self.solve_tridiagonal();
                if left * last_weight <= TOLERANCE * self.top {
                    return Ok(true);
                }
                next_test = steps + 4 + steps / 10;
            }
            self.beside.push(left);
            if size > 1000 {
                checkpoint()?;
            }
        }
        Ok(false)
    }

    /// Sets `top` to the largest eigenvalue of the tridiagonal matrix so far, and returns the last
    /// entry of its unit eigenvector.
    fn solve_tridiagonal(&mut self) -> f64 {
        const POINTS: usize = 16;
        let (diagonal, beside) = (&self.diagonal, &self.beside);
        let sides = |step: usize| beside[step] + beside.get(step + 1).unwrap_or(&0.0);
        let bound = diagonal
            .iter()
            .enumerate()
            .fold(0.0, |top: f64, (step, cell)| top.max(cell + sides(step)));
        let (mut low, mut high) = (self.top * (1.0 - 1e-14), bound * (1.0 + 1e-14));
        if high <= 0.0 {
            return 1.0;
        }
        // A point is above every eigenvalue when all the pivots of (point − matrix) are positive.
        // The last estimate is usually close, so the first points crowd towards it.
        let mut shares: [f64; POINTS] =
            std::array::from_fn(|point| 0.125_f64.powi((POINTS - point) as i32));
        while high - low > 4e-15 * high {
            let points = shares.map(|share| low + share * (high - low));
            let lowest = simd::dispatch(
                #[inline(always)]
                |_| {
                    let (mut pivots, mut lowest) = ([1.0; POINTS], [1.0; POINTS]);
                    for (cell, side) in diagonal.iter().zip(beside) {
                        for point in 0..POINTS {
                            pivots[point] = points[point] - cell - side * side / pivots[point];
                            lowest[point] = if pivots[point] < lowest[point] {
                                pivots[point]
                            } else {
                                lowest[point]
                            };
                        }
                    }
                    lowest
                },
            );
            let below = lowest.iter().take_while(|&&pivot| pivot <= 0.0).count();
            low = if below > 0 { points[below - 1] } else { low };
            high = points.get(below).copied().unwrap_or(high);
            shares = std::array::from_fn(|point| (point + 1) as f64 / (POINTS + 1) as f64);
        }
        self.top = low;

        // Inverse iteration just above the eigenvalue. Every term is positive, so nothing cancels.
        let mut pivot = 1.0;
        let next_pivot = |(cell, side): (&f64, &f64)| {
            pivot = high - cell - side * side / pivot;
            1.0 / pivot
        };
        let inverse_pivots: Vec<f64> = diagonal.iter().zip(beside).map(next_pivot).collect();
        let mut vector = vec![0.0; diagonal.len()];
        vector[0] = 1.0;
        for _ in 0..3 {
            for step in 1..vector.len() {
                vector[step] += beside[step] * inverse_pivots[step - 1] * vector[step - 1];
            }
            let mut carried = 0.0;
            for step in (0..vector.len()).rev() {
                vector[step] = (vector[step] + carried) * inverse_pivots[step];
                carried = beside[step] * vector[step];
            }
        }
        vector[vector.len() - 1] / vector.iter().map(|entry| entry * entry).sum::<f64>().sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether it converged on the diagonal matrix `values`, and its estimate.
    fn top(values: &[f64], steps: usize) -> (bool, f64) {
        let mut lanczos = Lanczos::new(values.len()).unwrap();
        let converged = lanczos.run(steps, |vector, image| {
            (0..values.len()).for_each(|at| image[at] = values[at] * vector[at]);
            Ok(())
        });
        (converged.unwrap(), lanczos.top)
    }

    #[test]
    fn a_separate_top_eigenvalue_is_found_in_a_few_steps() {
        let values =
            Vec::from_iter((0..500).map(|at| if at == 77 { 3.0 } else { at as f64 / 500.0 }));
        let (converged, found) = top(&values, 40);
        assert!(converged && (found - 3.0).abs() < 1e-12);
    }

    #[test]
    fn a_multiple_of_the_identity_converges() {
        let (converged, found) = top(&[2.5; 64], 8);
        assert!(converged && (found - 2.5).abs() < 1e-13);
    }

    #[test]
    fn a_crowded_top_is_approached_from_below_and_not_called_converged() {
        let values = Vec::from_iter((0..5000).map(|at| (at as f64 / 5000.0).cos()));
        let (converged, found) = top(&values, 30);
        assert!(!converged && (0.99..=1.0).contains(&found));
    }
}
