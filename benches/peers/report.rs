//! The Markdown report: a table for time and one for memory, each a list of columns.

use std::{fs, iter};

use crate::engines::{self, Engine, Measurement, Peer};
use crate::race::{HOPELESS, Outcome, Row};

/// Something measured, and the peers it is compared with.
pub struct Table {
    title: &'static str,
    figure: fn(&Measurement) -> f64,
    decimals: usize,
    /// Whether a ratio is theirs over ours, so that more is better, rather than ours over theirs.
    speed_up: bool,
    /// Each gives a ratio column, against the best of its peers on each case.
    baselines: &'static [(&'static str, &'static [Peer])],
}

pub const SECONDS: Table = Table {
    title: "Seconds, loading included. Ratios say how many times faster quadlife is.",
    figure: |run| run.seconds,
    decimals: 3,
    speed_up: true,
    baselines: &[(
        "fastest peer",
        &[
            Peer::Hashlife,
            Peer::Quicklife,
            Peer::Lifelib,
            Peer::GolEngines,
            Peer::LifelibStreams,
            Peer::GolEnginesStreams,
        ],
    )],
};

pub const MEMORY: Table = Table {
    title: "Peak memory of the whole process, in MiB. Ratios are quadlife's over the peer's.",
    figure: |run| run.peak_bytes as f64 / f64::from(1 << 20),
    decimals: 0,
    speed_up: false,
    baselines: &[
        ("bgolly HashLife", &[Peer::Hashlife]),
        ("leaner of HashLife and lifelib", &[Peer::Hashlife, Peer::Lifelib]),
        ("lifelib StreamLife", &[Peer::LifelibStreams]),
    ],
};

/// A heading, a cell for each case, then the geometric mean and the worst case.
pub type Column = Vec<String>;

pub fn print_tables(engines: &[Engine], rows: &[Row]) {
    for table in [&SECONDS, &MEMORY] {
        print_table(table.title, &table.columns(engines, rows));
    }
}

pub fn print_table(title: &str, columns: &[Column]) {
    println!("{title}\n");
    print_columns(columns);
    println!();
}

/// The machine, the method, and whatever went wrong.
pub fn print_notes(engines: &[Engine], rows: &[Row], runs: u32) {
    let cpu = cpu_model().unwrap_or_else(|| "unknown CPU".to_owned());
    println!("- {cpu}, {} cores.", engines::cores());
    println!("- Best of {runs}. A peer over {HOPELESS} times slower than the best is not rerun.");
    for (index, engine) in engines.iter().enumerate() {
        let mut finished = rows.iter().filter_map(|row| row.outcomes[index].1.measurement());
        if let Some(setup) = finished.find_map(|run| run.setup.as_ref()) {
            println!("- {engine}: {setup}.");
        }
    }
    rows.iter().for_each(print_remarks);
}

fn print_remarks(row: &Row) {
    let (name, expected) = (&row.case.name, &row.case.population);
    for (engine, outcome) in &row.outcomes {
        match outcome {
            Outcome::Measured(run) if run.population != *expected => {
                let found = &run.population;
                println!("- {name}, {engine}: population {found}, not {expected}; still counted.");
            }
            Outcome::Wrong(_) => println!("- {name}, {engine}: {outcome}, expected {expected}."),
            Outcome::Failed(_) => println!("- {name}, {engine}: {outcome}."),
            _ => {}
        }
    }
}

impl Table {
    /// The cases, each engine's figures, and the ratios to those baselines that were run.
    pub fn columns(&self, engines: &[Engine], rows: &[Row]) -> Vec<Column> {
        let names = rows.iter().map(|row| row.case.name.clone());
        let footer = ["Geometric mean", "Worst case"].map(String::from);
        let mut columns = vec![column("Case".to_owned(), names, footer)];
        for (index, engine) in engines.iter().enumerate() {
            let cells = rows.iter().map(|row| self.cell(&row.outcomes[index].1));
            let figures = rows.iter().map(|row| row.least(|e| e == engine, self.figure));
            // A mean of only some cases would look comparable with its neighbours, and not be.
            let mean = figures
                .collect::<Option<Vec<_>>>()
                .map(|all| format!("{:.*}", self.decimals, geometric_mean(&all)));
            let footer = [mean.unwrap_or_default(), String::new()];
            columns.push(column(engine.to_string(), cells, footer));
        }
        for ours in engines.iter().filter(|engine| engine.is_ours()) {
            for (name, peers) in self.baselines {
                let ratios: Vec<_> = rows.iter().map(|row| self.ratio(row, ours, peers)).collect();
                columns.extend(self.ratio_column(format!("{ours} vs {name}"), &ratios));
            }
        }
        columns
    }

    fn cell(&self, outcome: &Outcome) -> String {
        match outcome {
            Outcome::Measured(run) => format!("{:.*}", self.decimals, (self.figure)(run)),
            Outcome::NotRun => "-".to_owned(),
            Outcome::TimedOut => "timeout".to_owned(),
            Outcome::Wrong(_) => "wrong".to_owned(),
            Outcome::Failed(_) => "failed".to_owned(),
        }
    }

    fn ratio(&self, row: &Row, ours: &Engine, peers: &[Peer]) -> Option<f64> {
        let is_baseline = |engine: &Engine| matches!(engine, Engine::Peer(p) if peers.contains(p));
        let theirs = row.least(is_baseline, self.figure)?;
        let ours = row.least(|engine| engine == ours, self.figure)?;
        Some(if self.speed_up { theirs / ours } else { ours / theirs })
    }

    /// `None` if no case has a ratio.
    fn ratio_column(&self, heading: String, ratios: &[Option<f64>]) -> Option<Column> {
        let known: Vec<f64> = ratios.iter().flatten().copied().collect();
        let worse = if self.speed_up { f64::min } else { f64::max };
        let worst = known.iter().copied().reduce(worse)?;
        let show = |ratio: f64| format!("{ratio:.2}x");
        let mut mean = show(geometric_mean(&known));
        if known.len() < ratios.len() {
            mean += &format!(" ({} of {} cases)", known.len(), ratios.len());
        }
        let cells = ratios.iter().map(|ratio| ratio.map_or("-".to_owned(), show));
        Some(column(heading, cells, [mean, show(worst)]))
    }
}

pub fn column(heading: String, cells: impl Iterator<Item = String>, footer: [String; 2]) -> Column {
    iter::once(heading).chain(cells).chain(footer).collect()
}

/// Pads the cells, so that the table reads well in a terminal too.
fn print_columns(columns: &[Column]) {
    let mut lines = vec![String::new(); columns[0].len()];
    let mut rule = String::new();
    for (index, column) in columns.iter().enumerate() {
        let width = column.iter().map(String::len).max().unwrap_or(0);
        let dashes = "-".repeat(width);
        rule += &format!("| {dashes}{}", if index == 0 { ' ' } else { ':' });
        for (line, cell) in lines.iter_mut().zip(column) {
            *line += &match index {
                0 => format!("| {cell:<width$} "),
                _ => format!("| {cell:>width$} "),
            };
        }
    }
    lines.insert(1, rule);
    for line in lines {
        println!("{line}|");
    }
}

pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

fn cpu_model() -> Option<String> {
    let info = fs::read_to_string("/proc/cpuinfo").ok()?;
    let line = info.lines().find(|line| line.starts_with("model name"))?;
    Some(line.split_once(':')?.1.trim().to_owned())
}
