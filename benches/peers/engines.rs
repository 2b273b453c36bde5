//! How to start each engine on a case, and how to read its answer.

use std::path::Path;
use std::process::Command;
use std::{fmt, io, thread};

use clap::ValueEnum;
use num_bigint::BigUint;
use serde_json::Value;

use crate::cases::Case;
use crate::process::Finished;

/// Enough that bgolly and lifelib never have to collect. They take only what they use.
const PEER_MEMORY_MB: &str = "16000";

/// The first use compiles the rule, so the check for lifelib does that ahead of any timing.
const LIFELIB_CHECK: &str = "import lifelib; lifelib.load_rules('b3s23')";

/// Times itself, so that starting Python is not held against lifelib.
const LIFELIB_RUN: &str = "
import lifelib, sys, time
path, generations, memory, layers = sys.argv[1:]
tree = lifelib.load_rules('b3s23').lifetree(n_layers=int(layers), memory=int(memory))
start = time.perf_counter()
population = tree.load(path)[int(generations)].population
print(time.perf_counter() - start, population)
";

/// Another Life engine. The first two are bgolly's algorithms, and the last two are StreamLife.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Peer {
    Hashlife,
    Quicklife,
    Lifelib,
    GolEngines,
    LifelibStreams,
    GolEnginesStreams,
}

/// A column of the report.
#[derive(PartialEq)]
pub enum Engine {
    /// The `quadlife` binary, with these extra arguments.
    Ours(String),
    /// The `quadlife` binary, under a cap of this many MiB.
    OursCapped(u64),
    Peer(Peer),
    /// bgolly's HashLife, under a cap of this many MiB.
    HashlifeCapped(u64),
}

/// One run's answer and cost.
pub struct Measurement {
    pub population: BigUint,
    pub seconds: f64,
    pub peak_bytes: u64,
    /// The kernel and threads that `quadlife` says it used.
    pub setup: Option<String>,
    /// How long `quadlife` shared its work, if it had more than one thread.
    pub parallel_seconds: Option<f64>,
}

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

impl Peer {
    pub fn is_installed(self) -> bool {
        match self {
            // bgolly has no way to exit 0 without a pattern.
            Self::Hashlife | Self::Quicklife => Command::new("bgolly").output().is_ok(),
            Self::GolEngines | Self::GolEnginesStreams => {
                Command::new("gol_engines_cli").output().is_ok()
            }
            Self::Lifelib | Self::LifelibStreams => Command::new("python3")
                .args(["-c", LIFELIB_CHECK])
                .output()
                .is_ok_and(|output| output.status.success()),
        }
    }
}

impl Engine {
    pub fn is_ours(&self) -> bool {
        matches!(self, Self::Ours(_) | Self::OursCapped(_))
    }

    /// Whether a run broke a cap that it had promised to keep. bgolly's covers only its nodes.
    pub fn broke_its_cap(&self, run: &Measurement) -> bool {
        matches!(self, Self::OursCapped(mib) if run.peak_bytes > mib << 20)
    }

    /// gol_engines may wrap a pattern round a torus, which changes the population but not the work.
    pub fn may_wrap(&self) -> bool {
        matches!(self, Self::Peer(Peer::GolEngines | Peer::GolEnginesStreams))
    }

    /// gol_engines hangs now and then, so one timeout says nothing about its speed.
    pub fn may_hang(&self) -> bool {
        matches!(self, Self::Peer(Peer::GolEngines | Peer::GolEnginesStreams))
    }

    /// The command that runs `case`, or `None` if this engine cannot run it.
    pub fn command(
        &self,
        case: &Case,
        scratch: &Path,
        table_gib: u32,
    ) -> io::Result<Option<Command>> {
        let generations = case.generations.to_string();
        Ok(match self {
            Self::Ours(extra) => Some(quadlife(&case.path, &generations, extra)),
            Self::OursCapped(mib) => {
                Some(quadlife(&case.path, &generations, &format!("--memory {mib}M")))
            }
            Self::HashlifeCapped(mib) => {
                Some(bgolly(&case.path, &generations, "HashLife", &mib.to_string()))
            }
            Self::Peer(Peer::Hashlife) => {
                Some(bgolly(&case.path, &generations, "HashLife", PEER_MEMORY_MB))
            }
            Self::Peer(Peer::Quicklife) => {
                case.is_rle().then(|| bgolly(&case.path, &generations, "QuickLife", PEER_MEMORY_MB))
            }
            Self::Peer(peer @ (Peer::Lifelib | Peer::LifelibStreams)) => {
                let layers = if *peer == Peer::Lifelib { "1" } else { "-1" };
                Some(lifelib(&case.unpacked(scratch)?, &generations, layers))
            }
            Self::Peer(peer @ (Peer::GolEngines | Peer::GolEnginesStreams)) => {
                let engine = if *peer == Peer::GolEngines { "hashlife" } else { "streamlife" };
                match case.generations_log2() {
                    Some(log2) => Some(gol_engines(
                        &case.unpacked(scratch)?,
                        log2,
                        engine,
                        scratch,
                        table_gib,
                    )),
                    None => None,
                }
            }
        })
    }

