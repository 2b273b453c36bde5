//! `quadlife info`: describe a pattern without advancing it.

use std::time::Instant;

use clap::Args;
use console::Term;
use quadlife::{Rule, Summary, Universe};
use serde::Serialize;

use crate::args::input::Input;
use crate::report::failure::Failure;
use crate::report::rows::Report;
use crate::report::stream::Stream;
use crate::report::summary::summarise;
use crate::view::pixels;

const EXAMPLES: &str = "\
Examples:
  quadlife info gemini.mc.gz           Describe a file
  quadlife info gun.rle --json         The same for a script
  quadlife info gun.rle --show         With a small picture
  quadlife info xq4_153                Describe an apgcode
  echo 'bo$2bo$3o!' | quadlife info -  Describe pasted RLE";

/// Describe a pattern: its name, author, comments and size
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Info {
    #[command(flatten)]
    input: Input,

    /// Print the summary as one line of JSON
    #[arg(long)]
    json: bool,

    /// Describe each pattern of the file in turn, with a line of JSON for each
    #[arg(long, conflicts_with_all = ["pattern", "show"])]
    each: bool,
    /// Print a small picture of the pattern too
    #[arg(long, conflicts_with = "json")]
    show: bool,
}

impl Info {
    pub fn execute(&self) -> Result<(), Failure> {
        let started = Instant::now();
        if self.each {
            return self.input.each_live_cells()?.try_for_each(|it| self.describe(it?, started));
        }
        self.describe(self.input.load_live_cells(self.json)?, started)
    }

    fn describe(
        &self,
        (universe, rule): (Universe, Rule),
        started: Instant,
    ) -> Result<(), Failure> {
        let (metadata, mut summary) = (universe.metadata(), summarise(&universe, started));
        summary.rule = rule;
        let description = Description {
            name: metadata.name.as_deref(),
            author: metadata.author.as_deref(),
            comments: &metadata.comments,
            summary,
        };
        let mut text = description.render(self.json || self.each);
        if self.show
            && let Some(area) = universe.bounding_box()
        {
            let columns = Term::stdout().size_checked().map_or(u16::MAX, |(_, columns)| columns);
            text += &format!("\n{}", pixels::inline(&universe, &area, columns));
        }
        Stream::Stdout.print(&text)
    }
}

#[derive(Serialize)]
struct Description<'a> {
    name: Option<&'a str>,
    author: Option<&'a str>,
    comments: &'a [String],
    #[serde(flatten)]
    summary: Summary,
}

impl Report for Description<'_> {
    fn rows(&self) -> Vec<(&'static str, String)> {
        let mut rows = Vec::new();
        rows.extend(self.name.map(|name| ("Name", name.into())));
        rows.extend(self.author.map(|author| ("Author", author.into())));
        for (index, comment) in self.comments.iter().enumerate() {
            rows.push((if index == 0 { "Comments" } else { "" }, comment.clone()));
        }
        rows.extend(self.summary.rows());
        rows
    }
}
