//! The loop over the cells of a text table.

use super::call::run;
use super::options::{Choice, choose};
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
pub struct Row {
    line: usize,
    fields: Vec<String>,
    is_comment: bool,
}

#[pyfunction(signature = (text, /, *, separator, count))]
pub fn first_rows(py: Python, text: &str, separator: &str, count: usize) -> PyResult<Vec<Row>> {
    let separator = self::separator(separator)?;
    let split = |line: Line| {
        let (is_comment, mut fields) = (line.is_comment(), Vec::new());
        let line = Line { text: &line.text[usize::from(is_comment)..], ..line };
        let keep = |field: std::borrow::Cow<str>| {
            fields.push(field.into_owned());
            Ok(())
        };
        if line.for_each_field(separator, keep).is_err() {
            fields = vec![line.text.into()];
        }
        Ok(Row { line: line.number, fields, is_comment })
    };
    // Comments do not count, as some files open with pages of them.
    let mut seen = 0;
    let filled = text::joined_lines(text, 1, separator).filter(|line| !line.is_blank(separator));
    let wanted = filled.take_while(move |line| {
        seen += usize::from(!line.is_comment());
        seen <= count
    });
    run(py, 0, None, || wanted.map(split).collect())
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
    let skipped: Vec<_> =
        text.split_inclusive('\n').take(first_line.saturating_sub(1)).map(str::len).collect();
    let body = &text[skipped.iter().sum()..];
    let columns = run(py, 2 * body.len(), None, || {
        Columns::read(body, skipped.len() + 1, separator, &layout)
    })?;
    Ok(Body {
        numbers: PyArray1::from_vec(py, columns.numbers),
        indices: PyArray1::from_vec(py, columns.names.indices),
        names: PyList::new(py, columns.names.distinct)?,
        codes: PyArray1::from_vec(py, columns.words.indices),
        words: PyList::new(py, columns.words.distinct)?,
        lines: PyArray1::from_vec(py, columns.lines),
        has_gaps: columns.has_gaps,
        grouped_line: columns.grouped_line,
    })
}
