//! Traces and determinants in about the time of a factorisation, and with no factor kept.
//!
//! A sweep eliminates the nodes of T a few at a time (the multifrontal method), and does the same
//! operations on rows and columns to some other matrices. With the pivots P turned into the
//! identity and S their Schur complement, a matrix A becomes [[A_P, A_C], [A_B, A_S]], and
//!
//! tr(T⁻¹A) = tr A_P + tr(S⁻¹A_S).

mod fronts;
mod tree;

pub use fronts::Part;
pub use tree::{Tree, rough_cost};

use super::determinant::Determinant;
use super::difference::power_of_two_below;
use super::linalg::panel::{self, Block, ReborrowMut};
use super::operand::Operand;
use super::probe::scattered;
use crate::error::Result;
use crate::matrix::Sparse;
use crate::runtime::memory;
use fronts::{Sweep, Totals};

/// With a diagonal near 1, a cell below this counts for nothing.
const TINY: f64 = 1e-140;

/// The determinant, or the node at which the matrix failed to be positive definite, if there is one.
pub type Checked = std::result::Result<Determinant, Option<usize>>;

/// A matrix with a positive diagonal, on a tree that covers its pattern.
pub struct Swept<'a> {
    tree: &'a Tree,
    operand: &'a Operand<'a>,
    roots: Vec<f64>,
    scales: Vec<f64>,
}

impl<'a> Swept<'a> {
    /// The inner error is a node whose diagonal cell is not positive.
    pub fn new(tree: &'a Tree, operand: &'a Operand) -> Result<std::result::Result<Self, usize>> {
        if let Some(node) = operand.diagonal.iter().position(|&cell| cell <= 0.0) {
            return Ok(Err(node));
        }
        let roots = operand.roots()?;
        let scales = memory::collect(roots.iter().map(|&root| 1.0 / power_of_two_below(root)))?;
        Ok(Ok(Self { tree, operand, roots, scales }))
    }

    /// Sweeps this matrix, plus `extra`, with the `others`, which start at index 1. After each step
    /// of its own, `step` gets the panel and those others.
    fn run<const N: usize>(
        &self,
        extra: &[Part],
        mut matrices: [&[Part]; N],
        symmetric: bool,
        step: impl Fn(&panel::Panel, &mut [Block], &mut Totals<N>) -> Result<bool> + Sync,
    ) -> Result<Totals<N>> {
        let copy_rows =
            |first, target: &mut [f64], stride| self.operand.copy_rows(first, target, stride);
        // A dense part is taken transposed, so the others must be dense too.
        let has_dense =
            matrices.iter().copied().flatten().any(|part| matches!(part, Part::Dense(_)));
        let sides = self.operand.sparse().filter(|_| !has_dense);
        let own = sides.map_or(Part::Dense(&copy_rows), |sides| Part::Sparse(sides, 1.0));
        let own = [&[own], extra].concat();
        let mut matrices = matrices.each_mut().map(|parts| &**parts);
        matrices[0] = &own;
        Sweep { tree: self.tree, matrices, scales: &self.scales, symmetric }.run(
            |mut blocks, nodes, totals| {
                let (first, others) = blocks.split_first_mut().expect("the matrix itself");
                let pivots = match panel::eliminate(first.rb_mut(), nodes.len(), symmetric, TINY)? {
                    Ok(pivots) => pivots,
                    Err(at) => return Ok(Some(at)),
                };
                for (at, &node) in nodes.iter().enumerate() {
                    let node = node as usize;
                    totals
                        .determinant
                        .include(pivots.corner[(at, at)] / self.scales[node], self.roots[node]);
                }
                Ok((!step(&pivots, others, totals)?).then_some(0))
            },
        )
    }

    pub fn determinant(&self) -> Result<Checked> {
        Ok(self.with_trace::<1>([&[]])?.map(|(determinant, _)| determinant))
    }

    /// The determinant, and tr(T⁻¹A).
    pub fn trace(
        &self,
        other: Part,
    ) -> Result<std::result::Result<(Determinant, f64), Option<usize>>> {
        self.with_trace([&[], &[other]])
    }

