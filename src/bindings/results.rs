//! Declarations and results cross into Python by name.

use super::call::{Labels, describe, to_python};
use crate::measure::{Measure, Note, Rows, Shape};
use crate::runtime::memory;
use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyType};
use pyo3::{ffi, sync::PyOnceLock};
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
        static KNOWN: RefCell<FxHashMap<(*const u8, usize), Py<PyString>>> = RefCell::default();
    }
    KNOWN.with_borrow_mut(|known| {
        known
            .entry((name.as_ptr(), name.len()))
            .or_insert_with(|| PyString::intern(py, name).unbind())
            .bind(py)
            .clone()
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

pub fn array_of<T: Element>(
    py: Python<'_>,
    items: impl IntoIterator<Item = T>,
) -> PyResult<Bound<'_, PyArray1<T>>> {
    let items = memory::collect(items).map_err(|error| to_python(py, error, None))?;
    Ok(PyArray1::from_vec(py, items))
}

/// PyO3's own conversion panics if memory runs out.
pub fn list_of<'py>(
    py: Python<'py>,
    texts: impl IntoIterator<Item = impl AsRef<str>>,
) -> PyResult<Bound<'py, PyList>> {
    let list = PyList::empty(py);
    let mut texts = texts.into_iter();
    texts.try_for_each(|text| list.append(PyString::from_bytes(py, text.as_ref().as_bytes())?))?;
    Ok(list)
}

fn text(note: &Note, labels: Labels) -> String {
    match note {
        Note::Text(text) => text.to_string(),
        Note::Error(error) => describe(error, labels).concat(),
    }
}

/// An instance of a plain class with these attributes, as `build` in `_measures/results.py` makes.
pub fn instance<'py>(
    class: &Bound<'py, PyType>,
    fields: &Bound<'py, PyDict>,
) -> PyResult<Bound<'py, PyAny>> {
    // SAFETY: both pointers are live. The class is one of ours, whose instances have only a dict.
    unsafe {
        let made = ffi::PyType_GenericAlloc(class.as_type_ptr(), 0);
        let made = Bound::from_owned_ptr_or_err(class.py(), made)?;
        match ffi::PyObject_GenericSetDict(made.as_ptr(), fields.as_ptr(), std::ptr::null_mut()) {
            0 => Ok(made),
            _ => Err(PyErr::fetch(class.py())),
        }
    }
}

/// The only row, as a value for each measure, and `"notes"` if it has any.
pub fn record<'py>(py: Python<'py>, rows: &Rows) -> PyResult<Bound<'py, PyDict>> {
    static CONFUSION: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    static MATCHES: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    const HOME: &str = "graphscore._measures.confusion";
    let (record, mut rest) = (PyDict::new(py), &rows.cells[..]);
    for measure in &rows.measures {
        let cells = rest.split_off(..measure.width()).expect("a cell for each column");
        let counts = || named(py, measure.shape.parts().iter().copied().zip(cells));
        let value = match measure.shape {
            Shape::Count => cells[0].into_bound_py_any(py)?,
            Shape::Real | Shape::Distance => f64::from_bits(cells[0]).into_bound_py_any(py)?,
            Shape::Flag => (cells[0] != 0).into_bound_py_any(py)?,
            Shape::Word(words) => interned(py, words[cells[0] as usize]).into_any(),
            Shape::Matches => instance(MATCHES.import(py, HOME, "Matches")?, &counts()?)?,
            Shape::Confusion(_) => {
                let fields = counts()?;
                if measure.is_of_ends {
                    fields.set_item(pyo3::intern!(py, "_is_tied"), true)?;
                }
                instance(CONFUSION.import(py, HOME, "Confusion")?, &fields)?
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
    counts: Bound<'py, PyAny>,
    reals: Bound<'py, PyAny>,
    noted_rows: Bound<'py, PyAny>,
    noted_measures: Bound<'py, PyList>,
    reasons: Bound<'py, PyList>,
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
        let (width, cells) = (rows.width().max(1), &rows.cells);
        let are_real = rows.measures.iter().flat_map(|own| vec![own.shape.is_real(); own.width()]);
        let (reals, counts): (Vec<_>, Vec<_>) = are_real.enumerate().partition(|&(_, is)| is);
        let largest =
            |&(at, _): &(usize, bool)| cells.iter().skip(at).step_by(width).fold(0, |a, &b| a | b);
        // Small graphs have small counts, so a long batch takes far less than its columns do.
        let counts = match counts.iter().map(largest).max().unwrap_or(0) {
            ..=0xFFFF => columns_of(py, cells, width, &counts, |cell| cell as u16)?,
            0x1_0000..=0xFFFF_FFFF => columns_of(py, cells, width, &counts, |cell| cell as u32)?,
            _ => columns_of(py, cells, width, &counts, |cell| cell)?,
        };
        let reals = columns_of(py, cells, width, &reals, f64::from_bits)?;
        let failures = rows.failures.into_iter();
        refused.extend(failures.map(|(row, error)| (row, to_python(py, error, labels_of(row)))));
        refused.sort_by_key(|&(row, _)| row);
        let (notes, noted_measures) = (rows.notes.iter(), PyList::empty(py));
        notes.clone().try_for_each(|(_, name, _)| noted_measures.append(interned(py, name)))?;
        Ok(Self {
            counts,
            reals,
            noted_rows: list_of_numbers(py, notes.clone().map(|note| note.0))?,
            noted_measures,
            reasons: list_of(py, notes.map(|(row, _, note)| text(note, labels_of(*row))))?,
            failures: refused,
        })
    }

    /// From `width` columns, one after another.
    pub fn of_counts(py: Python<'py>, columns: Vec<u16>, width: usize) -> PyResult<Self> {
        let (shape, none) = ([width, columns.len() / width], PyList::empty(py));
        Ok(Self {
            counts: PyArray1::from_vec(py, columns).reshape(shape)?.into_any(),
            reals: none.clone().into_any(),
            noted_rows: none.clone().into_any(),
            noted_measures: none.clone(),
            reasons: none,
            failures: Vec::new(),
        })
    }
}

fn list_of_numbers(
    py: Python<'_>,
    numbers: impl Iterator<Item = usize>,
) -> PyResult<Bound<'_, PyAny>> {
    array_of(py, numbers)?.call_method0(pyo3::intern!(py, "tolist"))
}

/// The `chosen` columns of rows of `width` cells, each as a row of the array.
fn columns_of<'py, T: Element>(
    py: Python<'py>,
    cells: &[u64],
    width: usize,
    chosen: &[(usize, bool)],
    convert: impl Fn(u64) -> T,
) -> PyResult<Bound<'py, PyAny>> {
    let shape = [chosen.len(), cells.len() / width];
    let mut columns =
        memory::with_room(shape[0] * shape[1]).map_err(|error| to_python(py, error, None))?;
    for &(at, _) in chosen {
        columns.extend(cells.chunks_exact(width).map(|row| convert(row[at])));
    }
    Ok(PyArray1::from_vec(py, columns).reshape(shape)?.into_any())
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
