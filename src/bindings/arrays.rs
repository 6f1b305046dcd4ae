//! Borrowing NumPy arrays as views, and copying sparse matrices in.
//!
//! The views are made here rather than by rust-numpy, whose own would misread unaligned data and
//! odd bool bytes. As in NumPy, an array that another thread writes to gives a meaningless answer.

use super::call::{Labels, run, to_python};
use super::options::Choice;
use super::results::array_of;
use crate::error::check_limit;
use crate::matrix::{self, Dense, Layout, MAX_DENSE_NODES, Matrix};
use crate::runtime::memory;
use ndarray::{ArrayView2, Axis, ShapeBuilder};
use numpy::{
    PyArray1, PyArrayDescr, PyArrayDescrMethods, PyArrayMethods, PyReadonlyArray1, PyUntypedArray,
    PyUntypedArrayMethods,
};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pyclass::boolean_struct::True;
use pyo3::types::{PyBool, PyFloat, PyInt, PyList};
use pyo3::{PyClass, ffi};

#[pyclass(frozen, module = "graphscore._core")]
pub struct Sparse(pub matrix::Sparse);

#[derive(IntoPyObject)]
struct Entries<'py> {
    rows: Bound<'py, PyArray1<i64>>,
    columns: Bound<'py, PyArray1<i64>>,
    values: Bound<'py, PyArray1<f64>>,
}

#[pymethods]
impl Sparse {
    #[new]
    #[expect(clippy::too_many_arguments, reason = "they are keywords")]
    #[pyo3(signature = (*, size, layout, major, minor, values, is_single, is_exact, argument, labels))]
    fn new(
        size: usize,
        layout: Choice<Layout>,
        major: PyReadonlyArray1<i64>,
        minor: PyReadonlyArray1<i64>,
        values: PyReadonlyArray1<f64>,
        is_single: bool,
        is_exact: bool,
        argument: &str,
        labels: Labels,
    ) -> PyResult<Self> {
        let (py, indices) = (values.py(), [major.as_slice()?, minor.as_slice()?]);
        let values = values.as_slice()?;
        run(py, size.saturating_add(16 * values.len()), labels, || {
            matrix::Sparse::new(size, layout.0, indices, values, argument)
                .map(|sparse| Self(matrix::Sparse { is_single, is_exact, ..sparse }))
        })
    }

    #[getter]
    fn size(&self) -> usize {
        self.0.size()
    }

    /// Rows, columns and values, with duplicates summed.
    fn entries<'py>(&self, py: Python<'py>) -> PyResult<Entries<'py>> {
        let cells = self.0.stored_cells();
        Ok(Entries {
            rows: array_of(py, cells.clone().map(|cell| cell.0 as i64))?,
            columns: array_of(py, cells.clone().map(|cell| cell.1 as i64))?,
            values: array_of(py, cells.map(|cell| cell.2))?,
        })
    }
}

/// An array of numbers that can be read in place.
pub struct Array<'py> {
    array: Bound<'py, PyUntypedArray>,
    kind: u8,
    item_size: usize,
}

impl<'py> Array<'py> {
    /// A square matrix, or a stack of them.
    #[inline]
    pub fn new(object: &Bound<'py, PyAny>, dimensions: usize, argument: &str) -> PyResult<Self> {
        let array = object.cast::<PyUntypedArray>()?;
        let (dtype, shape) = (array.dtype(), array.shape());
        let size = shape.last().copied().unwrap_or(0);
        let is_square = shape.len() == dimensions && shape[dimensions - 2] == size;
        if !(is_square && is_numeric(&dtype) && size <= MAX_DENSE_NODES) {
            return Err(refusal(object, dimensions, argument));
        }
        Self::of_any_shape(array, &dtype)
    }

    /// `dtype` is its own.
    #[inline]
    pub fn of_any_shape(
        array: &Bound<'py, PyUntypedArray>,
        dtype: &Bound<'py, PyArrayDescr>,
    ) -> PyResult<Self> {
        let (kind, item_size) = (dtype.kind(), dtype.itemsize());
        if !is_numeric(dtype) {
            return Err(PyTypeError::new_err("the array must be numeric"));
        }
        let is_known = item_size <= 8 && (kind != b'f' || item_size >= 4);
        let is_aligned = array.is_aligned()
            && array.strides().iter().all(|stride| stride.unsigned_abs() & (item_size - 1) == 0);
        if is_known && is_aligned && dtype.is_native_byteorder() != Some(false) {
            return Ok(Self { array: array.clone(), kind, item_size });
        }
        let item_size = if is_known { item_size } else { item_size.clamp(4, 8) };
        // NumPy's own allocation knows nothing of a container's limit.
        let room = memory::check_room(array.len().saturating_mul(item_size));
        room.map_err(|error| to_python(array.py(), error, None))?;
        let converted = array.call_method1("astype", (format!("={}{item_size}", kind as char),))?;
        Ok(Self { array: converted.cast_into()?, kind, item_size })
    }

