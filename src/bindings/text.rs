//! The loop over the cells of a text table.

use super::call::run;
use super::options::{Choice, choose};
use super::results::list_of;
use crate::error::Error;
use crate::runtime::memory::{self, Grow};
use crate::text::{self, Column, Columns, Line, Separator};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyList;

fn separator(name: &str) -> PyResult<Separator> {
    let found = choose("separator", name, &["\t", ";", ",", "|", " "], |&name| name)?;
    Ok(Separator(found.as_bytes()[0]))
}

#[pyfunction(signature = (field, /))]
pub fn parse_number(field: &str) -> Option<f64> {
    text::parse_number(field)
}

#[derive(IntoPyObject)]
pub struct Row<'py> {
    line: usize,
    fields: Bound<'py, PyList>,
    is_comment: bool,
}

#[pyfunction(signature = (text, /, *, separator, count))]
pub fn first_rows<'py>(
    py: Python<'py>,
    text: &str,
    separator: &str,
    count: usize,
) -> PyResult<Vec<Row<'py>>> {
    let separator = self::separator(separator)?;
    let split = |line: Line| {
        let (is_comment, mut fields) = (line.is_comment(), Vec::new());
        let line = Line { text: &line.text[usize::from(is_comment)..], ..line };
        let keep = |field: std::borrow::Cow<str>| fields.try_push(memory::owned(&field)?);
        match line.for_each_field(separator, keep) {
            Err(Error::Text { .. }) => fields = vec![memory::owned(line.text)?],
            outcome => outcome?,
        }
        Ok((line.number, fields, is_comment))
    };
    // Comments do not count, as some files open with pages of them.
    let mut seen = 0;
    let filled = text::joined_lines(text, 1, separator).filter(|line| !line.is_blank(separator));
    let wanted = filled.take_while(move |line| {
        seen += usize::from(!line.is_comment());
        seen <= count
    });
    let rows = wanted.map(|line| {
        let (line, fields, is_comment) = run(py, 0, None, || split(line))?;
        Ok(Row { line, fields: list_of(py, fields)?, is_comment })
    });
    rows.collect()
}

#[derive(IntoPyObject)]
pub struct Body<'py> {
    numbers: Bound<'py, PyArray1<f64>>,
    indices: Bound<'py, PyArray1<u32>>,
    names: Bound<'py, PyList>,
    codes: Bound<'py, PyArray1<u32>>,
    words: Bound<'py, PyList>,
    lines: Bound<'py, PyArray1<u32>>,
    has_gaps: bool,
    grouped_line: Option<usize>,
}

#[pyfunction(signature = (text, /, *, first_line, separator, layout))]
pub fn read_columns<'py>(
    py: Python<'py>,
    text: &str,
    first_line: usize,
    separator: &str,
    layout: Vec<Choice<Column>>,
) -> PyResult<Body<'py>> {
    let separator = self::separator(separator)?;
    let layout: Vec<_> = layout.iter().map(|column| column.0).collect();
    let skipped = text.split_inclusive('\n').take(first_line.saturating_sub(1));
    let body = &text[skipped.clone().map(str::len).sum()..];
    let columns = run(py, 2 * body.len(), None, || {
        Columns::read(body, skipped.count() + 1, separator, &layout)
    })?;
    Ok(Body {
        numbers: PyArray1::from_vec(py, columns.numbers),
        indices: PyArray1::from_vec(py, columns.names.indices),
        names: list_of(py, columns.names.distinct)?,
        codes: PyArray1::from_vec(py, columns.words.indices),
        words: list_of(py, columns.words.distinct)?,
        lines: PyArray1::from_vec(py, columns.lines),
        has_gaps: columns.has_gaps,
        grouped_line: columns.grouped_line,
    })
}
