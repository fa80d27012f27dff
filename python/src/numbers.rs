//! Whole numbers of any size, to and from Python's.

use std::fmt::Display;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyString};
use teralife::{Count, parse_count};

/// An integer, a float such as `1e30`, or text such as `"2^100"`.
pub struct Whole(pub Count);

impl FromPyObject<'_, '_> for Whole {
    type Error = PyErr;

    fn extract(number: Borrowed<PyAny>) -> PyResult<Self> {
        let text = if let Ok(small) = number.extract::<u64>() {
            return Ok(Self(small.into()));
        } else if number.is_instance_of::<PyFloat>() {
            spell(number.extract()?)?
        } else if number.is_instance_of::<PyString>() || number.hasattr("__index__")? {
            number.str()?.to_string()
        } else {
            return Err(PyTypeError::new_err(format!("expected a whole number, not {}", number.get_type().name()?)));
        };
        parse_count(&text).map(Self).map_err(|error| PyValueError::new_err(error.to_string()))
    }
}

/// The float `1e30` is not quite 10^30, but that is what it means. With many digits there is no telling.
fn spell(number: f64) -> PyResult<String> {
    let short = format!("{number:e}");
    match short.find('e') {
        _ if number < (1u64 << f64::MANTISSA_DIGITS) as f64 => Ok(number.to_string()),
        Some(digits) if digits <= f64::DIGITS as usize => Ok(short),
        _ => Err(PyValueError::new_err(format!("the float {short} is not exact; give an integer"))),
    }
}

/// One that fits in 64 bits.
pub struct Small(pub u64);

impl FromPyObject<'_, '_> for Small {
    type Error = PyErr;

    fn extract(number: Borrowed<PyAny>) -> PyResult<Self> {
        let Whole(number) = number.extract()?;
        u64::try_from(&number)
            .map(Self)
            .map_err(|_| PyValueError::new_err(format!("{number} is past the limit of 2^64 - 1")))
    }
}

pub fn to_int<'py, T: Display>(py: Python<'py>, number: &T) -> PyResult<Bound<'py, PyAny>>
where
    for<'a> &'a T: TryInto<i64>,
{
    match number.try_into() {
        Ok(small) => Ok(PyInt::new(py, small).into_any()),
        Err(_) => py.get_type::<PyInt>().call1((number.to_string(),)),
    }
}