    /// How many matrices it holds.
    pub fn depth(&self) -> usize {
        if self.array.ndim() == 3 { self.array.shape()[0] } else { 1 }
    }

    #[inline]
    pub fn dense(&self, index: usize) -> Dense<'_> {
        let (shape, strides) = (self.array.shape(), self.array.strides());
        let (outer, strides) = strides.split_last_chunk().expect("two dimensions or three");
        assert!(index < self.depth() && shape[outer.len()] == shape[outer.len() + 1]);
        let offset = outer.first().map_or(0, |step| step * index as isize);
        // SAFETY: these are the array's last two axes, at an index that is in range.
        unsafe { self.view(offset, [shape[1]; 2], *strides) }
    }

    /// Its axes from the slowest to the fastest, and all the cells as one row, if it has at most
    /// three and they fill a block of memory.
    pub fn flat(&self) -> Option<([usize; 3], Dense<'_>)> {
        let (shape, strides) = (self.array.shape(), self.array.strides());
        let (mut axes, mut step) = ([0, 1, 2], self.item_size);
        let own = axes.get_mut(..shape.len())?;
        own.sort_by_key(|&axis| std::cmp::Reverse(strides[axis]));
        for &axis in own.iter().rev().filter(|&&axis| shape[axis] > 1) {
            if strides[axis] != step as isize && !self.array.is_empty() {
                return None;
            }
            step *= shape[axis];
        }
        // SAFETY: the loop has shown that the cells follow one another from the first.
        Some((axes, unsafe { self.view(0, [1, self.array.len()], [0, self.item_size as isize]) }))
    }

    /// # Safety
    /// The byte `offset`, the `shape` and the byte `strides` reach only cells of the array.
    #[inline(always)]
    unsafe fn view(&self, offset: isize, shape: [usize; 2], strides: [isize; 2]) -> Dense<'_> {
        // SAFETY: the type and the alignment were checked, and the reference in `self` keeps the
        // array alive. Every bit pattern is valid for these types.
        unsafe {
            let data = self.array.cast_unchecked::<PyArray1<u8>>().data();
            let data = data.wrapping_offset(offset).cast_const();
            match (self.kind, self.item_size) {
                (b'b', _) => Dense::Bool(view(data, shape, strides)),
                (b'i', 1) => Dense::I8(view(data, shape, strides)),
                (b'i', 2) => Dense::I16(view(data, shape, strides)),
                (b'i', 4) => Dense::I32(view(data, shape, strides)),
                (b'i', _) => Dense::I64(view(data, shape, strides)),
                (b'u', 1) => Dense::U8(view(data, shape, strides)),
                (b'u', 2) => Dense::U16(view(data, shape, strides)),
                (b'u', 4) => Dense::U32(view(data, shape, strides)),
                (b'u', _) => Dense::U64(view(data, shape, strides)),
                (_, 4) => Dense::F32(view(data, shape, strides)),
                _ => Dense::F64(view(data, shape, strides)),
            }
        }
    }
}

#[inline(always)]
fn is_numeric(dtype: &Bound<PyArrayDescr>) -> bool {
    matches!(dtype.kind(), b'b' | b'i' | b'u' | b'f')
}

/// Python words what is wrong with an array, as it does for those that it reads itself.
#[cold]
fn refusal(array: &Bound<PyAny>, dimensions: usize, argument: &str) -> PyErr {
    let module = array.py().import("graphscore._inputs.matrices");
    let outcome =
        module.and_then(|module| module.call_method1("check_array", (array, argument, dimensions)));
    outcome.err().unwrap_or_else(|| PyValueError::new_err("the array has the wrong shape"))
}

/// # Safety
/// `data`, `shape` and the byte `strides` describe aligned values of `T` that outlive `'a`.
#[inline(always)]
unsafe fn view<'a, T>(
    data: *const u8,
    shape: [usize; 2],
    strides: [isize; 2],
) -> ArrayView2<'a, T> {
    if shape.contains(&0) {
        return ArrayView2::from_shape((0, 0), &[]).expect("an empty view");
    }
    let strides = [0, 1].map(|axis| if shape[axis] == 1 { 0 } else { strides[axis] });
    // ndarray wants the lowest address and positive steps; the axes are turned round afterwards.
    let reach = |axis: usize| strides[axis].min(0) * (shape[axis] as isize - 1);
    let lowest = data.wrapping_offset(reach(0) + reach(1));
    let steps = strides.map(|stride| stride.unsigned_abs() / size_of::<T>());
    // SAFETY: this reaches exactly the cells that the caller vouches for.
    let mut view = unsafe { ArrayView2::from_shape_ptr(shape.strides(steps), lowest.cast()) };
    (0..2).filter(|&axis| strides[axis] < 0).for_each(|axis| view.invert_axis(Axis(axis)));
    view
}