    fn with_trace<const N: usize>(
        &self,
        matrices: [&[Part]; N],
    ) -> Result<std::result::Result<(Determinant, f64), Option<usize>>> {
        let add_traces = |pivots: &panel::Panel, others: &mut [Block], totals: &mut Totals<N>| {
            for other in others {
                totals.add(pivots.whiten(other.rb_mut(), false, TINY)?.trace());
            }
            Ok(true)
        };
        let probe = |node: usize| scattered(node as u64) * self.roots[node];
        let mut totals = self.run(&[Part::Probe(&probe)], matrices, true, add_traces)?;
        if totals.failed.is_some() {
            return Ok(Err(totals.failed));
        }
        // The probe is about the sum of 1 over the eigenvalues, so a tiny one cannot hide from it.
        let (sensitivity, least) =
            (totals.determinant.sensitivity.max(-totals.probes[0]), self.operand.singular_below());
        let shift = |node: usize| -least * self.operand.diagonal[node];
        if sensitivity * least > 1e-3
            && self
                .run(&[Part::Diagonal(&shift)], [&[]], true, |_, _, _| Ok(true))?
                .failed
                .is_some()
        {
            return Ok(Err(None));
        }
        let symmetric = self.operand.is_nearly_symmetric(&self.roots)?;
        if !symmetric {
            totals = self.run(&[], matrices, false, add_traces)?;
            totals.determinant.needs_pivoting |= totals.failed.is_some();
        }
        Ok(Ok((Determinant { sensitivity, symmetric, ..totals.determinant }, totals.sum())))
    }

    /// tr(T⁻¹D) − log det(I + T⁻¹D), as a sum with no term of first order in D. It is `None` if
    /// T + D proves not to be definite.
    ///
    /// With K = D_B (I + D_P)⁻¹ D_C, it is that of (I, D_P), plus tr(S⁻¹K), plus that of (S, D_S − K).
    pub fn remainder(&self, difference: Part, symmetric: bool) -> Result<Option<f64>> {
        let totals =
            self.run(&[], [&[], &[difference], &[]], symmetric, |pivots, others, totals| {
                let [difference, gathered] = others else { unreachable!("two other matrices") };
                let width = pivots.corner.nrows();
                totals.add(pivots.whiten(gathered.rb_mut(), false, TINY)?.trace());
                pivots.whiten(difference.rb_mut(), true, TINY)?;
                let Some((own, sides)) = near_identity(difference.rb_mut(), width, symmetric)?
                else {
                    return Ok(false);
                };
                totals.add(own);
                let rest = gathered.rb_mut().split_at_mut(width, width).3;
                panel::add_products(rest, 1.0, &[(sides.below, sides.right)], symmetric)
                    .map(|()| true)
            })?;
        Ok(totals.failed.is_none().then(|| totals.sum()))
    }

    /// tr(T⁻¹AT⁻¹G) of symmetric matrices, and bᵀT⁻¹AT⁻¹b for the `probe` b.
    ///
    /// It is tr(A_P G_P), plus tr(S⁻¹(A_B G_C + G_B A_C)), plus that of (S, A_S, G_S).
    pub fn mixed_trace(&self, first: Part, second: Part, probe: Part) -> Result<[f64; 2]> {
        let totals =
            self.run(&[probe], [&[], &[first], &[second], &[]], true, |pivots, others, totals| {
                let [first, second, gathered] = others else {
                    unreachable!("three other matrices")
                };
                let width = pivots.corner.nrows();
                let (first, second) = (
                    pivots.whiten(first.rb_mut(), true, TINY)?,
                    pivots.whiten(second.rb_mut(), true, TINY)?,
                );
                totals.add(pivots.whiten(gathered.rb_mut(), false, TINY)?.trace());
                totals.add(
                    (0..width)
                        .map(|at| first.corner.col(at).transpose() * second.corner.col(at))
                        .sum(),
                );
                let rest = gathered.rb_mut().split_at_mut(width, width).3;
                panel::add_products(
                    rest,
                    1.0,
                    &[(first.below, second.right), (second.below, first.right)],
                    true,
                )
                .map(|()| true)
            })?;
        Ok([if totals.failed.is_some() { f64::NAN } else { totals.sum() }, totals.probes[1]])
    }
}

/// Adds the identity to the corner X of `matrix`, and eliminates it. Returns tr X − log det(I + X),
/// from what elimination takes off each diagonal cell, which is of second order in X.
pub fn near_identity(
    mut matrix: Block<'_>,
    width: usize,
    symmetric: bool,
) -> Result<Option<(f64, panel::Panel<'_>)>> {
    let diagonal = Vec::from_iter((0..width).map(|at| matrix[(at, at)]));
    (0..width).for_each(|at| matrix[(at, at)] += 1.0);
    let Ok(factors) = panel::eliminate(matrix, width, symmetric, 0.0)? else { return Ok(None) };
    let (lower, upper) =
        (factors.corner, if symmetric { factors.corner.transpose() } else { factors.corner });
    let term = |(at, cell): (usize, &f64)| {
        let taken: f64 = (0..at).map(|earlier| lower[(at, earlier)] * upper[(earlier, at)]).sum();
        taken + above_logarithm(cell - taken)
    };
    Ok(Some((diagonal.iter().enumerate().map(term).sum(), factors)))
}

