//! Building patterns from lists of parts, unit cells and gaps.

mod metafy;
mod parts;
mod streams;

use quadlife::Pattern;

fn parsed(text: &str) -> Pattern {
    text.parse().unwrap()
}
