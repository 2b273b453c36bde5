//! `quadlife man`: the manual page, made from the definitions of the arguments.

use clap::{Args, Command};
use clap_mangen::Man;

use crate::report::failure::Failure;
use crate::report::stream::Stream;

const EXAMPLES: &str = "\
Examples:
  quadlife man | man -l -                              Read it
  mkdir -p ~/.local/share/man/man1
  quadlife man > ~/.local/share/man/man1/quadlife.1    Install it";

const DESCRIPTION: &str = "\
quadlife runs Life and related rules with HashLife. FILE is a pattern in any supported format, \
plain or gzipped, or - for standard input. Results go to standard output, and progress, warnings \
and errors to standard error. x grows rightwards and y downwards.";

const EXIT_CODES: &str = "\
Exit codes:
  0    Done.
  1    A file could not be read, understood or written.
  2    Wrong usage.
  3    Stopped by --time-limit. The summary and OUT hold the generation reached.
  4    Stopped by the memory cap, likewise. If loading hit the cap, OUT is untouched.
  5    The period claimed with analyze --period is false.
  6    The run reached its bound before the condition of --until held.
  128 + signal   Stopped by Ctrl-C, SIGTERM, SIGHUP or a closed pipe, as for 3.

diff and find exit like diff(1) and grep(1): 0 for yes, 1 for no, and 2 for any trouble.";

/// Print the manual page, in roff
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Manual {}

impl Manual {
    pub fn execute(&self, cli: Command) -> Result<(), Failure> {
        let mut cli =
            cli.disable_help_subcommand(true).long_about(DESCRIPTION).after_help(EXIT_CODES);
        cli.build();
        let mut out = Stream::Stdout.writer();
        let mut pages = [&cli].into_iter().chain(cli.get_subcommands());
        pages
            .try_for_each(|command| Man::new(command.clone()).render(&mut out))
            .map_err(Failure::Print)
    }
}
