//! The native measures of structure.

use super::arrays::{Array, Held};
use super::call::{Labels, run};
use super::graph::{self, Signature, cost_at};
use super::options::Choice;
use super::results::{array_of, named, record};
use crate::error::{Result, check_sizes};
use crate::graph::{Graph, Level, Reading};
use crate::matrix::MAX_NODES;
use crate::measure::{Measure, Rows};
use crate::runtime::{memory, parallel};
use crate::structure::{self, Calibration, Compressed, PairTable, Rate, Scorer};
use numpy::{
    PyArray1, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArray,
    PyUntypedArrayMethods,
};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::sync::LazyLock;

pub static EVERY_MEASURE: LazyLock<Scorer> =
    LazyLock::new(|| Scorer::new(structure::MEASURES.to_vec()));

/// Runs `measure` on both graphs at `level`, with what `inspect` finds of each as it was given.
#[inline]
fn at_level<P: Send, R: Send>(
    graphs: [&Bound<PyAny>; 2],
    level: Level,
    labels: Labels,
    inspect: impl Fn(&Graph) -> Result<P> + Sync,
    measure: impl FnOnce(&Graph, &Graph, [P; 2]) -> Result<R> + Send,
) -> PyResult<R> {
    Signature::NATIVE.call(
        graphs,
        labels,
        |cost| cost_at(level, cost),
        |side, graph| {
            let changed = graph.changed_at(level, Signature::NATIVE.names[side])?;
            Ok((inspect(graph)?, changed.map(Box::new)))
        },
        |given, [(first, truth), (second, estimate)]| {
            let truth = truth.as_deref().unwrap_or(given[0]);
            measure(truth, estimate.as_deref().unwrap_or(given[1]), [first, second])
        },
    )
}

/// Whether it is a COO matrix; its rows, or else `indptr`; its `indices`; and its `data`.
type SciPy<'py> = (bool, Bound<'py, PyAny>, Bound<'py, PyAny>, Bound<'py, PyAny>);

/// SciPy's sparse arrays keep 64-bit indices if they were made from them.
enum Indices<'py> {
    InPlace(PyReadonlyArray1<'py, i32>),
    Narrowed(Vec<i32>),
}

impl<'py> Indices<'py> {
    fn of(array: &Bound<'py, PyAny>) -> Option<Self> {
        if let Ok(narrow) = array.cast::<PyArray1<i32>>() {
            return narrow.try_readonly().ok().map(Self::InPlace);
        }
        let wide = array.cast::<PyArray1<i64>>().ok()?.try_readonly().ok()?;
        let wide = wide.as_slice().ok()?;
        let narrowed = memory::collect(wide.iter().map(|&index| index as i32)).ok()?;
        (wide.iter().fold(0, |all, index| all | index) >> 31 == 0)
            .then_some(Self::Narrowed(narrowed))
    }

    fn as_slice(&self) -> Option<&[i32]> {
        match self {
            Self::InPlace(array) => array.as_slice().ok(),
            Self::Narrowed(copy) => Some(copy),
        }
    }
}

#[pyfunction(signature = (truth, estimate, size, /))]
pub fn sparse_shd<'py>(
    truth: SciPy<'py>,
    estimate: SciPy<'py>,
    size: usize,
) -> PyResult<Option<u64>> {
    let hold = |(is_listed, starts, indices, values): &SciPy<'py>| {
        let values = values.cast::<PyUntypedArray>().ok().filter(|values| values.ndim() == 1)?;
        Some((
            *is_listed,
            Indices::of(starts)?,
            Indices::of(indices)?,
            Array::of_any_shape(values, &values.dtype()).ok()?,
        ))
    };
    let (Some(first), Some(second)) = (hold(&truth), hold(&estimate)) else { return Ok(None) };
    let views = [&first, &second].map(|(is_listed, starts, indices, values)| {
        let (starts, indices) = (starts.as_slice()?, indices.as_slice()?);
        let fits = size <= MAX_NODES && (*is_listed || starts.len() == size + 1);
        fits.then_some((*is_listed, Compressed { starts, indices, values: values.flat()?.1 }))
    });
    let [Some(first), Some(second)] = views else { return Ok(None) };
    let cost = size + 3 * (first.1.indices.len() + second.1.indices.len());
    run(truth.1.py(), cost, None, || {
        let lists = parallel::both(
            first.0 && second.0 && cost > 200_000,
            [&first, &second],
            |(is_listed, own)| {
                if *is_listed {
                    structure::compress(size, own.starts, own.indices)
                } else {
                    Ok(None)
                }
            },
        )?;
        let matrices = [(first, &lists[0]), (second, &lists[1])].map(
            |((is_listed, own), lists)| match lists {
                Some(lists) => Some(Compressed {
                    starts: bytemuck::cast_slice(lists.starts()),
                    indices: lists.items(),
                    ..own
                }),
                None => (!is_listed).then_some(own),
            },
        );
        let [Some(first), Some(second)] = matrices else { return Ok(None) };
        structure::sparse_shd(&[first, second])
    })
}

