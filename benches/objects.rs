//! Matching, replacing and components beside lifelib, on large patterns and with the same results.
//!
//! Give it the files: `cargo bench --bench objects -- FILE...`. It runs `python3`, which must have
//! `python-lifelib`. Loading is not timed, and each run has a new engine.

use std::process::Command;
use std::time::Instant;

use quadlife::{BigUint, Pattern, Rect};

const RUNS: usize = 3;
const TIMEOUT_SECONDS: &str = "120";

/// lifelib takes hours over the components of a whole pattern, so both get at most this many cells
/// from its top.
const CELLS_FOR_COMPONENTS: u32 = 20_000;

const GLIDER: &str = "bo$2bo$3o!";
const BLOCK: &str = "2o$2o!";
const TUB: &str = "bo$obo$bo!";

/// It prints its best time, and a count for comparison.
const LIFELIB: &str = r#"
import sys, time, lifelib
job, file, result, runs, glider, block, tub = sys.argv[1:]
rules, times = lifelib.load_rules("b3s23"), []
for _ in range(int(runs)):
    tree = rules.lifetree(n_layers=1, memory=16000)
    pattern, halo = tree.load(file), tree.pattern("3o$3o$3o!")(-1, -1)
    glider_, block_, tub_ = map(tree.pattern, (glider, block, tub))
    started = time.perf_counter()
    if job == "match":
        found = pattern.match(glider_, halo=halo)
    elif job == "replace":
        found = pattern.replace(block_, tub_, halo=halo)
    else:
        found = pattern.components()
    times.append(time.perf_counter() - started)
if job != "components":
    found.save(result)
print(min(times), len(found) if job == "components" else found.population)
"#;

/// The cells that a job gives, if it gives a pattern, and a count.
fn run(job: &str, pattern: &Pattern) -> (Option<Pattern>, BigUint) {
    let parsed = |text: &str| pattern.engine().parse(text).unwrap();
    let found = match job {
        "match" => {
            let halo = parsed("3o$3o$3o!").translate(-1, -1).unwrap();
            pattern.matches(
                &parsed(GLIDER),
                &(parsed(GLIDER).convolve(&halo).unwrap() - parsed(GLIDER)),
            )
        }
        "replace" => pattern.replace(&parsed(BLOCK), &parsed(TUB)),
        _ => return (None, pattern.components().map(Result::unwrap).count().into()),
    };
    let found = found.unwrap();
    (Some(found.clone()), found.population())
}

fn top_of(pattern: &Pattern) -> Pattern {
    let mut rows: Rect = pattern.bounding_box().unwrap();
    while pattern.crop(&rows).unwrap().population() > CELLS_FOR_COMPONENTS.into() {
        rows.height = rows.height * 9u8 / 10u8;
    }
    pattern.crop(&rows).unwrap()
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let [input, result] = ["input.mc", "result.mc"].map(|name| folder.path().join(name));
    println!("| Pattern | Job | Result | quadlife, s | lifelib, s | Our speed |");
    println!("| --- | --- | ---: | ---: | ---: | ---: |");
    for file in std::env::args().skip(1).filter(|it| !it.starts_with("--")) {
        let whole = Pattern::load(&file).unwrap();
        let name = std::path::Path::new(&file).file_name().unwrap().display();
        let jobs = [("match", &whole), ("replace", &whole), ("components", &top_of(&whole))];
        for (job, pattern) in jobs {
            pattern.save(&input).unwrap();
            let timed = |_| {
                let (pattern, started) = (Pattern::load(&input).unwrap(), Instant::now());
                (run(job, &pattern), started.elapsed().as_secs_f64())
            };
            let ((cells, count), ours) =
                (0..RUNS).map(timed).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
            let mut lifelib = Command::new("timeout");
            lifelib.args([TIMEOUT_SECONDS, "python3", "-c", LIFELIB, job]).args([&input, &result]);
            let printed =
                lifelib.args([&RUNS.to_string(), GLIDER, BLOCK, TUB]).output().unwrap().stdout;
            let printed = String::from_utf8_lossy(&printed);
            let Some((theirs, their_count)) =
                printed.lines().last().and_then(|line| line.split_once(' '))
            else {
                println!("| {name} | {job} | {count} | {ours:.3} | - | - |");
                continue;
            };
            assert_eq!(their_count, count.to_string(), "{job}");
            assert!(
                cells.is_none_or(|it| it.digest() == Pattern::load(&result).unwrap().digest()),
                "{job}"
            );
            let theirs: f64 = theirs.parse().unwrap();
            println!(
                "| {name} | {job} | {count} | {ours:.3} | {theirs:.3} | {:.1}x |",
                theirs / ours
            );
        }
        let started = Instant::now();
        let count = run("components", &whole).1;
        println!(
            "| {name} | components of the whole | {count} | {:.3} | - | - |",
            started.elapsed().as_secs_f64()
        );
    }
}
