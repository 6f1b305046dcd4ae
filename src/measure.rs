//! How a family declares a measure, and the rows that measures are written to. Python builds its
//! options, results, tables and command from these declarations.

use crate::error::{Error, Result};
use crate::runtime::{
    memory::{self, Grow},
    parallel,
};

#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Shape {
    Count,
    Real,
    Flag,
    /// An index into these.
    Word(&'static [&'static str]),
    /// A count and its share of all there could be. Both are reals, so that they can be NaN.
    Distance,
    /// Four counts. A table prints these of their rates.
    Confusion(&'static [&'static str]),
    /// Three counts, where there is no set of candidates to give true negatives.
    Matches,
}

/// Which values of a measure are the good ones.
#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Better {
    Lower,
    Higher,
    Neither,
}

impl Shape {
    /// A column's name is the measure's, then an underscore and its part, if it has one.
    pub fn parts(self) -> &'static [&'static str] {
        match self {
            Self::Distance => &["", "fraction"],
            Self::Confusion(_) => &["tp", "tn", "fp", "fn"],
            Self::Matches => &["tp", "fp", "fn"],
            _ => &[""],
        }
    }

    /// Whether its cells hold the bits of floats.
    pub fn is_real(self) -> bool {
        matches!(self, Self::Real | Self::Distance)
    }
}

/// `how` is the family's own way to say what the measure needs and how it is computed.
#[derive(Clone, Copy)]
pub struct Measure<How = ()> {
    pub name: &'static str,
    pub shape: Shape,
    pub how: How,
    pub better: Better,
    /// Whether it counts the ends of edges, which come in pairs, so that no law of chance holds.
    pub is_of_ends: bool,
}

impl<How> Measure<How> {
    /// A loss, unless it is told what is `better`.
    pub const fn new(name: &'static str, shape: Shape, how: How) -> Self {
        Self { name, shape, how, better: Better::Lower, is_of_ends: false }
    }

    pub const fn better(mut self, better: Better) -> Self {
        self.better = better;
        self
    }

    pub const fn of_ends(mut self) -> Self {
        self.is_of_ends = true;
        self
    }

    pub fn heading(&self) -> Measure {
        Measure { is_of_ends: self.is_of_ends, ..Measure::new(self.name, self.shape, ()) }
    }

    pub fn width(&self) -> usize {
        self.shape.parts().len()
    }
}

pub enum Value {
    Whole(u64),
    Real(f64),
    /// With the reason why it is infinite or NaN.
    Noted(f64, &'static str),
    Counts([u64; 4]),
}

/// Why a measure of one row has no ordinary value.
pub enum Note {
    Text(&'static str),
    Error(Error),
}

/// The cells of one row, which its measures fill in order.
pub struct Row<'a> {
    cells: &'a mut [u64],
    notes: &'a mut Vec<(usize, &'static str, Note)>,
    index: usize,
}

impl<'a> Row<'a> {
    /// The next `width` cells, which start as zeros.
    #[inline(always)]
    pub fn next(&mut self, width: usize) -> &'a mut [u64] {
        self.cells.split_off_mut(..width).expect("a row has room for its measures")
    }

    pub fn push_real(&mut self, value: f64) {
        self.next(1)[0] = value.to_bits();
    }

    pub fn push(&mut self, measure: &'static str, value: Value) {
        match value {
            Value::Whole(count) => self.next(1)[0] = count,
            Value::Real(value) => self.push_real(value),
            Value::Counts(counts) => self.next(4).copy_from_slice(&counts),
            Value::Noted(value, reason) => {
                self.push_real(value);
                self.note(measure, Note::Text(reason));
            }
        }
    }

    pub fn note(&mut self, measure: &'static str, note: Note) {
        self.notes.push((self.index, measure, note));
    }
}

pub struct Rows {
    pub measures: Vec<Measure>,
    /// Row after row.
    pub cells: Vec<u64>,
    pub notes: Vec<(usize, &'static str, Note)>,
    /// The rows that could not be scored. Their cells mean nothing.
    pub failures: Vec<(usize, Error)>,
}

impl Rows {
    pub fn new(measures: Vec<Measure>, count: usize) -> Result<Self> {
        let width: usize = measures.iter().map(Measure::width).sum();
        let cells = memory::zeros(count.saturating_mul(width))?;
        Ok(Self { measures, cells, notes: Vec::new(), failures: Vec::new() })
    }

    pub fn one(measures: Vec<Measure>, score: impl FnOnce(Row) -> Result<()>) -> Result<Self> {
        let mut rows = Self::new(measures, 1)?;
        score(Row { cells: &mut rows.cells, notes: &mut rows.notes, index: 0 }).map(|()| rows)
    }

    pub fn width(&self) -> usize {
        self.measures.iter().map(Measure::width).sum()
    }

    /// Scores the rows in `range`, `step` to a task. Only an interrupt stops the other rows.
    pub fn fill(
        &mut self,
        range: std::ops::Range<usize>,
        in_parallel: bool,
        step: usize,
        score: impl Fn(usize, Row) -> Result<()> + Sync,
    ) -> Result<()> {
        let width = self.width().max(1);
        let cells = &mut self.cells[range.start * width..range.end * width];
        let tasks = cells.chunks_mut(step * width).zip(range.step_by(step));
        let parts = parallel::map(in_parallel, tasks, |(cells, first)| {
            let (mut notes, mut failures) = (Vec::new(), Vec::new());
            for (cells, index) in cells.chunks_exact_mut(width).zip(first..) {
                match score(index, Row { cells, notes: &mut notes, index }) {
                    Err(Error::Interrupted) => return Err(Error::Interrupted),
                    outcome => failures.extend(outcome.err().map(|error| (index, error))),
                }
            }
            Ok((notes, failures))
        })?;
        for (notes, failures) in parts {
            self.notes.try_extend(notes)?;
            self.failures.try_extend(failures)?;
        }
        Ok(())
    }
}
