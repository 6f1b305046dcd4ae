//! An owned sparse matrix by rows, and the checks that make one from a user's index arrays.

use super::{Dense, Lists, MAX_NODES, Packed};
use crate::error::{Fault, Result, check_limit};
use crate::runtime::memory::{self, Grow};

/// SciPy's names. For `Csr` and `Csc` the major indices are `indptr`; for `Coo`, the rows.
#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Layout {
    Coo,
    Csr,
    Csc,
}

/// Invariant: each row's columns ascend, and every value is finite and not zero.
pub struct Sparse {
    pub rows: Lists<(u32, f64)>,
    /// Whether the values were float32, or narrower.
    pub is_single: bool,
    /// Whether they were integers.
    pub is_exact: bool,
    /// The cells that were stored as 0, ascending. Only a ranking tells them from the rest.
    pub zeros: Vec<(u32, u32)>,
}

impl Sparse {
    pub fn of(rows: Lists<(u32, f64)>) -> Self {
        Self { rows, is_single: false, is_exact: false, zeros: Vec::new() }
    }

    pub fn new(
        size: usize,
        layout: Layout,
        [major, minor]: [&[i64]; 2],
        values: &[f64],
        argument: &str,
    ) -> Result<Self> {
        if layout == Layout::Coo {
            return Self::from_entries(size, major, minor, values, argument);
        }
        let major = &Self::expand_starts(size, major, minor.len().min(values.len()), argument)?[..];
        let (minor, values) = (&minor[..major.len()], &values[..major.len()]);
        let (rows, columns) = if layout == Layout::Csc { (minor, major) } else { (major, minor) };
        Self::from_entries(size, rows, columns, values, argument)
    }

    /// From one row, column and value for each entry. Duplicates add up, as in SciPy.
    pub fn from_entries(
        size: usize,
        rows: &[i64],
        columns: &[i64],
        values: &[f64],
        argument: &str,
    ) -> Result<Self> {
        check_limit(|| format!("the number of nodes in {argument}"), size, MAX_NODES)?;
        let broken = |problem| Err(Fault::BrokenSparse(problem).of(argument));
        if rows.len() != values.len() || columns.len() != values.len() {
            return broken("its index arrays and its values differ in length".into());
        }
        if let Some(index) = rows.iter().chain(columns).find(|&&index| index as u64 >= size as u64)
        {
            return broken(format!("the index {index} is out of range for {size} nodes"));
        }
        let entries = rows.iter().zip(columns).zip(values);
        let mut rows = Lists::group(
            size,
            entries.map(|((&row, &column), &value)| (row as u32, (column as u32, value))),
        )?;
        let stored_zeros = values.iter().filter(|&&value| value == 0.0).count();
        let mut zeros = memory::with_room(stored_zeros)?;
        rows.merge_runs(
            |&(column, _)| column,
            |row, run| {
                let (column, value) = (run[0].0, run.iter().map(|&(_, value)| value).sum::<f64>());
                if !value.is_finite() {
                    return Err(Fault::NotFinite((row, column as usize, value)).of(argument));
                }
                if value == 0.0 {
                    zeros.try_push((row as u32, column))?;
                }
                Ok((value != 0.0).then_some((column, value)))
            },
        )?;
        Ok(Self { zeros, ..Self::of(rows) })
    }

    /// The line of each entry of a CSR or CSC matrix, from its `indptr`.
    fn expand_starts(
        size: usize,
        starts: &[i64],
        stored: usize,
        argument: &str,
    ) -> Result<Vec<i64>> {
        let valid = starts.len().checked_sub(1) == Some(size)
            && starts[0] == 0
            && starts.is_sorted()
            && starts[size] as u64 <= stored as u64;
        if !valid {
            let problem = "indptr must have one entry more than the size, and rise from 0 to at most the number of values";
            return Err(Fault::BrokenSparse(problem.into()).of(argument));
        }
        let mut lines: Vec<i64> = memory::zeros(starts[size] as usize)?;
        // Marking where each line starts and adding up takes no branch that depends on the data.
        for &start in &starts[1..] {
            if let Some(first) = lines.get_mut(start as usize) {
                *first += 1;
            }
        }
        let mut line = 0;
        for entry in &mut lines {
            line += *entry;
            *entry = line;
        }
        Ok(lines)
    }

