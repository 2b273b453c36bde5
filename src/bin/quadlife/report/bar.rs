//! The progress bar: one line on standard error, if that is a terminal.
//!
//! A process has one terminal, so it has one bar, and whatever else prints goes through [`suspend`].

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use console::Term;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle, TermLike};
use parking_lot::Mutex;
use quadlife::{BigUint, Stats};

use super::estimate::{Forecast, Span};
use super::numbers::{brief, compact, counted};
use super::text::grouped;

/// A command that is done sooner than this shows no bar.
const DELAY: Duration = Duration::from_secs(1);
const YEAR: Duration = Duration::from_secs(365 * 86_400);
const STEPS: u64 = 1000;

const LINEAR: &str = "[{bar:13}] {wide_msg}";
const LOGARITHMIC: &str = "log[{bar:10}] {wide_msg}";

static BAR: Mutex<Option<Bar>> = Mutex::new(None);

/// How many things the task has done. It guards no other data, so `Relaxed` is enough.
static COUNT: AtomicU64 = AtomicU64::new(0);

/// Work that is not counted in generations.
struct CountedWork {
    name: &'static str,
    total: Option<u64>,
    began: Instant,
}

/// Where a run was when it was last asked.
#[derive(Clone)]
pub struct Reading {
    pub generation: BigUint,
    pub stats: Stats,
}

struct Bar {
    span: Span,
    /// When the command started, and when it began to advance.
    started: Instant,
    opened: Instant,
    forecast: Forecast,
    task: Option<CountedWork>,
    /// The line on the terminal, once the delay is over.
    line: Option<ProgressBar>,
}

/// Prepares the bar, and says whether there is a terminal to draw it on.
pub fn open(span: Span, started: Instant) -> bool {
    let possible =
        io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
    let (opened, forecast) = (Instant::now(), Forecast::default());
    *BAR.lock() =
        possible.then_some(Bar { span, started, opened, forecast, task: None, line: None });
    possible
}

/// Shows a task from now on, in place of the generation. `total` is how much it has to count.
pub fn begin_task(name: &'static str, total: Option<u64>) {
    if let Some(bar) = BAR.lock().as_mut() {
        bar.task = Some(CountedWork { name, total, began: Instant::now() });
        bar.line.take().inspect(ProgressBar::finish_and_clear);
    }
}

/// Says how far the task has got.
pub fn count(done: u64) {
    COUNT.store(done, Relaxed);
}

/// Redraws the bar, if it is open.
pub fn show(reading: Option<&Reading>) {
    match (BAR.lock().as_mut(), reading) {
        (Some(bar), _) if bar.task.is_some() => bar.show_task(),
        (Some(bar), Some(reading)) => bar.show(reading),
        _ => {}
    }
}

/// Takes the bar off the terminal while `print` runs.
pub fn suspend<T>(print: impl FnOnce() -> T) -> T {
    match BAR.lock().as_ref().and_then(|bar| bar.line.as_ref()) {
        Some(line) => line.suspend(print),
        None => print(),
    }
}

/// Clears the bar for good.
pub fn close() {
    if let Some(line) = BAR.lock().take().and_then(|bar| bar.line) {
        line.finish_and_clear();
    }
}

impl Bar {
    fn show_task(&mut self) {
        let elapsed = self.started.elapsed();
        let Some(CountedWork { name, total, began }) =
            self.task.as_ref().filter(|_| elapsed >= DELAY)
        else {
            return;
        };
        let line = self.line.get_or_insert_with(|| {
            new_line(if total.is_some() { LINEAR } else { "{spinner} {wide_msg}" })
        });
        let done = COUNT.load(Relaxed);
        let rate = (done as f64 / began.elapsed().as_secs_f64()) as u64;
        let counts = if done == 0 {
            String::new()
        } else {
            format!(": {}, {} a second", grouped(&done), grouped(&rate))
        };
        line.set_position(
            total.map_or(0, |total| (done as f64 / total as f64 * STEPS as f64) as u64),
        );
        line.set_message(format!("{name}{counts}  {}", brief(elapsed)));
        line.tick();
    }

    fn show(&mut self, Reading { generation, stats }: &Reading) {
        let estimate = match self.forecast.update(&self.span, generation, self.opened.elapsed()) {
            None => "no estimate".into(),
            Some(left) if left > YEAR => "years left".into(),
            Some(left) => format!("~{} left", brief(left)),
        };
        let elapsed = self.started.elapsed();
        if elapsed < DELAY {
            return;
        }
        let line = self.line.get_or_insert_with(|| {
            new_line(if self.span.is_logarithmic() { LOGARITHMIC } else { LINEAR })
        });
        line.set_position((self.span.fraction(generation) * STEPS as f64) as u64);
        line.set_message(format!(
            "gen {}  {}  {estimate}  {} MiB  {}",
            compact(generation),
            brief(elapsed),
            crate::process::status::memory_bytes().unwrap_or(stats.memory_bytes as u64) >> 20,
            counted(stats.collections, "collection"),
        ));
    }
}

fn new_line(template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    let target = ProgressDrawTarget::term_like(Box::new(WithMargin(Term::buffered_stderr())));
    ProgressBar::with_draw_target(Some(STEPS), target).with_style(style.progress_chars("=> "))
}

/// The terminal, less its last columns. On a full line the echo of Ctrl-C would wrap, and the bar
/// would be left behind on the line above.
#[derive(Debug)]
struct WithMargin(Term);

impl TermLike for WithMargin {
    fn width(&self) -> u16 {
        self.0.size().1.saturating_sub(2).max(1)
    }

    fn move_cursor_up(&self, lines: usize) -> io::Result<()> {
        self.0.move_cursor_up(lines)
    }

    fn move_cursor_down(&self, lines: usize) -> io::Result<()> {
        self.0.move_cursor_down(lines)
    }

    fn move_cursor_right(&self, columns: usize) -> io::Result<()> {
        self.0.move_cursor_right(columns)
    }

    fn move_cursor_left(&self, columns: usize) -> io::Result<()> {
        self.0.move_cursor_left(columns)
    }

    fn write_line(&self, text: &str) -> io::Result<()> {
        self.0.write_line(text)
    }

    fn write_str(&self, text: &str) -> io::Result<()> {
        self.0.write_str(text)
    }

    fn clear_line(&self) -> io::Result<()> {
        self.0.clear_line()
    }

    fn flush(&self) -> io::Result<()> {
        self.0.flush()
    }
}
