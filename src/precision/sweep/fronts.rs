//! Running a sweep: assembling each front, for several matrices at once, from its children.
//!
//! Each front has one more row and column, the *probe*, which is never eliminated. With b there in
//! the first matrix T, what is left at the end is −bᵀT⁻¹b, and bᵀT⁻¹AT⁻¹b in a matrix A that was
//! whitened by T.

use super::tree::Tree;
use crate::error::Result;
use crate::matrix::Sparse;
use crate::precision::determinant::Determinant;
use crate::precision::linalg::panel::{Block, ReborrowMut};
use crate::runtime::{
    interrupt::checkpoint,
    memory::{self, Floats, Room},
    parallel,
};
use rustc_hash::FxHashMap;

/// How many nodes a step eliminates, at most.
const STEP: usize = 96;
/// The cells in the smallest page of memory.
const PAGE: usize = 512;

/// Copies rows, from the first that it is given, to zeroed rows that start a stride apart.
pub type CopyRows<'a> = &'a (dyn Fn(usize, &mut [f64], usize) + Sync);

/// A matrix is the sum of its parts.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    /// By rows and by columns, and a factor.
    Sparse([&'a Sparse; 2], f64),
    /// Only in a tree of one front. It is taken transposed, so all must be dense, or none.
    Dense(CopyRows<'a>),
    Diagonal(&'a (dyn Fn(usize) -> f64 + Sync)),
    Probe(&'a (dyn Fn(usize) -> f64 + Sync)),
}

pub struct Sweep<'a, const N: usize> {
    pub tree: &'a Tree,
    pub matrices: [&'a [Part<'a>]; N],
    /// Powers of two, by which each node's row and column are multiplied.
    pub scales: &'a [f64],
    /// Whether to sweep the symmetric parts.
    pub symmetric: bool,
}

#[derive(Clone, Copy)]
pub struct Totals<const N: usize> {
    pub determinant: Determinant,
    /// A sum, and what rounding has left out of it.
    sum: [f64; 2],
    /// What is left in each matrix's probe.
    pub probes: [f64; N],
    /// The node of a pivot that was not positive. The totals then mean nothing.
    pub failed: Option<usize>,
}

impl<const N: usize> Totals<N> {
    const NONE: Self =
        Self { determinant: Determinant::ONE, sum: [0.0; 2], probes: [0.0; N], failed: None };

    pub fn add(&mut self, term: f64) {
        let sum = self.sum[0] + term;
        let taken = sum - self.sum[0];
        self.sum = [sum, self.sum[1] + ((self.sum[0] - (sum - taken)) + (term - taken))];
    }

    pub fn sum(&self) -> f64 {
        self.sum[0] + self.sum[1]
    }
}

/// The cells of a front, a matrix after another, each by columns.
type Fronts = FxHashMap<u32, Floats>;

impl<const N: usize> Sweep<'_, N> {
    /// `step` gets what is left of a front's matrices, and the nodes to eliminate from them. It
    /// returns the index among those of a pivot that is not positive, if any.
    pub fn run(
        &self,
        step: impl Fn([Block; N], &[u32], &mut Totals<N>) -> Result<Option<usize>> + Sync,
    ) -> Result<Totals<N>> {
        let tree = self.tree;
        // The largest fronts come last, so a sweep that cannot end is refused now.
        memory::check_room((8 * N).saturating_mul(tree.peak))?;
        let run_task = |rows: &mut Vec<u32>, task: usize, mut waiting: Fronts| {
            let mut totals = Totals::NONE;
            for (count, &front) in tree.tasks.of(task).iter().enumerate() {
                if totals.failed.is_some() {
                    break;
                }
                if count % 256 == 255 {
                    checkpoint()?;
                }
                let mut cells = self.assemble(front as usize, rows, &mut waiting)?;
                self.eliminate(front as usize, &mut cells, &mut totals, &step)?;
                if !tree.rows_below(front as usize).is_empty() {
                    waiting.make_room(1)?;
                    waiting.insert(front, cells);
                }
            }
            Ok((totals, waiting))
        };
        let (last, workspace) = (tree.tasks.size() - 1, || memory::zeros(tree.nodes.len()));
        let parts = parallel::map_with(last > 1, 0..last, workspace, |rows, task| {
            run_task(rows, task, Fronts::default())
        })?;
        let (mut parts, waiting): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        if parts.iter().all(|part: &Totals<N>| part.failed.is_none()) {
            let mut all = Fronts::default();
            all.make_room(waiting.iter().map(Fronts::len).sum())?;
            all.extend(waiting.into_iter().flatten());
            parts.push(run_task(&mut workspace()?, last, all)?.0);
        }
        let mut totals = Totals::NONE;
        for part in parts {
            totals.determinant.multiply(&part.determinant);
            part.sum.into_iter().for_each(|term| totals.add(term));
            (0..N).for_each(|matrix| totals.probes[matrix] += part.probes[matrix]);
            totals.failed = totals.failed.or(part.failed);
        }
        Ok(totals)
    }

    /// The side of a front, and how far apart its columns start.
    fn shape(&self, front: usize) -> (usize, usize) {
        let side = self.tree.columns(front).len() + self.tree.rows_below(front).len() + 1;
        // Columns a large power of two apart would compete for the same cache sets.
        (side, if side < 32 { side } else { side.next_multiple_of(8) | 8 })
    }

    /// `rows` is room for the row in the front of each place.
    fn assemble(&self, front: usize, rows: &mut [u32], waiting: &mut Fronts) -> Result<Floats> {
        let (tree, (side, stride)) = (self.tree, self.shape(front));
        let places =
            tree.columns(front).chain(tree.rows_below(front).iter().map(|&place| place as usize));
        places.zip(0..).for_each(|(place, row)| rows[place] = row);
        let mut cells = Floats::zeros(N * side * stride)?;
        let mut children = memory::with_room(tree.children.of(front).len())?;
        for &child in tree.children.of(front) {
            let rows = tree.rows_below(child as usize).iter().map(|&place| rows[place as usize]);
            let cells = waiting.remove(&child).expect("a child comes before its parent");
            let rows = memory::collect(rows.chain([side as u32 - 1]))?;
            children.push((self.shape(child as usize), rows, cells));
        }
        let rows = &*rows;
        parallel::for_each(
            side > 300,
            cells.chunks_exact_mut(side * stride).enumerate(),
            |(matrix, own)| {
                // A fresh page that is read before it is written faults twice, and stops every core.
                own.iter_mut().step_by(PAGE).for_each(|cell| *cell = std::hint::black_box(0.0));
                self.matrices[matrix].iter().for_each(|part| self.add_part(part, front, rows, own));
                for ((child_side, child_stride), rows, cells) in &children {
                    let skipped = child_side - rows.len();
                    let columns =
                        cells[matrix * child_side * child_stride..].chunks_exact(*child_stride);
                    for (at, (source, &column)) in columns.skip(skipped).zip(rows).enumerate() {
                        let (first, target) = (
                            at * usize::from(self.symmetric),
                            &mut own[column as usize * stride..],
                        );
                        for (&row, value) in rows[first..].iter().zip(&source[skipped + first..]) {
                            target[row as usize] += value;
                        }
                    }
                }
                Ok(())
            },
        )?;
        Ok(cells)
    }

    /// Adds the cells of `part` whose earlier node the front eliminates.
    fn add_part(&self, part: &Part, front: usize, rows: &[u32], cells: &mut [f64]) {
        let (tree, scales, (side, stride)) = (self.tree, self.scales, self.shape(front));
        if let Part::Dense(copy_rows) = part {
            copy_rows(0, &mut cells[..(side - 1) * stride], stride);
        }
        for (column, place) in tree.columns(front).enumerate() {
            let node = tree.nodes[place] as usize;
            let own = scales[node];
            match *part {
                Part::Dense(_) => {
                    cells[column * stride..]
                        .iter_mut()
                        .zip(scales)
                        .for_each(|(cell, scale)| *cell = *cell * own * scale);
                }
                Part::Diagonal(value) => cells[column * (stride + 1)] += value(node) * own * own,
                Part::Probe(value) => cells[column * stride + side - 1] += value(node) * own,
                Part::Sparse([by_row, by_column], factor) => {
                    let mut add = |half: &Sparse, first: usize, factor: f64, steps: [usize; 2]| {
                        for &(other, value) in half.rows.of(node) {
                            let place = tree.places[other as usize] as usize;
                            if place >= first {
                                let cell =
                                    &mut cells[rows[place] as usize * steps[0] + column * steps[1]];
                                *cell += value * own * scales[other as usize] * factor;
                            }
                        }
                    };
                    if !self.symmetric {
                        add(by_column, place, factor, [1, stride]);
                        add(by_row, place + 1, factor, [stride, 1]);
                    } else if std::ptr::eq(by_row, by_column) {
                        add(by_row, place, factor, [1, stride]);
                    } else {
                        [by_row, by_column]
                            .into_iter()
                            .for_each(|half| add(half, place, factor / 2.0, [1, stride]));
                    }
                }
            }
        }
    }

    fn eliminate(
        &self,
        front: usize,
        cells: &mut [f64],
        totals: &mut Totals<N>,
        step: &impl Fn([Block; N], &[u32], &mut Totals<N>) -> Result<Option<usize>>,
    ) -> Result<()> {
        let (side, stride) = self.shape(front);
        let mut each = cells.chunks_exact_mut(side * stride);
        let mut matrices: [Block; N] = std::array::from_fn(|_| {
            Block::from_column_major_slice_with_stride_mut(
                each.next().expect("N matrices"),
                side,
                side,
                stride,
            )
        });
        let nodes = &self.tree.nodes[self.tree.columns(front)];
        // Steps of even width, so that the last is not a sliver.
        let width = nodes.len().div_ceil(nodes.len().div_ceil(STEP).max(1)).max(1);
        for (nodes, done) in nodes.chunks(width).zip((0..).step_by(width)) {
            let rests = matrices
                .each_mut()
                .map(|matrix| matrix.rb_mut().submatrix_mut(done, done, side - done, side - done));
            if let Some(at) = step(rests, nodes, totals)? {
                totals.failed = Some(nodes[at] as usize);
                return Ok(());
            }
        }
        if self.tree.rows_below(front).is_empty() {
            (0..N)
                .for_each(|matrix| totals.probes[matrix] += matrices[matrix][(side - 1, side - 1)]);
        }
        Ok(())
    }
}
