//! The graphs of time series, and their measures.

use super::arrays::Array;
use super::call::{Labels, run};
use super::graph::Graph;
use super::results::{array_of, named, record};
use crate::error::check_sizes;
use crate::graph::{self, LaggedLink, Marks};
use crate::measure::{Measure, Rows};
use crate::runtime::memory;
use crate::structure::lagged::{Counts, MEASURES};
use numpy::{PyReadonlyArray1, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

#[pyclass(frozen, module = "graphscore._core")]
pub struct Lagged(graph::Lagged);

fn misfit() -> PyErr {
    PyValueError::new_err("the arrays do not describe links between the same nodes")
}

#[pymethods]
impl Lagged {
    #[staticmethod]
    #[pyo3(signature = (*, size, cause, effect, lag, marks, argument, labels))]
    fn from_links(
        size: usize,
        cause: PyReadonlyArray1<u32>,
        effect: PyReadonlyArray1<u32>,
        lag: PyReadonlyArray1<i64>,
        marks: PyReadonlyArray1<u8>,
        argument: &str,
        labels: Labels,
    ) -> PyResult<Self> {
        let (py, ends) = (lag.py(), [cause.as_slice()?, effect.as_slice()?]);
        let (lags, marks) = (lag.as_slice()?, marks.as_slice()?);
        if ends.iter().copied().flatten().any(|&node| node as usize >= size)
            || marks.iter().any(|&code| Marks::new(code).is_none())
        {
            return Err(misfit());
        }
        let links = ends[0].iter().zip(ends[1]).zip(lags).zip(marks);
        let links = links.map(|(((&cause, &effect), &lag), &code)| {
            ([cause, effect], lag, Marks::new(code).unwrap_or(Marks::BARE))
        });
        run(py, size.saturating_add(32 * lags.len()), labels, || {
            graph::Lagged::from_links(size, links, argument).map(Self)
        })
    }

    #[staticmethod]
    #[pyo3(signature = (array, first_lag, threshold, argument, labels, /))]
    fn from_weights(
        array: &Bound<PyUntypedArray>,
        first_lag: u32,
        threshold: f64,
        argument: &str,
        labels: Labels,
    ) -> PyResult<Self> {
        let shape = checked_shape(array.shape(), first_lag)?;
        let held = Array::of_any_shape(array, &array.dtype())?;
        let Some((axes, cells)) = held.flat() else {
            let copy = array.call_method0("copy")?;
            return Self::from_weights(copy.cast()?, first_lag, threshold, argument, labels);
        };
        run(array.py(), cells.bytes() / 32, labels, || {
            graph::Lagged::from_weights(&cells, shape, axes, first_lag, threshold, argument)
                .map(Self)
        })
    }

    #[staticmethod]
    #[pyo3(signature = (signs, shape, argument, labels, /))]
    fn from_symbols(
        signs: PyReadonlyArray1<u32>,
        shape: [usize; 3],
        argument: &str,
        labels: Labels,
    ) -> PyResult<Self> {
        let (py, signs, shape) = (signs.py(), signs.as_slice()?, checked_shape(&shape, 0)?);
        let cells = shape.iter().fold(1, |cells: usize, &length| cells.saturating_mul(length));
        let width = signs.len().checked_div(cells).unwrap_or(1);
        if width * cells != signs.len() {
            return Err(misfit());
        }
        run(py, signs.len() / 8, labels, || {
            graph::Lagged::from_symbols(signs, shape, width, argument).map(Self)
        })
    }

    #[pyo3(signature = (depth, /))]
    fn layers(&self, py: Python, depth: u16) -> PyResult<Vec<Graph>> {
        let cost = 4 * self.0.cost() + usize::from(depth) * self.0.size();
        run(py, cost, None, || memory::collect(self.0.layers(depth.into())?.into_iter().map(Graph)))
    }

    fn links<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let links = run(py, 8 * self.0.cost(), None, || self.0.links())?;
        let column = |part: fn(&LaggedLink) -> u32| array_of(py, links.iter().map(part));
        let columns = [
            ("cause", column(|link| link.place()[0])?),
            ("effect", column(|link| link.place()[1])?),
            ("lag", column(|link| link.place()[2])?),
            ("marks", column(|link| link.marks().code().into())?),
        ];
        named(py, columns)
    }
}

fn checked_shape(shape: &[usize], first_lag: u32) -> PyResult<[usize; 3]> {
    match *shape {
        [size, same, lags] if size == same && lags < 1 << 24 && first_lag < 1 << 31 => {
            Ok([size, size, lags])
        }
        _ => Err(misfit()),
    }
}

#[pyfunction(signature = (truth, estimate, max_lag, /))]
pub fn compare_lagged<'py>(
    truth: &Bound<'py, Lagged>,
    estimate: &Bound<Lagged>,
    max_lag: u32,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, truth, estimate) = (truth.py(), &truth.get().0, &estimate.get().0);
    let rows = run(py, truth.cost() + estimate.cost(), None, || {
        check_sizes(("truth", truth.size()), ("estimate", estimate.size()))?;
        let counts = Counts::new(truth, estimate, max_lag as usize)?;
        Rows::one(MEASURES.iter().map(Measure::heading).collect(), |mut row| {
            MEASURES.iter().for_each(|measure| row.push(measure.name, (measure.how)(&counts)));
            Ok(())
        })
    })?;
    record(py, &rows)
}
