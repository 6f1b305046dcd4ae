//! Numbering Python's own objects, which takes several times as long in Python.

use super::call::to_python;
use super::results::named;
use crate::runtime::memory::Grow;
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use pyo3::{ffi, intern};

type Indices<'py> = Bound<'py, PyArray1<u32>>;

/// An item that `index` lacks gets the next number.
fn number_of(item: &Bound<PyAny>, index: &Bound<PyDict>) -> PyResult<u32> {
    if let Some(number) = index.get_item(item)? {
        return number.extract();
    }
    let number = index.len();
    // SAFETY: the call returns a new reference, or null. PyO3's own conversion would then panic.
    let value = unsafe { Bound::from_owned_ptr_or_err(item.py(), ffi::PyLong_FromSize_t(number)) };
    index.set_item(item, value?).map(|()| number as u32)
}

fn push(py: Python, numbers: &mut Vec<u32>, number: u32) -> PyResult<()> {
    numbers.try_push(number).map_err(|error| to_python(py, error, None))
}

#[pyfunction(signature = (items, index, /))]
pub fn number_items<'py>(
    items: &Bound<'py, PyAny>,
    index: &Bound<PyDict>,
) -> PyResult<Indices<'py>> {
    let (py, mut numbers) = (items.py(), Vec::new());
    items.try_iter()?.try_for_each(|item| push(py, &mut numbers, number_of(&item?, index)?))?;
    Ok(PyArray1::from_vec(py, numbers))
}

#[pyfunction(signature = (keys, index, /))]
pub fn number_parts<'py>(
    keys: &Bound<'py, PyTuple>,
    index: &Bound<PyDict>,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, mut numbers, mut lengths) = (keys.py(), Vec::new(), Vec::new());
    // A part is often the very object that the key before had in its place. `keys` keeps it alive.
    let mut recent = [(std::ptr::null_mut(), 0); 8];
    for key in keys.iter_borrowed() {
        let start = numbers.len();
        match key.cast::<PyTuple>() {
            Ok(parts) if !parts.is_empty() => {
                for (at, part) in parts.iter_borrowed().enumerate() {
                    if recent[at % 8].0 != part.as_ptr() {
                        recent[at % 8] = (part.as_ptr(), number_of(&part, index)?);
                    }
                    push(py, &mut numbers, recent[at % 8].1)?;
                }
            }
            _ => push(py, &mut numbers, number_of(&key, index)?)?,
        }
        push(py, &mut lengths, (numbers.len() - start) as u32)?;
    }
    named(
        py,
        [("numbers", numbers), ("lengths", lengths)]
            .map(|(name, own)| (name, PyArray1::from_vec(py, own))),
    )
}

#[pyfunction(signature = (adjacency, index, /))]
pub fn plain_adjacency<'py>(
    adjacency: &Bound<'py, PyDict>,
    index: &Bound<PyDict>,
) -> PyResult<Option<Bound<'py, PyDict>>> {
    let (py, mut tails, mut heads) = (adjacency.py(), Vec::new(), Vec::new());
    adjacency.iter().try_for_each(|(node, _)| number_of(&node, index).map(drop))?;
    for (tail, (_, near)) in adjacency.iter().enumerate() {
        let Ok(near) = near.cast_exact::<PyDict>() else { return Ok(None) };
        for (head, attributes) in near {
            let Ok(attributes) = attributes.cast_exact::<PyDict>() else { return Ok(None) };
            let count = attributes.len();
            if count > 1 || (count == 1 && !attributes.contains(intern!(py, "weight"))?) {
                return Ok(None);
            }
            push(py, &mut tails, tail as u32)?;
            push(py, &mut heads, number_of(&head, index)?)?;
        }
    }
    let ends = [("tails", tails), ("heads", heads)];
    named(py, ends.map(|(name, own)| (name, PyArray1::from_vec(py, own)))).map(Some)
}
