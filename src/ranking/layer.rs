//! A truth, a matrix of scores and the candidates; and the one walk over the candidates' scores.

use super::candidates::Candidates;
use super::keys::{Keys, WEAKEST};
use crate::error::{Cell, Result};
use crate::graph::{Edge, Graph};
use crate::matrix::{Dense, Matrix, Number, with_view};
use crate::runtime::{memory::Room, parallel, simd::set_bits};

const TILE: usize = 64;
const PARALLEL_CELLS: usize = 60_000;

pub struct Layer<'a> {
    truth: &'a Graph,
    /// Of the truth's first nodes. Those of any others are left out.
    pub(super) scores: Matrix<'a>,
    candidates: Candidates<'a>,
    /// Whether the candidates are ordered pairs.
    pub(super) directed: bool,
    /// If one triangle of a dense matrix is all zeros: whether the other is the lower one.
    filled: Option<bool>,
}

/// Scores on their way to a visitor, which takes many at a time.
struct Batch<W> {
    space: W,
    cells: Vec<f64>,
    mirrors: Vec<f64>,
    singles: Vec<f64>,
}

impl<'a> Layer<'a> {
    /// With `directed` unset, pairs are unordered if every true edge is undirected.
    pub fn new(
        truth: &'a Graph,
        scores: Matrix<'a>,
        candidates: Candidates<'a>,
        directed: Option<bool>,
    ) -> Self {
        let directed = directed.unwrap_or_else(|| truth.has_edge(|edge| edge != Edge::UNDIRECTED));
        Self { truth, scores, candidates, directed, filled: None }
    }

    pub(super) fn count(&self) -> u64 {
        self.candidates.count(self.truth.size(), self.directed)
    }

    pub(super) fn look_for_triangle(&mut self, keys: Keys) {
        if let Matrix::Dense(dense) = self.scores
            && keys.of(0.0) != WEAKEST
        {
            let is_empty = |side: Dense| {
                (1..side.size()).all(|row| (0..row).all(|column| side.get(row, column) == 0.0))
            };
            let empty = [is_empty(dense), is_empty(dense.transposed())];
            self.filled = (empty[0] != empty[1]).then_some(empty[1]);
        }
    }

    /// `None` if it is left out.
    #[inline]
    fn score(&self, row: usize, column: usize) -> Option<f64> {
        let is_empty = row != column && self.filled == Some(row < column);
        match self.scores {
            _ if is_empty || row.max(column) >= self.scores.size() => None,
            Matrix::Dense(dense) => Some(dense.get(row, column)),
            Matrix::Sparse(sparse) => sparse.stored(row, column),
        }
    }

    /// Adds the keys of the true edges that are candidates.
    pub(super) fn add_positives(&self, keys: Keys, positives: &mut Vec<u64>) -> Result<()> {
        positives.make_room(self.truth.edge_bound() * 2 + self.truth.loops().len())?;
        let first = positives.len();
        // Each edge's place holds its two nodes, until the scores are read in a loop of their own.
        let is_any = matches!(self.candidates, Candidates::Block { rows: None, columns: None, .. });
        let mut add = |row: usize, column: usize| {
            if (is_any && row != column) || self.candidates.contain(row, column, self.directed) {
                positives.push((row as u64) << 32 | column as u64);
            }
        };
        if self.directed {
            self.truth.for_each_cell(add);
        } else {
            self.truth.loops().iter().for_each(|&node| add(node as usize, node as usize));
            self.truth.for_each_edge(|low, high, _| add(low, high));
        }
        match self.scores {
            Matrix::Dense(dense) if self.filled.is_none() && dense.size() == self.truth.size() => {
                with_view!(dense, |view| self.look_up(&mut positives[first..], |row, column| {
                    keys.of(view[[row, column]].value())
                }))
            }
            _ => self.look_up(&mut positives[first..], |row, column| {
                self.score(row, column).map_or(WEAKEST, |score| keys.of(score))
            }),
        }
        Ok(())
    }

    #[inline(always)]
    fn look_up(&self, cells: &mut [u64], key: impl Fn(usize, usize) -> u64) {
        for cell in cells {
            let (row, column) = ((*cell >> 32) as usize, *cell as u32 as usize);
            *cell = key(row, column).max(if self.directed { WEAKEST } else { key(column, row) });
        }
    }

