//! The largest eigenvalue of a positive semidefinite operator, by the Lanczos recurrence.
//!
//! It keeps three vectors and does not reorthogonalise: lost orthogonality repeats eigenvalues
//! that have converged, but does not move them (Paige 1980).

use super::probe::scattered;
use crate::error::Result;
use crate::runtime::{
    interrupt::checkpoint,
    memory::{Floats, Grow},
    simd,
};

/// `top` has converged when no eigenvalue can be more than this share above it...
const TOLERANCE: f64 = 2e-11;
/// ...unless the start has less than this share of the usual weight on its eigenvector. An
/// eigenvalue that is n times further above would need a weight n times smaller still.
const LEAST_WEIGHT: f64 = 0.05;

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
    /// A `seed` made from the matrix leaves no way to build one that is blind to the start.
    pub fn new(size: usize, seed: u64) -> Result<Self> {
        let vector = || Floats::zeros(size);
        let mut start = vector()?;
        start
            .iter_mut()
            .enumerate()
            .for_each(|(index, cell)| *cell = scattered(seed.wrapping_add(index as u64)));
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
            self.diagonal.try_push(along)?;
            self.top = self.top.max(along);
            let steps = self.diagonal.len();
            // A tiny remainder means an invariant subspace, where the next step would be noise.
            if steps >= next_test || steps == last || left <= 1e-6 * self.top {
                self.solve_tridiagonal();
                if self.growth(left) * LEAST_WEIGHT >= (size as f64).sqrt() {
                    return Ok(true);
                }
                next_test = steps + 4 + steps / 10;
            }
            self.beside.try_push(left)?;
            if size > 1000 {
                checkpoint()?;
            }
        }
        Ok(false)
    }

    /// Sets `top` to the largest eigenvalue of the tridiagonal matrix so far.
    fn solve_tridiagonal(&mut self) {
        const POINTS: usize = 16;
        let (diagonal, beside) = (&self.diagonal, &self.beside);
        let sides = |step: usize| beside[step] + beside.get(step + 1).unwrap_or(&0.0);
        let bound = diagonal
            .iter()
            .enumerate()
            .fold(0.0, |top: f64, (step, cell)| top.max(cell + sides(step)));
        let (mut low, mut high) = (self.top * (1.0 - 1e-14), bound * (1.0 + 1e-14));
        if high <= 0.0 {
            return;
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
    }

    /// The next Lanczos vector is a polynomial in the operator times the start, and has length 1.
    /// So an eigenvector's weight in the start is at most 1 over the polynomial's value at its
    /// eigenvalue. This is the value just above `top`, and it only grows from there.
    fn growth(&self, left: f64) -> f64 {
        let (point, mut pivot, mut growth) = (self.top * (1.0 + TOLERANCE), 1.0, 1.0);
        for (step, (cell, side)) in self.diagonal.iter().zip(&self.beside).enumerate() {
            pivot = point - cell - side * side / pivot;
            growth *= pivot / self.beside.get(step + 1).unwrap_or(&left);
        }
        if left == 0.0 { f64::INFINITY } else { growth }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether it converged on the diagonal matrix `values`, and its estimate.
    fn top(values: &[f64], steps: usize) -> (bool, f64) {
        let mut lanczos = Lanczos::new(values.len(), 0).unwrap();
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
    fn one_eigenvalue_just_above_a_great_many_is_found() {
        let mut values = vec![1.0; 1_000_000];
        values[77] += 6e-9;
        let (converged, found) = top(&values, 20);
        assert!(converged && (found - values[77]).abs() < 1e-12);
    }

    #[test]
    fn a_crowded_top_is_approached_from_below_and_not_called_converged() {
        let values = Vec::from_iter((0..5000).map(|at| (at as f64 / 5000.0).cos()));
        let (converged, found) = top(&values, 30);
        assert!(!converged && (0.99..=1.0).contains(&found));
    }
}
