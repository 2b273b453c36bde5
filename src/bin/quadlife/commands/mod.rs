//! The subcommands. To add one, give it a file here, a variant of [`Command`], an arm in [`execute`]
//! and a line in [`EXAMPLES`]. Its help, completions and manual page follow from its arguments.

mod analyze;
mod completions;
mod compose;
mod convert;
mod diff;
mod find;
mod info;
mod man;
mod metafy;
mod objects;
mod plot;
mod render;
mod replace;
mod run;
mod search;
mod soup;
mod view;

use clap::{CommandFactory, Parser, Subcommand};

use crate::report::failure::Failure;

const EXAMPLES: &str = "\
Examples:
  quadlife run gun.rle -g 10^100           Leap a googol generations
  quadlife run acorn.rle -g 5206 -o a.rle  Save the result
  quadlife view gun.rle                    Watch it in the terminal
  quadlife info gemini.mc.gz               Describe a file
  quadlife analyze acorn.rle               Find out what it does
  quadlife objects acorn.rle -g 5206       List what it leaves
  quadlife find gun.rle 'eater 1'          Find the copies of an object
  quadlife compose parts.csv -o gun.rle    Build a pattern from parts
  quadlife search --soups 1e5              Take a census of random soups
  quadlife convert big.rle big.mc.gz       Change its format
  quadlife diff ours.mc theirs.rle         Compare two patterns
  quadlife render pulsar.rle -o p.gif      Draw or animate it
  quadlife plot gun.rle -g 1e4 -o gun.svg  Chart its population

`quadlife help COMMAND` shows a command's options and more examples.";

/// Conway's Game of Life on an unbounded grid, fast and exact
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Info(info::Info),
    Convert(convert::Convert),
    Diff(diff::Compare),
    Analyze(analyze::Analyze),
    Objects(objects::Objects),
    Find(find::Find),
    Replace(replace::Replace),
    Compose(compose::Compose),
    Metafy(metafy::Metafy),
    Search(search::Search),
    Soup(soup::Soup),
    View(view::View),
    Render(render::Render),
    Plot(plot::Plot),
    Completions(completions::Completions),
    Man(man::Manual),
}

/// Parses the command line, and runs the subcommand that it names.
pub fn execute() -> Result<(), Failure> {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() => return Err(Failure::Arguments(error)),
        Err(help) => return help.print().map_err(Failure::Print),
    };
    match cli.command {
        Command::Run(run) => run.execute(),
        Command::Analyze(analyze) => analyze.execute(),
        Command::Objects(objects) => objects.execute(),
        Command::Find(find) => find.execute(),
        Command::Replace(replace) => replace.execute(),
        Command::Compose(compose) => compose.execute(),
        Command::Metafy(metafy) => metafy.execute(),
        Command::Search(search) => search.execute(),
        Command::Soup(soup) => soup.execute(),
        Command::View(view) => view.execute(),
        Command::Info(info) => info.execute(),
        Command::Convert(convert) => convert.execute(),
        Command::Diff(diff) => diff.execute(),
        Command::Render(render) => render.execute(),
        Command::Plot(plot) => plot.execute(),
        Command::Completions(completions) => completions.execute(Cli::command()),
        Command::Man(manual) => manual.execute(Cli::command()),
    }
}
