//! `quadlife search`: take a census of soups, or add hauls up.

use std::fmt::Display;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{io, mem};

use clap::Args;
use md5::{Digest, Md5};
use quadlife::{Census, Error, Loaded, OutputFile, Rule, Symmetry, parse_number};

use crate::args::engine::EngineOptions;
use crate::args::haul_file::{HaulFile, rescue_census};
use crate::args::input::is_about_marks;
use crate::args::paths::{is_redirected_stdout, is_standard_stream, name_of};
use crate::args::time_limit::TimeLimit;
use crate::args::units;
use crate::report::census::CensusReport;
use crate::report::failure::Failure;
use crate::report::finds::Finds;
use crate::report::stream::Stream;
use crate::report::text::grouped;
use crate::report::{bar, terminal};
use crate::supervise::runner::Runner;

const EXAMPLES: &str = "\
Examples:
  quadlife search --soups 1e5 -o haul.txt                        A census with a fresh root
  quadlife search --soups 1e5 -o haul.txt                        As many more, in the same haul
  quadlife search --time-limit 8h -o haul.txt                    As many as there is time for
  quadlife search collisions.rle                                 The patterns of a file instead
  quadlife search --soups 1e6 --rule B3/S2-i34q --symmetry D2_+1
  quadlife search --seed k_mine --first 3e6 --soups 1e6 -o 3.txt One job of an array
  quadlife search --merge 0.txt 1.txt 2.txt 3.txt -o all.txt     Add the jobs up";

/// Take a census of what random soups leave, with Catagolue's seeds and codes
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("history", |it| it.hide(true).conflicts_with_all(["soups", "merge", "file", "time_limit"])))]
#[command(mut_arg("rule", |it| it.help("Search in this rule [default: B3/S23]")))]
#[command(mut_arg("time_limit", |it| it.help("Stop after T, such as 90s, 15m or 2h, and keep the soups finished")))]
pub struct Search {
    /// Take the census of the patterns in this file, instead of soups; `-` is standard input
    #[arg(conflicts_with_all = ["soups", "symmetry", "merge"])]
    file: Option<PathBuf>,

    /// Search this many soups
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true, required_unless_present_any = ["merge", "file", "time_limit"])]
    soups: Option<u64>,

    /// Start every seed with this text [default: HAUL's root, or else a fresh one, which is printed]
    #[arg(long, value_name = "ROOT")]
    seed: Option<String>,

    /// The shape of the soups, such as C1, D2_+1, 8x32 or iC1
    #[arg(long, value_name = "S", default_value_t)]
    symmetry: Symmetry,

    /// Start at the soup with this number [default: 0, or with no --seed the one after HAUL's last]
    #[arg(long, value_name = "K", value_parser = count, allow_negative_numbers = true)]
    first: Option<u64>,

    /// Add these hauls up, instead of searching
    #[arg(long, value_name = "HAUL", num_args = 1..)]
    #[arg(conflicts_with_all = ["soups", "seed", "symmetry", "first", "rule", "checkpoint_every", "time_limit"])]
    merge: Vec<PathBuf>,

    /// Save the census as a haul, or add to the one that is there; `-` is standard output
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

type Patterns = Box<dyn Iterator<Item = Result<Loaded, Error>>>;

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

/// A root that comes from a file's contents, so that a haul tells the same patterns from others.
fn root_of_file(path: &Path) -> io::Result<String> {
    let (mut file, mut hash) = (BufReader::new(File::open(path)?), Md5::new());
    while let bytes @ [_, ..] = file.fill_buf()? {
        let count = bytes.len();
        hash.update(bytes);
        file.consume(count);
    }
    let digits = hash.finalize().into_iter().take(8).map(|byte| format!("{byte:02x}"));
    Ok(format!("file_{}", String::from_iter(digits)))
}

impl Search {
    pub fn execute(&self) -> Result<(), Failure> {
        let runner = Runner::new(&self.time_limit, self.engine.cap());
        let mut file = self.haul().map(HaulFile::new).transpose()?;
        if self.checkpoint_every.is_some()
            && self.haul().is_none_or(|it| OutputFile::new(it).descriptor().is_some())
        {
            return Err(Failure::Usage(
                "--checkpoint-every needs -o with a file name, and not an open descriptor".into(),
            ));
        }
        let old = file.as_ref().map_or(Ok(None), |file| file.load(&self.engine))?;
        if !self.merge.is_empty() {
            let census = self.merged(old)?;
            self.save(&census, &mut file)?;
            return self.print(&CensusReport::new(&census, runner.started, None));
        }
        let (mut rule, mut patterns) =
            (self.engine.rule(self.file.as_deref())?.unwrap_or_default(), None);
        if let Some(path) = &self.file {
            let settings = self
                .engine
                .settings_without(self.engine.cap().for_universe() - self.bytes_for_loading())?;
            let mut loaded = self.engine.load_each(&self.engine.loader(settings, path)?, path)?;
            let first =
                loaded.next().transpose().map_err(|error| self.engine.explain(error, path))?;
            rule = first.as_ref().map_or(rule, |it| it.universe.rule().clone());
            patterns = Some(Box::new(first.map(Ok).into_iter().chain(loaded)) as Patterns);
        } else {
            self.symmetry.check(&rule).map_err(|error| Failure::Usage(error.to_string()))?;
        }
        let (census, soups) = self.start(old, rule)?;
        self.search(census, (soups, patterns), file, runner)
    }

