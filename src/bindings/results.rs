//! Declarations and results cross into Python by name.

use super::call::{Labels, describe, to_python};
use crate::measure::{Measure, Note, Rows, Shape};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

#[derive(IntoPyObject)]
pub struct Declared {
    name: &'static str,
    shape: &'static str,
    better: &'static str,
    columns: Vec<String>,
    words: &'static [&'static str],
    shown_rates: &'static [&'static str],
}

pub fn declared<How>(family: &[Measure<How>]) -> Vec<Declared> {
    let declare = |measure: &Measure<How>| Declared {
        name: measure.name,
        shape: measure.shape.into(),
        better: measure.better.into(),
        columns: columns(&measure.heading()).collect(),
        words: if let Shape::Word(words) = measure.shape { words } else { &[] },
        shown_rates: if let Shape::Confusion(rates) = measure.shape { rates } else { &[] },
    };
    family.iter().map(declare).collect()
}

fn columns(measure: &Measure) -> impl Iterator<Item = String> {
    let join = |part| format!("{}_{part}", measure.name).trim_end_matches('_').to_owned();
    measure.shape.parts().iter().map(join)
}

/// Making a Python string for each key would take longer than scoring a small graph.
fn interned<'py>(py: Python<'py>, name: &'static str) -> Bound<'py, PyString> {
    thread_local! {
        static KNOWN: RefCell<FxHashMap<&'static str, Py<PyString>>> = RefCell::default();
    }
    KNOWN.with_borrow_mut(|known| {
        known.entry(name).or_insert_with(|| PyString::intern(py, name).unbind()).bind(py).clone()
    })
}

pub fn named<'py, T: IntoPyObject<'py>>(
    py: Python<'py>,
    items: impl IntoIterator<Item = (&'static str, T)>,
) -> PyResult<Bound<'py, PyDict>> {
    let dict = PyDict::new(py);
    items.into_iter().try_for_each(|(name, item)| dict.set_item(interned(py, name), item))?;
    Ok(dict)
}

fn text(note: &Note, labels: Labels) -> String {
    match note {
        Note::Text(text) => text.to_string(),
        Note::Error(error) => describe(error, labels).concat(),
    }
}

/// The only row, as a value for each measure, and `"notes"` if it has any.
pub fn record<'py>(py: Python<'py>, rows: &Rows) -> PyResult<Bound<'py, PyDict>> {
    let (record, mut rest) = (PyDict::new(py), &rows.cells[..]);
    for measure in &rows.measures {
        let cells = rest.split_off(..measure.width()).expect("a cell for each column");
        let value = match measure.shape {
            Shape::Count => cells[0].into_bound_py_any(py)?,
            Shape::Real | Shape::Distance => f64::from_bits(cells[0]).into_bound_py_any(py)?,
            Shape::Flag => (cells[0] != 0).into_bound_py_any(py)?,
            Shape::Word(words) => interned(py, words[cells[0] as usize]).into_any(),
            Shape::Confusion(_) | Shape::Matches => {
                named(py, measure.shape.parts().iter().copied().zip(cells))?.into_any()
            }
        };
        record.set_item(interned(py, measure.name), value)?;
    }
    if !rows.notes.is_empty() {
        let notes = rows.notes.iter().map(|(_, name, note)| (*name, text(note, None)));
        record.set_item("notes", named(py, notes)?)?;
    }
    Ok(record)
}

#[derive(IntoPyObject)]
pub struct Batch<'py> {
    columns: Bound<'py, PyDict>,
    notes: Vec<(usize, Bound<'py, PyString>, String)>,
    failures: Vec<(usize, PyErr)>,
}

impl<'py> Batch<'py> {
    /// `refused` has the rows whose arguments could not even be held. `labels` has each row's, or
    /// one for all.
    pub fn new(
        py: Python<'py>,
        rows: Rows,
        mut refused: Vec<(usize, PyErr)>,
        labels: &[Option<Bound<'py, PyAny>>],
    ) -> PyResult<Self> {
        let labels_of = |row: usize| labels.get(row).or(labels.first()).and_then(Option::as_ref);
        let (by_name, width) = (PyDict::new(py), rows.width().max(1));
        let names = rows
            .measures
            .iter()
            .flat_map(|measure| columns(measure).map(|name| (name, measure.shape.is_real())));
        let shape = [rows.cells.len() / width, width];
        let cells = PyArray1::from_vec(py, rows.cells).reshape(shape)?.transpose()?;
        for (at, (name, is_real)) in names.enumerate() {
            let dtype = if is_real { "f8" } else { "i8" };
            by_name.set_item(name, cells.get_item(at)?.call_method1("view", (dtype,))?)?;
        }
        let failures = rows.failures.into_iter();
        refused.extend(failures.map(|(row, error)| (row, to_python(py, error, labels_of(row)))));
        refused.sort_by_key(|&(row, _)| row);
        let notes = rows.notes.iter();
        let notes =
            notes.map(|(row, name, note)| (*row, interned(py, name), text(note, labels_of(*row))));
        Ok(Self { columns: by_name, notes: notes.collect(), failures: refused })
    }
}

/// Holds what it can of each row's arguments, and adds the other rows to `refused`.
pub fn hold_each<T>(
    attempts: impl Iterator<Item = PyResult<T>>,
    refused: &mut Vec<(usize, PyErr)>,
) -> Vec<Option<T>> {
    let keep =
        |(row, attempt): (_, PyResult<T>)| attempt.map_err(|error| refused.push((row, error))).ok();
    attempts.enumerate().map(keep).collect()
}
