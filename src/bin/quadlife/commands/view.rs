//! `quadlife view`: watch a pattern in the terminal.

use clap::Args;

use crate::args::input::Input;
use crate::args::output::Output;
use crate::report::failure::Failure;
use crate::view::save::Saving;
use crate::view::{event_loop, screen};

const EXAMPLES: &str = "\
Examples:
  quadlife view gun.rle                Space plays, ? lists the keys, q quits
  quadlife view gun.rle -o later.rle   The s key saves to later.rle
  echo 'b2o$2o$bo!' | quadlife view -  Watch pasted RLE";

/// Watch a pattern in the terminal: play, pan, zoom, edit and save
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("output", |arg| arg.help("Make the s key save to OUT: .rle, .mc, .cells or .lif, adding .gz to compress")))]
pub struct View {
    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    output: Output,
}

impl View {
    pub fn execute(&self) -> Result<(), Failure> {
        let saving = Saving::new(&self.input, &self.output)?;
        screen::check()?;
        let loaded = self.input.load_with_warnings(saving.default())?;
        event_loop::run(loaded, saving)
    }
}