    /// The part of the cap that is for the pattern in hand.
    fn bytes_for_loading(&self) -> usize {
        if self.file.is_some() { self.engine.cap().for_universe() / 16 } else { 0 }
    }

    /// The census to add to, and the soups that it is to cover.
    fn start(&self, old: Option<Census>, rule: Rule) -> Result<(Census, Range<u64>), Failure> {
        let lender = old.as_ref().filter(|_| self.seed.is_none() && self.file.is_none());
        let root = match (self.seed.as_deref().or(lender.map(Census::root)), &self.file) {
            (Some(root), _) => root.into(),
            (None, Some(path)) if !is_standard_stream(path) && path.is_file() => {
                root_of_file(path).map_err(|source| Failure::Open { path: path.clone(), source })?
            }
            (None, _) => fresh_root(),
        };
        let first = self.first.or_else(|| Some(lender?.ranges().last()?.end)).unwrap_or(0);
        let end = self.soups.map_or(Some(u64::MAX), |soups| first.checked_add(soups));
        let end = end.ok_or(Failure::Usage("soups are numbered below 2^64".into()))?;
        let symmetry = if self.file.is_some() { Symmetry::GIVEN } else { self.symmetry };
        let mut census = Census::new(rule, symmetry, &root)
            .map_err(|error| Failure::Usage(error.to_string()))?;
        if let Some(mut old) = old {
            old.merge(&census).map_err(|cause| self.refusal("add to", cause))?;
            if old.roots().len() > 1 {
                return Err(self.refusal(
                    "add to",
                    "it has several roots; search into a new file, and use --merge",
                ));
            } else if old.root() != root {
                let cause = match (&self.seed, &self.file) {
                    (None, Some(_)) => "it has other patterns; use a new file, and --merge".into(),
                    _ => format!("the roots differ: {} and {root}", old.root()),
                };
                return Err(self.refusal("add to", cause));
            } else if let (Some(_), Some(_), Some(last)) =
                (&self.seed, &self.file, old.ranges().last())
                && last.end > first
            {
                // Nothing shows whether those are the same patterns.
                let cause = format!(
                    "it has patterns under that root; give --first {} to add these after them",
                    last.end
                );
                return Err(self.refusal("add to", cause));
            }
            census = old;
        }
        if self.seed.is_none() && self.file.is_none() {
            terminal::note(&format!("the root is {root}"));
        }
        Ok((census, first..end))
    }

    fn search(
        &self,
        mut census: Census,
        (soups, patterns): (Range<u64>, Option<Patterns>),
        mut file: Option<HaulFile>,
        mut runner: Runner,
    ) -> Result<(), Failure> {
        let settings = self.engine.settings_without(self.bytes_for_loading())?;
        let (gaps, before) = (census.gaps(soups.clone()), census.soups());
        let total = self.soups.map(|_| gaps.iter().map(|gap| gap.end - gap.start).sum());
        let (mut finds, mut saved_at) =
            (Finds::new(self.file.as_deref(), soups.start), Instant::now());
        let mut report = |census: &Census, latest: &Census| {
            bar::count(census.soups() - before);
            finds.announce(census, latest);
            if let Some(file) = &mut file
                && self.checkpoint_every.is_some_and(|it| saved_at.elapsed() >= it)
            {
                if let Err(cause) = file.replace(census) {
                    terminal::warn(&[format!(
                        "checkpoint failed, and the search goes on: {cause}"
                    )]);
                }
                saved_at = Instant::now();
            }
        };
        let searched =
            runner.count(if patterns.is_some() { "patterns" } else { "soups" }, total, |control| {
                let settings = settings.control(control);
                let (Some(patterns), Some(path)) = (patterns, &self.file) else {
                    return Ok(gaps
                        .into_iter()
                        .try_for_each(|gap| census.search(gap, &settings, &mut report))?);
                };
                let patterns = patterns.map(|loaded| {
                    let Loaded { universe, mut warnings, .. } = loaded?;
                    warnings.retain(|it| !is_about_marks(it));
                    terminal::warn(&warnings);
                    Ok(universe.into())
                });
                census.add_patterns(soups.start, patterns, &settings, &mut report).map_err(
                    |error| match error {
                        Error::Parse { .. } | Error::Read { .. } => {
                            self.engine.explain(error, path)
                        }
                        other => other.into(),
                    },
                )
            });

        let saved = self.save(&census, &mut file);
        let printed = searched.and_then(|_| {
            self.print(&CensusReport::new(&census, runner.started, runner.stopped()))
        });
        let next = census.gaps(soups.clone()).first().map_or(soups.end, |gap| gap.start);
        if next < soups.end && saved.is_ok() && (self.file.is_none() || runner.stopped().is_some())
        {
            let haul = file.as_ref().and_then(HaulFile::resumable);
            finds.say_how_to_go_on(&census, next, self.soups.map(|_| soups.end - next), haul);
        }
        runner.place = format!("soup {}", grouped(&next));
        saved.and_then(|()| runner.finish(printed))
    }

