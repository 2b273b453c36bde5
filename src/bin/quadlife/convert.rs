//! `quadlife convert`: rewrite a pattern in another format.

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;

use crate::failure::Failure;
use crate::input::Input;
use crate::output::{Destination, Output};
use crate::summary::{Report, Summary};
use crate::terminal::Stream;

const EXAMPLES: &str = "\
Examples:
  quadlife convert big.rle big.mc.gz        RLE to compressed macrocell
  quadlife convert gun.mc -                 Print as RLE
  quadlife convert gun.rle gun --format mc  Choose the format yourself";

/// Rewrite a pattern in another format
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
}

impl Convert {
    pub fn execute(&self) -> Result<(), Failure> {
        let started = Instant::now();
        let Some(path) = self.out.as_ref().or(self.output.output.as_ref()) else {
            let hint = "name the file to write: quadlife convert FILE OUT";
            return Err(Failure::Usage(hint.into()));
        };
        let destination = Destination::new(path, self.output.format)?;
        let universe = self.input.load_for(Some(&destination))?;
        destination.save(&universe)?;
        if self.json {
            let summary = Summary::of(&universe, started);
            Stream::stdout_unless(destination.is_stdout()).print(&summary.render(true))?;
        }
        Ok(())
    }
}
