//! Times `quadlife` beside the other Life engines installed, and checks every population.
//!
//! The engines take turns on each case, so that a busy spell slows them all alike, and each
//! keeps its best run. The report goes to standard output as Markdown, progress to standard error.

mod capped;
mod cases;
mod engines;
mod process;
mod race;
mod report;
mod scaling;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{CommandFactory, Parser, ValueEnum, value_parser};

use engines::{Engine, Peer};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Time quadlife beside other Life engines, and check every population.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench peers --")]
struct Options {
    /// Tab-separated cases, under the header: file, generations, population
    cases: Option<PathBuf>,

    /// The folder that holds the cases' patterns [default: the cases file's folder]
    #[arg(long, value_name = "DIR")]
    patterns: Option<PathBuf>,

    /// "none", or a comma-separated list of hashlife, quicklife, lifelib, gol-engines,
    /// lifelib-streams and gol-engines-streams [default: those installed]
    #[arg(long, value_name = "LIST", value_parser = parse_peers)]
    peers: Option<PeerList>,

    /// Run only the cases whose file name contains this
    #[arg(long, value_name = "SUBSTRING")]
    only: Option<String>,

    /// Extra arguments for quadlife; repeat to compare several settings
    #[arg(long, value_name = "ARGS", allow_hyphen_values = true)]
    ours: Vec<String>,

    /// Compare quadlife under this cap with quadlife uncapped and with bgolly under the same cap
    #[arg(long, value_name = "MIB", conflicts_with = "ours")]
    #[arg(value_parser = value_parser!(u64).range(32..1 << 30))]
    memory: Option<u64>,

    /// Keep the best of this many runs
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u32).range(1..))]
    runs: u32,

    /// Give up on a run after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    timeout: u64,

    /// The size of the table of gol_engines, which pays for all of it at the start
    #[arg(long, value_name = "GIB", default_value_t = 2)]
    table: u32,

    /// Cargo passes this to every benchmark.
    #[arg(long, hide = true)]
    bench: bool,
}

/// A whole `--peers` value. Clap would take a bare `Vec` for a repeated option.
#[derive(Clone)]
struct PeerList(Vec<Peer>);

fn parse_peers(list: &str) -> std::result::Result<PeerList, String> {
    if list == "none" {
        return Ok(PeerList(Vec::new()));
    }
    let peers = list.split(',').map(|name| Peer::from_str(name, true));
    Ok(PeerList(peers.collect::<std::result::Result<_, _>>()?))
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<()> {
    let Some(path) = &options.cases else {
        return Ok(Options::command().print_help()?);
    };
    let patterns = options.patterns.as_deref().or(path.parent()).unwrap_or(path);
    let cases = cases::read(path, patterns, options.only.as_deref().unwrap_or(""))?;
    let engines = choose_engines(options)?;
    let timeout = Duration::from_secs(options.timeout);
    let rows = cases
        .into_iter()
        .map(|case| race::run(case, &engines, options.runs, timeout, options.table))
        .collect::<Result<Vec<_>>>()?;
    match options.memory {
        Some(mib) => capped::print(&engines, &rows, mib, timeout),
        None => {
            report::print_tables(&engines, &rows);
            scaling::print(&rows);
        }
    }
    report::print_notes(&engines, &rows, options.runs);

    let failures: Vec<_> =
        rows.iter().filter(|row| !row.ours_passed()).map(|row| row.case.name.as_str()).collect();
    if !failures.is_empty() {
        return Err(format!("quadlife failed on {}", failures.join(", ")).into());
    }
    Ok(())
}

/// Each of our settings, then the peers. A peer asked for by name has to be installed.
fn choose_engines(options: &Options) -> Result<Vec<Engine>> {
    let mut engines: Vec<_> = options.ours.iter().cloned().map(Engine::Ours).collect();
    if engines.is_empty() {
        engines.push(Engine::Ours(String::new()));
    }
    engines.extend(options.memory.map(Engine::OursCapped));
    let named = options.peers.as_ref().map(|list| list.0.as_slice());
    let usual = if options.memory.is_some() { &[Peer::Hashlife] } else { Peer::value_variants() };
    for &peer in named.unwrap_or(usual) {
        let engine = match (options.memory, peer) {
            (None, _) => Engine::Peer(peer),
            (Some(mib), Peer::Hashlife) => Engine::HashlifeCapped(mib),
            (Some(_), _) => return Err("the only peer for --memory is hashlife".into()),
        };
        if peer.is_installed() {
            engines.push(engine);
        } else if named.is_some() {
            return Err(format!("{engine} is not installed").into());
        } else {
            eprintln!("{engine} is not installed, and is left out");
        }
    }
    Ok(engines)
}
