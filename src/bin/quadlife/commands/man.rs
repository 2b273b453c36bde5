//! `quadlife man`: the manual page, made from the definitions of the arguments.

use std::io::{self, Write};

use clap::{Args, Command};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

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

const EXIT_CODES: [(&str, &str); 8] = [
    ("0", "Done."),
    ("1", "A file could not be read, understood or written."),
    ("2", "Wrong usage."),
    ("3", "Stopped by --time-limit. The summary and OUT hold the generation reached."),
    ("4", "Stopped by the memory cap, likewise. If loading hit the cap, OUT is untouched."),
    ("5", "The period claimed with analyze --period is false."),
    ("6", "The run reached its bound before the condition of --until held."),
    ("128 + signal", "Stopped by Ctrl-C, SIGTERM, SIGHUP or a closed pipe, as for 3."),
];

const DIFF_CODES: &str =
    "diff exits like diff(1): 0 for the same cells, 1 for others, and 2 for any trouble.";

/// Print the manual page, in roff
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Manual {}

impl Manual {
    pub fn execute(&self, cli: Command) -> Result<(), Failure> {
        Stream::Stdout.print(&page(cli).map_err(Failure::Print)?)
    }
}

fn page(cli: Command) -> io::Result<String> {
    let mut cli = cli.disable_help_subcommand(true);
    cli.build();
    let man = Man::new(cli.clone().long_about(DESCRIPTION)).title("QUADLIFE");
    let mut page = section(&man, Man::render_title)?;
    page += &section(&man, Man::render_name_section)?;
    page += &section(&man, Man::render_synopsis_section)?;
    page += &section(&man, Man::render_description_section)?;
    page += &section(&man, Man::render_options_section)?;
    page += ".SH COMMANDS\n";
    for command in cli.get_subcommands() {
        page += &subsection(command)?;
    }
    page += ".SH \"EXIT STATUS\"\n";
    page += &exit_codes().render();
    Ok(without_repeated_preambles(&page))
}

/// All that a page of the command's own would say, under one heading.
fn subsection(command: &Command) -> io::Result<String> {
    let man = Man::new(command.clone());
    let mut text = format!(".SS \"quadlife {}\"\n", command.get_name());
    for part in
        [Man::render_description_section, Man::render_synopsis_section, Man::render_options_section]
    {
        for line in section(&man, part)?.lines() {
            text += if line.starts_with(".SH") { ".PP" } else { line };
            text += "\n";
        }
    }
    let mut examples = Roff::new();
    examples.control("PP", []).control("nf", []);
    for line in command.get_after_help().unwrap_or_default().to_string().lines() {
        // A remark beside an example goes under it, since a page is narrower than the help.
        let (example, remark) = line.trim().split_once("  ").unwrap_or((line.trim(), ""));
        // Commands are indented by two, and a remark with a line to itself by more.
        match line.len() - line.trim_start().len() {
            2 => examples.text([roman("  "), bold(example)]),
            3.. => examples.text([roman(format!("      {example}"))]),
            _ => examples.text([roman(example)]),
        };
        if !remark.is_empty() {
            examples.text([roman(format!("      {}", remark.trim()))]);
        }
    }
    Ok(text + &examples.control("fi", []).render())
}

fn exit_codes() -> Roff {
    let mut roff = Roff::new();
    for (code, meaning) in EXIT_CODES {
        roff.control("TP", []).text([bold(code)]).text([roman(meaning)]);
    }
    roff.control("PP", []).text([roman(DIFF_CODES)]);
    roff
}

fn section(man: &Man, render: fn(&Man, &mut dyn Write) -> io::Result<()>) -> io::Result<String> {
    let mut bytes = Vec::new();
    render(man, &mut bytes)?;
    String::from_utf8(bytes).map_err(io::Error::other)
}

/// Each rendered piece starts with the same definitions, which a page needs once.
fn without_repeated_preambles(page: &str) -> String {
    let preamble = Roff::new().render();
    preamble.clone() + &page.replace(&preamble, "")
}
