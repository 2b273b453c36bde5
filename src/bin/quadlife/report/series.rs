//! The lines that `--every` prints while a run goes on.
//!
//! A line can take microseconds or hours to compute, and the reader may stall. So lines wait in a
//! backlog that another thread prints, and the run stays free to stop and save.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use num_traits::ToPrimitive;
use parking_lot::Mutex;
use quadlife::{BigUint, Pattern, Sample};

use super::bar;
use super::rows::json_line;

/// The longest that a line waits for a reader that keeps up.
const FLUSH_INTERVAL: Duration = Duration::from_millis(20);

/// The run waits while the backlog has this many bytes.
const LONGEST_BACKLOG: usize = 128 << 10;

/// A table on standard output with a row for each generation reported.
pub struct Series {
    json: bool,
    backlog: Arc<Mutex<Backlog>>,
    /// `None` if the system gave no thread, and then each row is printed at once.
    printer: Option<JoinHandle<io::Result<()>>>,
}

#[derive(Default)]
struct Backlog {
    rows: String,
    ended: bool,
}

impl Series {
    /// Starts a table of JSON lines, or of CSV with its header.
    pub fn start(json: bool) -> Self {
        let rows = if json { "" } else { "generation,population\n" }.to_owned();
        let backlog = Arc::new(Mutex::new(Backlog { rows, ended: false }));
        let shared = Arc::clone(&backlog);
        let printer = thread::Builder::new().stack_size(256 << 10).spawn(move || {
            while !print(&shared)? {
                thread::park_timeout(FLUSH_INTERVAL);
            }
            Ok(())
        });
        Self { json, backlog, printer: printer.ok() }
    }

    /// Adds the row for one report. It waits for a slow reader until `stopping` says not to.
    pub fn record(&mut self, report: &Pattern, stopping: impl Fn() -> bool) -> io::Result<()> {
        let row = if self.json {
            json_line(&Sample::of(report))
        } else {
            csv_row(&report.generation(), &report.population())
        };
        self.add(&row, stopping)
    }

    fn add(&mut self, row: &str, stopping: impl Fn() -> bool) -> io::Result<()> {
        self.backlog.lock().rows += row;
        loop {
            let printer = match &self.printer {
                Some(printer) if !printer.is_finished() => printer,
                _ => return self.flush(),
            };
            if self.backlog.lock().rows.len() < LONGEST_BACKLOG || stopping() {
                return Ok(());
            }
            printer.thread().unpark();
            thread::sleep(Duration::from_micros(500));
        }
    }

    /// Adds the last row. In JSON that is left to the summary, which has the same keys.
    pub fn record_last(&mut self, pattern: &Pattern) -> io::Result<()> {
        if self.json {
            return Ok(());
        }
        self.add(&csv_row(&pattern.generation(), &pattern.population()), || true)
    }

    /// Waits until every row has been printed.
    pub fn flush(&mut self) -> io::Result<()> {
        self.backlog.lock().ended = true;
        if let Some(printer) = self.printer.take() {
            printer.thread().unpark();
            printer.join().expect("printing does not panic")?;
        }
        print(&self.backlog).map(drop)
    }
}

fn csv_row(generation: &BigUint, population: &BigUint) -> String {
    // Small numbers print much faster as `u64`.
    match (generation.to_u64(), population.to_u64()) {
        (Some(generation), Some(population)) => format!("{generation},{population}\n"),
        _ => format!("{generation},{population}\n"),
    }
}

/// Prints the backlog, and says whether the table has ended.
fn print(backlog: &Mutex<Backlog>) -> io::Result<bool> {
    let Backlog { rows, ended } = std::mem::take(&mut *backlog.lock());
    if !rows.is_empty() {
        let mut out = io::stdout();
        let shares_terminal = out.is_terminal();
        let mut write = || out.write_all(rows.as_bytes()).and_then(|()| out.flush());
        if shares_terminal { bar::suspend(write)? } else { write()? }
    }
    Ok(ended)
}
