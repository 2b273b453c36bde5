//! The report for `--memory`: what the cap costs us, and how we compare with bgolly under it.

use std::time::Duration;

use crate::engines::Engine;
use crate::race::{Outcome, Row};
use crate::report::{self, Column, MEMORY, SECONDS, geometric_mean};

/// One time over another.
#[derive(Clone, Copy)]
struct Ratio {
    value: f64,
    /// Whether the slower run timed out, so that the true ratio is larger.
    lower_bound: bool,
}

pub fn print(engines: &[Engine], rows: &[Row], mib: u64, timeout: Duration) {
    let (capped, uncapped) = (Engine::OursCapped(mib), Engine::Ours(String::new()));
    let ratios = |over, under| -> Vec<_> {
        rows.iter().map(|row| ratio(row, over, under, timeout)).collect()
    };
    let bgolly = Engine::HashlifeCapped(mib);
    let mut columns = SECONDS.columns(engines, rows);
    columns.extend(ratio_column("capped / uncapped", &ratios(&capped, &uncapped), f64::max));
    columns.extend(ratio_column("bgolly / capped", &ratios(&bgolly, &capped), f64::min));
    let title =
        format!("Seconds, loading included. \">\" counts a timeout as {} s.", timeout.as_secs());
    report::print_table(&title, &columns);
    report::print_table(
        "Peak memory of the whole process, in MiB.",
        &MEMORY.columns(engines, rows),
    );
}

fn ratio(row: &Row, over: &Engine, under: &Engine, timeout: Duration) -> Option<Ratio> {
    let under = row.least(|engine| engine == under, |run| run.seconds)?;
    match &row.outcomes.iter().find(|(engine, _)| *engine == over)?.1 {
        Outcome::Measured(run) => Some(Ratio { value: run.seconds / under, lower_bound: false }),
        Outcome::TimedOut => {
            Some(Ratio { value: timeout.as_secs_f64() / under, lower_bound: true })
        }
        _ => None,
    }
}

/// `None` if no case has a ratio.
fn ratio_column(
    heading: &str,
    ratios: &[Option<Ratio>],
    worse: fn(f64, f64) -> f64,
) -> Option<Column> {
    let known: Vec<Ratio> = ratios.iter().flatten().copied().collect();
    let values: Vec<f64> = known.iter().map(|ratio| ratio.value).collect();
    let worst = values.iter().copied().reduce(worse)?;
    let worst = *known.iter().find(|ratio| ratio.value == worst)?;
    let lower_bound = known.iter().any(|ratio| ratio.lower_bound);
    let mut mean = show(Ratio { value: geometric_mean(&values), lower_bound });
    if known.len() < ratios.len() {
        mean += &format!(" ({} of {} cases)", known.len(), ratios.len());
    }
    let cells = ratios.iter().map(|ratio| ratio.map_or("-".to_owned(), show));
    Some(report::column(heading.to_owned(), cells, [mean, show(worst)]))
}

fn show(ratio: Ratio) -> String {
    format!("{}{:.2}x", if ratio.lower_bound { ">" } else { "" }, ratio.value)
}
