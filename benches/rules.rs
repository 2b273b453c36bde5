//! Other rules beside Life on a 1024x1024 soup for 1024 generations: the time for each computed
//! node on one thread, and the whole time on all cores beside bgolly, if that is installed.

mod common;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use quadlife::Universe;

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
const GENERATIONS: u64 = 1024;
const RUNS: usize = 3;

fn best(mut work: impl FnMut() -> bool) -> Option<f64> {
    let timed = |_| {
        let started = Instant::now();
        work().then(|| started.elapsed().as_secs_f64())
    };
    (0..RUNS).map(timed).collect::<Option<Vec<_>>>()?.into_iter().reduce(f64::min)
}

fn command(program: &str, arguments: &str, file: &Path) -> String {
    let mut command = Command::new(program);
    command.args(arguments.split(' ')).arg(file).stdout(Stdio::null()).stderr(Stdio::null());
    let seconds = best(|| command.status().is_ok_and(|status| status.success()));
    seconds.map_or("-".into(), |seconds| format!("{seconds:.3}"))
}

fn nanoseconds_per_node(soup: &Universe) -> f64 {
    let mut nodes = 0;
    let seconds = best(|| {
        let mut universe = soup.clone();
        let finished = universe.advance(GENERATIONS).is_ok();
        nodes = universe.stats().nodes_computed;
        finished
    });
    seconds.expect("the soup fits in memory") * 1e9 / nodes as f64
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("soup.rle");
    let mut soup = common::soup(1024);
    let mut life = None;
    println!("| Rule | ns a node | Over Life's | quadlife, s | QuickLife, s | HashLife, s |");
    println!("| --- | ---: | ---: | ---: | ---: | ---: |");
    for rule in RULES {
        soup.set_rule(rule.parse().unwrap()).unwrap();
        soup.save(&file).unwrap();
        let each = nanoseconds_per_node(&soup);
        let life = *life.get_or_insert(each);
        let ours = command(env!("CARGO_BIN_EXE_quadlife"), &format!("run -g {GENERATIONS}"), &file);
        let [quick, hash] = ["QuickLife", "HashLife"].map(|algorithm| {
            let arguments = format!("10 bgolly -a {algorithm} -M 8000 -m {GENERATIONS}");
            command("timeout", &arguments, &file)
        });
        println!("| `{rule}` | {each:.0} | {:.2}x | {ours} | {quick} | {hash} |", each / life);
    }
}
