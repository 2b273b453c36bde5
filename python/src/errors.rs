//! The library's errors as the package's exceptions.

use std::io;
use std::path::PathBuf;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use quadlife::Error;

mod exceptions {
    pyo3::import_exception!(quadlife.errors, Error);
    pyo3::import_exception!(quadlife.errors, InputError);
    pyo3::import_exception!(quadlife.errors, LimitError);
    pyo3::import_exception!(quadlife.errors, OutOfMemoryError);
    pyo3::import_exception!(quadlife.errors, UnsupportedError);
}

pub fn exception(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let message = error.to_string();
    match error {
        Error::Read { source, path, .. } | Error::Write { source, path, .. } => {
            match source.raw_os_error().filter(|_| cfg!(unix)) {
                Some(errno) => PyOSError::new_err((
                    errno,
                    source.to_string(),
                    path.map(PathBuf::into_os_string),
                )),
                None => io::Error::new(source.kind(), message).into(),
            }
        }
        Error::OutOfMemory { .. } => exceptions::OutOfMemoryError::new_err(message),
        Error::TooLarge { .. } | Error::TooDeep { .. } | Error::TooManyDigits { .. } => {
            exceptions::LimitError::new_err(message)
        }
        _ => exceptions::InputError::new_err(message),
    }
}

/// For a list that would not fit in the memory cap.
pub fn too_long(what: &str) -> PyErr {
    exceptions::OutOfMemoryError::new_err(format!(
        "the list of {what} does not fit in the memory allowed"
    ))
}

pub fn past_limit(cause: &'static str) -> PyErr {
    exceptions::LimitError::new_err(cause)
}

pub fn from_panic(payload: &(dyn std::any::Any + Send)) -> PyErr {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let cause = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no cause was given");
    exceptions::Error::new_err(format!("quadlife failed: {cause}"))
}
