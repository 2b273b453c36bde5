//! Pattern files.
//!
//! Reading is a pipeline that never holds the whole file. [`text`] turns bytes into clean lines,
//! [`detect`] picks a format from them, and that format's reader in [`codec`] builds a tree straight
//! into the store and notes everything else in a [`header`]. Writers walk the tree and stream too.
//! Only [`load`] and [`save`] deal with patterns.

mod cancellable;
mod codec;
mod comments;
mod detect;
mod errors;
mod file_format;
mod header;
mod input;
mod load;
mod output_file;
mod rule_search;
mod save;
mod states;
mod text;
mod warning;

pub(crate) use codec::apgcode;
pub(crate) use codec::rle::body as rle_body;
pub(crate) use errors::{in_file, parse_error, write_error};
pub use file_format::Format;
pub(crate) use file_format::names_gzip;
pub use load::Loader;
pub(crate) use load::{Reading, with_file};
pub use output_file::OutputFile;
pub use save::Saver;
pub(crate) use text::{decoded_text, quote};
pub use warning::Warning;
