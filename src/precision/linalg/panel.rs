//! One step of a block factorisation A = L·U, with no pivoting. L and U share their diagonal. A
//! `symmetric` matrix is kept in its lower triangle alone, and then U = Lᵀ.

use crate::error::Result;
use crate::runtime::parallel;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{LltError, cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::matmul::{matmul, triangular, triangular::BlockStructure};
use faer::linalg::triangular_solve::solve_lower_triangular_in_place;
use faer::reborrow::IntoConst;
pub use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, ColMut, MatMut, MatRef, Par};

pub type Block<'a> = MatMut<'a, f64>;
pub type View<'a> = MatRef<'a, f64>;

/// The width of a step in a large factorisation.
pub const BLOCK: usize = 192;
const BAND: usize = 96;

/// The first rows and columns of a matrix: their square corner, what is below it, and what is to
/// its right.
#[derive(Clone, Copy)]
pub struct Panel<'a> {
    pub corner: View<'a>,
    pub below: View<'a>,
    pub right: View<'a>,
    symmetric: bool,
}

/// Returns the row of the first pivot that is not positive, if any.
pub fn factor(matrix: Block, symmetric: bool) -> Result<Option<usize>> {
    let is_small = symmetric && matrix.nrows() <= 2 * BLOCK;
    factor_by_blocks(matrix, symmetric, if is_small { 2 * BLOCK } else { BLOCK })
}

fn factor_by_blocks(mut matrix: Block, symmetric: bool, block: usize) -> Result<Option<usize>> {
    let size = matrix.nrows();
    for done in (0..size).step_by(block) {
        let rest = matrix.rb_mut().submatrix_mut(done, done, size - done, size - done);
        if let Err(row) = eliminate(rest, block.min(size - done), symmetric, 0.0)? {
            return Ok(Some(done + row));
        }
    }
    Ok(None)
}

/// Factors the first `width` rows and columns, and leaves their Schur complement in the rest. The
/// inner error is the row of a pivot that is not positive. Cells below `tiny` become zero before
/// their products turn subnormal, which many processors are very slow at.
pub fn eliminate(
    matrix: Block<'_>,
    width: usize,
    symmetric: bool,
    tiny: f64,
) -> Result<std::result::Result<Panel<'_>, usize>> {
    super::prepare_thread()?;
    let (mut corner, mut right, mut below, rest) = matrix.split_at_mut(width, width);
    let failure = match (symmetric, width) {
        (true, _) => cholesky(corner.rb_mut()),
        (false, ..=16) => small_lu(corner.rb_mut()),
        (false, _) => factor_by_blocks(corner.rb_mut(), false, width.div_ceil(4))?,
    };
    if let Some(row) = failure {
        return Ok(Err(row));
    }
    let corner = corner.into_const();
    solve_sides(corner, below.rb_mut(), right.rb_mut(), symmetric, tiny)?;
    let panel = Panel::new(corner, below.into_const(), right.into_const(), symmetric);
    add_products(rest, -1.0, &[(panel.below, panel.right)], symmetric)?;
    Ok(Ok(panel))
}

impl<'a> Panel<'a> {
    fn new(corner: View<'a>, below: View<'a>, right: View<'a>, symmetric: bool) -> Self {
        Self { corner, below, right: if symmetric { below.transpose() } else { right }, symmetric }
    }

