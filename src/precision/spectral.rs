//! The largest singular value of D: the root of the top eigenvalue of DᵀD.
//!
//! Lanczos finds it in a few dozen passes over D, unless the top of the spectrum is crowded. Then
//! a direct method takes over, as soon as Lanczos has cost as much as that method will.

use super::difference::{Difference, Entries, padded};
use super::lanczos::Lanczos;
use super::linalg;
use super::sweep::{self, Tree};
use crate::error::{Error, Result};
use crate::matrix::{Lists, Sparse};
use crate::runtime::{memory::Floats, parallel, simd};

/// Up to this size the dense eigensolver is quicker than Lanczos.
const DIRECT_SIZE: usize = 6;
/// Dense rows are taken this many at a time, which shares the loads of the two vectors.
const ROWS: usize = 4;
const FIRST_STEPS: usize = 200;
/// About how many factorisations a bisection takes.
const BISECTIONS: f64 = 25.0;

pub fn norm(difference: &Difference) -> Result<f64> {
    if difference.magnitude() == 0.0 {
        return Ok(0.0);
    }
    let (size, shrink) = (difference.size, 1.0 / difference.magnitude());
    let scaled = match &difference.entries {
        Entries::Dense(cells) if size <= DIRECT_SIZE => {
            linalg::largest_singular_value(cells, size, padded(size), shrink)?
        }
        Entries::Dense(cells) => {
            let mut lanczos = start(difference)?;
            if lanczos.run(FIRST_STEPS.min(3 * size) + size / 8, gram_operator(difference)?)? {
                lanczos.top.sqrt()
            } else {
                linalg::largest_singular_value(cells, size, padded(size), shrink)?
            }
        }
        Entries::Sparse(columns) => sparse_norm(difference, columns)?,
    };
    Ok(scaled * difference.magnitude() * difference.gain)
}

fn start(difference: &Difference) -> Result<Lanczos> {
    Lanczos::new(padded(difference.size), difference.frobenius().to_bits())
}

/// Applies DᵀD (DDᵀ if sparse), scaled to about 1, in one pass: each line is used twice while it
/// is in the cache. The lines are split into fixed parts, each with its own sum.
fn gram_operator(difference: &Difference) -> Result<impl FnMut(&[f64], &mut [f64]) -> Result<()>> {
    let (size, shrink) = (padded(difference.size), 1.0 / difference.magnitude());
    let parts = match &difference.entries {
        Entries::Dense(_) => size * size / 100_000,
        Entries::Sparse(columns) => columns.count() / (20_000 + 8 * size),
    };
    let parts = 1 << parts.clamp(1, 16).ilog2();
    let mut sums = Floats::zeros((parts - 1) * size)?;
    let apply_part = move |part: usize, vector: &[f64], sum: &mut [f64]| {
        let boundary = |part: usize| padded(part * size / parts);
        let lines = boundary(part)..boundary(part + 1);
        sum.fill(0.0);
        simd::dispatch(
            #[inline(always)]
            |unit| match &difference.entries {
                Entries::Dense(cells) => {
                    let vector = vector.as_chunks::<8>().0;
                    for rows in
                        cells[lines.start * size..lines.end * size].chunks_exact(ROWS * size)
                    {
                        add_rows(unit, rows.as_chunks().0, vector, shrink, sum.as_chunks_mut().0);
                    }
                }
                Entries::Sparse(columns) => {
                    for line in (lines.start..lines.end.min(columns.size()))
                        .map(|line| columns.rows.of(line))
                    {
                        let along = line
                            .iter()
                            .fold(0.0, |sum, &(at, value)| sum + value * vector[at as usize])
                            * shrink
                            * shrink;
                        line.iter().for_each(|&(at, value)| {
                            sum[at as usize] = unit.mul_add(along, value, sum[at as usize])
                        });
                    }
                }
            },
        );
    };
    Ok(move |vector: &[f64], image: &mut [f64]| {
        if parts == 1 {
            apply_part(0, vector, image);
            return Ok(());
        }
        let targets = std::iter::once(&mut *image).chain(sums.chunks_exact_mut(size)).enumerate();
        parallel::for_each(true, targets, |(part, sum)| {
            apply_part(part, vector, sum);
            Ok(())
        })?;
        for sum in sums.chunks_exact(size) {
            image.iter_mut().zip(sum).for_each(|(total, part)| *total += part);
        }
        Ok(())
    })
}

