//! `quadlife diff`: compare the cells of two patterns.

use std::path::{Path, PathBuf};

use clap::Args;
use quadlife::{Diff, Loaded, Universe};

use crate::args::engine::EngineOptions;
use crate::args::input::is_about_marks;
use crate::args::paths::{is_standard_stream, name_of};
use crate::report::diff::DiffReport;
use crate::report::failure::Failure;
use crate::report::rows::Report;
use crate::report::stream::Stream;
use crate::report::terminal;
use crate::report::text::grouped;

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
    /// The first pattern: a file in any format, a name, an apgcode or RLE text; `-` is standard input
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
    engine: EngineOptions,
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
        Stream::Stdout.print(&DiffReport::of(diff.clone()).render(self.json))?;
        Ok(diff)
    }

    fn load(&self, file: &Path, beside: Option<&Universe>) -> Result<Universe, Failure> {
        let settings = match beside {
            Some(other) => self.engine.settings_beside(other)?,
            None => self.engine.settings()?,
        };
        let Loaded { mut universe, mut warnings, .. } = self.engine.load(file, settings)?;
        *universe =
            universe.without_inert_states().map_err(|error| self.engine.explain(error, file))?;
        warnings.retain(|it| !is_about_marks(it));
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
