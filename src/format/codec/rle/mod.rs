//! Run-length encoding, with Golly's `#CXRLE` line for the position and the generation.
//!
//! ```text
//! #CXRLE Pos=-1,-1 Gen=120        \
//! #N Glider                        > head
//! x = 3, y = 3, rule = B3/S23     /
//! bo$2bo$3o!                        body
//! Free text.                        tail
//! ```

mod body;
mod extra_keys;
mod head;
mod joined;
mod reader;
mod wrapped;
mod writer;

pub(in crate::format) use reader::read;
pub(crate) use writer::body;
pub(in crate::format) use writer::write;
