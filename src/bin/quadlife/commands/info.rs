//! `quadlife info`: describe a pattern without advancing it.

use std::time::Instant;

use clap::Args;
use console::Term;
use quadlife::Summary;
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

    /// Print a small picture of the pattern too
    #[arg(long, conflicts_with = "json")]
    show: bool,
}

impl Info {
    pub fn execute(&self) -> Result<(), Failure> {
        let started = Instant::now();
        let universe = self.input.load()?;
        let metadata = universe.metadata();
        let description = Description {
            name: metadata.name.as_deref(),
            author: metadata.author.as_deref(),
            comments: &metadata.comments,
            summary: summarise(&universe, started, None),
        };
        let mut text = description.render(self.json);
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
