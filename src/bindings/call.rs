//! Running a kernel for Python: the GIL, Ctrl-C, and the one conversion of errors.

use crate::error::{Error, Fault, Result};
use crate::runtime::interrupt::Watch;
use pyo3::exceptions::{PyArithmeticError, PyKeyboardInterrupt, PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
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

/// What was found and then the rest of the sentence, with the nodes called by their labels.
pub fn describe(error: &Error, labels: Labels) -> [String; 2] {
    let Error::Input { argument, fault } = error else { return [error.to_string(), String::new()] };
    let name = |node: usize| {
        let label = labels.and_then(|labels| labels.get_item(node).ok()?.repr().ok());
        label.map_or(node.to_string(), |text| text.to_string())
    };
    fault.describe(argument, &name)
}

/// `graphscore._errors` adds the fields to the exception, and words the remedy.
#[cold]
pub fn to_python(py: Python, error: Error, labels: Labels) -> PyErr {
    let kind = match error {
        Error::Input { fault: Fault::TooManyOrientations(_), .. } => {
            py.get_type::<WorkLimitError>()
        }
        Error::Input { .. } | Error::SizesDiffer(..) | Error::Text { .. } => {
            py.get_type::<PyValueError>()
        }
        Error::PastLimit { .. } | Error::OutOfMemory { .. } => py.get_type::<PyMemoryError>(),
        Error::NoConvergence => py.get_type::<PyArithmeticError>(),
        Error::Interrupted => return PyKeyboardInterrupt::new_err(()),
    };
    let build = || {
        let ([finding, rest], fields) = (describe(&error, labels), PyDict::new(py));
        fields.set_item("problem", format!("{finding}{rest}"))?;
        fields.set_item("finding", finding)?;
        fields.set_item("remedy", error.remedy().map(<&str>::from))?;
        if let Error::Input { argument, fault } = &error {
            fields.set_item("argument", argument)?;
            fields.set_item("fault", <&str>::from(fault))?;
        }
        py.import("graphscore._errors")?.call_method("from_core", (kind,), Some(&fields))
    };
    build().map_or_else(|failure| failure, PyErr::from_value)
}
