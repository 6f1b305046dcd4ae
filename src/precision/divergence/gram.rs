//! `quadratic` by a sweep: ‖T⁻¹D‖² = tr(T⁻¹ I T⁻¹ DDᵀ), for a sparse, symmetric T.

use crate::error::Result;
use crate::matrix::{Lists, Sparse};
use crate::precision::difference::{Difference, power_of_two_below};
use crate::precision::operand::Operand;
use crate::precision::probe::scattered;
use crate::precision::sweep::{Part, Swept, Tree};
use crate::runtime::{interrupt::checkpoint, memory};

/// The sweep costs about this many of one matrix.
pub const SWEEPS: f64 = 8.0;

/// With D = cT + R, where c is 0 unless E is nearly a multiple of T: ‖T⁻¹D‖² = c²d + tr(T⁻²G), and
/// G = R(R + 2cT)ᵀ. DDᵀ itself would then hold T², and its rounding would square T's condition.
pub struct Gram {
    pub tree: Tree,
    /// G by rows, and by columns where that differs. It is scaled as D is in `Difference`.
    rows: Sparse,
    columns: Option<Sparse>,
    /// For each node, the sum of the magnitudes that went into its diagonal cell.
    magnitudes: Vec<f64>,
    /// c²d, scaled likewise.
    known: f64,
    /// The columns of D that are left out, as they would fill G. Solving for them is cheaper.
    pub heavy: Sparse,
    /// What D was divided by, and about the largest cell of T.
    units: [f64; 2],
}

impl Gram {
    /// `None` if forming G would itself cost more than `budget`.
    pub fn new(
        truth: &Operand,
        difference: &Difference,
        columns: &Sparse,
        budget: f64,
    ) -> Result<Option<Self>> {
        let ([matrix, _], size) = (truth.sparse().expect("a sparse truth"), truth.size());
        let units = [
            difference.magnitude(),
            power_of_two_below(truth.diagonal.iter().fold(0.0, |most, &cell| cell.max(most))),
        ];
        let is_heavy = |column| {
            (columns.rows.of(column).len() as f64).powi(3)
                > 200.0 * (matrix.count() + 10_000) as f64
        };
        let light =
            |of: &Sparse, unit: f64| of.filtered(|column| !is_heavy(column), |value| value / unit);
        let along = |node| columns.get(node, node) / units[0] / (truth.diagonal[node] / units[1]);
        let mut multiple = (0..size).map(along).sum::<f64>() / size as f64;
        let mut left = light(columns, units[0])?;
        let mut right = None;
        if (0..size).all(|node| (along(node) - multiple).abs() < 0.01 * multiple.abs()) {
            let own = light(matrix, units[1])?;
            let rest = left.combine(&own, |cell, own| own.mul_add(-multiple, cell))?;
            let squares = |of: &Sparse| of.cells().map(|cell| cell.2 * cell.2).sum::<f64>();
            if squares(&rest) < 1e-3 * squares(&left) {
                right = Some(left.combine(&own, |cell, own| own.mul_add(multiple, cell))?);
                left = rest;
            }
        }
        multiple *= f64::from(right.is_some());
        let other = right.as_ref().unwrap_or(&left);
        let products: usize =
            (0..size).map(|column| left.rows.of(column).len() * other.rows.of(column).len()).sum();
        if 10.0 * products as f64 > budget {
            return Ok(None);
        }
        let (rows, magnitudes) = multiply(&left.transposed()?, other)?;
        let transposed = right.is_some().then(|| rows.transposed()).transpose()?;
        drop((left, right));
        let patterns = Vec::from_iter(
            [&rows]
                .into_iter()
                .chain(truth.sparse().into_iter().flatten().take(truth.sides()))
                .chain(&transposed),
        );
        let heavy = columns.selected(is_heavy)?;
        let known = multiple * multiple * (size - heavy.size()) as f64;
        Ok(Some(Self {
            tree: Tree::new(&patterns)?,
            rows,
            columns: transposed,
            magnitudes,
            known,
            heavy,
            units,
        }))
    }

    /// The sum of the squares of T⁻¹ times the other columns, with about its rounding error.
    pub fn squares(&self, truth: &Operand) -> Result<[f64; 2]> {
        let Ok(swept) = Swept::new(&self.tree, truth)? else { return Ok([f64::NAN; 2]) };
        let [unit, scale] = self.units;
        let gram = Part::Sparse([&self.rows, self.columns.as_ref().unwrap_or(&self.rows)], scale);
        let probe = |node: usize| scattered(node as u64) * (self.magnitudes[node] * scale).sqrt();
        let [trace, uncancelled] =
            swept.mixed_trace(Part::Diagonal(&|_| scale), gram, Part::Probe(&probe))?;
        Ok([trace + self.known, 4.0 * f64::EPSILON * uncancelled]
            .map(|sum| sum * (unit / scale).powi(2)))
    }
}

/// The product of the matrices with these rows, and the sum of magnitudes in each diagonal cell.
fn multiply(left: &Sparse, right: &Sparse) -> Result<(Sparse, Vec<f64>)> {
    let size = left.size();
    let (mut sums, mut magnitudes): (Vec<f64>, Vec<f64>) =
        (memory::zeros(size)?, memory::zeros(size)?);
    let (mut seen, mut touched) = (memory::zeros::<u32>(size)?, memory::with_room(size)?);
    let mut product = Lists::with_capacity(size, 2 * right.count())?;
    for (row, magnitude) in magnitudes.iter_mut().enumerate() {
        for &(middle, first) in left.rows.of(row) {
            for &(column, second) in right.rows.of(middle as usize) {
                if std::mem::replace(&mut seen[column as usize], row as u32 + 1) != row as u32 + 1 {
                    touched.push(column);
                }
                sums[column as usize] += first * second;
                *magnitude += if column as usize == row { (first * second).abs() } else { 0.0 };
            }
        }
        touched.sort_unstable();
        let entry = |column: u32| (column, std::mem::take(&mut sums[column as usize]));
        product.add(touched.drain(..).map(entry))?;
        if row % 4096 == 0 {
            checkpoint()?;
        }
    }
    Ok((Sparse::of(product), magnitudes))
}
