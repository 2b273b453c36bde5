//! The summary that commands print: one set of facts, as JSON for scripts or a table for people.

use std::time::Instant;

use quadlife::{Rect, Universe};
use serde::Serialize;

use crate::number::{counted, grouped};
use crate::process;
use crate::supervisor::Stop;
use crate::terminal::harmless;

/// Facts that can be printed in either form.
pub trait Report: Serialize + Sized {
    /// The label and value of each row of the plain form.
    fn rows(&self) -> Vec<(&'static str, String)>;

    /// The text to print, safe for a terminal.
    fn render(&self, json: bool) -> String {
        if json {
            return json_line(self);
        }
        self.rows()
            .iter()
            .map(|(label, value)| format!("{label:<14}{}", harmless(value)))
            .map(|row| row.trim_end().to_owned() + "\n")
            .collect()
    }
}

/// One line of JSON, safe for a terminal.
pub fn json_line(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("plain structs always serialise");
    harmless(&json) + "\n"
}

/// How large a pattern is at one generation. Numbers are strings, as they can outgrow a double.
#[derive(Serialize)]
pub struct Sample {
    generation: String,
    population: String,
    bounding_box: Option<BoundingBox>,
}

impl Sample {
    pub fn of(universe: &Universe) -> Self {
        Self {
            generation: universe.generation().to_string(),
            population: universe.population().to_string(),
            bounding_box: universe.bounding_box().map(BoundingBox::from),
        }
    }
}

#[derive(Serialize)]
pub struct BoundingBox {
    x: String,
    y: String,
    width: String,
    height: String,
}

impl From<Rect> for BoundingBox {
    fn from(rect: Rect) -> Self {
        Self {
            x: rect.x.to_string(),
            y: rect.y.to_string(),
            width: rect.width.to_string(),
            height: rect.height.to_string(),
        }
    }
}

impl BoundingBox {
    pub fn describe(&self) -> String {
        let [x, y, width, height] = [&self.x, &self.y, &self.width, &self.height].map(grouped);
        format!("{width} by {height}, top left at x = {x}, y = {y}")
    }
}

/// The state of a universe, and what it cost to get there.
#[derive(Serialize)]
pub struct Summary {
    rule: String,
    #[serde(flatten)]
    sample: Sample,
    digest: String,
    /// Why the run ended early, if it did.
    stopped: Option<Stop>,
    stats: Cost,
}

impl Summary {
    /// Describes a universe for a command that began at `started`.
    pub fn of(universe: &Universe, started: Instant) -> Self {
        Self {
            rule: universe.rule().to_string(),
            sample: Sample::of(universe),
            digest: universe.digest().to_string(),
            stopped: None,
            stats: Cost::of(universe, started),
        }
    }

    /// Records why the work ended early, if it did.
    pub fn stopped(self, stopped: Option<Stop>) -> Self {
        Self { stopped, ..self }
    }
}

impl Report for Summary {
    fn rows(&self) -> Vec<(&'static str, String)> {
        let bounds = self.sample.bounding_box.as_ref();
        let bounds = bounds.map_or("none".into(), BoundingBox::describe);
        let mut rows = vec![
            ("Rule", self.rule.clone()),
            ("Generation", grouped(&self.sample.generation)),
            ("Population", grouped(&self.sample.population)),
            ("Bounding box", bounds),
            ("Digest", self.digest.clone()),
        ];
        rows.extend(self.stopped.map(|stop| ("Stopped", stop.name().replace('_', " "))));
        rows.extend(self.stats.rows());
        rows
    }
}

#[derive(Serialize)]
struct Cost {
    seconds: f64,
    parallel_seconds: f64,
    peak_memory_bytes: Option<u64>,
    collections: u64,
    threads: usize,
    kernel: String,
}

impl Cost {
    fn of(universe: &Universe, started: Instant) -> Self {
        let stats = universe.stats();
        Self {
            seconds: started.elapsed().as_micros() as f64 / 1e6,
            peak_memory_bytes: peak_memory_bytes(),
            parallel_seconds: stats.parallel_time.as_micros() as f64 / 1e6,
            collections: stats.collections,
            threads: stats.threads,
            kernel: stats.kernel.to_string(),
        }
    }
}

impl Report for Cost {
    fn rows(&self) -> Vec<(&'static str, String)> {
        let mut rows = vec![("Time", format!("{:.3} s", self.seconds))];
        if let Some(bytes) = self.peak_memory_bytes {
            let mebibytes = bytes as f64 / f64::from(1 << 20);
            rows.push(("Peak memory", format!("{mebibytes:.1} MiB")));
        }
        let threads = counted(self.threads as u64, "thread");
        let collections = counted(self.collections, "collection");
        let engine = format!("{} kernel, {threads}, {collections}", self.kernel);
        rows.push(("Engine", engine));
        rows
    }
}

/// The most memory this process has had resident, where the system tells.
///
/// `getrusage` will not do: on Linux its figure starts from the parent's.
fn peak_memory_bytes() -> Option<u64> {
    let kibibytes: u64 = process::status("VmHWM")?.parse().ok()?;
    Some(kibibytes * 1024)
}
