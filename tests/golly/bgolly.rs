//! Running `bgolly`, and reading its answers without any of the library's readers.
//!
//! The RLE that it writes has no position, so cells come from its script commands or as macrocell.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::Cells;

/// How far beyond a pattern's first bounding box its cells are looked for.
const MARGIN: i64 = 1024;

/// Golly's Patterns folder, which has its Rules folder beside it.
pub fn patterns() -> PathBuf {
    let chosen = std::env::var_os("GOLLY_PATTERNS");
    let folder = PathBuf::from(chosen.unwrap_or("/usr/share/golly/Patterns".into()));
    assert!(
        folder.is_dir(),
        "{} is missing: install Golly or set GOLLY_PATTERNS",
        folder.display()
    );
    folder
}

/// The live cells after each of these rising numbers of steps.
pub fn cells(file: &Path, algorithm: &str, bounded: bool, steps: &[u64]) -> Vec<Cells> {
    let edges = script(file, algorithm, "edges\n");
    let edges = edges.lines().find_map(|line| line.strip_prefix("Bounding box ")).expect(&edges);
    let edges: Vec<i64> =
        edges.replace(',', "").split(' ').filter_map(|word| word.parse().ok()).collect();
    let (left, top) = (edges[0] - MARGIN, edges[1] - MARGIN);
    let (right, bottom) = (edges[2] + MARGIN, edges[3] + MARGIN);

    let mut commands = String::new();
    for (before, after) in [0].iter().chain(steps).zip(steps) {
        // On a bounded grid, `step` takes one generation whatever it is told.
        commands += &match after - before {
            count if bounded || count == 0 => "step 1\n".repeat(count as usize),
            count => format!("step {count}\n"),
        };
        commands += &format!("show\ncopy {left} {top} {right} {bottom}\nshowcut\n");
    }

    let output = script(file, algorithm, &commands);
    let lines: Vec<_> = output.lines().collect();
    let copies = (0..lines.len()).filter(|&index| lines[index].ends_with(" pixels copied."));
    let lists: Vec<Cells> = copies
        .map(|index| {
            let (_, population) = lines[index - 1].split_once(": ").unwrap();
            let cells: Cells = (lines[index + 1..].iter())
                .map_while(|line| pair(line))
                .map(|(x, y)| (left + x, top + y))
                .collect();
            assert_eq!(cells.len().to_string(), population.replace(',', ""), "cells were missed");
            cells
        })
        .collect();
    assert_eq!(lists.len(), steps.len());
    lists
}

/// The macrocell file that `bgolly` writes at a generation, after one step of this size. It takes any rule files beside the
/// pattern in place of its own.
pub fn macrocell(file: &Path, algorithm: &str, generation: u64, step: u64) -> String {
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("saved.mc");
    let mut command = Command::new("bgolly");
    command.args(["-q", "-q", "-a", algorithm, "-m", &generation.to_string()]);
    command.args(["-i", &step.max(1).to_string()]);
    let mut beside = file.parent().unwrap().read_dir().unwrap();
    let has_rules = beside.any(|it| it.unwrap().path().extension().is_some_and(|it| it == "rule"));
    let rules =
        if has_rules { file.with_file_name("").join("") } else { patterns().join("../Rules/") };
    command.arg("-s").arg(rules).arg("-o").arg(&saved).arg(file);
    let said = run(&mut command);
    fs::read_to_string(saved).unwrap_or_else(|_| panic!("bgolly saved nothing: {said}"))
}

fn script(file: &Path, algorithm: &str, commands: &str) -> String {
    let script = tempfile::NamedTempFile::new().unwrap();
    fs::write(&script, format!("{commands}quit\n")).unwrap();
    let said =
        run(Command::new("bgolly").args(["-a", algorithm, "--exec"]).arg(script.path()).arg(file));
    // The exit code is 10 after `quit` and after an error alike.
    assert!(said.contains("Buh-bye!"), "bgolly failed: {said:.1000}");
    said
}

/// All that the command prints. It flushes each line, which is far cheaper to a file than a pipe.
fn run(command: &mut Command) -> String {
    let log = tempfile::NamedTempFile::new().unwrap();
    let sink = || log.as_file().try_clone().unwrap();
    command.stdin(Stdio::null()).stdout(sink()).stderr(sink());
    command.status().expect("bgolly must be on the PATH");
    String::from_utf8_lossy(&fs::read(&log).unwrap()).into_owned()
}

fn pair(line: &str) -> Option<(i64, i64)> {
    let (x, y) = line.split_once(' ')?;
    Some((x.parse().ok()?, y.parse().ok()?))
}