#[pyfunction(signature = (truth, estimate, level, reversal_cost, labels, /))]
pub fn shd(
    truth: &Bound<PyAny>,
    estimate: &Bound<PyAny>,
    level: Choice<Level>,
    reversal_cost: u64,
    labels: Labels,
) -> PyResult<u64> {
    let measure = |truth: &_, estimate: &_, _| {
        PairTable::new(truth, estimate).map(|table| structure::shd(&table, reversal_cost))
    };
    Ok(at_level([truth, estimate], level.0, labels, |_| Ok(()), measure)?.try_into()?)
}

#[pyfunction(signature = (truth, estimate, level, labels, /))]
pub fn compare_graphs<'py>(
    truth: &Bound<'py, PyAny>,
    estimate: &Bound<PyAny>,
    level: Choice<Level>,
    labels: Labels,
) -> PyResult<Bound<'py, PyDict>> {
    let rows =
        at_level([truth, estimate], level.0, labels, Graph::kind, |truth, estimate, kinds| {
            Rows::one(EVERY_MEASURE.measures.iter().map(Measure::heading).collect(), |mut row| {
                let table = PairTable::new(truth, estimate);
                table.map(|table| EVERY_MEASURE.write(level.0, kinds, &table, &mut row))
            })
        })?;
    record(truth.py(), &rows)
}

#[pyfunction(signature = (truth, estimate, /))]
pub fn v_structures<'py>(
    truth: &Bound<'py, PyAny>,
    estimate: &Bound<PyAny>,
) -> PyResult<Bound<'py, PyDict>> {
    let (graphs, cost) = ([truth, estimate], |cost| 16 * cost);
    let found = Signature::NATIVE.call_directly(graphs, None, cost, structure::v_structures)?;
    named(truth.py(), [("tp", found.tp), ("fp", found.fp), ("fn", found.fn_)])
}

#[pyfunction(signature = (truth, estimate, level, labels, /))]
pub fn edge_diff<'py>(
    truth: &Bound<'py, PyAny>,
    estimate: &Bound<PyAny>,
    level: Choice<Level>,
    labels: Labels,
) -> PyResult<Bound<'py, PyArray1<u32>>> {
    let measure = |truth: &_, estimate: &_, _| structure::edge_diff(truth, estimate);
    let rows = at_level([truth, estimate], level.0, labels, |_| Ok(()), measure)?;
    Ok(PyArray1::from_vec(truth.py(), rows.into_flattened()))
}

#[pyfunction(signature = (truth, order, /))]
pub fn backward_arcs(truth: &Bound<PyAny>, order: PyReadonlyArray1<i64>) -> PyResult<Option<u64>> {
    let (held, order) = (Held::<graph::Graph>::new(truth, "truth")?, order.as_slice()?);
    let source = held.source();
    run(truth.py(), source.cost(), None, || {
        structure::backward_arcs(&*source.read(&Reading::UNSTATED, "truth")?, order)
    })
}

#[pyfunction(signature = (truth, marginals, /))]
pub fn calibration<'py>(
    truth: &Bound<'py, graph::Graph>,
    marginals: PyReadonlyArray2<f64>,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, truth, cells) = (truth.py(), &truth.get().0, marginals.as_slice()?);
    let shape = marginals.shape();
    let found = run(py, cells.len(), None, || {
        shape
            .iter()
            .try_for_each(|&side| check_sizes(("truth", truth.size()), ("marginals", side)))?;
        Calibration::new(truth, cells)
    })?;
    let fields = [
        ("brier", found.brier.into_bound_py_any(py)?),
        ("error", found.error.into_bound_py_any(py)?),
        ("predicted", PyArray1::from_slice(py, &found.predicted).into_any()),
        ("observed", PyArray1::from_slice(py, &found.observed).into_any()),
        ("cells", PyArray1::from_slice(py, &found.cells).into_any()),
    ];
    named(py, fields)
}

#[pyfunction(signature = (rate, /, *, tp, tn, fp, r#fn))]
pub fn rate(rate: Choice<Rate>, tp: f64, tn: f64, fp: f64, r#fn: f64) -> f64 {
    rate.0.of([tp, tn, fp, r#fn])
}

#[pyfunction(signature = (rate, /, *, tp, tn, fp, r#fn))]
pub fn rate_column<'py>(
    rate: Choice<Rate>,
    tp: PyReadonlyArray1<'py, f64>,
    tn: PyReadonlyArray1<f64>,
    fp: PyReadonlyArray1<f64>,
    r#fn: PyReadonlyArray1<f64>,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let columns = [tp.as_slice()?, tn.as_slice()?, fp.as_slice()?, r#fn.as_slice()?];
    let rows = 0..columns.iter().map(|column| column.len()).min().unwrap_or(0);
    array_of(tp.py(), rows.map(|row| rate.0.of(columns.map(|column| column[row]))))
}
