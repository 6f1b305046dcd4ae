//! Running a kernel for Python: the GIL, Ctrl-C, and the one conversion of errors.

use crate::error::{Error, Fault, Result};
use crate::runtime::interrupt::Watch;
use pyo3::exceptions::{PyArithmeticError, PyKeyboardInterrupt, PyMemoryError, PyValueError};
use pyo3::prelude::*;
use std::cell::Cell;

pyo3::create_exception!(
    graphscore,
    WorkLimitError,
    PyValueError,
    "The exact answer would take more work than the stated limit."
);

/// Shorter calls, in nanoseconds, keep the GIL: getting it back can take milliseconds.
const LONG_CALL: usize = 50_000;

/// The names of the nodes, for messages. Without them, nodes are numbered.
pub type Labels<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

thread_local! {
    /// What a signal handler raised during the current call.
    static RAISED: Cell<Option<PyErr>> = const { Cell::new(None) };
}

fn poll_signals() -> bool {
    Python::try_attach(|py| py.check_signals().map_err(|error| RAISED.set(Some(error))).is_err())
        .unwrap_or(true)
}

/// Runs `work`, which takes about `cost` nanoseconds.
#[inline]
pub fn run<R: Send>(
    py: Python,
    cost: usize,
    labels: Labels,
    work: impl FnOnce() -> Result<R> + Send,
) -> PyResult<R> {
    let result = if cost < LONG_CALL {
        work()
    } else {
        py.detach(|| Watch::polling(poll_signals).over(work))
    };
    match RAISED.take() {
        Some(raised) => Err(raised),
        None => result.map_err(|error| to_python(py, error, labels)),
    }
}

pub fn describe(error: &Error, labels: Labels) -> String {
    let (Error::Input { argument, fault }, Some(labels)) = (error, labels) else {
        return error.to_string();
    };
    let name = |node: usize| {
        labels
            .get_item(node)
            .and_then(|label| label.repr())
            .map_or(node.to_string(), |text| text.to_string())
    };
    fault.describe(argument, &name)
}

#[cold]
pub fn to_python(py: Python, error: Error, labels: Labels) -> PyErr {
    let message = describe(&error, labels);
    match error {
        Error::Input { fault: Fault::TooManyOrientations(_), .. } => {
            WorkLimitError::new_err(message)
        }
        Error::Input { argument, fault } => {
            // count_accuracy puts its original's words first, and needs these to choose them.
            let kind = match fault {
                Fault::NotFinite(_) | Fault::UnknownCode(..) => "value",
                Fault::ClashingCodes(..) => "pair",
                Fault::Cycle(_) => "cycle",
                _ => "other",
            };
            with_attribute(py, PyValueError::new_err(message), "_fault", (argument, kind))
        }
        Error::SizesDiffer(..) | Error::Text { .. } => PyValueError::new_err(message),
        Error::PastLimit { .. } | Error::OutOfMemory { .. } => PyMemoryError::new_err(message),
        Error::NoConvergence => PyArithmeticError::new_err(message),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
    }
}

/// Marks the error as belonging to a row of a batch.
pub fn in_row(py: Python, row: usize, error: PyErr) -> PyErr {
    with_attribute(py, error, "_row", row)
}

fn with_attribute<'py>(
    py: Python<'py>,
    error: PyErr,
    name: &str,
    value: impl IntoPyObject<'py>,
) -> PyErr {
    error.value(py).setattr(name, value).err().unwrap_or(error)
}

/// The option that `given` names.
pub fn choose<T: Copy>(option: &str, given: &str, choices: &[(&str, T)]) -> PyResult<T> {
    let found = choices.iter().find(|(name, _)| *name == given);
    found.map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| format!("'{name}'")).collect();
        PyValueError::new_err(format!(
            "{option} is '{given}'; it must be one of {}",
            names.join(", ")
        ))
    })
}
