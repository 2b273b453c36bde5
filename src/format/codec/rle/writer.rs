//! Writing RLE, from the tree's runs of live cells in reading order.

use std::io::{self, Write};

use num_bigint::BigUint;
use num_traits::Zero;

use crate::format::codec::limits::SIDE_LIMIT;
use crate::format::codec::pattern_ref::PatternRef;
use crate::format::comments;
use crate::format::errors::{too_large, write_error};
use crate::format::warning::Warning;
use crate::tree::{self, Run};
use crate::{Error, Rect};

/// Past this many live cells, RLE would take gigabytes and minutes to write.
const POPULATION_LIMIT: u64 = 1 << 32;

/// The longest line of a body.
const LINE_LENGTH: usize = 70;

/// Writes `pattern` as RLE, or nothing at all if it is too large for that.
pub(in crate::format) fn write(
    out: &mut impl Write,
    pattern: PatternRef,
    warnings: &mut Vec<Warning>,
) -> Result<(), Error> {
    let bounds = pattern.extent();
    if let Some(bounds) = &bounds {
        check_size(pattern, bounds)?;
        if !golly_can_place(bounds) {
            warnings.push(Warning::BeyondGollyRange {});
        }
    }
    write_head(out, pattern, bounds.as_ref()).map_err(write_error)?;
    let mut body = Body { out, x: 0, y: 0, column: 0 };
    match &bounds {
        None => {}
        Some(bounds) if pattern.rule.states() == 2 => {
            pattern.runs(bounds, "RLE", |run| body.run(run, b"b", b"o"))?
        }
        Some(bounds) => pattern.state_runs(bounds, "RLE", |run, state| {
            let (prefixes, letter) = ((state - 1) / 24, (state - 1) % 24);
            body.run(run, b".", &[b'o' + prefixes, b'A' + letter][usize::from(prefixes == 0)..])
        })?,
    }
    body.finish().map_err(write_error)?;
    match pattern.carried_rule() {
        // A rule below the cells takes up the rest of the file.
        Some(text) if pattern.metadata.others.as_ref().is_some_and(|it| it.text.is_some()) => {
            comments::write_rule(out, text).map_err(write_error)
        }
        Some(text) => write!(out, "\n{}", text.replace('\0', "\u{fffd}")).map_err(write_error),
        None => Ok(()),
    }
}

/// Runs in reading order as a body alone, on one line.
pub(crate) fn body(runs: &[Run]) -> String {
    let mut text = Vec::new();
    let mut body = Body { out: &mut text, x: 0, y: 0, column: 0 };
    let written =
        runs.iter().try_for_each(|&run| body.run(run, b"b", b"o")).and_then(|()| body.finish());
    written.expect("a vector takes any bytes");
    text.into_iter().filter(|&byte| byte != b'\n').map(char::from).collect()
}

fn check_size(pattern: PatternRef, bounds: &Rect) -> Result<(), Error> {
    let count = |&plane| tree::population(pattern.store, plane);
    let excess = if pattern.planes.iter().map(count).any(|it| it > BigUint::from(POPULATION_LIMIT))
    {
        if pattern.rule.has_history() {
            "more than 2^32 cells with a history"
        } else {
            "more than 2^32 live cells"
        }
    } else if *(&bounds.width).max(&bounds.height) >= BigUint::from(SIDE_LIMIT) {
        "a side of 2^63 cells or more"
    } else {
        return Ok(());
    };
    Err(too_large(excess, "RLE"))
}

/// Golly reads coordinates into 32 bits and then negates y, so the lowest y is lost too.
fn golly_can_place(bounds: &Rect) -> bool {
    let (right, bottom) = (bounds.right(), bounds.bottom());
    [&bounds.x, &right, &-&bounds.y, &bottom].into_iter().all(|edge| i32::try_from(edge).is_ok())
}

fn write_head(out: &mut impl Write, pattern: PatternRef, bounds: Option<&Rect>) -> io::Result<()> {
    // Golly obeys this line only when it is the first.
    match bounds {
        Some(bounds) => write!(out, "#CXRLE Pos={},{}", bounds.x, bounds.y)?,
        None => write!(out, "#CXRLE Pos=0,0")?,
    }
    match pattern.generation {
        generation if generation.is_zero() => writeln!(out)?,
        generation => writeln!(out, " Gen={generation}")?,
    }
    comments::write(out, pattern.metadata)?;
    match bounds {
        Some(bounds) => write!(out, "x = {}, y = {}", bounds.width, bounds.height)?,
        None => write!(out, "x = 0, y = 0")?,
    }
    writeln!(out, ", rule = {}", pattern.rule.for_file())
}

/// A body being written: the next cell it would describe, and the length of its last line.
struct Body<'w, W> {
    out: &'w mut W,
    x: u64,
    y: u64,
    column: usize,
}

impl<W: Write> Body<'_, W> {
    #[inline(always)]
    fn run(&mut self, run: Run, gap: &[u8], symbol: &[u8]) -> io::Result<()> {
        if run.y > self.y {
            self.item(run.y - self.y, b"$")?;
            (self.x, self.y) = (0, run.y);
        }
        if run.x > self.x {
            self.item(run.x - self.x, gap)?;
        }
        self.x = run.x + run.length;
        self.item(run.length, symbol)
    }

    #[inline(always)]
    fn item(&mut self, count: u64, symbol: &[u8]) -> io::Result<()> {
        let mut buffer = itoa::Buffer::new();
        let digits = if count == 1 { "" } else { buffer.format(count) };
        if self.column + digits.len() + symbol.len() > LINE_LENGTH {
            self.out.write_all(b"\n")?;
            self.column = 0;
        }
        self.column += digits.len() + symbol.len();
        self.out.write_all(digits.as_bytes())?;
        self.out.write_all(symbol)
    }

    fn finish(mut self) -> io::Result<()> {
        self.item(1, b"!")?;
        self.out.write_all(b"\n")
    }
}
