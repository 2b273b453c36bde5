//! The real `quadlife` binary, driven as a user would drive it.

#[path = "../common/mod.rs"]
mod common;

mod analyze;
mod building;
mod defaults;
mod diff;
mod drawing;
mod every;
mod files;
mod going_back;
mod history;
mod limits;
mod manual;
mod objects;
mod plot;
#[cfg(unix)]
mod recipes;
mod render;
#[cfg(target_os = "linux")]
mod saving;
mod search;
mod states;
#[cfg(target_os = "linux")]
mod stopping;
mod summary;
mod transform;
mod typed;
mod until;
mod usage;
#[cfg(target_os = "linux")]
mod view;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A directory to run commands in, holding a few bundled patterns.
struct Sandbox(TempDir);

/// What a finished command left behind.
#[derive(Debug)]
struct Outcome {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Sandbox {
    fn new() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        for name in ["r-pentomino", "diehard", "gosper-gun"] {
            fs::copy(common::pattern_path(name), sandbox.path(&format!("{name}.rle"))).unwrap();
        }
        sandbox.write("glider.rle", common::GLIDER);
        sandbox
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary with `arguments` split at spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_quadlife"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env_remove("QUADLIFE_KERNEL");
        command
    }

    /// The same command, started by a shell after `setup`, such as `ulimit -f 1`.
    #[cfg(unix)]
    fn command_after(&self, setup: &str, arguments: &str) -> Command {
        let mut command = Command::new("sh");
        let script = format!("{setup} && exec \"$0\" {arguments}");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_quadlife")]).current_dir(self.0.path());
        command.env_remove("QUADLIFE_KERNEL");
        command
    }

    #[cfg(unix)]
    fn run_after(&self, setup: &str, arguments: &str) -> Outcome {
        self.command_after(setup, arguments).output().unwrap().into()
    }

    fn run(&self, arguments: &str) -> Outcome {
        self.command(arguments).output().unwrap().into()
    }

    fn pipe(&self, stdin: impl Into<Vec<u8>>, arguments: &str) -> Outcome {
        let mut command = assert_cmd::Command::from_std(self.command(arguments));
        command.write_stdin(stdin).output().unwrap().into()
    }

    /// Runs a command with `--json` and returns its summary.
    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        json(&self.run(&format!("{arguments} --json")).success().stdout)
    }
}

impl From<std::process::Output> for Outcome {
    fn from(output: std::process::Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Outcome {
    #[track_caller]
    fn success(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:?}");
        self
    }

    /// Checks the exit code, and that the message has each of these phrases.
    #[track_caller]
    fn failure(self, code: i32, phrases: &[&str]) -> Self {
        assert_eq!(self.code, Some(code), "{self:?}");
        for phrase in phrases {
            assert!(self.stderr.contains(phrase), "no {phrase:?} in {self:?}");
        }
        self
    }
}

/// Checks that two summaries describe the same cells at the same generation.
#[track_caller]
fn assert_same_state(a: &Value, b: &Value) {
    for key in ["generation", "population", "bounding_box", "digest"] {
        assert_eq!(a[key], b[key], "{key}");
    }
}

/// Seeded words from a linear congruential generator, whose high bits are the best.
fn random_words() -> impl Iterator<Item = u64> {
    let next = |word: &u64| Some(word.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
    std::iter::successors(Some(0x243F_6A88_85A3_08D3), next)
}

/// A square of noise as RLE, which gives HashLife nothing to share.
fn noise(side: usize) -> String {
    let mut cells = random_words().map(|word| if word >> 63 == 0 { 'b' } else { 'o' });
    let rows: Vec<String> = (0..side).map(|_| cells.by_ref().take(side).collect()).collect();
    rows.join("$\n") + "!"
}

#[track_caller]
fn json(line: &str) -> Value {
    assert_eq!(line.lines().count(), 1, "{line}");
    serde_json::from_str(line).unwrap()
}
