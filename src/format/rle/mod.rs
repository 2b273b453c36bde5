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
mod head;
mod joined;
mod wrapped;
mod writer;

pub(super) use head::is_header;
pub(super) use joined::joined_header;
pub(super) use writer::write;

use body::Ending;
use head::Layout;

use super::loader::Facts;
use super::source::Source;
use super::{Warning, tail};
use crate::Error;
use crate::engine::{Store, Tree};
use crate::tree::Builder;

/// The sides of an RLE pattern stay below this many cells.
pub(super) const SIDE_LIMIT: u64 = 1 << 63;

/// Where the comments above a pattern end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    /// At a header that starts a line.
    Header,
    /// At a header inside this line.
    Joined { line: u64 },
    /// At this line, which starts a body that has no header.
    Body { line: u64 },
    /// Beyond the lookahead, if anywhere.
    Unseen,
}

/// Whether `byte` can stand in a body that has no header.
pub(super) fn is_plain_symbol(byte: u8) -> bool {
    byte.is_ascii_digit() || byte.is_ascii_whitespace() || b"bo.A$BO".contains(&byte)
}

/// Whether a bare line is rows of a body, and nothing else.
pub(super) fn is_rows(line: &[u8]) -> bool {
    let body = line.strip_suffix(b"!").unwrap_or(line);
    body.contains(&b'$') && body.contains(&b'o') && body.iter().copied().all(is_plain_symbol)
}

/// Reads an RLE pattern into `store`.
pub(super) fn read(
    source: &mut Source,
    store: &mut Store,
    facts: &mut Facts,
    start: Start,
) -> Result<Tree, Error> {
    let Layout { corner: (x, y), height } = head::read(source, facts, start)?;
    let mut builder = Builder::new(store, &x, &y);
    if let Ending::Open { rows } = body::read(source, &mut builder, facts)?
        && rows < height
    {
        facts.warnings.push(Warning::MissingRows { count: height - rows });
    }
    let tree = builder.finish()?;
    wrapped::refuse_late_rule(source, facts)?;
    tail::read(source, facts, is_rows)?;
    Ok(tree)
}
