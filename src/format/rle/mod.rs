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
mod writer;

pub(super) use head::is_header;
pub(super) use writer::write;

use body::Ending;
use head::Layout;

use super::Warning;
use super::loader::Facts;
use super::recognise::{next_content, without_wrapping};
use super::source::Source;
use crate::Error;
use crate::engine::{Store, Tree};
use crate::tree::Builder;

/// The sides of an RLE pattern stay below this many cells.
const SIDE_LIMIT: u64 = 1 << 63;

/// Reads an RLE pattern into `store`.
pub(super) fn read(
    source: &mut Source,
    store: &mut Store,
    facts: &mut Facts,
) -> Result<Tree, Error> {
    let Layout { corner: (x, y), height } = head::read(source, facts)?;
    let mut builder = Builder::new(store, &x, &y);
    if let Ending::Open { rows } = body::read(source, &mut builder, &mut facts.comments)?
        && rows < height
    {
        facts.warnings.push(Warning::MissingRows { count: height - rows });
    }
    let tree = builder.finish()?;
    read_tail(source, facts)?;
    Ok(tree)
}

/// Keeps the text after the body, where old files give credit, unless it leads up to another
/// pattern and so may describe that one.
fn read_tail(source: &mut Source, facts: &mut Facts) -> Result<(), Error> {
    let mut comments = facts.comments.clone();
    while let Some(line) = next_content(source)? {
        if is_header(line) {
            let line = source.line_number();
            facts.warnings.push(Warning::SeveralPatterns { line });
            return Ok(());
        }
        match line.trim_ascii_start() {
            marked @ [b'#', ..] => comments.add_marked(marked),
            prose => comments.add_prose(without_wrapping(prose)),
        }
        source.skip_line()?;
    }
    facts.comments = comments;
    Ok(())
}
