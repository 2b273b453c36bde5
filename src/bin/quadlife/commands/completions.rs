//! `quadlife completions`: a script for a shell, made from the definitions of the arguments.

use clap::builder::PossibleValuesParser;
use clap::{Arg, Args, Command, ValueHint};
use clap_complete::Shell;

use crate::report::failure::Failure;
use crate::report::stream::Stream;

const EXAMPLES: &str = "\
Examples:
  mkdir -p ~/.local/share/bash-completion/completions ~/.config/fish/completions
  quadlife completions bash > ~/.local/share/bash-completion/completions/quadlife
  quadlife completions fish > ~/.config/fish/completions/quadlife.fish";

/// Print a script that completes commands and options in a shell
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    /// The shell that will read the script
    shell: Shell,
}

impl Completions {
    pub fn execute(&self, cli: Command) -> Result<(), Failure> {
        let mut cli = cli.mut_subcommands(|command| command.mut_args(with_hint));
        let name = cli.get_name().to_owned();
        // The generator panics if it cannot write, so it is given memory to write to.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut cli, name, &mut script);
        Stream::Stdout.print(&String::from_utf8_lossy(&script))
    }
}

/// Offers the words that the library parses, unless the option lists its own, and files only where
/// the value is a path.
fn with_hint(arg: Arg) -> Arg {
    let words: &[&str] = match arg.get_long() {
        _ if !arg.get_possible_values().is_empty() => return arg,
        Some("format") => &["rle", "mc", "cells", "life106"],
        Some("kernel") => &["avx512", "avx2", "neon", "portable"],
        Some("theme") => &["light", "dark"],
        _ if arg.get_action().takes_values() && arg.get_value_hint() == ValueHint::Unknown => {
            return arg.value_hint(ValueHint::Other);
        }
        _ => return arg,
    };
    arg.value_parser(PossibleValuesParser::new(words))
}
