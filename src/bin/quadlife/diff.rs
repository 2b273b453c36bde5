//! `quadlife diff`: compare the cells of two patterns.

use std::path::{Path, PathBuf};

use clap::Args;
use quadlife::{Diff, Loaded, Universe};
use serde::Serialize;

use crate::failure::Failure;
use crate::input::{Engine, is_standard_stream, name_of};
use crate::number::grouped;
use crate::summary::{BoundingBox, Report};
use crate::terminal::{self, Stream};

const EXAMPLES: &str = "\
Exits with 0 if the cells are the same, 1 if they are not, and 2 after any trouble.

Examples:
  quadlife diff ours.mc theirs.rle                 Compare across formats
  quadlife diff a.rle b.cells --ignore-position    Compare the shapes alone
  quadlife run a.rle -g 4 -o - | quadlife diff a.rle -";

/// Say whether two patterns have the same cells, the same cells moved, or where they differ
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Compare {
    /// The first pattern: a file in any format or an apgcode; `-` is standard input
    a: PathBuf,

    /// The second pattern
    b: PathBuf,

    /// Exit with 0 for the same shape in another place too
    #[arg(long)]
    ignore_position: bool,

    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    engine: Engine,
}

impl Compare {
    pub fn execute(&self) -> Result<(), Failure> {
        match self.report() {
            Ok(Diff::Same) => Ok(()),
            Ok(Diff::Moved { .. }) if self.ignore_position => Ok(()),
            Ok(_) => Err(Failure::NotSame),
            Err(failure) if failure.is_closed_pipe() => Err(failure),
            Err(failure) => Err(Failure::NoVerdict(Box::new(failure))),
        }
    }

    fn report(&self) -> Result<Diff, Failure> {
        if is_standard_stream(&self.a) && is_standard_stream(&self.b) {
            return Err(Failure::Usage("only one of A and B can be standard input".into()));
        }
        let mut a = self.load(&self.a, None)?;
        let b = self.load(&self.b, Some(&a))?;
        remark_on_differences(&a, &b);
        a.set_settings(self.engine.settings_beside(&b)?);
        let diff = a.diff(&b).map_err(|error| self.engine.explain(error, &self.b))?;
        Stream::Stdout.print(&Verdict::of(diff.clone()).render(self.json))?;
        Ok(diff)
    }

    fn load(&self, file: &Path, beside: Option<&Universe>) -> Result<Universe, Failure> {
        let settings = match beside {
            Some(other) => self.engine.settings_beside(other)?,
            None => self.engine.settings()?,
        };
        let Loaded { universe, warnings, .. } = self.engine.load(file, settings)?;
        let named = warnings.iter().map(|warning| format!("{}: {warning}", name_of(file)));
        terminal::warn(&named.collect::<Vec<_>>());
        Ok(universe)
    }
}

fn remark_on_differences(a: &Universe, b: &Universe) {
    if a.rule() != b.rule() {
        terminal::note(&format!("note: the rules differ: {} and {}", a.rule(), b.rule()));
    }
    if a.generation() != b.generation() {
        let [a, b] = [a, b].map(|universe| grouped(&universe.generation()));
        terminal::note(&format!("note: the generations differ: {a} and {b}"));
    }
}

/// The counts are of the cells that the offset, if there is one, does not account for.
#[derive(Serialize)]
struct Verdict {
    result: &'static str,
    offset: Option<Offset>,
    only_in_a: String,
    only_in_b: String,
    bounding_box: Option<BoundingBox>,
}

#[derive(Serialize)]
struct Offset {
    x: String,
    y: String,
}

impl Verdict {
    fn of(diff: Diff) -> Self {
        let alike = |result, x, y| Self {
            result,
            offset: Some(Offset { x, y }),
            only_in_a: "0".into(),
            only_in_b: "0".into(),
            bounding_box: None,
        };
        match diff {
            Diff::Same => alike("same", "0".into(), "0".into()),
            Diff::Moved { dx, dy, .. } => alike("moved", dx.to_string(), dy.to_string()),
            Diff::Different { only_in_a, only_in_b, bounding_box, .. } => Self {
                result: "different",
                offset: None,
                only_in_a: only_in_a.to_string(),
                only_in_b: only_in_b.to_string(),
                bounding_box: Some(bounding_box.into()),
            },
        }
    }
}

impl Report for Verdict {
    fn rows(&self) -> Vec<(&'static str, String)> {
        let mut rows = vec![("Result", self.result.into())];
        if let Some(Offset { x, y }) = self.offset.as_ref().filter(|it| it.x != "0" || it.y != "0")
        {
            rows.push(("Offset", format!("x = {}, y = {}", grouped(x), grouped(y))));
        }
        if let Some(bounds) = &self.bounding_box {
            rows.push(("Only in A", grouped(&self.only_in_a)));
            rows.push(("Only in B", grouped(&self.only_in_b)));
            rows.push(("Bounding box", bounds.describe()));
        }
        rows
    }
}
