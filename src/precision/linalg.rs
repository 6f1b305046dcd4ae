//! The only file that names a matrix library. benches/linalg.rs measures the choices made here.
//!
//! faer always runs on one thread; large factorisations are split here, into fixed blocks.

use crate::error::{Error, Result};
use crate::matrix::Lists;
use crate::runtime::interrupt::abandonable;
use crate::runtime::memory::{self, Floats};
use crate::runtime::{parallel, simd::largest_magnitude};
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{LltError, cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::matmul::{matmul, triangular, triangular::BlockStructure};
use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place, solve_upper_triangular_in_place,
};
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::sparse::SymbolicSparseColMatRef;
use faer::sparse::linalg::{amd, cholesky::simplicial};
use faer::{Accum, MatMut, MatRef, Par, Side};

/// Right-hand sides are solved this many at a time.
pub const WIDTH: usize = 32;
/// The side of a block in a large factorisation.
const BLOCK: usize = 192;
/// Up to this size nalgebra finds eigenvalues sooner than faer.
const NALGEBRA_SIZE: usize = 16;

/// A dense matrix by columns that is factored in place as L·U, where the two triangles share
/// their diagonal. If it is `symmetric`, only the lower triangle is used, and U = Lᵀ.
pub struct Square {
    cells: Floats,
    size: usize,
    stride: usize,
    symmetric: bool,
}

impl Square {
    pub fn zeros(size: usize, symmetric: bool) -> Result<Self> {
        // Columns a large power of two apart would compete for the same cache sets.
        let stride = size.next_multiple_of(8)
            + if size.next_multiple_of(8).is_multiple_of(128) { 8 } else { 0 };
        // Once columns span many small pages, the unused triangle need not take any memory.
        let allocate =
            if symmetric && size > 5000 { Floats::zeros_partly_used } else { Floats::zeros };
        let cells = allocate(size * stride, "the factorisation")?;
        if size > BLOCK {
            // faer reserves about this much, untouched, for each thread that multiplies.
            memory::require(160 << 20, "the factorisation")?;
        }
        Ok(Self { cells, size, stride, symmetric })
    }

    pub fn size(&self) -> usize {
        self.size
    }

    #[inline(always)]
    pub fn at(&mut self, row: usize, column: usize) -> &mut f64 {
        &mut self.cells[column * self.stride + row]
    }

    pub fn diagonal(&self) -> impl Iterator<Item = f64> {
        self.cells.iter().step_by(self.stride + 1).copied()
    }

    /// The cells, and how far apart the columns start.
    pub fn columns_mut(&mut self) -> (&mut [f64], usize) {
        (&mut self.cells, self.stride.max(1))
    }

    /// With no pivoting, which a positive definite symmetric part makes safe. Returns the row of
    /// the first pivot that is not positive, if any.
    pub fn factor(&mut self) -> Result<Option<usize>> {
        let matrix = MatMut::from_column_major_slice_with_stride_mut(
            &mut self.cells,
            self.size,
            self.size,
            self.stride,
        );
        factor_by_blocks(
            matrix,
            self.symmetric,
            if self.symmetric && self.size <= 2 * BLOCK { 2 * BLOCK } else { BLOCK },
        )
    }

    /// Solves with the trailing part of the factors that is as large as `block`.
    pub fn solve<const W: usize>(&self, block: &mut [[f64; W]]) {
        let (rows, skipped) = (block.len(), self.size - block.len());
        let all = MatRef::from_column_major_slice_with_stride(
            &self.cells,
            self.size,
            self.size,
            self.stride,
        );
        let factors = all.submatrix(skipped, skipped, rows, rows);
        let mut block = MatMut::from_row_major_slice_mut(block.as_flattened_mut(), rows, W);
        solve_lower_triangular_in_place(factors, block.rb_mut(), Par::Seq);
        solve_upper_triangular_in_place(
            if self.symmetric { factors.transpose() } else { factors },
            block,
            Par::Seq,
        );
    }
}

