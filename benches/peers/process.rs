//! Runs one child process under a time limit, and measures its wall time and peak memory.
//!
//! A child starts with its parent's memory high-water mark, so the benchmark has to stay
//! small: it streams patterns and never loads one. Its few megabytes are the least it can report.

use std::io::{self, Read, Seek};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use wait4::Wait4;

/// What a successful process printed and cost.
pub struct Finished {
    pub stdout: String,
    pub seconds: f64,
    pub peak_bytes: u64,
}

/// How a process ended.
pub enum Ending {
    Finished(Finished),
    TimedOut,
    /// The exit status and the most telling line of standard error.
    Failed(String),
}

pub fn run(command: &mut Command, timeout: Duration) -> io::Result<Ending> {
    let (stdout, stdout_writer) = io::pipe()?;
    let mut stderr = tempfile::tempfile()?;
    command.stdin(Stdio::null());
    command.stdout(stdout_writer).stderr(stderr.try_clone()?);

    let start = Instant::now();
    let mut child = command.spawn()?;
    // With our end dropped, the pipe closes when the child exits, so nothing has to poll.
    command.stdout(Stdio::null());
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(read_text(stdout)));
    let Ok(stdout) = receiver.recv_timeout(timeout) else {
        child.kill()?;
        child.wait()?;
        return Ok(Ending::TimedOut);
    };
    let exit = child.wait4()?;
    let seconds = start.elapsed().as_secs_f64();

    if !exit.status.success() {
        stderr.rewind()?;
        let stderr = read_text(stderr)?;
        let error = stderr.lines().find(|line| line.starts_with("error"));
        let cause = error.or(stderr.trim().lines().last()).unwrap_or("no message");
        return Ok(Ending::Failed(format!("{} ({cause})", exit.status)));
    }
    Ok(Ending::Finished(Finished { stdout: stdout?, seconds, peak_bytes: exit.rusage.maxrss }))
}

fn read_text(mut source: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
