//! `quadlife convert`: rewrite a pattern in another format, and perhaps crop, turn or move it.

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use num_traits::Zero;
use quadlife::{BigUint, Error, Pattern, Rect, Universe};

use crate::args::input::Input;
use crate::args::output::{Destination, Output};
use crate::args::transform::TransformOptions;
use crate::report::failure::Failure;
use crate::report::rows::Report;
use crate::report::stream::Stream;
use crate::report::summary::summarise;
use crate::report::terminal;
use crate::report::text::grouped;

const EXAMPLES: &str = "\
Examples:
  quadlife convert big.rle big.mc.gz        RLE to compressed macrocell
  quadlife convert gun.mc -                 Print as RLE
  quadlife convert gun.rle gun --format mc  Choose the format yourself
  quadlife convert a.rle b.rle --rotate cw --translate -5,2^70";

/// Rewrite a pattern in another format, and crop, flip, rotate or move it
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Convert {
    #[command(flatten)]
    input: Input,

    /// The file to write, the same as -o OUT
    #[arg(conflicts_with = "output")]
    out: Option<PathBuf>,

    #[command(flatten)]
    output: Output,

    /// Also print the summary, as one line of JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    changes: TransformOptions,
}

impl Convert {
    pub fn execute(&self) -> Result<(), Failure> {
        let started = Instant::now();
        let Some(path) = self.out.as_ref().or(self.output.output.as_ref()) else {
            let hint = "name the file to write: quadlife convert FILE OUT";
            return Err(Failure::Usage(hint.into()));
        };
        let destination = Destination::new(path, self.output.format)?;
        let mut universe = self.input.load_for(Some(&destination))?;
        self.change(&mut universe, &destination)?;
        destination.save(&universe)?;
        if self.json {
            let summary = summarise(&universe, started);
            Stream::stdout_unless(destination.is_stdout()).print(&summary.render(true))?;
        }
        Ok(())
    }

    /// Applies the changes asked for. Cells that they push off the grid never go unmentioned.
    fn change(&self, universe: &mut Universe, destination: &Destination) -> Result<(), Failure> {
        let had = dead_with_history(universe, self.changes.crop.as_ref())
            .map_err(|error| self.input.explain(error))?;
        let dropped = self.changes.transform().apply(universe).map_err(|error| match error {
            Error::TooDeep { .. } => Failure::Usage(format!("cannot move the pattern {error}")),
            _ => self.input.explain(error),
        })?;
        let has = dead_with_history(universe, None).map_err(|error| self.input.explain(error))?;
        let rule = universe.rule();
        let losses = [(dropped, "live cells"), (had - has, "dead cells with a trail or a mark")];
        let warnings = losses.iter().filter(|(count, _)| !count.is_zero()).map(|(count, cells)| {
            format!(
                "left out {} of the {cells}, for which the grid of {rule} has no room",
                grouped(count)
            )
        });
        let warnings: Vec<_> = warnings.collect();
        terminal::warn(&warnings);
        if warnings.is_empty() { Ok(()) } else { self.input.protect_from(destination) }
    }
}

/// How many cells are dead but not in state 0, within `rect` if there is one.
fn dead_with_history(pattern: &Pattern, rect: Option<&Rect>) -> Result<BigUint, Error> {
    if !pattern.rule().has_history() {
        return Ok(BigUint::ZERO);
    }
    let pattern = rect.map_or(Ok(pattern.clone()), |rect| pattern.crop(rect))?;
    Ok(pattern.cells_by_state()?.iter().map(|(_, cells)| cells.population()).sum::<BigUint>()
        - pattern.population())
}
