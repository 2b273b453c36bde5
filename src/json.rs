//! How results are serialised. Numbers of any size are decimal strings, as they can outgrow a double.

use std::fmt::Display;
use std::time::Duration;

use num_bigint::BigInt;
use serde::Serializer;

pub(crate) fn text<S: Serializer>(value: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

pub(crate) fn some_text<S: Serializer>(
    value: &Option<impl Display>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match value {
        Some(value) => serializer.collect_str(value),
        None => serializer.serialize_none(),
    }
}

pub(crate) fn some_offset<S: Serializer>(
    offset: &Option<(BigInt, BigInt)>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match offset {
        Some((x, y)) => serializer.collect_map([("x", x.to_string()), ("y", y.to_string())]),
        None => serializer.serialize_none(),
    }
}

pub(crate) fn seconds<S: Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(time.as_micros() as f64 / 1e6)
}