    /// The first candidate's cell whose score `is_wanted`.
    pub(super) fn find(&self, is_wanted: impl Fn(f64) -> bool) -> Option<Cell> {
        let size = self.scores.size();
        (0..size * size).map(|at| (at / size, at % size)).find_map(|(row, column)| {
            let score = self.score(row, column).filter(|&score| is_wanted(score))?;
            self.candidates.contain(row, column, self.directed).then_some((row, column, score))
        })
    }

    /// Visits the scores of the candidates, but not those that are left out, in no stated order.
    /// The second slice is empty, or has the other cell of each unordered pair.
    pub(super) fn scan<W: Send>(
        &self,
        workspace: impl Fn() -> Result<W> + Sync,
        visit: impl Fn(&mut W, &[f64], &[f64]) -> Result<()> + Sync,
    ) -> Result<Vec<W>> {
        if let Matrix::Dense(dense) = self.scores
            && let Candidates::Block { rows, columns: None, diagonal } = self.candidates
            && self.directed
            && self.filled.is_none()
            && (rows.is_none() || !dense.is_column_major())
        {
            let dense = if dense.is_column_major() { dense.transposed() } else { dense };
            return scan_rows(dense, rows, diagonal, workspace, visit);
        }
        let start = || {
            let (cells, mirrors, singles) = Default::default();
            Ok(Batch { space: workspace()?, cells, mirrors, singles })
        };
        let flush = |batch: &mut Batch<W>| {
            for (cells, mirrors) in [(&batch.cells, &batch.mirrors[..]), (&batch.singles, &[])] {
                if !cells.is_empty() {
                    visit(&mut batch.space, cells, mirrors)?;
                }
            }
            batch.cells.clear();
            batch.mirrors.clear();
            batch.singles.clear();
            Ok(())
        };
        if let Matrix::Dense(dense) = self.scores
            && self.candidates.are_tiled()
        {
            let (size, blocks) = (dense.size(), dense.size().div_ceil(TILE));
            let buffer = || Ok((start()?, vec![0.0; 2 * size.min(TILE).pow(2)]));
            let parts = parallel::for_each_with(
                size * size > PARALLEL_CELLS,
                0..blocks,
                buffer,
                |space, down| {
                    for across in 0..blocks {
                        self.gather_tile(dense, [down, across], &mut space.1, &mut space.0);
                        flush(&mut space.0)?;
                    }
                    Ok(())
                },
            )?;
            return Ok(parts.into_iter().map(|(batch, _)| batch.space).collect());
        }
        let (mut batch, mut outcome) = (start()?, Ok(()));
        self.for_each_listed(&mut |cell, mirror| {
            match mirror {
                Some(mirror) => {
                    batch.cells.push(cell);
                    batch.mirrors.push(mirror);
                }
                None => batch.singles.push(cell),
            }
            if batch.cells.len() + batch.singles.len() == TILE * TILE {
                flush(&mut batch).unwrap_or_else(|error| outcome = Err(error));
            }
        });
        outcome.and(flush(&mut batch))?;
        Ok(vec![batch.space])
    }

    fn gather_tile<W>(
        &self,
        dense: Dense,
        [down, across]: [usize; 2],
        buffer: &mut [f64],
        batch: &mut Batch<W>,
    ) {
        // The walk follows the memory, or else keeps the filled triangle above the diagonal.
        let is_turned = self.filled.unwrap_or(dense.is_column_major());
        let (dense, size) = (if is_turned { dense.transposed() } else { dense }, dense.size());
        let is_upper = !self.directed || self.filled.is_some();
        if is_upper && across < down {
            return;
        }
        let tiles = self.candidates.tiles(size, down, across);
        let mut words = tiles[usize::from(is_turned)];
        for (line, word) in words.iter_mut().enumerate() {
            *word |= if self.directed { 0 } else { tiles[usize::from(!is_turned)][line] };
            *word &= if is_upper && down == across { u64::MAX << line } else { u64::MAX };
        }
        if words == [0; 64] {
            return;
        }
        let (corner, side) = ((TILE * down, TILE * across), size.min(TILE));
        let shape = (side.min(size - corner.0), side.min(size - corner.1));
        let has_mirrors = !self.directed && self.filled.is_none();
        let sides = [(dense, &mut batch.cells), (dense.transposed(), &mut batch.mirrors)];
        for (source, target) in sides.into_iter().take(1 + usize::from(has_mirrors)) {
            source.copy_block(corner, shape, buffer, side);
            target.reserve(side * side);
            for (line, &word) in buffer.chunks_exact(side).zip(&words[..shape.0]) {
                gather_line(line, word, target);
            }
        }
    }

