//! The lines that `--every` prints while a run goes on.
//!
//! A line can take microseconds or hours to compute. A write for each would slow the first kind,
//! and a plain buffer would hold back the second, so lines are buffered and a timer flushes them.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::Duration;

use quadlife::Universe;

use crate::bar;
use crate::summary::{Sample, json_line};

/// The longest that a line waits in the buffer.
const FLUSH_INTERVAL: Duration = Duration::from_millis(20);

/// A table on standard output with a row for each generation reported.
pub struct Series {
    json: bool,
    shared: Arc<Mutex<Buffer>>,
}

struct Buffer {
    writer: BufWriter<Rows>,
    /// Whether a timer is flushing. Without one, as after it fails, each row is flushed at once.
    timed: bool,
}

/// Standard output, which may share a terminal with the bar. It is given whole rows.
struct Rows {
    on_terminal: bool,
}

impl Write for Rows {
    fn write(&mut self, rows: &[u8]) -> io::Result<usize> {
        let print = || io::stdout().write_all(rows).map(|()| rows.len());
        if self.on_terminal { bar::suspend(print) } else { print() }
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

impl Series {
    /// Starts a table of JSON lines, or of CSV with its header.
    pub fn start(json: bool) -> io::Result<Self> {
        let mut writer = BufWriter::new(Rows { on_terminal: io::stdout().is_terminal() });
        if !json {
            writeln!(writer, "generation,population")?;
        }
        let shared = Arc::new(Mutex::new(Buffer { writer, timed: true }));
        let watched = Arc::downgrade(&shared);
        let timer = thread::Builder::new().spawn(move || keep_flushing(&watched));
        if timer.is_err() {
            lock(&shared).timed = false;
        }
        Ok(Self { json, shared })
    }

    /// Adds the row for the universe's present generation.
    pub fn record(&self, universe: &Universe) -> io::Result<()> {
        let row = if self.json { json_line(&Sample::of(universe)) } else { csv_row(universe) };
        let mut buffer = lock(&self.shared);
        buffer.writer.write_all(row.as_bytes())?;
        if buffer.timed { Ok(()) } else { buffer.writer.flush() }
    }

    /// Ends the table, with a row for `last` if given. In JSON that row is left to the summary,
    /// which has the same keys.
    pub fn finish(self, last: Option<&Universe>) -> io::Result<()> {
        if let Some(universe) = last.filter(|_| !self.json) {
            self.record(universe)?;
        }
        lock(&self.shared).writer.flush()
    }
}

fn csv_row(universe: &Universe) -> String {
    match (universe.generation_u64(), universe.population_u64()) {
        (Some(generation), Some(population)) => format!("{generation},{population}\n"),
        _ => format!("{},{}\n", universe.generation(), universe.population()),
    }
}

/// Runs until the table is dropped or a write fails; the next row then meets the failure itself.
fn keep_flushing(watched: &Weak<Mutex<Buffer>>) {
    loop {
        thread::sleep(FLUSH_INTERVAL);
        let Some(shared) = watched.upgrade() else {
            return;
        };
        let mut buffer = lock(&shared);
        if buffer.writer.flush().is_err() {
            buffer.timed = false;
            return;
        }
    }
}

fn lock(shared: &Mutex<Buffer>) -> MutexGuard<'_, Buffer> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
