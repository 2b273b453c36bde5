//! From a file's bytes to clean lines, and the small tools that readers take those apart with.
//!
//! ```text
//! bytes -> decode (gzip, encoding) -> source (line ends, a bounded window) -> markup -> Line
//! ```
//!
//! A [`Source`] hands out nothing but [`Line`]s, so no reader has to know how its file was packed,
//! encoded or pasted.

mod decode;
mod line;
mod markup;
pub(super) mod number;
mod source;
mod words;

pub(crate) use decode::text as decoded_text;
pub(super) use decode::{FREE_UNPACKED_BYTES, ZIP_MAGIC, take_magic, unpacking_limit};
pub(super) use line::Line;
pub(super) use source::{LOOKAHEAD, Lookahead, Source};
pub(crate) use words::quote;
pub(super) use words::{quote_first, split_word, strip_prefix};
