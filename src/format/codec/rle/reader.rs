//! Reading RLE: the head, the body and the text below.

use super::body::{self, Ending};
use super::head::{self, FindStart, Layout};
use super::wrapped;
use crate::Error;
use crate::format::codec::later_planes::LaterPlanes;
use crate::format::codec::shape::{is_prose, is_rle_rows, starts_pattern};
use crate::format::codec::signature::RleStart;
use crate::format::codec::tail;
use crate::format::header::Header;
use crate::format::text::Source;
use crate::store::Store;
use crate::tree::{Builder, Planes};

/// Reads an RLE pattern into `store`.
pub(in crate::format) fn read(
    source: &mut Source,
    store: &mut Store,
    header: &mut Header,
    start: RleStart,
    find_start: FindStart,
) -> Result<Planes, Error> {
    let Layout { corner: (x, y), height } = head::read(source, header, start, find_start)?;
    let mut builder = Builder::new(store, &x, &y);
    let mut later = LaterPlanes::new([x, y]);
    if let Ending::Open { rows } = body::read(source, &mut builder, &mut later, header)?
        && rows < height
    {
        return Err(source.error(format!(
            "the pattern ends with no ! after {rows} of the {height} rows in its header; \
             the file has been cut short"
        )));
    }
    let first = builder.finish()?;
    let planes = later.finish(store, first)?;
    let last_line = source.line_number();
    wrapped::refuse_late_rule(source, header)?;
    // A remark beside the ! is about this pattern, whatever follows.
    if let Some(line) = source.peek_line()?.filter(|line| line.number == last_line)
        && is_prose(line.text.trim_ascii_start())
        && !starts_pattern(&line.text)
    {
        header.comments.add_prose(line.prose().trim_ascii_start());
        source.skip_line()?;
    }
    tail::read(source, header, is_rle_rows)?;
    Ok(planes)
}
