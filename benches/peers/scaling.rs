//! The report on threads: what they gained, how much stayed serial, and what that predicts.

use crate::engines::{Engine, Measurement};
use crate::race::Row;
use crate::report::{self, geometric_mean};

/// The setting that the others are compared with.
const ALONE: &str = "--threads 1";
const CORES: f64 = 8.0;

/// Prints nothing unless the cases were run both on one thread and on several.
pub fn print(rows: &[Row]) {
    let Some(figures) = rows.iter().map(figures).collect::<Option<Vec<_>>>() else { return };
    let names = rows.iter().map(|row| row.case.name.clone());
    let footer = ["Geometric mean", "Worst case"].map(String::from);
    let mut columns = vec![report::column("Case".to_owned(), names, footer)];
    let headings = ["Measured", "Serial share", "Bound for 8 cores"];
    for (at, heading) in headings.into_iter().enumerate() {
        let values: Vec<f64> = figures.iter().map(|figures| figures[at]).collect();
        let is_share = at == 1;
        let show = |value: f64| match is_share {
            true => format!("{:.0}%", 100.0 * value),
            false => format!("{value:.2}x"),
        };
        let worst = values.iter().copied().reduce(if is_share { f64::max } else { f64::min });
        let footer = [geometric_mean(&values), worst.unwrap_or_default()].map(show);
        columns.push(report::column(heading.to_owned(), values.into_iter().map(show), footer));
    }
    let title = "Speed-up over one thread. The bound is Amdahl's law for the serial share.";
    report::print_table(title, &columns);
}

fn figures(row: &Row) -> Option<[f64; 3]> {
    let runs =
        || row.outcomes.iter().filter_map(|(engine, run)| Some((engine, run.measurement()?)));
    let alone = row.least(|engine| *engine == Engine::Ours(ALONE.into()), |run| run.seconds)?;
    let (seconds, parallel) =
        runs().find_map(|(_, &Measurement { seconds, parallel_seconds, .. })| {
            Some((seconds, parallel_seconds?))
        })?;
    // The time outside shared passes would be the same on one thread, and so is its serial part.
    let serial = ((seconds - parallel) / alone).clamp(0.0, 1.0);
    Some([alone / seconds, serial, 1.0 / (serial + (1.0 - serial) / CORES)])
}