    /// The cells of `dense` that `nonzero` marks.
    pub fn gather(dense: &Dense, nonzero: &Packed) -> Result<Self> {
        let mut entries = memory::with_room(nonzero.count)?;
        nonzero.bits.for_each(|row, column| {
            entries.push((row as u32, (column as u32, dense.get(row, column))))
        });
        let rows = Lists::group(dense.size(), entries.iter().copied())?;
        let is_exact = !matches!(dense, Dense::F32(_) | Dense::F64(_));
        Ok(Self { is_single: matches!(dense, Dense::F32(_)), is_exact, ..Self::of(rows) })
    }

    pub fn size(&self) -> usize {
        self.rows.size()
    }

    pub fn count(&self) -> usize {
        self.rows.items().len()
    }

    pub fn get(&self, row: usize, column: usize) -> f64 {
        let row = self.rows.of(row);
        row.binary_search_by_key(&column, |&(column, _)| column as usize)
            .map_or(0.0, |at| row[at].1)
    }

    /// Row, column and value of each entry, by rows.
    pub fn cells(&self) -> impl Iterator<Item = (usize, usize, f64)> + Clone {
        self.rows.keyed().map(|(row, (column, value))| (row as usize, column as usize, value))
    }

    /// The value of a cell that was stored, even as 0.
    pub fn stored(&self, row: usize, column: usize) -> Option<f64> {
        let is_zero = || self.zeros.binary_search(&(row as u32, column as u32)).is_ok();
        Some(self.get(row, column)).filter(|&value| value != 0.0 || is_zero())
    }

    /// The `cells`, and then the stored zeros.
    pub fn stored_cells(&self) -> impl Iterator<Item = (usize, usize, f64)> + Clone {
        self.cells()
            .chain(self.zeros.iter().map(|&(row, column)| (row as usize, column as usize, 0.0)))
    }

    pub fn transposed(&self) -> Result<Self> {
        let entries = self.rows.keyed().map(|(row, (column, value))| (column, (row, value)));
        Lists::group(self.size(), entries).map(Self::of)
    }

    /// Visits each column where either matrix has a value in `row`, with the two values.
    #[inline(always)]
    pub fn merge_row(&self, other: &Self, row: usize, mut visit: impl FnMut(u32, [f64; 2])) {
        let mut rests = [self.rows.of(row), other.rows.of(row)];
        while let Some(column) = rests.iter().filter_map(|rest| Some(rest.first()?.0)).min() {
            let take = |rest: &mut &[(u32, f64)]| match rest {
                [(first, value), tail @ ..] if *first == column => {
                    let value = *value;
                    *rest = tail;
                    value
                }
                _ => 0.0,
            };
            visit(column, [take(&mut rests[0]), take(&mut rests[1])]);
        }
    }

    /// `join` of the two values at each cell where either matrix has one.
    pub fn combine(&self, other: &Self, join: impl Fn(f64, f64) -> f64) -> Result<Self> {
        let mut rows = Lists::with_capacity(self.size(), self.count() + other.count())?;
        for row in 0..self.size() {
            self.merge_row(other, row, |column, [left, right]| {
                let value = join(left, right);
                if value != 0.0 {
                    rows.push((column, value));
                }
            });
            rows.close();
        }
        Ok(Self::of(rows))
    }

    /// Whether `other` has a value wherever this does.
    pub fn is_within(&self, other: &Self) -> bool {
        (0..self.size()).all(|row| {
            let mut theirs = other.rows.of(row).iter();
            self.rows.of(row).iter().all(|own| theirs.any(|entry| entry.0 == own.0))
        })
    }

    /// With the rows that are not `kept` emptied, and the values of the others changed.
    pub fn filtered(
        &self,
        kept: impl Fn(usize) -> bool,
        change: impl Fn(f64) -> f64,
    ) -> Result<Self> {
        let mut rows = Lists::with_capacity(self.size(), self.count())?;
        for row in 0..self.size() {
            let entries = if kept(row) { self.rows.of(row) } else { &[] };
            entries.iter().for_each(|&(column, value)| rows.push((column, change(value))));
            rows.close();
        }
        Ok(Self::of(rows))
    }

    /// Only the rows that are `kept`, so that it is no longer square.
    pub fn selected(&self, kept: impl Fn(usize) -> bool) -> Result<Self> {
        let mut rows = Lists::with_capacity(0, 0)?;
        for row in (0..self.size()).filter(|&row| kept(row)) {
            rows.add(self.rows.of(row).iter().copied())?;
        }
        Ok(Self::of(rows))
    }
}
