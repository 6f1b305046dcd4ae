//! The loop over the cells of a text table.

use super::call::run;
use super::options::{Choice, choose};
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

#[pyfunction(signature = (text, /, *, number, separator))]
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

#[derive(IntoPyObject)]
pub struct Body<'py> {
    numbers: Bound<'py, PyArray1<f64>>,
    indices: Bound<'py, PyArray1<u32>>,
    names: Bound<'py, PyList>,
    lines: Bound<'py, PyArray1<u32>>,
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
        lines: PyArray1::from_vec(py, columns.lines),
    })
}
