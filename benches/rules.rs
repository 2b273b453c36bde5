//! Beside QuickLife, as whole commands with no flags: runs that report every generation, and other
//! rules. Then the time for a cell and generation on one thread, by rule and by grid.

mod common;

use std::ops::ControlFlow;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use quadlife::{Method, Settings, Universe};

/// Life, which comes first as the yardstick; four other B/S rules; three Hensel rules whose soups
/// soon settle, and two whose soups do not.
const RULES: [&str; 10] = [
    "B3/S23",
    "B36/S23",
    "B3678/S34678",
    "B2/S",
    "B0146/S1357",
    "B3/S2-i34q",
    "B2-a/S12",
    "B2i34cj6a7c8/S2-i3-a4ceit6in",
    "B2-a3/S23",
    "B2ce3/S23",
];
/// 512 random bits, but for no birth on an empty square.
const RANDOM_MAP: &str =
    "MAPNUV8dp852GRBmcDlvbz7yFs3zpHL3h/BsOprRPEwQ23XKf5pvZ6M66agfR3sJbGwh+/ibAf/DSHX2wszdzilxg";
const GRIDS: [(&str, i64); 6] =
    [("P", 1000), ("T", 1000), ("T", 256), ("T", 100), ("T", 64), ("K", 256)];
const BREEDER: &str = "/usr/share/golly/Patterns/Life/Breeders/breeder.lif";
const RUNS: usize = 5;

fn seconds(program: &str, arguments: &str, file: &Path) -> Option<f64> {
    let mut command = Command::new(program);
    command.args(arguments.split(' ')).arg(file).stdout(Stdio::null()).stderr(Stdio::null());
    let started = Instant::now();
    command.status().ok()?.success().then(|| started.elapsed().as_secs_f64())
}

/// Prints a row, and returns QuickLife's time over ours. The two take turns.
fn race(name: &str, file: &Path, generations: u32, reports: bool) -> Option<f64> {
    let (ours, theirs) = if reports { (" --every 1", " -i 1") } else { ("", " -q -q") };
    let (mut our_best, mut their_best) = (f64::MAX, f64::MAX);
    for _ in 0..RUNS {
        let run = format!("run -g {generations}{ours}");
        our_best = our_best.min(seconds(env!("CARGO_BIN_EXE_quadlife"), &run, file)?);
        let run = format!("-a QuickLife -M 8000 -m {generations}{theirs}");
        their_best = their_best.min(seconds("bgolly", &run, file)?);
    }
    let ratio = their_best / our_best;
    println!(
        "| {name}, `-g {generations}{ours}` | {our_best:.3} | {their_best:.3} | {ratio:.1}x |"
    );
    Some(ratio)
}

fn beside_quicklife(soup: &Universe) -> Option<()> {
    let folder = tempfile::tempdir().unwrap();
    let soup_under = |rule: &str| {
        let (mut soup, file) = (soup.clone(), folder.path().join("soup.rle"));
        soup.set_rule(rule.parse().unwrap()).unwrap();
        soup.save(&file).map(|_| file).unwrap()
    };
    println!("| Job | quadlife, s | QuickLife, s | Our speed |\n| --- | ---: | ---: | ---: |");
    let acorn = Path::new(env!("CARGO_MANIFEST_DIR")).join("patterns/acorn.rle");
    let mut ratios = vec![
        race("Acorn", &acorn, 30_000, true)?,
        race("Soup", &soup_under(RULES[0]), 2000, true)?,
        race("Breeder", BREEDER.as_ref(), 3000, true)?,
    ];
    let longer = [(RULES[5], 4096), (RULES[7], 4096)];
    for (rule, generations) in longer.into_iter().chain(RULES.map(|rule| (rule, 1024))) {
        ratios.push(race(&format!("Soup in `{rule}`"), &soup_under(rule), generations, false)?);
    }
    let mean = (ratios.iter().map(|it| it.ln()).sum::<f64>() / ratios.len() as f64).exp();
    println!("| Geometric mean | | | {mean:.1}x |");
    race("Soup in a random MAP rule", &soup_under(RANDOM_MAP), 1024, false).map(drop)
}

/// The least picoseconds for each cell and generation of a square soup as tiles, while it is young
/// and so changes everywhere.
fn picoseconds(side: i64, rule: &str, generations: u32) -> f64 {
    let mut soup = common::soup(side);
    soup.translate(-side / 2, -side / 2).unwrap();
    soup.set_rule(rule.parse().unwrap()).unwrap();
    soup.set_settings(Settings::new().method(Method::Tiles));
    let timed = |_| {
        let mut times = Vec::new();
        let followed =
            soup.clone().advance_each(&(2 * generations).into(), &generations.into(), |_| {
                times.push(Instant::now());
                ControlFlow::<()>::Continue(())
            });
        assert!(followed.unwrap().is_continue());
        (times[2] - times[1]).as_secs_f64()
    };
    (0..10 * RUNS).map(timed).fold(f64::MAX, f64::min) * 1e12
        / (side * side) as f64
        / f64::from(generations)
}

fn main() {
    if beside_quicklife(&common::soup(1024)).is_none() {
        println!("The rest of this table needs bgolly and {BREEDER}.");
    }
    println!("\n| Rule or grid | ps for a cell | Over unbounded Life |\n| --- | ---: | ---: |");
    let row = |name: &str, side, rule: &str, generations| {
        let [life, each] =
            [(1024, RULES[0]), (side, rule)].map(|it| picoseconds(it.0, it.1, generations));
        println!("| {name} | {each:.1} | {:.2}x |", each / life);
    };
    RULES.into_iter().for_each(|rule| row(&format!("`{rule}`"), 1024, rule, 8));
    row("A random MAP rule", 1024, RANDOM_MAP, 8);
    for (shape, side) in GRIDS {
        let grid = format!("{shape}{side}{},{side}", if shape == "K" { "*" } else { "" });
        row(&format!("`{grid}`"), side, &format!("B3/S23:{grid}"), 60);
    }
}
