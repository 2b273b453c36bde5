//! The real `quadlife` binary, driven as a user would drive it.

#[path = "../common/mod.rs"]
mod common;

mod every;
mod files;
mod summary;
mod usage;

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

#[track_caller]
fn json(line: &str) -> Value {
    assert_eq!(line.lines().count(), 1, "{line}");
    serde_json::from_str(line).unwrap()
}
