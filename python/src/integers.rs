//! Integers of any size. In the stable ABI those pass through bytes, so small ones go directly.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use quadlife::{BigInt, BigUint, Rect};

pub fn signed(number: &Bound<'_, PyAny>) -> PyResult<BigInt> {
    number.extract::<i64>().map(BigInt::from).or_else(|_| number.extract())
}

pub fn unsigned(number: &Bound<'_, PyAny>) -> PyResult<BigUint> {
    number.extract::<u64>().map(BigUint::from).or_else(|_| number.extract())
}

/// From x, y, width and height.
pub fn rect(four: &Bound<'_, PyAny>) -> PyResult<Rect> {
    let [x, y, width, height]: [Bound<'_, PyAny>; 4] = four.extract()?;
    Ok(Rect::new(signed(&x)?, signed(&y)?, unsigned(&width)?, unsigned(&height)?))
}

/// An integer on its way to Python.
pub struct Int(BigInt);

pub fn int(number: impl Into<BigInt>) -> Int {
    Int(number.into())
}

impl<'py> IntoPyObject<'py> for Int {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match i64::try_from(&self.0) {
            Ok(small) => small.into_bound_py_any(py),
            Err(_) => self.0.into_bound_py_any(py),
        }
    }
}

/// The rows of a NumPy array of 64-bit x and y.
pub fn cells(bytes: &[u8]) -> impl Iterator<Item = (i64, i64)> {
    let pairs = bytes.as_chunks::<8>().0.as_chunks::<2>().0.iter();
    pairs.map(|&[x, y]| (i64::from_ne_bytes(x), i64::from_ne_bytes(y)))
}
