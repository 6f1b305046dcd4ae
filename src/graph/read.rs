//! Edge extraction: from a dense matrix, a sparse matrix or a list of edges to a graph.

use super::{Coding, Edge, Graph, Link, Mutual, Pairs, Planes, Reading, Storage};
use crate::error::{Cell, Error, Fault, Result, check_limit};
use crate::matrix::{Bits, Dense, Flat, MAX_DENSE_NODES, MAX_NODES, Matrix, Noise, Packed, Sparse};
use crate::runtime::memory::{self, Grow};
use std::ops::ControlFlow::{self, Break, Continue};

impl Graph {
    #[inline]
    pub fn read(matrix: &Matrix, reading: &Reading, argument: &str) -> Result<Self> {
        match matrix {
            Matrix::Dense(dense) => Self::read_dense(dense, reading, argument),
            Matrix::Sparse(sparse) => Self::read_sparse(sparse, reading, argument),
        }
    }

    fn read_dense(dense: &Dense, reading: &Reading, argument: &str) -> Result<Self> {
        let mut packed = dense.pack(reading.cut(), argument)?;
        let binary = packed.binary;
        if reading.coding.is_none() && !binary && !Matrix::Dense(*dense).has_positive_diagonal() {
            let (matrix, mut codes) = (Matrix::Dense(*dense), Codes::default());
            let mut has_weight = |bits: &Bits| {
                bits.try_for_each(|row, column| {
                    codes.watch(&matrix, (row, column, dense.get(row, column)))
                })
                .is_some()
            };
            if !(has_weight(&packed.bits)
                || (reading.cut() > 0.0 && has_weight(&dense.pack(0.0, argument)?.bits)))
            {
                codes.check(argument)?;
            }
        }
        if !binary && reading.doubts_marks {
            Matrix::Dense(*dense).check_no_marks(Some(&packed.bits), argument)?;
        }
        if !binary && reading.drops_noise() {
            packed.drop_noise(dense)?;
        }
        let Packed { bits, count, .. } = packed;
        let mut planes = Planes { any: bits, count, higher: None, decoder: reading.decoder() };
        if !binary && !reading.coding().codes().is_empty() {
            let mut higher = Box::new([planes.any.cleared()?, planes.any.cleared()?]);
            let failure = planes.any.try_for_each(|row, column| {
                match class_of((row, column, dense.get(row, column)), reading.coding()) {
                    Ok(1) => {}
                    Ok(class) => higher[class - 2].set(row, column),
                    Err(fault) => return Break(fault),
                }
                Continue(())
            });
            if let Some(fault) = failure {
                return Err(fault.of(argument));
            }
            planes.higher = Some(higher);
        }
        // A lone cell of class 1 is all that a single plane can get wrong.
        if planes.higher.is_some() || planes.decoder[4].is_none() {
            let clash = |row, column| {
                if planes.decode(row, column).is_some() {
                    Continue(())
                } else {
                    Break((row, column))
                }
            };
            if let Some((row, column)) = planes.any.try_for_each(clash) {
                return Err(clashing(&Matrix::Dense(*dense), row, column, reading, argument));
            }
        }
        Ok(Self::from_planes(planes))
    }

    #[inline]
    fn from_planes(planes: Planes) -> Self {
        Self { loops: planes.any.diagonal(), storage: Storage::Planes(planes) }
    }

    /// From the cells that are edges; a mutual pair is undirected.
    pub fn from_bits(any: Bits, count: usize) -> Self {
        Self::from_planes(Planes { any, count, higher: None, decoder: Reading::WEIGHTS.decoder() })
    }

    fn read_sparse(sparse: &Sparse, reading: &Reading, argument: &str) -> Result<Self> {
        if reading.cut() < 0.0 {
            check_limit(
                || format!("the number of nodes in {argument}, all joined,"),
                sparse.size(),
                MAX_DENSE_NODES,
            )?;
            let zero = ndarray::aview0(&0_u8);
            let zeros =
                zero.broadcast((sparse.size(), sparse.size())).expect("a scalar fits any shape");
            return Self::read_dense(&Dense::U8(zeros), reading, argument);
        }
        let binary = sparse.rows.items().iter().all(|&(_, value)| value == 1.0);
        let (matrix, mut codes) = (Matrix::Sparse(sparse), Codes::default());
        if reading.coding.is_none()
            && !binary
            && !matrix.has_positive_diagonal()
            && sparse.cells().try_for_each(|cell| codes.watch(&matrix, cell)).is_continue()
        {
            codes.check(argument)?;
        }
        if !binary && !reading.coding().codes().is_empty() {
            sparse
                .cells()
                .try_for_each(|cell| class_of(cell, reading.coding()).map(drop))
                .map_err(|fault| fault.of(argument))?;
        }
        match if !binary && reading.drops_noise() { Noise::of_sparse(sparse)? } else { None } {
            Some(noise) => Self::from_cells(sparse, reading, |cell| !noise.covers(cell), argument),
            None => {
                Self::from_cells(sparse, reading, |cell| cell.2.abs() > reading.cut(), argument)
            }
        }
    }