/// The cells of a square list of lists of Python numbers, row after row, and otherwise `None`.
/// NumPy converts one several times slower, as it first looks at every cell to choose a type.
#[pyfunction(signature = (rows, /))]
pub fn cells_of_lists<'py>(
    rows: &Bound<'py, PyList>,
) -> PyResult<Option<Bound<'py, PyArray1<f64>>>> {
    let (py, size) = (rows.py(), rows.len());
    let is_row = |row: Bound<PyAny>| row.cast_exact::<PyList>().is_ok_and(|row| row.len() == size);
    if size == 0 || !rows.iter().all(is_row) {
        return Ok(None);
    }
    let mut cells = run(py, 0, None, || {
        check_limit(|| "the size of a dense matrix".into(), size, MAX_DENSE_NODES)?;
        memory::zeros(size * size)
    })?;
    // Most cells are one and the same zero.
    let (mut last, mut value) = (std::ptr::null_mut(), 0.0);
    for (row, cells) in rows.iter().zip(cells.chunks_exact_mut(size)) {
        for (column, cell) in cells.iter_mut().enumerate() {
            // SAFETY: the row is a list of this length. The GIL is held and no Python code runs
            // in these loops, so nothing can change it or free its items.
            let item = unsafe {
                Borrowed::from_ptr(py, ffi::PyList_GetItem(row.as_ptr(), column as isize))
            };
            if item.as_ptr() != last {
                let is_plain = item.is_exact_instance_of::<PyFloat>()
                    || item.is_exact_instance_of::<PyInt>()
                    || item.is_exact_instance_of::<PyBool>();
                // NumPy keeps a larger integer exact.
                let is_exact =
                    |number: &f64| number.abs() < 9e15 || item.is_exact_instance_of::<PyFloat>();
                let Some(number) = is_plain.then(|| item.extract().ok()).flatten().filter(is_exact)
                else {
                    return Ok(None);
                };
                (last, value) = (item.as_ptr(), number);
            }
            *cell = value;
        }
    }
    Ok(Some(PyArray1::from_vec(py, cells)))
}

/// An argument, kept alive while it is read: a matrix, or an object of the class `C` made from one.
pub enum Held<'py, C> {
    Dense(Array<'py>),
    Sparse(Bound<'py, Sparse>),
    Ready(Bound<'py, C>),
}

/// A view of a `Held` that any thread can use.
pub enum Source<'a, C> {
    Matrix(Matrix<'a>),
    Ready(&'a C),
}

impl<'py, C: PyClass<Frozen = True> + Sync> Held<'py, C> {
    #[inline]
    pub fn new(object: &Bound<'py, PyAny>, argument: &str) -> PyResult<Self> {
        if let Ok(sparse) = object.cast_exact::<Sparse>() {
            return Ok(Self::Sparse(sparse.clone()));
        }
        match object.cast_exact::<C>() {
            Ok(ready) => Ok(Self::Ready(ready.clone())),
            Err(_) => Array::new(object, 2, argument).map(Self::Dense),
        }
    }

    #[inline]
    pub fn source(&self) -> Source<'_, C> {
        match self {
            Self::Dense(array) => Source::Matrix(Matrix::Dense(array.dense(0))),
            Self::Sparse(sparse) => Source::Matrix(Matrix::Sparse(&sparse.get().0)),
            Self::Ready(ready) => Source::Ready(ready.get()),
        }
    }
}

/// An argument that can only be a matrix: `new` takes a `Sparse` as one before it looks for `C`.
pub type HeldMatrix<'py> = Held<'py, Sparse>;

impl HeldMatrix<'_> {
    #[inline]
    pub fn matrix(&self) -> Matrix<'_> {
        match self {
            Self::Dense(array) => Matrix::Dense(array.dense(0)),
            Self::Sparse(sparse) | Self::Ready(sparse) => Matrix::Sparse(&sparse.get().0),
        }
    }

    pub fn into_object(self) -> Py<PyAny> {
        match self {
            Self::Dense(held) => held.array.into_any().unbind(),
            Self::Sparse(sparse) | Self::Ready(sparse) => sparse.into_any().unbind(),
        }
    }
}
