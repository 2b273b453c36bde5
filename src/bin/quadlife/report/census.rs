//! The result of `search`.

use std::time::Instant;

use quadlife::{Census, StopReason, Tally};
use serde::Serialize;

use super::early_stop::EarlyStop;
use super::rows::Report;
use super::text::grouped;
use crate::process::status;

#[derive(Serialize)]
pub struct CensusReport<'a> {
    rule: String,
    symmetry: String,
    seed: &'a str,
    soups: u64,
    objects: u64,
    ranges: Vec<Range>,
    census: Vec<Entry<'a>>,
    stopped: Option<StopReason>,
    stats: Cost,
}

#[derive(Serialize)]
struct Range {
    first: u64,
    count: u64,
}

#[derive(Serialize)]
struct Entry<'a> {
    apgcode: &'a str,
    name: Option<&'static str>,
    count: u64,
    soups: &'a [u64],
}

#[derive(Serialize)]
struct Cost {
    seconds: f64,
    peak_memory_bytes: Option<u64>,
}

impl<'a> CensusReport<'a> {
    pub fn new(census: &'a Census, started: Instant, stop: Option<EarlyStop>) -> Self {
        let entry = |Tally { apgcode, name, count, soups, .. }: &'a Tally| Entry {
            apgcode,
            name: *name,
            count: *count,
            soups,
        };
        CensusReport {
            rule: census.rule().to_string(),
            symmetry: census.symmetry().to_string(),
            seed: census.root(),
            soups: census.soups(),
            objects: census.objects(),
            ranges: census
                .ranges()
                .iter()
                .map(|it| Range { first: it.start, count: it.end - it.start })
                .collect(),
            census: census.tallies().into_iter().map(entry).collect(),
            stopped: stop.map(EarlyStop::reason),
            stats: Cost {
                seconds: started.elapsed().as_micros() as f64 / 1e6,
                peak_memory_bytes: status::peak_memory_bytes(),
            },
        }
    }
}

impl Report for CensusReport<'_> {
    fn rows(&self) -> Vec<(&'static str, String)> {
        let digits = self.census.first().map_or(0, |most| grouped(&most.count).len());
        let entries =
            self.census.iter().enumerate().map(|(at, Entry { apgcode, name, count, soups })| {
                let object = name.map_or(apgcode.to_string(), |name| format!("{name} ({apgcode})"));
                let first =
                    soups.first().map(|soup| format!(", first in soup {soup}")).unwrap_or_default();
                (
                    if at == 0 { "Census" } else { "" },
                    format!("{:>digits$} {object}{first}", grouped(count)),
                )
            });
        let mut rows: Vec<_> = entries.collect();
        rows.extend([
            ("Rule", self.rule.clone()),
            ("Symmetry", self.symmetry.clone()),
            ("Root", self.seed.into()),
            ("Soups", grouped(&self.soups)),
            ("Objects", grouped(&self.objects)),
        ]);
        rows.extend(self.stopped.map(|reason| ("Stopped", reason.to_string())));
        rows.push(("Time", format!("{:.3} s", self.stats.seconds)));
        rows
    }
}
