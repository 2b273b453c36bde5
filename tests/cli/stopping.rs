//! Signals, the time limit and checkpoints. The tests wait for events, and never time them.

use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::thread;
use std::time::Duration;

use quadlife::Universe;
use serde_json::Value;
use signal_hook::consts::{SIGHUP, SIGINT};

use crate::{Outcome, Sandbox, assert_same_state, json, noise};

/// A run that never ends by itself, and quickly has a checkpoint.
const ENDLESS: &str = "run gosper-gun.rle -g 1e30 --every 1 -o out.mc";

/// A command under way. It is killed if a test fails first.
struct Running(Child);

impl Running {
    fn start(mut command: Command, stdout: impl Into<Stdio>) -> Self {
        // If the tests run under `nohup`, only a handler here keeps the child from ignoring SIGHUP.
        signal_hook::flag::register(SIGHUP, Arc::<AtomicBool>::default()).unwrap();
        // The same goes for SIGINT in the background, but that must still end the tests.
        signal_hook::flag::register_conditional_default(SIGINT, Arc::new(true.into())).unwrap();
        Self(command.stdin(Stdio::piped()).stdout(stdout).stderr(Stdio::piped()).spawn().unwrap())
    }

    /// Starts a command that prints to `rows.txt`, and waits until it has.
    fn with_rows(sandbox: &Sandbox, command: Command) -> Self {
        let mut running = Self::start(command, fs::File::create(sandbox.path("rows.txt")).unwrap());
        running.wait_until(|| sandbox.read("rows.txt").lines().count() > 2);
        running
    }

    fn wait_until(&mut self, mut ready: impl FnMut() -> bool) {
        loop {
            // In this order, a command that gets ready and then ends at once is not taken to fail.
            let ended = self.0.try_wait().unwrap();
            if ready() {
                return;
            }
            assert_eq!(ended, None, "it ended too soon");
            thread::sleep(Duration::from_millis(2));
        }
    }