fn factor_by_blocks(
    mut matrix: MatMut<f64>,
    symmetric: bool,
    block: usize,
) -> Result<Option<usize>> {
    let size = matrix.nrows();
    for done in (0..size).step_by(block) {
        let (left, width) = (size - done, block.min(size - done));
        let (mut corner, mut right, mut below, rest) =
            matrix.rb_mut().submatrix_mut(done, done, left, left).split_at_mut(width, width);
        let failure = match (symmetric, block) {
            (true, _) => cholesky(corner.rb_mut()),
            (false, ..=16) => small_lu(corner.rb_mut()),
            (false, _) => factor_by_blocks(corner.rb_mut(), false, block / 4)?,
        };
        if failure.is_some() || width == left {
            return Ok(failure.map(|row| done + row));
        }
        let (corner, in_parallel) = (corner.rb(), block >= BLOCK);
        let upper_transposed = if symmetric { corner } else { corner.transpose() };
        let panels =
            column_bands(below.rb_mut().transpose_mut()).map(|(_, band)| (upper_transposed, band));
        let panels = panels.chain(
            column_bands(right.rb_mut()).filter(|_| !symmetric).map(|(_, band)| (corner, band)),
        );
        parallel::for_each(in_parallel, panels, |(triangle, band)| {
            solve_lower_triangular_in_place(triangle, band, Par::Seq);
            Ok(())
        })?;
        let (below, right) =
            (below.rb(), if symmetric { below.rb().transpose() } else { right.rb() });
        parallel::for_each(in_parallel, column_bands(rest), |(first, band)| {
            let right = right.subcols(first, band.ncols());
            if symmetric {
                let (height, full) = (band.nrows() - first, BlockStructure::Rectangular);
                let (top, under) = band.subrows_mut(first, height).split_at_row_mut(right.ncols());
                let (beside_top, beside_under) =
                    below.subrows(first, height).split_at_row(right.ncols());
                triangular::matmul(
                    top,
                    BlockStructure::TriangularLower,
                    Accum::Add,
                    beside_top,
                    full,
                    right,
                    full,
                    -1.0,
                    Par::Seq,
                );
                matmul(under, Accum::Add, beside_under, right, -1.0, Par::Seq);
            } else {
                matmul(band, Accum::Add, below, right, -1.0, Par::Seq);
            }
            Ok(())
        })?;
    }
    Ok(None)
}

/// Each band with its first column.
fn column_bands(matrix: MatMut<'_, f64>) -> impl Iterator<Item = (usize, MatMut<'_, f64>)> + Send {
    const BAND: usize = 96;
    let columns = matrix.ncols();
    (0..columns).step_by(BAND).scan(Some(matrix), move |rest, first| {
        let (band, later) = rest.take()?.split_at_col_mut(BAND.min(columns - first));
        *rest = Some(later);
        Some((first, band))
    })
}

fn cholesky(matrix: MatMut<f64>) -> Option<usize> {
    let mut scratch = MemBuffer::new(cholesky_in_place_scratch::<f64>(
        matrix.nrows(),
        Par::Seq,
        Default::default(),
    ));
    let outcome = cholesky_in_place(
        matrix,
        Default::default(),
        Par::Seq,
        MemStack::new(&mut scratch),
        Default::default(),
    );
    outcome.err().map(|LltError::NonPositivePivot { index }| index)
}

/// faer has no LU without pivoting.
fn small_lu(mut matrix: MatMut<f64>) -> Option<usize> {
    let size = matrix.nrows();
    for step in 0..size {
        let root = matrix[(step, step)].sqrt();
        if !root.is_normal() {
            return Some(step);
        }
        matrix[(step, step)] = root;
        (step + 1..size).for_each(|row| matrix[(row, step)] /= root);
        for column in step + 1..size {
            matrix[(step, column)] /= root;
            for row in step + 1..size {
                matrix[(row, column)] -= matrix[(row, step)] * matrix[(step, column)];
            }
        }
    }
    None
}

