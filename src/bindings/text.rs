//! The loop over the cells of a text table.

use super::call::{choose, run};
use crate::text::{self, Column, Columns, Line, Separator};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyList;

fn separator(name: &str) -> PyResult<Separator> {
    choose("separator", name, &[("\t", b'\t'), (";", b';'), (",", b','), ("|", b'|'), (" ", b' ')])
        .map(Separator)
}

#[pyfunction]
pub fn parse_number(field: &str) -> Option<f64> {
    text::parse_number(field)
}

#[pyfunction]
pub fn split_line(py: Python, text: &str, number: usize, separator: &str) -> PyResult<Vec<String>> {
    let separator = self::separator(separator)?;
    run(py, 0, None, || {
        crate::runtime::memory::require(64 * text.len(), "reading the file")?;
        let mut fields = Vec::new();
        let keep = |field: std::borrow::Cow<str>| {
            fields.push(field.into_owned());
            Ok(())
        };
        Line { number, text }.for_each_field(separator, keep).map(|()| fields)
    })
}

/// The numbers and the names' indices, row after row; the distinct names; each row's line.
type Body<'py> = (
    Bound<'py, PyArray1<f64>>,
    Bound<'py, PyArray1<u32>>,
    Bound<'py, PyList>,
    Bound<'py, PyArray1<u32>>,
);

/// Reads from line `first_line` on. `layout` has a letter for each column: n for a name, f for a
/// number, e for one that must be empty, and anything else to ignore it.
#[pyfunction]
pub fn read_columns<'py>(
    py: Python<'py>,
    text: &str,
    first_line: usize,
    separator: &str,
    layout: &str,
) -> PyResult<Body<'py>> {
    let separator = self::separator(separator)?;
    let column = |letter| match letter {
        b'n' => Column::Name,
        b'f' => Column::Number,
        b'e' => Column::Empty,
        _ => Column::Ignored,
    };
    let layout: Vec<_> = layout.bytes().map(column).collect();
    let skipped: Vec<_> =
        text.split_inclusive('\n').take(first_line.saturating_sub(1)).map(str::len).collect();
    let body = &text[skipped.iter().sum()..];
    let columns = run(py, 2 * body.len(), None, || {
        Columns::read(body, skipped.len() + 1, separator, &layout)
    })?;
    let names = PyList::new(py, columns.names.distinct)?;
    Ok((
        PyArray1::from_vec(py, columns.numbers),
        PyArray1::from_vec(py, columns.names.indices),
        names,
        PyArray1::from_vec(py, columns.lines),
    ))
}
