//! Building patterns from lists of parts, unit cells and gaps.

#[cfg(feature = "cli")]
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod metafy;
mod parts;
mod streams;

use quadlife::Pattern;

fn parsed(text: &str) -> Pattern {
    text.parse().unwrap()
}