    /// From the cells that `is_edge` accepts, which hold only the coding's codes.
    fn from_cells(
        sparse: &Sparse,
        reading: &Reading,
        is_edge: impl Fn(Cell) -> bool,
        argument: &str,
    ) -> Result<Self> {
        let decoder = reading.decoder();
        let class = |cell| class_of(cell, reading.coding()).unwrap_or(1);
        let decode = |low, high, classes: usize| {
            decoder[classes]
                .ok_or_else(|| clashing(&Matrix::Sparse(sparse), low, high, reading, argument))
        };
        let (mut loops, mut records) = (Vec::new(), memory::with_room(sparse.count())?);
        for cell @ (row, column, _) in sparse.cells().filter(|&cell| is_edge(cell)) {
            if row == column {
                decode(row, row, 5 * class(cell))?;
                loops.try_push(row as u32)?;
            } else {
                let tag = class(cell) << (2 * usize::from(row < column));
                records.push((row.min(column) as u32, row.max(column) as u32, tag as u32));
            }
        }
        let pairs = Pairs::from_tags(sparse.size(), records.iter().copied(), |low, high, tags| {
            decode(low, high, (tags.trailing_zeros() | tags.ilog2()) as usize)
        })?;
        Ok(Self { storage: Storage::Pairs(pairs), loops })
    }

    /// From edges whose nodes are below `size`. `Edge::NONE` is a bare arc: with its reverse it is
    /// what `mutual` says. Repeats are harmless.
    pub fn from_edges(
        size: usize,
        edges: impl Iterator<Item = Link> + Clone,
        mutual: Mutual,
        argument: &str,
    ) -> Result<Self> {
        const BARE: u32 = 0b11 << Edge::COUNT;
        check_limit(|| format!("the number of nodes in {argument}"), size, MAX_NODES)?;
        let mut loops = memory::collect(edges.clone().filter(|(a, b, _)| a == b).map(|(a, ..)| a))?;
        loops.sort_unstable();
        loops.dedup();
        let records = edges.filter(|(a, b, _)| a != b).map(|(a, b, edge)| {
            let tag = match edge {
                Edge::NONE => Edge::COUNT + usize::from(a > b),
                _ if a < b => edge.index(),
                _ => edge.flipped().index(),
            };
            (a.min(b), a.max(b), tag as u32)
        });
        let tag_of = |edge: Edge| 1_u32 << edge.index();
        let pairs = Pairs::from_tags(size, records, |low, high, tags| {
            let bare = [Edge::NONE, Edge::FORWARD, Edge::BACKWARD, mutual.edge()]
                [(tags >> Edge::COUNT) as usize];
            match (tags & !BARE | tag_of(bare)) & !tag_of(Edge::NONE) {
                tags if tags.is_power_of_two() => Ok(Edge::from_index(tags.ilog2() as usize)),
                tags if tags == tag_of(Edge::FORWARD) | tag_of(Edge::BACKWARD) => {
                    Ok(Edge::TWO_CYCLE)
                }
                _ => Err(Fault::ClashingEdges(low, high).of(argument)),
            }
        })?;
        Ok(Self { storage: Storage::Pairs(pairs), loops })
    }
}

/// The values that are endpoint codes to some tool, other than 0 and 1.
const CODES: [f64; 5] = [-1.0, 2.0, 3.0, 4.0, 5.0];

/// The edges among one row of cells from any number of matrices, read with no stated coding. `None`
/// if some matrix may have a fault, endpoint codes or noise, so that each needs a look of its own.
pub fn plain_edges(cells: &Dense, threshold: Option<f64>) -> Result<Option<Flat>> {
    let flat = cells.pack_flat(threshold.unwrap_or(0.0))?;
    let may_be_noisy = threshold.is_none() && Noise::is_possible(flat.range);
    let is_odd =
        flat.not_finite.is_some() || may_be_noisy || (!flat.binary && cells.has_any(CODES));
    Ok((!is_odd).then_some(flat))
}

/// What has been seen of a matrix whose cells may be endpoint codes.
#[derive(Default)]
struct Codes {
    first: Option<Cell>,
    /// A 4 or a 5, which only causal-learn has, for two edges between one pair.
    double: bool,
    /// A cell that faces a zero, as none of causal-learn's does.
    lone: bool,
    /// A cell that a symmetric matrix of positive weights would not have.
    uneven: bool,
}

impl Codes {
    /// Breaks at a cell that can only be a weight.
    #[inline]
    fn watch(&mut self, matrix: &Matrix, cell @ (row, column, value): Cell) -> ControlFlow<()> {
        if row == column || value == 0.0 {
            return Continue(());
        }
        if value != 1.0 && !CODES.contains(&value) {
            return Break(());
        }
        let mirror = matrix.get(column, row);
        self.first = self.first.or((value != 1.0).then_some(cell));
        self.double |= value > 3.0;
        self.lone |= mirror == 0.0;
        self.uneven |= mirror != value || value < 0.0;
        if self.double && self.lone { Break(()) } else { Continue(()) }
    }

    fn check(&self, argument: &str) -> Result<()> {
        let cell = self.first.filter(|_| !self.double || self.uneven);
        cell.map_or(Ok(()), |cell| Err(Fault::UnstatedCoding(cell).of(argument)))
    }
}

#[inline]
fn class_of(cell: Cell, coding: Coding) -> std::result::Result<usize, Fault> {
    match coding.codes().iter().position(|&code| code == cell.2) {
        Some(index) => Ok(index + 1),
        None if coding.codes().is_empty() => Ok(1),
        None => Err(Fault::UnknownCode(cell, coding.explain_codes(cell.2))),
    }
}

fn clashing(
    matrix: &Matrix,
    row: usize,
    column: usize,
    reading: &Reading,
    argument: &str,
) -> Error {
    let cell = (row, column, matrix.get(row, column));
    Fault::ClashingCodes(cell, matrix.get(column, row), reading.coding().explain_pairs())
        .of(argument)
}