    /// Goes by the sparse scores, or else by the candidates' edges.
    fn for_each_listed(&self, visit: &mut dyn FnMut(f64, Option<f64>)) {
        match (self.scores, &self.candidates) {
            (Matrix::Sparse(sparse), _) => {
                sparse.stored_cells().for_each(|(row, column, score)| {
                    let mirror = if self.directed { None } else { sparse.stored(column, row) };
                    if (row <= column || mirror.is_none())
                        && self.candidates.contain(row, column, self.directed)
                    {
                        visit(score, mirror);
                    }
                })
            }
            (_, Candidates::Edges(graph)) => graph.for_each_edge(|low, high, edge| {
                let is_wanted = if self.directed { edge.cells() } else { [true; 2] };
                let forth = is_wanted[0].then(|| self.score(low, high)).flatten();
                match (forth, is_wanted[1].then(|| self.score(high, low)).flatten()) {
                    (Some(cell), mirror @ Some(_)) if !self.directed => visit(cell, mirror),
                    (forth, back) => {
                        forth.into_iter().chain(back).for_each(|cell| visit(cell, None))
                    }
                }
            }),
            (_, Candidates::Block { .. }) => unreachable!("a block has tiles"),
        }
    }
}

/// `Layer::scan` of the ordered pairs from some `rows`, or from all, to every column.
fn scan_rows<W: Send>(
    dense: Dense,
    rows: Option<&[bool]>,
    diagonal: bool,
    workspace: impl Fn() -> Result<W> + Sync,
    visit: impl Fn(&mut W, &[f64], &[f64]) -> Result<()> + Sync,
) -> Result<Vec<W>> {
    // The cells and their keys stay in the first-level cache.
    const CELLS: usize = 1024;
    let (size, width) = (dense.size(), dense.size().clamp(1, CELLS));
    let height = if rows.is_some() { 1 } else { CELLS / width };
    let step = height * (8 * CELLS / (height * size).max(1)).max(1);
    let start = || Ok((workspace()?, vec![0.0; CELLS.min(size * size)]));
    let is_large = size * size > PARALLEL_CELLS;
    let parts = parallel::for_each_with(
        is_large,
        (0..size).step_by(step),
        start,
        |(space, cells), first| {
            let tops = (first..size.min(first + step)).step_by(height);
            for top in tops.filter(|&top| rows.is_none_or(|rows| rows[top])) {
                for left in (0..size).step_by(width) {
                    let (height, width) = (height.min(size - top), width.min(size - left));
                    dense.copy_block((top, left), (height, width), cells, width);
                    let mut length = height * width;
                    for node in (top.max(left)..(top + height).min(left + width))
                        .rev()
                        .filter(|_| !diagonal)
                    {
                        length -= 1;
                        cells[(node - top) * width + node - left] = cells[length];
                    }
                    visit(space, &cells[..length], &[])?;
                }
            }
            Ok(())
        },
    )?;
    Ok(parts.into_iter().map(|(space, _)| space).collect())
}

/// Adds the cells of `line` that `word` marks: a run at a time, if they are in one or two.
#[inline(always)]
fn gather_line(line: &[f64], mut word: u64, target: &mut Vec<f64>) {
    if (word & !(word << 1)).count_ones() > 2 {
        let start = target.len();
        target.resize(start + word.count_ones() as usize, 0.0);
        target[start..].iter_mut().zip(set_bits(word)).for_each(|(cell, at)| *cell = line[at]);
        return;
    }
    while word != 0 {
        let first = word.trailing_zeros() as usize;
        let end = first + (word >> first).trailing_ones() as usize;
        target.extend_from_slice(&line[first..end]);
        word &= u64::MAX << (end - 1) << 1;
    }
}
