//! Building patterns out of others: from a list of parts, from unit cells, and from gaps.
//!
//! [`list`] reads rows, [`forms`] turns each into cells, and [`assembly`] adds those up.

mod assembly;
mod condition;
mod folders;
mod forms;
mod list;
mod metafy;
mod object;
mod parts;
mod rule;
mod stream;
mod warnings;

pub use parts::Composition;