    /// The sum of the hauls, which must have all that the `old` one has.
    fn merged(&self, old: Option<Census>) -> Result<Census, Failure> {
        // Its tallies would take the room of the others.
        let soups_of = |census: &Census| {
            let with_root = |range: &Range<u64>| {
                let (root, first) = census.locate(range.start);
                (root.to_owned(), first..first + (range.end - range.start))
            };
            Vec::from_iter(census.ranges().iter().map(with_root))
        };
        let old = old.map(|old| (old.blank(), soups_of(&old)));
        let reserved = old.as_ref().map_or(0, |(_, ranges)| size_of_val(&ranges[..]));
        let load = |path: &PathBuf, held: usize| {
            let settings = self.engine.settings_without(held)?;
            let loaded = match is_standard_stream(path) {
                true => Census::read(io::stdin().lock(), &settings),
                false => Census::load(path, &settings),
            };
            loaded.map_err(|error| self.engine.explain(error, path))
        };
        let mut all = load(&self.merge[0], 0)?;
        for path in &self.merge[1..] {
            let mut other = load(path, reserved + all.memory_bytes())?;
            // The smaller is the one that is held twice.
            if other.memory_bytes() > all.memory_bytes() {
                mem::swap(&mut all, &mut other);
            }
            all.set_memory_cap(self.engine.cap().for_universe());
            all.merge(&other).map_err(|error| match error {
                Error::OutOfMemory { .. } => self.engine.explain(error, path),
                cause => Failure::Usage(format!("cannot add {}: {cause}", name_of(path))),
            })?;
        }
        if let Some((blank, ranges)) = old {
            all.merge(&blank).map_err(|cause| self.refusal("replace", cause))?;
            let kept = soups_of(&all);
            for (root, lost) in ranges {
                let before =
                    &kept[..kept.partition_point(|it| (&it.0, it.1.start) <= (&root, lost.start))];
                let first = before
                    .last()
                    .filter(|it| it.0 == root)
                    .map_or(lost.start, |it| it.1.end.max(lost.start));
                if first >= lost.end {
                    continue;
                }
                let end = kept
                    .get(before.len())
                    .filter(|it| it.0 == root)
                    .map_or(lost.end, |it| it.1.start.min(lost.end));
                let cause =
                    format!("its soups {first} to {} would be lost, of the root {root}", end - 1);
                return Err(self.refusal("replace", cause));
            }
        }
        Ok(all)
    }

    /// Why the haul that `-o` names is left as it is.
    fn refusal(&self, verb: &str, cause: impl Display) -> Failure {
        let name = self.haul().map(name_of).unwrap_or_default();
        Failure::Usage(format!("cannot {verb} {name}: {cause}"))
    }

    /// The haul's file, unless it goes to standard output or nowhere.
    fn haul(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| !is_standard_stream(path))
    }

    fn save(&self, census: &Census, file: &mut Option<HaulFile>) -> Result<(), Failure> {
        let saved = match (file, &self.output) {
            (Some(file), _) => file.replace(census),
            (None, Some(_)) => census.write(io::stdout().lock()).map_err(Failure::from),
            (None, None) => Ok(()),
        };
        saved.map_err(|failure| rescue_census(failure, census))
    }

    fn print(&self, report: &CensusReport) -> Result<(), Failure> {
        let is_taken = self
            .output
            .as_deref()
            .is_some_and(|it| is_standard_stream(it) || is_redirected_stdout(it));
        report.print(Stream::stdout_unless(is_taken), self.json)
    }
}