    fn send(&self, signal: &str) {
        let script = format!("kill -{signal} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    }

    fn finish(mut self) -> Outcome {
        let stdout = self.0.stdout.take().map(|pipe| io::read_to_string(pipe).unwrap());
        let stderr = self.0.stderr.take().map(|pipe| io::read_to_string(pipe).unwrap());
        let code = self.0.wait().unwrap().code();
        Outcome { code, stdout: stdout.unwrap_or_default(), stderr: stderr.unwrap_or_default() }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn generation(summary: &Value) -> u64 {
    summary["generation"].as_str().unwrap().parse().unwrap()
}

/// Checks that `out.mc` is a true generation of `source`, and carries on like an unbroken run.
#[track_caller]
fn assert_resumes(sandbox: &Sandbox, source: &str) -> Value {
    let saved = sandbox.json("info out.mc");
    let to = generation(&saved) + 100;
    let resumed = sandbox.json(&format!("run out.mc --to {to} -o out.mc"));
    assert_same_state(&resumed, &sandbox.json(&format!("run {source} --to {to}")));
    saved
}

#[test]
fn each_signal_ends_the_rows_with_the_summary_and_saves() {
    for (signal, code) in [("INT", 130), ("TERM", 143), ("HUP", 129)] {
        let sandbox = Sandbox::new();
        let running = Running::with_rows(&sandbox, sandbox.command(&format!("{ENDLESS} --json")));
        running.send(signal);
        running.finish().failure(code, &["stopped at generation", signal]);
        let summary = json(sandbox.read("rows.txt").lines().last().unwrap());
        assert_eq!(summary["stopped"], "signal");
        assert_same_state(&assert_resumes(&sandbox, "gosper-gun.rle"), &summary);
    }
}

#[test]
fn ctrl_c_shows_in_the_plain_summary_and_saves() {
    let sandbox = Sandbox::new();
    let running = Running::with_rows(&sandbox, sandbox.command(ENDLESS));
    running.send("INT");
    running.finish().failure(130, &["Stopped", "SIGINT"]);
    assert_resumes(&sandbox, "gosper-gun.rle");
}

#[test]
fn a_second_ctrl_c_leaves_a_save_that_is_stuck() {
    let sandbox = Sandbox::new();
    // Opening a pipe that nobody reads never returns.
    let mut running = Running::with_rows(&sandbox, sandbox.command_after("mkfifo out.mc", ENDLESS));
    while running.0.try_wait().unwrap().is_none() {
        running.send("INT");
        thread::sleep(Duration::from_millis(30));
    }
    assert_eq!(running.finish().failure(130, &[]).stderr, "");
}

#[test]
fn a_signal_while_loading_leaves_the_output_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("out.mc", "precious");
    let mut running = Running::start(sandbox.command("run - -g 1 -o out.mc"), Stdio::piped());
    // This is more than a pipe holds, so the write returns only once loading has begun.
    running.0.stdin.as_mut().unwrap().write_all("bo$\n".repeat(1 << 19).as_bytes()).unwrap();
    running.send("TERM");
    assert_eq!(running.finish().code, None);
    assert_eq!(sandbox.read("out.mc"), "precious");
}

#[test]
fn an_ignored_hangup_stays_ignored() {
    let sandbox = Sandbox::new();
    let mut running = Running::with_rows(&sandbox, sandbox.command_after("trap '' HUP", ENDLESS));
    running.send("HUP");
    for _ in 0..10 {
        let printed = sandbox.read("rows.txt").len();
        thread::sleep(Duration::from_millis(10));
        running.wait_until(|| sandbox.read("rows.txt").len() > printed);
    }
    running.send("TERM");
    running.finish().failure(143, &[]);
}

#[test]
fn a_hangup_saves_although_nothing_can_be_printed() {
    let sandbox = Sandbox::new();
    let running = Running::with_rows(&sandbox, sandbox.command_after("exec 2>/dev/full", ENDLESS));
    running.send("HUP");
    running.finish().failure(129, &[]);
    assert_resumes(&sandbox, "gosper-gun.rle");
}

#[test]
fn the_time_limit_stops_one_giant_advance_and_draws_nothing_without_a_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("noise.rle", &noise(2048));
    // Seeds never settles.
    let outcome =
        sandbox.run("run noise.rle --rule B2/S:P0,4096 -g 1e30 --time-limit 1.3s --memory 256M -o out.mc --json");
    let outcome = outcome.failure(3, &["time limit"]);
    assert_eq!(outcome.stderr.lines().count(), 1, "{outcome:?}");
    assert!(!outcome.stderr.contains(['\r', '\x1b']), "{outcome:?}");
    let summary = json(&outcome.stdout);
    assert_eq!(summary["stopped"], "time_limit");
    assert_same_state(&sandbox.json("info out.mc"), &summary);
}

#[test]
fn a_stopped_table_has_each_row_once_up_to_the_generation_saved() {
    for limit in ["0s", "50ms"] {
        let sandbox = Sandbox::new();
        let csv = sandbox.run(&format!("{ENDLESS} --time-limit {limit}")).failure(3, &[]).stdout;
        let rows =
            csv.lines().skip(1).map(|row| row.split(',').next().unwrap().parse::<u64>().unwrap());
        assert!(rows.eq(0..=generation(&assert_resumes(&sandbox, "gosper-gun.rle"))));
    }
}

#[test]
fn a_reader_that_stalls_does_not_hold_up_the_save() {
    let sandbox = Sandbox::new();
    let command = sandbox.command(&format!("{ENDLESS} --json --time-limit 1s"));
    let mut running = Running::start(command, Stdio::piped());
    running.wait_until(|| sandbox.path("out.mc").exists());
    let rows = running.finish().failure(3, &[]).stdout;
    assert_same_state(&sandbox.json("info out.mc"), &json(rows.lines().last().unwrap()));
}

#[test]
fn a_run_at_its_goal_is_not_stopped_by_the_time_limit() {
    assert_eq!(Sandbox::new().json("run glider.rle -g 0 --time-limit 0s")["stopped"], Value::Null);
}

#[test]
fn sigkill_among_checkpoints_leaves_a_whole_file_to_resume() {
    let sandbox = Sandbox::new();
    sandbox.write("noise.rle", &noise(256));
    fs::copy(sandbox.path("noise.rle"), sandbox.path("out.mc")).unwrap();
    let saved = || Universe::load(sandbox.path("out.mc")).unwrap().generation();
    for round in 0..8 {
        let before = saved();
        let command =
            sandbox.command("run out.mc -g 1e30 --every 1 -o out.mc --checkpoint-every 0s");
        let mut running = Running::start(command, Stdio::null());
        running.wait_until(|| saved() > before);
        thread::sleep(Duration::from_micros(700 * round));
        running.0.kill().unwrap();
    }
    assert_resumes(&sandbox, "noise.rle");
}

#[test]
fn a_failed_checkpoint_warns_and_the_run_goes_on() {
    let sandbox = Sandbox::new();
    let arguments = "run glider.rle -g 1e30 --every 1 -o folder/out.mc --checkpoint-every 5ms";
    let mut running =
        Running::with_rows(&sandbox, sandbox.command_after("mkdir folder", arguments));
    fs::rename(sandbox.path("folder"), sandbox.path("moved")).unwrap();
    let mut warning = String::new();
    BufReader::new(running.0.stderr.as_mut().unwrap()).read_line(&mut warning).unwrap();
    assert!(warning.starts_with("warning: checkpoint failed"), "{warning}");

    fs::create_dir(sandbox.path("folder")).unwrap();
    running.wait_until(|| sandbox.path("folder/out.mc").exists());
    running.send("TERM");
    running.finish().failure(143, &[]);
}

#[test]
fn a_failed_save_outranks_the_signal() {
    let sandbox = Sandbox::new();
    let running = Running::with_rows(&sandbox, sandbox.command(ENDLESS));
    fs::create_dir(sandbox.path("out.mc")).unwrap();
    running.send("TERM");
    running.finish().failure(1, &["out.mc", "cannot write"]);
}

#[test]
fn runs_whose_time_goes_on_loading_still_reach_their_goal() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", &noise(300));
    let expected = sandbox.json("run a.rle --to 3");
    for _ in 0..3 {
        sandbox.run("run a.rle --to 3 --time-limit 0.001ms -o a.rle");
    }
    assert_same_state(&sandbox.json("info a.rle"), &expected);
}
