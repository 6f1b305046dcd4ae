//! The symbolic side of a sparse factorisation.

use super::scratch;
use crate::error::{Error, Result};
use crate::matrix::Lists;
use crate::runtime::{interrupt::abandonable, memory};
use faer::dyn_stack::MemStack;
use faer::sparse::SymbolicSparseColMatRef;
use faer::sparse::linalg::amd;
use faer::sparse::linalg::cholesky::{simplicial, supernodal};

pub struct Order {
    pub nodes: Vec<u32>,
    /// About how many entries the factor will have, and how many operations it will take.
    pub fill: f64,
    pub flops: f64,
}

/// An approximate minimum degree order for the pattern plus its transpose. Each list ascends.
pub fn fill_reducing_order(pattern: Lists<u32>) -> Result<Order> {
    let (size, count) = (pattern.size(), pattern.items().len());
    let mut buffer = scratch(amd::order_scratch::<u32>(size, count))?;
    let (mut nodes, mut places) = (memory::zeros(size)?, memory::zeros(size)?);
    let ordered = abandonable(count > 300_000 && size > 20_000, move || {
        let pattern = SymbolicSparseColMatRef::new_checked(
            size,
            size,
            pattern.starts(),
            None,
            pattern.items(),
        );
        // Nodes with over 3√d neighbours go straight to the end, where the factor is dense anyway.
        let control = amd::Control { dense: 3.0, ..Default::default() };
        let counts =
            amd::order(&mut nodes, &mut places, pattern, control, MemStack::new(&mut buffer));
        counts.ok().map(|counts| Order {
            nodes,
            fill: counts.n_div,
            flops: 2.0 * counts.n_mult_subs_ldl,
        })
    })?;
    ordered.ok_or(Error::OutOfMemory { bytes: 4 * count, remedy: None })
}

pub fn inverted(permutation: &[u32]) -> Result<Vec<u32>> {
    let mut inverse = memory::zeros(permutation.len())?;
    (0..).zip(permutation).for_each(|(index, &item)| inverse[item as usize] = index);
    Ok(inverse)
}

/// Runs `then` on the pattern, its elimination tree, and the number of entries in each column.
fn with_tree<R>(
    lower: &Lists<u32>,
    then: impl FnOnce(
        SymbolicSparseColMatRef<u32>,
        simplicial::EliminationTreeRef<u32>,
        &[u32],
    ) -> Result<R>,
) -> Result<R> {
    let size = lower.size();
    let pattern = SymbolicSparseColMatRef::new_unsorted_checked(
        size,
        size,
        lower.starts(),
        None,
        lower.items(),
    );
    let (mut parents, mut counts) = (memory::zeros(size)?, memory::zeros(size)?);
    let mut buffer = scratch(simplicial::prefactorize_symbolic_cholesky_scratch::<u32>(
        size,
        lower.items().len(),
    ))?;
    let tree = simplicial::prefactorize_symbolic_cholesky(
        &mut parents,
        &mut counts,
        pattern,
        MemStack::new(&mut buffer),
    );
    then(pattern, tree, &counts)
}

/// From each node's lower neighbours: its parent in the elimination tree (negative for a root),
/// and the number of entries below the diagonal in its column of the factor. The time goes with
/// their sum, `fill`.
pub fn elimination_tree(lower: Lists<u32>, fill: f64) -> Result<(Vec<i32>, Vec<u32>)> {
    abandonable(fill > 5e7, move || {
        with_tree(&lower, |_, tree, counts| {
            Ok((
                memory::copy(tree.into_inner())?,
                memory::collect(counts.iter().map(|count| count - 1))?,
            ))
        })
    })?
}

/// Runs of columns of the factor that share, or nearly share, their rows below the run.
pub struct Supernodes(supernodal::SymbolicSupernodalCholesky<u32>);

impl Supernodes {
    pub fn count(&self) -> usize {
        self.0.n_supernodes()
    }

    pub fn columns(&self, supernode: usize) -> std::ops::Range<usize> {
        self.0.supernode_begin()[supernode] as usize..self.0.supernode_end()[supernode] as usize
    }

    /// Ascending.
    pub fn rows_below(&self, supernode: usize) -> &[u32] {
        self.0.supernode(supernode).pattern()
    }
}

/// The arguments are those of `elimination_tree`.
pub fn supernodes(lower: Lists<u32>, fill: f64) -> Result<Supernodes> {
    let need = supernodal::factorize_supernodal_symbolic_cholesky_scratch::<u32>(lower.size());
    abandonable(fill > 5e7, move || {
        with_tree(&lower, |pattern, tree, counts| {
            let mut buffer = scratch(need)?;
            supernodal::factorize_supernodal_symbolic_cholesky(
                pattern,
                tree,
                counts,
                MemStack::new(&mut buffer),
                Default::default(),
            )
            .map(Supernodes)
            .map_err(|_| Error::OutOfMemory { bytes: 8 * fill as usize, remedy: None })
        })
    })?
}
