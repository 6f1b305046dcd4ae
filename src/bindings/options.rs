//! Options arrive as strings and become enums, or the measures that they name.

use crate::graph::{Coding, Direction, Level, Mutual};
use crate::matrix::Layout;
use crate::measure::Measure;
use crate::structure::Rate;
use crate::text::Column;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyDict, PyString};
use strum::VariantArray;

#[derive(Clone, Copy)]
pub struct Choice<T>(pub T);

macro_rules! options {
    ($($option:literal: $type:ty),*) => {
        $(impl FromPyObject<'_, '_> for Choice<$type> {
            type Error = PyErr;

            #[inline]
            fn extract(given: Borrowed<PyAny>) -> PyResult<Self> {
                let Ok(name) = given.cast::<PyString>() else {
                    let kind = given.get_type().name()?;
                    return Err(PyTypeError::new_err(format!("{} must be a string, not {kind}", $option)));
                };
                choose($option, name.to_str()?, <$type>::VARIANTS, |&variant| variant.into()).map(Self)
            }
        })*

        /// The values of each option.
        pub fn all(py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
            let all = PyDict::new(py);
            $(all.set_item($option, Vec::from_iter(<$type>::VARIANTS.iter().map(<&str>::from)))?;)*
            Ok(all)
        }
    };
}

options!("level": Level, "coding": Coding, "direction": Direction, "mutual": Mutual,
    "layout": Layout, "column": Column, "rate": Rate);

/// The choice that `given` names.
#[inline]
pub fn choose<T: Copy>(
    option: &str,
    given: &str,
    choices: &[T],
    name: impl Fn(&T) -> &str,
) -> PyResult<T> {
    choices.iter().find(|choice| name(choice) == given).copied().ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|choice| format!("'{}'", name(choice))));
        let names = names.join(", ");
        PyValueError::new_err(format!("{option} is '{given}'; it must be one of {names}"))
    })
}

/// The named measures of a family; by default all of them.
pub fn measures<How: Copy>(
    family: &[Measure<How>],
    names: Option<Vec<PyBackedStr>>,
) -> PyResult<Vec<Measure<How>>> {
    let find = |name: PyBackedStr| choose("a measure", &name, family, |measure| measure.name);
    names.map_or_else(|| Ok(family.to_vec()), |names| names.into_iter().map(find).collect())
}
