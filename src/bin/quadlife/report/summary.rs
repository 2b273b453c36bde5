//! The summary that most commands end with.

use std::time::Instant;

use quadlife::{Pattern, Rect, Summary};

use super::numbers::counted;
use super::rows::Report;
use super::text::grouped;
use crate::process::status;

/// The summary of a command that began at `started`, with what only the binary can know.
pub fn summarise(pattern: &Pattern, started: Instant) -> Summary {
    let mut summary = Summary::of(pattern, started);
    summary.stats.peak_memory_bytes = status::peak_memory_bytes();
    summary
}

pub fn describe_rect(Rect { x, y, width, height }: &Rect) -> String {
    let ([width, height], [x, y]) = ([width, height].map(grouped), [x, y].map(grouped));
    format!("{width} by {height}, top left at x = {x}, y = {y}")
}

impl Report for Summary {
    fn rows(&self) -> Vec<(&'static str, String)> {
        let (sample, stats) = (&self.sample, &self.stats.engine);
        let mut rows = vec![
            ("Rule", self.rule.to_string()),
            ("Generation", grouped(&sample.generation)),
            ("Population", grouped(&sample.population)),
            ("Bounding box", sample.bounding_box.as_ref().map_or("none".into(), describe_rect)),
            ("Digest", self.digest.to_string()),
        ];
        let until = self.until_met.map(|is_met| if is_met { "met" } else { "not met" });
        rows.extend(until.map(|outcome| ("Condition", outcome.into())));
        rows.extend(self.stopped.map(|reason| ("Stopped", reason.to_string())));
        rows.push(("Time", format!("{:.3} s", self.stats.elapsed.as_secs_f64())));
        if let Some(bytes) = self.stats.peak_memory_bytes {
            let mebibytes = bytes as f64 / f64::from(1 << 20);
            rows.push(("Peak memory", format!("{mebibytes:.1} MiB")));
        }
        let threads = counted(stats.threads as u64, "thread");
        let collections = counted(stats.collections, "collection");
        rows.push(("Engine", format!("{} kernel, {threads}, {collections}", stats.kernel)));
        rows
    }
}
