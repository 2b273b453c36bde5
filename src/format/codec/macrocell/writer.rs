//! Writing macrocell, a level at a time from the bottom.
//!
//! A node's number in the file is the first number of its level plus its rank there, so no table
//! of numbers is needed. Squares have no rank. Their numbering depends only on the order of the
//! leaves, so it is run twice: to write the squares, and again to write the leaves that use them.

use std::io::{self, Write};

use ahash::AHashMap;
use num_traits::Zero;

use super::lines::{NUMBERING, REMEMBERED, write_node};
use super::multistate;
use super::square::Square;
use crate::Error;
use crate::format::codec::pattern_ref::PatternRef;
use crate::format::comments;
use crate::format::errors::write_error;
use crate::format::file_format::Format;
use crate::format::warning::Warning;
use crate::store::{Id, LEAF_LEVEL, Level, Reachable, Store};

/// Writes `pattern` as macrocell. Its planes must have one level.
pub(in crate::format) fn write(
    out: &mut impl Write,
    pattern: PatternRef,
    warnings: &mut Vec<Warning>,
) -> Result<(), Error> {
    // Golly reads macrocell only into its HashLife, which has no flashing background.
    if pattern.rule.alternates() {
        let cause = "cannot read macrocell in a B0 rule whose background flashes";
        warnings.push(Warning::UnreadableInGolly { format: Format::Macrocell, cause });
    }
    let (PatternRef { store, planes, rule, .. }, root) = (pattern, pattern.planes[0]);
    // Golly expects this form for any rule that has a file.
    if rule.states() > 2 || rule.file().is_some() {
        return write_head(out, pattern)
            .and_then(|()| multistate::write(out, store, &planes, rule.encoding()))
            .map_err(write_error);
    }
    let reach = Reachable::of(store, root);
    write_head(out, pattern).map_err(write_error)?;
    if root.id == Id::EMPTY {
        return write_node(out, LEAF_LEVEL, [0; 4]).map_err(write_error);
    }
    write_tree(out, store, &reach, root.level).map_err(write_error)
}

fn write_head(out: &mut impl Write, pattern: PatternRef) -> io::Result<()> {
    writeln!(out, "[M2] (quadlife {})", env!("CARGO_PKG_VERSION"))?;
    if pattern.rule.states() > 2 {
        writeln!(out, "{NUMBERING}golly")?;
    }
    writeln!(out, "#R {}", pattern.rule.for_file())?;
    let generation = pattern.generation;
    if !generation.is_zero() {
        writeln!(out, "#G {generation}")?;
    }
    comments::write(out, pattern.metadata)?;
    pattern.carried_rule().map_or(Ok(()), |text| comments::write_rule(out, text))
}

fn write_tree(
    out: &mut impl Write,
    store: &Store,
    reach: &Reachable,
    top: Level,
) -> io::Result<()> {
    let mut first_below = write_leaves(out, store, reach)? + 1;
    for level in LEAF_LEVEL + 1..=top {
        let number = |child: Id| match child {
            Id::EMPTY => 0,
            _ => first_below + reach.rank(level - 1, child) as u64,
        };
        for id in reach.ids(level) {
            write_node(out, level, store.children(level, id).map(number))?;
        }
        first_below += reach.count(level - 1) as u64;
    }
    Ok(())
}

/// Writes the squares and then the leaves, and returns how many squares there were.
fn write_leaves(out: &mut impl Write, store: &Store, reach: &Reachable) -> io::Result<u64> {
    let leaves = || reach.ids(LEAF_LEVEL).map(|id| Square::split_leaf(store.leaf(id)));
    let mut numbering = Numbering::default();
    for square in leaves().flatten() {
        let written = numbering.count;
        if numbering.number(square) > written {
            square.write(out)?;
        }
    }
    numbering = Numbering::default();
    for quarters in leaves() {
        write_node(out, LEAF_LEVEL, quarters.map(|square| numbering.number(square)))?;
    }
    Ok(numbering.count)
}

/// Numbers squares in order of appearance. Its memory is bounded: a square that it has forgotten
/// gets a second number and a second line, which the format allows.
#[derive(Default)]
struct Numbering {
    known: AHashMap<Square, u64>,
    count: u64,
}

impl Numbering {
    fn number(&mut self, square: Square) -> u64 {
        if square == Square::EMPTY {
            return 0;
        }
        if self.known.len() == REMEMBERED {
            self.known.clear();
        }
        *self.known.entry(square).or_insert_with(|| {
            self.count += 1;
            self.count
        })
    }
}
