//! `quadlife search`: take a census of soups, or add hauls up.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use quadlife::{BigUint, Census, Error, OutputFile, Symmetry, Universe, parse_number};

use crate::args::engine::EngineOptions;
use crate::args::paths::{is_redirected_stdout, is_standard_stream, name_of};
use crate::args::rescue::rescue;
use crate::args::time_limit::TimeLimit;
use crate::args::units;
use crate::report::census::CensusReport;
use crate::report::estimate::Span;
use crate::report::failure::Failure;
use crate::report::finds::{self, Finds};
use crate::report::rows::Report;
use crate::report::stream::Stream;
use crate::report::text::grouped;
use crate::report::{bar, terminal};
use crate::supervise::supervisor::Supervisor;

const EXAMPLES: &str = "\
Examples:
  quadlife search --soups 1e5 -o haul.txt                        A census with a fresh root
  quadlife search --soups 1e6 --rule B3/S2-i34q --symmetry D2_+1
  quadlife search --seed k_mine --first 3e6 --soups 1e6 -o 3.txt One job of an array
  quadlife search --merge 0.txt 1.txt 2.txt 3.txt -o all.txt     Add the jobs up";

/// About the memory for a tally, apart from its code, while a census is added to and printed.
const TALLY_BYTES: usize = 600;

/// Take a census of what random soups leave, with Catagolue's seeds and codes
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("history", |it| it.hide(true).conflicts_with_all(["soups", "merge"])))]
#[command(mut_arg("rule", |it| it.help("Search in this rule [default: B3/S23]")))]
#[command(mut_arg("time_limit", |it| it.help("Stop after T, such as 90s, 15m or 2h, and keep the soups finished")))]
pub struct Search {
    /// Search this many soups
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true, required_unless_present = "merge")]
    soups: Option<u64>,

    /// Start every seed with this text [default: a fresh one, which is printed]
    #[arg(long, value_name = "ROOT")]
    seed: Option<String>,

    /// The shape of the soups, such as C1, D2_+1 or 8x32
    #[arg(long, value_name = "S", default_value_t)]
    symmetry: Symmetry,

    /// Start at the soup with this number
    #[arg(long, value_name = "K", value_parser = count, allow_negative_numbers = true, default_value_t)]
    first: u64,

    /// Add these hauls up, instead of searching
    #[arg(long, value_name = "HAUL", num_args = 1..)]
    #[arg(conflicts_with_all = ["soups", "seed", "symmetry", "first", "rule", "checkpoint_every", "time_limit"])]
    merge: Vec<PathBuf>,

    /// Save the census as a haul; `-` is standard output
    #[arg(short, long, value_name = "HAUL")]
    output: Option<PathBuf>,

    #[command(flatten)]
    time_limit: TimeLimit,

    /// Rewrite HAUL every T while the search goes on
    #[arg(long, value_name = "T", value_parser = units::duration, allow_hyphen_values = true, requires = "output")]
    checkpoint_every: Option<Duration>,

    /// Print the census as one line of JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    engine: EngineOptions,
}

fn count(text: &str) -> Result<u64, String> {
    parse_number(text)
        .map_err(|error| error.to_string())?
        .try_into()
        .map_err(|_| "it must be below 2^64".into())
}

/// `k_` and twelve letters and digits, as apgsearch has.
fn fresh_root() -> String {
    const SYMBOLS: &[u8] = b"abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789";
    let random = RandomState::new();
    let symbols =
        (0..12).map(|at| char::from(SYMBOLS[random.hash_one(at) as usize % SYMBOLS.len()]));
    "k_".chars().chain(symbols).collect()
}

