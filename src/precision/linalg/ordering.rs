//! The symbolic side of a sparse factorisation.

use crate::error::{Error, Result};
use crate::matrix::Lists;
use crate::runtime::{interrupt::abandonable, memory};
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::sparse::SymbolicSparseColMatRef;
use faer::sparse::linalg::amd;
use faer::sparse::linalg::cholesky::{simplicial, supernodal};

const WHAT: &str = "the factorisation";

pub struct Order {
    pub nodes: Vec<u32>,
    /// About how many entries the factor will have, and how many operations it will take.
    pub fill: f64,
    pub flops: f64,
}

/// An approximate minimum degree order for the pattern plus its transpose. Each list ascends.
pub fn fill_reducing_order(pattern: Lists<u32>) -> Result<Order> {
    let (size, count) = (pattern.size(), pattern.items().len());
    let scratch = amd::order_scratch::<u32>(size, count);
    memory::require(scratch.size_bytes() + 8 * size, WHAT)?;
    let ordered = abandonable(count > 300_000 && size > 20_000, move || {
        let pattern = SymbolicSparseColMatRef::new_checked(
            size,
            size,
            pattern.starts(),
            None,
            pattern.items(),
        );
        let (mut nodes, mut places) = (vec![0; size], vec![0; size]);
        // Nodes with over 3√d neighbours go straight to the end, where the factor is dense anyway.
        let control = amd::Control { dense: 3.0, ..Default::default() };
        let counts = amd::order(
            &mut nodes,
            &mut places,
            pattern,
            control,
            MemStack::new(&mut MemBuffer::new(scratch)),
        );
        counts.ok().map(|counts| Order {
            nodes,
            fill: counts.n_div,
            flops: 2.0 * counts.n_mult_subs_ldl,
        })
    })?;
    ordered.ok_or(Error::out_of_memory(WHAT, scratch.size_bytes()))
}

pub fn inverted(permutation: &[u32]) -> Vec<u32> {
    let mut inverse = vec![0; permutation.len()];
    (0..).zip(permutation).for_each(|(index, &item)| inverse[item as usize] = index);
    inverse
}

/// Runs `then` on the pattern, its elimination tree, and the number of entries in each column.
fn with_tree<R>(
    lower: &Lists<u32>,
    then: impl FnOnce(SymbolicSparseColMatRef<u32>, simplicial::EliminationTreeRef<u32>, &[u32]) -> R,
) -> R {
    let size = lower.size();
    let pattern = SymbolicSparseColMatRef::new_unsorted_checked(
        size,
        size,
        lower.starts(),
        None,
        lower.items(),
    );
    let (mut parents, mut counts) = (vec![0; size], vec![0; size]);
    let mut scratch = MemBuffer::new(simplicial::prefactorize_symbolic_cholesky_scratch::<u32>(
        size,
        lower.items().len(),
    ));
    let tree = simplicial::prefactorize_symbolic_cholesky(
        &mut parents,
        &mut counts,
        pattern,
        MemStack::new(&mut scratch),
    );
    then(pattern, tree, &counts)
}

/// From each node's lower neighbours: its parent in the elimination tree (negative for a root),
/// and the number of entries below the diagonal in its column of the factor. The time goes with
/// their sum, `fill`.
pub fn elimination_tree(lower: Lists<u32>, fill: f64) -> Result<(Vec<i32>, Vec<u32>)> {
    abandonable(fill > 5e7, move || {
        with_tree(&lower, |_, tree, counts| {
            (tree.into_inner().to_vec(), counts.iter().map(|count| count - 1).collect())
        })
    })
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
    let scratch = supernodal::factorize_supernodal_symbolic_cholesky_scratch::<u32>(lower.size());
    memory::require(scratch.size_bytes() + 48 * lower.size(), WHAT)?;
    let found = abandonable(fill > 5e7, move || {
        with_tree(&lower, |pattern, tree, counts| {
            let mut buffer = MemBuffer::new(scratch);
            supernodal::factorize_supernodal_symbolic_cholesky(
                pattern,
                tree,
                counts,
                MemStack::new(&mut buffer),
                Default::default(),
            )
        })
    })?;
    found.map(Supernodes).map_err(|_| Error::out_of_memory(WHAT, 8 * fill as usize))
}
