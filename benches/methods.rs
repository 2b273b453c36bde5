//! Times `run` with no flags beside each forced method, on every two-state pattern in Golly's collection.
//!
//! A case counts if the best forced method takes from 0.1 s up to a limit. The arguments are that limit in
//! seconds, 20 by default, and some text that the file's path must contain.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

const FOLDER: &str = "/usr/share/golly/Patterns";
const SHORTEST: f64 = 0.1;

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().expect("Golly's patterns").map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// `None` if it fails, or takes longer than the limit.
fn seconds(file: &Path, options: &str, method: &str, limit: f64) -> Option<f64> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_quadlife"));
    command.arg("run").arg(file).args(options.split(' '));
    command.args(["--threads", "1", "--method", method, "--time-limit", &format!("{limit}s")]);
    let started = Instant::now();
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
    status.success().then(|| started.elapsed().as_secs_f64())
}

fn main() {
    let mut arguments = std::env::args().skip(1).filter(|it| it != "--bench");
    let limit: f64 = arguments.next().map_or(20.0, |it| it.parse().expect("a number of seconds"));
    let wanted = arguments.next().unwrap_or_default();
    let mut files = files(FOLDER.as_ref());
    files.retain(|file| file.to_string_lossy().contains(&wanted));
    files.sort();

    println!("| Run | Best method | Its time, s | No flags |\n| --- | --- | ---: | ---: |");
    let mut ratios = Vec::new();
    for file in &files {
        for generations in [1_000, 10_000, 100_000, 1_000_000] {
            for every in [String::new(), format!(" --every {}", generations / 100)] {
                let options = format!("-g {generations}{every}");
                let (mut best, mut time) = (None, limit);
                for method in ["hash", "tiles", "boxes", "streams"] {
                    if let Some(taken) =
                        seconds(file, &options, method, time).filter(|it| *it < time)
                    {
                        (best, time) = (Some(method), taken);
                    }
                }
                let Some(best) = best.filter(|_| time >= SHORTEST) else { continue };
                let ratio =
                    seconds(file, &options, "auto", 20.0 * time).map_or(20.0, |it| it / time);
                println!(
                    "| `{} {options}` | {best} | {time:.2} | {ratio:.2}x |",
                    file.file_name().unwrap().display()
                );
                ratios.push(ratio);
            }
        }
    }
    let mean = (ratios.iter().map(|it| it.ln()).sum::<f64>() / ratios.len() as f64).exp();
    let worst = ratios.iter().copied().fold(0.0, f64::max);
    println!("\n{} runs: {mean:.2}x as a geometric mean, and {worst:.2}x at worst.", ratios.len());
}