impl Search {
    pub fn execute(&self) -> Result<(), Failure> {
        let started = Instant::now();
        if let Some(path) = self.file() {
            OutputFile::new(path).check()?;
        }
        if self.checkpoint_every.is_some()
            && self.file().is_none_or(|it| OutputFile::new(it).descriptor().is_some())
        {
            return Err(Failure::Usage(
                "--checkpoint-every needs -o with a file name, and not an open descriptor".into(),
            ));
        }
        match self.soups {
            Some(soups) => self.search(soups, started),
            None => {
                let census = self.merged()?;
                self.save(&census)?;
                self.print(&CensusReport::new(&census, started, None))
            }
        }
    }

    fn search(&self, soups: u64, started: Instant) -> Result<(), Failure> {
        let end = self
            .first
            .checked_add(soups)
            .ok_or(Failure::Usage("soups are numbered below 2^64".into()))?;
        let root = self.seed.clone().unwrap_or_else(fresh_root);
        let mut census = Census::new(self.engine.rule().unwrap_or_default(), self.symmetry, &root)
            .map_err(|error| Failure::Usage(error.to_string()))?;
        if self.seed.is_none() {
            terminal::note(&format!("the root is {root}"));
        }
        let span = Span { start: BigUint::ZERO, distance: BigUint::ZERO };
        let supervisor = Supervisor::start(&self.time_limit, started, span, None);
        let settings = supervisor.attach(self.engine.settings()?);

        bar::begin_task("soups", Some(soups));
        let (mut finds, mut saved_at) = (Finds::default(), Instant::now());
        let searched = census.search(self.first..end, &settings, |census, latest| {
            bar::count(census.soups());
            finds.announce(census, latest);
            if let (Some(path), true) =
                (self.file(), self.checkpoint_every.is_some_and(|it| saved_at.elapsed() >= it))
            {
                if let Err(cause) = census.save(path) {
                    terminal::warn(&[format!(
                        "checkpoint failed, and the search goes on: {cause}"
                    )]);
                }
                saved_at = Instant::now();
            }
        });
        let ending = supervisor
            .end_of_work(searched.map_err(Failure::from), &Universe::with_settings(settings));
        let saved = self.save(&census);
        let ending = ending
            .and_then(|stop| self.print(&CensusReport::new(&census, started, stop)).map(|()| stop));
        let next = self.first + census.soups();
        if next < end && saved.is_ok() {
            finds::say_how_to_go_on(&census, next..end, self.file());
        }
        saved.and_then(|()| supervisor.conclude_at(ending, format!("soup {}", grouped(&next))))
    }

    fn merged(&self) -> Result<Census, Failure> {
        let load = |path: &PathBuf, held: usize| {
            let settings = self.engine.settings_without(held)?;
            let loaded = match is_standard_stream(path) {
                true => Census::read(io::stdin().lock(), &settings),
                false => Census::load(path, &settings),
            };
            loaded.map_err(|error| self.engine.explain(error, path))
        };
        self.merge[1..].iter().try_fold(load(&self.merge[0], 0)?, |mut all, path| {
            let held = all.tallies().iter().map(|it| TALLY_BYTES + 3 * it.apgcode.len()).sum();
            let refusal =
                |cause: Error| Failure::Usage(format!("cannot add {}: {cause}", name_of(path)));
            all.merge(&load(path, held)?).map_err(refusal).map(|()| all)
        })
    }

    /// The haul's file, unless it goes to standard output or nowhere.
    fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| !is_standard_stream(path))
    }

    fn save(&self, census: &Census) -> Result<(), Failure> {
        let saved = match (self.file(), &self.output) {
            (Some(path), _) => census.save(path),
            (None, Some(_)) => census.write(io::stdout().lock()),
            (None, None) => Ok(()),
        };
        saved.map_err(|error| rescue(error.into(), "txt", |path| census.save(path)))
    }

    fn print(&self, report: &CensusReport) -> Result<(), Failure> {
        let is_taken = self
            .output
            .as_deref()
            .is_some_and(|it| is_standard_stream(it) || is_redirected_stdout(it));
        Stream::stdout_unless(is_taken).print(&report.render(self.json))
    }
}
