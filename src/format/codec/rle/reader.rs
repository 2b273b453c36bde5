//! Reading RLE: the head, the body and the text below.

use super::body::{self, Ending};
use super::head::{self, FindStart, Layout};
use super::marks::MarkBuilder;
use super::wrapped;
use crate::Error;
use crate::format::codec::shape::is_rle_rows;
use crate::format::codec::signature::RleStart;
use crate::format::codec::tail;
use crate::format::header::Header;
use crate::format::text::Source;
use crate::format::warning::Warning;
use crate::store::{Store, Tree};
use crate::tree::Builder;

/// Reads an RLE pattern into `store`.
pub(in crate::format) fn read(
    source: &mut Source,
    store: &mut Store,
    header: &mut Header,
    start: RleStart,
    find_start: FindStart,
) -> Result<Tree, Error> {
    let Layout { corner: (x, y), height } = head::read(source, header, start, find_start)?;
    let mut builder = Builder::new(store, &x, &y);
    let mut marks = MarkBuilder::new([x, y]);
    if let Ending::Open { rows } = body::read(source, &mut builder, &mut marks, header)?
        && rows < height
    {
        header.warnings.push(Warning::MissingRows { count: height - rows });
    }
    let tree = builder.finish()?;
    header.marks = Some(marks.finish(store)?);
    wrapped::refuse_late_rule(source, header)?;
    tail::read(source, header, is_rle_rows)?;
    Ok(tree)
}