    /// Does to `other` the operations on rows and columns that turn this panel's matrix into the
    /// identity beside its Schur complement. Without `sides`, only the corner and the rest are right.
    pub fn whiten<'b>(&self, other: Block<'b>, sides: bool, tiny: f64) -> Result<Panel<'b>> {
        super::prepare_thread()?;
        let (width, symmetric) = (self.corner.nrows(), self.symmetric);
        let (mut corner, mut right, mut below, rest) = other.split_at_mut(width, width);
        for (row, column) in (0..width * usize::from(symmetric))
            .flat_map(|row| (0..row).map(move |column| (row, column)))
        {
            corner[(column, row)] = corner[(row, column)];
        }
        let upper = if symmetric { self.corner } else { self.corner.transpose() };
        solve_lower_triangular_in_place(self.corner, corner.rb_mut(), Par::Seq);
        solve_lower_triangular_in_place(upper, corner.rb_mut().transpose_mut(), Par::Seq);
        solve_sides(self.corner, below.rb_mut(), right.rb_mut(), symmetric, tiny)?;
        let corner = corner.into_const();
        // With half of the corner's share taken from each side, two products make the whole update.
        let take_half = |below: Block, right: Block| {
            add_products(
                below.transpose_mut(),
                -0.5,
                &[(corner.transpose(), self.below.transpose())],
                false,
            )?;
            if symmetric {
                Ok(())
            } else {
                add_products(right, -0.5, &[(corner, self.right)], false)
            }
        };
        take_half(below.rb_mut(), right.rb_mut())?;
        let half = Panel::new(corner, below.rb(), right.rb(), symmetric);
        add_products(rest, -1.0, &[(self.below, half.right), (half.below, self.right)], symmetric)?;
        if sides {
            take_half(below.rb_mut(), right.rb_mut())?;
        }
        Ok(Panel::new(corner, below.into_const(), right.into_const(), symmetric))
    }

    pub fn trace(&self) -> f64 {
        self.corner.diagonal().column_vector().sum()
    }
}

/// `below` becomes below·U⁻¹, and `right` becomes L⁻¹·right.
fn solve_sides(
    factors: View,
    below: Block,
    right: Block,
    symmetric: bool,
    tiny: f64,
) -> Result<()> {
    let is_large = below.nrows() * below.ncols().pow(2) > 4_000_000;
    let upper = if symmetric { factors } else { factors.transpose() };
    let bands = column_bands(below.transpose_mut()).map(|(_, band)| (upper, band));
    let bands =
        bands.chain(column_bands(right).filter(|_| !symmetric).map(|(_, band)| (factors, band)));
    parallel::for_each(is_large, bands, |(triangle, mut band)| {
        super::prepare_thread()?;
        solve_lower_triangular_in_place(triangle, band.rb_mut(), Par::Seq);
        if tiny > 0.0 {
            let band = if band.row_stride() == 1 { band } else { band.transpose_mut() };
            for cell in band.col_iter_mut().flat_map(cells) {
                *cell = if cell.abs() < tiny { 0.0 } else { *cell };
            }
        }
        Ok(())
    })
}

/// Adds `factor` times each product to `target`, or only to its `lower` triangle.
pub fn add_products(
    target: Block,
    factor: f64,
    products: &[(View, View)],
    lower: bool,
) -> Result<()> {
    let work = target.nrows() * target.ncols() * products[0].0.ncols() * products.len();
    let add = |(first, mut band): (usize, Block)| {
        super::prepare_thread()?;
        for (left, right) in products {
            let right = right.subcols(first, band.ncols());
            if !lower {
                matmul(band.rb_mut(), Accum::Add, left, right, factor, Par::Seq);
                continue;
            }
            let (height, full) = (band.nrows() - first, BlockStructure::Rectangular);
            let (top, under) =
                band.rb_mut().subrows_mut(first, height).split_at_row_mut(right.ncols());
            let (beside_top, beside_under) =
                left.subrows(first, height).split_at_row(right.ncols());
            let triangle = BlockStructure::TriangularLower;
            triangular::matmul(
                top,
                triangle,
                Accum::Add,
                beside_top,
                full,
                right,
                full,
                factor,
                Par::Seq,
            );
            matmul(under, Accum::Add, beside_under, right, factor, Par::Seq);
        }
        Ok(())
    };
    if work < 4_000_000 {
        add((0, target))
    } else {
        parallel::for_each(true, column_bands(target), add)
    }
}

/// Each band with its first column.
pub fn column_bands(matrix: Block<'_>) -> impl Iterator<Item = (usize, Block<'_>)> + Send {
    let columns = matrix.ncols();
    (0..columns).step_by(BAND).scan(Some(matrix), move |rest, first| {
        let (band, later) = rest.take()?.split_at_col_mut(BAND.min(columns - first));
        *rest = Some(later);
        Some((first, band))
    })
}

pub fn cells(column: ColMut<'_, f64>) -> &mut [f64] {
    column.try_as_col_major_mut().expect("a column is contiguous").as_slice_mut()
}

fn cholesky(matrix: Block) -> Option<usize> {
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
fn small_lu(mut matrix: Block) -> Option<usize> {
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