/// Adds each row times its product with `vector`, scaled twice by `shrink`, to `sum`.
#[inline(always)]
fn add_rows(
    unit: simd::Unit,
    rows: &[[f64; 8]],
    vector: &[[f64; 8]],
    shrink: f64,
    sum: &mut [[f64; 8]],
) {
    let length = vector.len();
    let (rows, sum): ([_; ROWS], _) =
        (std::array::from_fn(|row| &rows[row * length..][..length]), &mut sum[..length]);
    let mut products = [[0.0; 8]; ROWS];
    for at in 0..length {
        for row in 0..ROWS {
            products[row] = unit.mul_add_lanes(rows[row][at], vector[at], products[row]);
        }
    }
    let mut weights = [[0.0; 8]; ROWS];
    for row in 0..ROWS {
        weights[row] = [unit.sum_lanes(products[row]) * shrink * shrink; 8];
    }
    for at in 0..length {
        let mut total = sum[at];
        for row in 0..ROWS {
            total = unit.mul_add_lanes(weights[row], rows[row][at], total);
        }
        sum[at] = total;
    }
}

fn sparse_norm(difference: &Difference, columns: &Sparse) -> Result<f64> {
    let (mut lanczos, mut apply) = (start(difference)?, gram_operator(difference)?);
    if lanczos.run(FIRST_STEPS, &mut apply)? {
        return Ok(lanczos.top.sqrt());
    }
    let direct = Shifted::new(columns, 1.0 / difference.magnitude())?;
    let step_cost = (2 * columns.count() + 4 * difference.size) as f64;
    let affordable = (BISECTIONS * direct.tree.cost / step_cost) as usize;
    // A bisection that is sure to be quicker is not kept waiting.
    let needed = FIRST_STEPS + (difference.size as f64).sqrt() as usize * 3;
    let steps = if affordable < needed && difference.size > 20_000 {
        0
    } else {
        affordable.saturating_sub(FIRST_STEPS)
    };
    if lanczos.run(steps.min(10 * difference.size), &mut apply)? {
        return Ok(lanczos.top.sqrt());
    }
    direct.bisect(lanczos.top.sqrt())
}

/// A symmetric matrix whose largest eigenvalue, in magnitude, is the norm of D: D itself, or else
/// [[0, D], [Dᵀ, 0]]. σI ± it are positive definite exactly when σ is above that.
struct Shifted {
    matrix: Sparse,
    tree: Tree,
    /// Its multiples that may still have the largest eigenvalue.
    gains: Vec<f64>,
}

impl Shifted {
    fn new(columns: &Sparse, shrink: f64) -> Result<Self> {
        let (size, rows) = (columns.size(), columns.transposed()?);
        let (matrix, gains) = if rows.rows == columns.rows {
            (rows, vec![shrink, -shrink])
        } else {
            let mut lists = Lists::with_capacity(2 * size, 2 * columns.count())?;
            for (half, offset) in [(&rows, size as u32), (columns, 0)] {
                for line in 0..size {
                    half.rows
                        .of(line)
                        .iter()
                        .for_each(|&(at, value)| lists.push((at + offset, value)));
                    lists.close();
                }
            }
            (Sparse::of(lists), vec![shrink])
        };
        Ok(Self { tree: Tree::new(&[&matrix])?, matrix, gains })
    }

    fn is_above_norm(&mut self, sigma: f64) -> Result<bool> {
        for at in 0..self.gains.len() {
            if !sweep::is_definite(&self.tree, &self.matrix, self.gains[at], sigma)? {
                // Those before it were definite at this σ, which is now known to be too low.
                self.gains.drain(..at);
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// `low` is at most the norm, and close to it.
    fn bisect(mut self, mut low: f64) -> Result<f64> {
        let mut gap = 1e-5 * low;
        while !self.is_above_norm(low + gap)? {
            (low, gap) = (low + gap, 4.0 * gap);
            if !gap.is_normal() {
                return Err(Error::NoConvergence);
            }
        }
        while gap > 1e-11 * low {
            gap /= 2.0;
            // Trying the sides in turn soon finds the one that cannot matter.
            self.gains.reverse();
            low += if self.is_above_norm(low + gap)? { 0.0 } else { gap };
        }
        Ok(low + gap / 2.0)
    }
}
