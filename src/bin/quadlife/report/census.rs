//! The result of `search`, which is printed piece by piece because it may be as large as the cap.

use std::io::{self, BufWriter, Write};
use std::time::Instant;

use quadlife::{Census, StopReason, Symmetry, Tally};
use serde::{Serialize, Serializer};

use super::failure::Failure;
use super::rows::row;
use super::stream::Stream;
use super::text::grouped;
use crate::process::status;

#[derive(Serialize)]
pub struct CensusReport<'a> {
    rule: String,
    symmetry: String,
    /// There is none if it has several roots.
    seed: Option<&'a str>,
    soups: u64,
    objects: u64,
    ranges: Vec<Range<'a>>,
    #[serde(serialize_with = "entries")]
    census: &'a Census,
    stopped: Option<StopReason>,
    #[serde(rename = "stats", serialize_with = "cost_since")]
    started: Instant,
}

#[derive(Serialize)]
struct Range<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    root: Option<&'a str>,
    first: u64,
    count: u64,
}

#[derive(Serialize)]
struct TallyOfRoots<'a> {
    apgcode: String,
    name: Option<&'static str>,
    count: u64,
    soups: Vec<Sample<'a>>,
}

#[derive(Serialize)]
struct Sample<'a> {
    root: &'a str,
    number: u64,
}

#[derive(Serialize)]
struct Cost {
    seconds: f64,
    peak_memory_bytes: Option<u64>,
}

fn entries<S: Serializer>(census: &Census, serializer: S) -> Result<S::Ok, S::Error> {
    if census.roots().len() == 1 {
        return serializer.collect_seq(census.iter());
    }
    serializer.collect_seq(census.iter().map(|Tally { apgcode, name, count, soups, .. }| {
        let soups = Vec::from_iter(
            soups
                .iter()
                .map(|&soup| census.locate(soup))
                .map(|(root, number)| Sample { root, number }),
        );
        TallyOfRoots { apgcode, name, count, soups }
    }))
}

/// It comes last, so that it includes the printing.
fn cost_since<S: Serializer>(started: &Instant, serializer: S) -> Result<S::Ok, S::Error> {
    let seconds = started.elapsed().as_micros() as f64 / 1e6;
    Cost { seconds, peak_memory_bytes: status::peak_memory_bytes() }.serialize(serializer)
}

impl<'a> CensusReport<'a> {
    pub fn new(census: &'a Census, started: Instant, stopped: Option<StopReason>) -> Self {
        let has_one_root = census.roots().len() == 1;
        CensusReport {
            rule: census.rule().to_string(),
            symmetry: census.symmetry().to_string(),
            seed: has_one_root.then(|| census.root()),
            soups: census.soups(),
            objects: census.objects(),
            ranges: census
                .ranges()
                .iter()
                .map(|it| (census.locate(it.start), it.end - it.start))
                .map(|((root, first), count)| Range {
                    root: (!has_one_root).then_some(root),
                    first,
                    count,
                })
                .collect(),
            census,
            stopped,
            started,
        }
    }

    pub fn print(&self, stream: Stream, json: bool) -> Result<(), Failure> {
        let mut out = BufWriter::new(stream.writer());
        let written = if json { self.write_json(&mut out) } else { self.write_rows(&mut out) };
        written.and_then(|()| out.flush()).map_err(Failure::Print)
    }

    /// Roots and codes are printable ASCII, so this is safe for a terminal.
    fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        serde_json::to_writer(&mut *out, self)?;
        writeln!(out)
    }

    fn write_rows(&self, out: &mut impl Write) -> io::Result<()> {
        let mut write = |label: &str, value: &str| out.write_all(row(label, value).as_bytes());
        let (mut label, mut digits) = ("Census", 0);
        for Tally { apgcode, name, count, soups, .. } in self.census.iter() {
            let object = name.map(|name| format!("{name} ({apgcode})")).unwrap_or(apgcode);
            let count = grouped(&count);
            digits = digits.max(count.len());
            let (root, number) = self.census.locate(soups[0]);
            let mut first = match self.census.symmetry() == Symmetry::GIVEN {
                true => format!("pattern {}", number + 1),
                false => format!("soup {number}"),
            };
            if self.seed.is_none() {
                first = format!("{first} of {root}");
            }
            write(label, &format!("{count:>digits$} {object}, first in {first}"))?;
            label = "";
        }
        write("Rule", &self.rule)?;
        write("Symmetry", &self.symmetry)?;
        self.census
            .roots()
            .enumerate()
            .try_for_each(|(at, root)| write(if at == 0 { "Root" } else { "" }, root))?;
        write("Soups", &grouped(&self.soups))?;
        write("Objects", &grouped(&self.objects))?;
        if let Some(reason) = self.stopped {
            write("Stopped", &reason.to_string())?;
        }
        write("Time", &format!("{:.3} s", self.started.elapsed().as_secs_f64()))
    }
}
