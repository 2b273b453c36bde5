//! `quadlife find`: list or count the copies of an object.

use std::path::PathBuf;

use clap::Args;
use num_traits::Zero;
use quadlife::{Format, Metadata, Pattern};

use crate::args::goal::Goal;
use crate::args::input::Input;
use crate::args::paths::is_standard_stream;
use crate::args::time_limit::TimeLimit;
use crate::report::bar;
use crate::report::failure::Failure;
use crate::report::parts::{List, Row};
use crate::report::rows::json_line;
use crate::report::stream::Stream;
use crate::supervise::runner::Runner;

const EXAMPLES: &str = "\
Exits with 0 if there is a copy, 1 if there is none, and 2 after any trouble but an early stop.

Examples:
  quadlife find gun.rle 'eater 1'                   Where the eaters are, as CSV
  quadlife find gosper-gun glider -g 10^30 --count  How many gliders there are";

/// The cap must have this much for each cell of an object, for `compose` to take a row with its text.
const BYTES_FOR_EACH_CELL: u32 = 128;

/// List each copy of an object, in any orientation and phase, that no other live cell touches
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_group("Goal", |goal| goal.required(false)))]
pub struct Find {
    #[command(flatten)]
    input: Input,

    /// What to look for: a file, a name such as beehive, an apgcode or RLE text
    object: PathBuf,

    #[command(flatten)]
    goal: Goal,

    /// Print only the number of copies
    #[arg(long)]
    count: bool,

    #[command(flatten)]
    time_limit: TimeLimit,

    /// Print each row, or the count, as a line of JSON
    #[arg(long)]
    json: bool,
}

impl Find {
    pub fn execute(&self) -> Result<(), Failure> {
        match self.search() {
            Ok(true) => Ok(()),
            Ok(false) => Err(Failure::NoCopy),
            Err(failure @ Failure::Stopped { .. }) => Err(failure),
            Err(failure) if failure.is_closed_pipe() => Err(failure),
            Err(failure) => Err(Failure::NoVerdict(Box::new(failure))),
        }
    }

    /// Whether there is a copy.
    fn search(&self) -> Result<bool, Failure> {
        let mut runner = Runner::new(&self.time_limit, self.input.engine.cap());
        let (mut universe, _) = self.input.load_live_cells(false)?;
        let object = self.input.load_object(&self.object, &universe)?.without_history();
        let distance = self.goal.prepare(&mut universe, &mut runner)?;
        let found = runner.advance(&mut universe, &distance, |pattern, _| {
            pattern.advance_in_place(&distance)?;
            self.report(pattern, &object)
        });
        let is_found = matches!(found, Ok(Some(true)));
        runner.finish(found.map(drop)).map(|()| is_found)
    }

    fn report(&self, pattern: &Pattern, object: &Pattern) -> Result<bool, Failure> {
        bar::begin_task("finding copies", None);
        let copies = pattern.find(object)?;
        let count = copies.count();
        if !self.count {
            let name = self.name_for_list(object)?;
            let rows =
                copies.placements().map(|placement| Ok(Row::of_copy(name.clone(), placement?)));
            List { json: self.json, has_natures: false, rule: pattern.rule() }.print(rows)?;
        } else if self.json {
            Stream::Stdout.print(&json_line(&serde_json::json!({ "count": count.to_string() })))?;
        } else {
            Stream::Stdout.print(&format!("{count}\n"))?;
        }
        Ok(!count.is_zero())
    }

    /// Text that gives the object back wherever the list is kept: what the user typed, if that is
    /// one plain word, and otherwise its cells.
    fn name_for_list(&self, object: &Pattern) -> Result<String, Failure> {
        let is_file = self.object.exists() && !is_standard_stream(&self.object);
        let is_plain = |text: &&str| {
            text.starts_with(|first: char| first.is_ascii_alphabetic())
                && text.chars().all(|it| it.is_ascii_alphanumeric() || " -_".contains(it))
        };
        if let Some(typed) = self.object.to_str().filter(is_plain).filter(|_| !is_file) {
            return Ok(typed.into());
        }
        let (mut file, universe_cap) = (Vec::new(), object.engine().stats().memory_cap_bytes);
        if object.population() * BYTES_FOR_EACH_CELL > universe_cap.into() {
            return Err(Failure::Usage("OBJECT is too large to list; use --count".into()));
        }
        object.with_metadata(Metadata::default()).write(&mut file, Format::Rle)?;
        Ok(String::from_utf8_lossy(&file)
            .lines()
            .filter(|line| !line.starts_with(['#', 'x']))
            .collect())
    }
}
