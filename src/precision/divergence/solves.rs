//! X = T⁻¹D by solving with T's factor, a block of columns at a time. X is never stored.

use crate::error::Result;
use crate::matrix::Sparse;
use crate::precision::difference::{Difference, Entries};
use crate::precision::factor::{Factor, Inverse, gather};
use crate::precision::linalg::WIDTH;
use crate::precision::prepared::{Prepared, cached};
use crate::runtime::{memory::Floats, parallel, simd};

/// Work that is worth a second thread, in nanoseconds.
const PARALLEL_COST: f64 = 150_000.0;

/// The trace of X, and the sum of its squares.
pub fn product(truth: &Prepared, factor: &Factor, difference: &Difference) -> Result<[f64; 2]> {
    if difference.magnitude() == 0.0 {
        return Ok([0.0; 2]);
    }
    // The choice ignores whether the inverse is at hand, so a prepared truth gives the same bits.
    let parts = match &difference.entries {
        Entries::Sparse(columns)
            if truth.operand.arrived_dense && factor.prefers_inverse(columns.count()) =>
        {
            by_inverse(factor, cached(&truth.inverse, || Inverse::new(factor))?, columns)?
        }
        // A factor that outgrows the cache is read from memory once for each block.
        entries if factor.tail_size() > 1200 => by_solves::<{ 3 * WIDTH }>(factor, entries)?,
        entries => by_solves::<WIDTH>(factor, entries)?,
    };
    let [trace, squares] = [0, 1].map(|part| parts.iter().map(|sums| sums[part]).sum::<f64>());
    Ok([trace * difference.gain, squares * difference.gain * difference.gain])
}

/// The sum of the squares of T⁻¹ times a few columns.
pub fn squares(factor: &Factor, columns: Sparse) -> Result<f64> {
    Ok(by_solves::<8>(factor, &Entries::Sparse(columns))?.iter().map(|sums| sums[1]).sum())
}

fn by_solves<const W: usize>(factor: &Factor, entries: &Entries) -> Result<Vec<[f64; 2]>> {
    let (places, size) = (&factor.places, factor.places.len());
    let workspace = || Floats::zeros(size * W);
    let firsts = (0..entries.columns(size)).step_by(W);
    parallel::map_with(factor.solve_cost() > PARALLEL_COST, firsts, workspace, |space, first| {
        let block = space.rows::<W>();
        entries.copy_columns(first, places, block);
        factor.solve(block)?;
        let trace = places[first..]
            .iter()
            .zip(0..W)
            .map(|(&place, lane)| block[place as usize][lane])
            .sum();
        let cells = block.as_flattened();
        Ok([
            trace,
            simd::dispatch(
                #[inline(always)]
                |unit| unit.dot(cells, cells),
            ),
        ])
    })
}

/// A panel of T⁻¹'s columns, which are also its rows, gives the same rows of X.
fn by_inverse(factor: &Factor, inverse: &Inverse, columns: &Sparse) -> Result<Vec<[f64; 2]>> {
    let places = &factor.places;
    let (columns, workspace) = (&columns.rows, || Floats::zeros(places.len() * WIDTH));
    let is_large = (columns.items().len() * places.len()) as f64 / 16.0 > PARALLEL_COST;
    parallel::map_with(is_large, inverse.panels().enumerate(), workspace, |space, (index, rows)| {
        // Back in the nodes' order, which is that of the entries.
        let panel = space.rows::<WIDTH>();
        panel.iter_mut().zip(places).for_each(|(row, &place)| *row = rows[place as usize]);
        Ok(simd::dispatch(
            #[inline(always)]
            |unit| {
                let (mut trace, mut squares) = (0.0, [0.0; WIDTH]);
                for (column, &place) in places.iter().enumerate() {
                    let cells = gather(unit, columns.of(column), panel);
                    for lane in 0..WIDTH {
                        squares[lane] = unit.mul_add(cells[lane], cells[lane], squares[lane]);
                    }
                    if place as usize / WIDTH == index {
                        trace += columns
                            .of(column)
                            .iter()
                            .map(|&(row, value)| {
                                value * panel[row as usize][place as usize % WIDTH]
                            })
                            .sum::<f64>();
                    }
                }
                [trace, squares.iter().sum()]
            },
        ))
    })
}