/// `product = rows · block`, where `rows` is a square matrix whose rows start `stride` apart.
pub fn multiply<const WIDTH: usize>(
    rows: &[f64],
    stride: usize,
    block: &[[f64; WIDTH]],
    product: &mut [[f64; WIDTH]],
) {
    let size = block.len();
    let product = MatMut::from_row_major_slice_mut(product.as_flattened_mut(), size, WIDTH);
    let block = MatRef::from_row_major_slice(block.as_flattened(), size, WIDTH);
    matmul(
        product,
        Accum::Replace,
        MatRef::from_row_major_slice_with_stride(rows, size, size, stride),
        block,
        1.0,
        Par::Seq,
    );
}

/// Of the square matrix `cells` times `shrink`, by a dense symmetric eigensolver.
pub fn largest_singular_value(
    cells: &[f64],
    size: usize,
    stride: usize,
    shrink: f64,
) -> Result<f64> {
    memory::require(16 * size * size, "the spectral norm")?;
    let scaled =
        faer::Mat::from_fn(size, size, |row, column| cells[column * stride + row] * shrink);
    let is_symmetric = scaled == scaled.transpose();
    let top = abandonable(size > 1000, move || {
        let matrix = if is_symmetric { scaled } else { gram(scaled) };
        if size <= NALGEBRA_SIZE {
            let matrix =
                nalgebra::DMatrix::from_fn(size, size, |row, column| matrix[(row, column)]);
            matrix
                .try_symmetric_eigen(f64::EPSILON, 100 * size)
                .map(|eigen| largest_magnitude(eigen.eigenvalues.as_slice()))
        } else {
            matrix
                .self_adjoint_eigenvalues(Side::Lower)
                .ok()
                .map(|values| largest_magnitude(&values))
        }
    })?;
    top.map(|top| if is_symmetric { top } else { top.sqrt() }).ok_or(Error::NoConvergence)
}

fn gram(matrix: faer::Mat<f64>) -> faer::Mat<f64> {
    matrix.transpose() * &matrix
}

/// An approximate minimum degree order for the pattern plus its transpose, with about how many
/// entries the factor will then have. Each list of `pattern` ascends.
pub fn fill_reducing_order(pattern: &Lists<(u32, f64)>) -> Result<(Vec<u32>, f64)> {
    let (size, count) = (pattern.size(), pattern.items().len());
    let scratch = amd::order_scratch::<u32>(size, count);
    memory::require(scratch.size_bytes() + 4 * count + 12 * size, "the factorisation")?;
    let (starts, indices): (_, Vec<_>) =
        (pattern.starts().to_vec(), pattern.items().iter().map(|entry| entry.0).collect());
    let ordered = abandonable(count > 300_000 && size > 20_000, move || {
        let pattern = SymbolicSparseColMatRef::new_checked(size, size, &starts, None, &indices);
        let (mut order, mut places) = (vec![0; size], vec![0; size]);
        // Nodes with over 3√d neighbours go straight to the end, where the factor is dense anyway.
        let control = amd::Control { dense: 3.0, ..Default::default() };
        let counts = amd::order(
            &mut order,
            &mut places,
            pattern,
            control,
            MemStack::new(&mut MemBuffer::new(scratch)),
        );
        counts.ok().map(|counts| (order, counts.n_div))
    })?;
    ordered.ok_or(Error::out_of_memory("the factorisation", scratch.size_bytes()))
}

/// From each node's lower neighbours: its parent in the elimination tree (negative for a root),
/// and the number of entries below the diagonal in its column of the factor. The time goes with
/// their sum, `fill`.
pub fn elimination_tree(lower: Lists<u32>, fill: f64) -> Result<(Vec<i32>, Vec<u32>)> {
    abandonable(fill > 5e7, move || {
        let size = lower.size();
        let pattern = SymbolicSparseColMatRef::new_unsorted_checked(
            size,
            size,
            lower.starts(),
            None,
            lower.items(),
        );
        let (mut parents, mut counts) = (vec![0; size], vec![0; size]);
        let mut scratch = MemBuffer::new(
            simplicial::prefactorize_symbolic_cholesky_scratch::<u32>(size, lower.items().len()),
        );
        simplicial::prefactorize_symbolic_cholesky(
            &mut parents,
            &mut counts,
            pattern,
            MemStack::new(&mut scratch),
        );
        counts.iter_mut().for_each(|count| *count -= 1);
        (parents, counts)
    })
}