    /// Finds the answer on the last line that the engine printed.
    pub fn read(&self, run: &Finished) -> Option<Measurement> {
        let line = run.stdout.trim().lines().last()?;
        let mut seconds = run.seconds;
        let (mut setup, mut parallel_seconds) = (None, None);
        let population = match self {
            Self::Ours(_) | Self::OursCapped(_) => {
                let summary: Value = serde_json::from_str(line).ok()?;
                let stats = &summary["stats"];
                let (kernel, threads) = (stats["kernel"].as_str()?, stats["threads"].as_u64()?);
                setup = Some(format!("kernel {kernel}, threads {threads}"));
                parallel_seconds = stats["parallel_seconds"].as_f64().filter(|_| threads > 1);
                summary["population"].as_str()?.to_owned()
            }
            Self::Peer(Peer::Lifelib | Peer::LifelibStreams) => {
                let (own_time, population) = line.split_once(' ')?;
                seconds = own_time.parse().ok()?;
                population.to_owned()
            }
            // "8,192: 1,744" from bgolly, "Population: 1_744" from gol_engines.
            Self::Peer(_) | Self::HashlifeCapped(_) => {
                line.split_once(": ")?.1.replace([',', '_'], "")
            }
        };
        Some(Measurement {
            population: population.parse().ok()?,
            seconds,
            peak_bytes: run.peak_bytes,
            setup,
            parallel_seconds,
        })
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ours(extra) => f.write_str(format!("quadlife {extra}").trim_end()),
            Self::OursCapped(mib) => write!(f, "quadlife --memory {mib}M"),
            Self::HashlifeCapped(mib) => write!(f, "bgolly -M {mib}"),
            Self::Peer(Peer::Hashlife) => f.write_str("bgolly HashLife"),
            Self::Peer(Peer::Quicklife) => f.write_str("bgolly QuickLife"),
            Self::Peer(Peer::Lifelib) => f.write_str("lifelib"),
            Self::Peer(Peer::GolEngines) => f.write_str("gol_engines"),
            Self::Peer(Peer::LifelibStreams) => f.write_str("lifelib StreamLife"),
            Self::Peer(Peer::GolEnginesStreams) => f.write_str("gol_engines StreamLife"),
        }
    }
}

fn quadlife(file: &Path, generations: &str, extra: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_quadlife"));
    command.arg("run").arg(file);
    command.args(["-g", generations, "--json"]);
    command.args(extra.split_whitespace());
    command
}

fn bgolly(file: &Path, generations: &str, algorithm: &str, memory: &str) -> Command {
    let mut command = Command::new("bgolly");
    command.args(["-a", algorithm, "-M", memory, "-m", generations]);
    command.arg(file);
    command
}

fn lifelib(file: &Path, generations: &str, layers: &str) -> Command {
    let mut command = Command::new("python3");
    command.args(["-c", LIFELIB_RUN]).arg(file);
    command.args([generations, PEER_MEMORY_MB, layers]);
    command
}

fn gol_engines(
    file: &Path,
    generations_log2: u64,
    engine: &str,
    scratch: &Path,
    table_gib: u32,
) -> Command {
    let mut command = Command::new("gol_engines_cli");
    command.arg("update").arg(file);
    command.arg("-o").arg(scratch.join("gol-engines-result.mc"));
    command.args(["-e", engine, "-m", &table_gib.to_string(), "-p"]);
    command.args(["-g", &generations_log2.to_string()]);
    command.args(["-w", &cores().to_string()]);
    command
}