/// x − log(1 + x), to full precision.
pub fn above_logarithm(x: f64) -> f64 {
    if x.abs() > 0.01 {
        return x - x.ln_1p();
    }
    x * x * (2..10).rev().fold(0.0, |sum, power| 1.0 / f64::from(power) - x * sum)
}

/// Whether `gain` times a symmetric matrix, plus `shift` times the identity, is positive definite.
pub fn is_definite(tree: &Tree, matrix: &Sparse, gain: f64, shift: f64) -> Result<bool> {
    let (parts, scales) = (
        [Part::Sparse([matrix; 2], gain), Part::Diagonal(&|_| shift)],
        memory::filled(1.0, matrix.size())?,
    );
    let sweep = Sweep { tree, matrices: [&parts], scales: &scales, symmetric: true };
    let totals = sweep
        .run(|[block], nodes, _| Ok(panel::eliminate(block, nodes.len(), true, TINY)?.err()))?;
    Ok(totals.failed.is_none())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::Matrix;

    /// The Laplacian of a square grid with a fixed border, plus `shift` times the identity.
    fn grid(side: i64, shift: f64) -> Sparse {
        let steps = [(0, 0), (0, 1), (0, -1), (1, 0), (-1, 0)];
        let (mut rows, mut columns, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for (node, (down, across)) in
            (0..side * side).flat_map(|node| steps.map(|step| (node, step)))
        {
            if (0..side).contains(&(node / side + down))
                && (0..side).contains(&(node % side + across))
            {
                rows.push(node);
                columns.push(node + down * side + across);
                values.push(if (down, across) == (0, 0) { 4.0 + shift } else { -1.0 });
            }
        }
        Sparse::from_entries((side * side) as usize, &rows, &columns, &values, "").unwrap()
    }

    /// The sum of `term` over the eigenvalues of `grid(side, 0.0)`.
    fn over_eigenvalues(side: i64, term: impl Fn(f64) -> f64) -> f64 {
        let wave = |at: i64| {
            2.0 - 2.0 * (std::f64::consts::PI * (at + 1) as f64 / (side + 1) as f64).cos()
        };
        (0..side * side).map(|at| term(wave(at / side) + wave(at % side))).sum()
    }

    #[test]
    fn sweeps_of_a_grid_match_its_eigenvalues() {
        let matrix = grid(70, 0.0);
        let (tree, operand) =
            (Tree::new(&[&matrix]).unwrap(), Operand::new(Matrix::Sparse(&matrix), "").unwrap());
        let (swept, unit) =
            (Swept::new(&tree, &operand).unwrap().unwrap(), Part::Diagonal(&|_| 1.0));
        let (determinant, trace) = swept.trace(unit).unwrap().unwrap();
        let found = [
            determinant.log_ratio(&Determinant::ONE),
            trace,
            swept.mixed_trace(unit, unit, Part::Probe(&|_| 0.0)).unwrap()[0],
            swept.remainder(Part::Diagonal(&|_| 1e-9), true).unwrap().unwrap(),
            swept.remainder(Part::Diagonal(&|_| 1e-9), false).unwrap().unwrap(),
        ];
        let remainder = |value: f64| (1e-9 / value).powi(2) * (0.5 - 1e-9 / value / 3.0);
        let terms = [f64::ln, f64::recip, |value: f64| value.powi(-2), remainder, remainder];
        for (found, term) in found.into_iter().zip(terms) {
            assert!((found / over_eigenvalues(70, term) - 1.0).abs() < 1e-11);
        }
    }

    #[test]
    fn definiteness_turns_at_the_least_eigenvalue() {
        let (matrix, least) = (grid(30, 0.0), 4.0 - 4.0 * (std::f64::consts::PI / 31.0).cos());
        let tree = Tree::new(&[&matrix]).unwrap();
        assert!(is_definite(&tree, &matrix, 1.0, 1e-9 - least).unwrap());
        assert!(!is_definite(&tree, &matrix, 1.0, -1e-9 - least).unwrap());
    }
}
