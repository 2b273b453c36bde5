//! Rules with more than two states beside bgolly, as whole commands that take turns. It needs Golly's
//! patterns and rules where Debian puts them.

#[path = "peers/process.rs"]
mod process;

use std::process::Command;
use std::time::Duration;

use process::{Ending, Finished};

const GOLLY: &str = "/usr/share/golly";
const QUADLIFE: &str = env!("CARGO_BIN_EXE_quadlife");

/// The best run of each program with its arguments, in a folder for what they save.
fn race<const N: usize>(commands: [(&str, &str); N]) -> [Finished; N] {
    let run = |(program, arguments): (&str, &str)| {
        let (folder, mut command) = (tempfile::tempdir().unwrap(), Command::new(program));
        command.args(arguments.split(' ')).current_dir(folder.path());
        match process::run(&mut command, Duration::from_secs(600)).expect(program) {
            Ending::Finished(run) => run,
            Ending::TimedOut => panic!("{program} {arguments}: timed out"),
            Ending::Failed(cause) => panic!("{program} {arguments}: {cause}"),
        }
    };
    let mut best = commands.map(run);
    for (best, again) in best.iter_mut().zip(commands.map(run)) {
        if again.seconds < best.seconds {
            *best = again;
        }
    }
    best
}

fn bgolly(arguments: &str, file: &str) -> String {
    format!("-q -q -M 8000 -s {GOLLY}/Rules/ {arguments} {GOLLY}/Patterns/{file}")
}

fn patterns() {
    println!("| Pattern | quadlife, s | bgolly, s | Faster | quadlife, MiB | bgolly, MiB |");
    println!("| --- | ---: | ---: | ---: | ---: | ---: |");
    let row = |line: &str| {
        let [file, generations, population, theirs] = Vec::from_iter(line.split('\t'))[..] else {
            panic!("expected four fields in {line:?}")
        };
        let ours = format!("run {GOLLY}/Patterns/{file} -g {generations} --json");
        let [ours, theirs] = race([(QUADLIFE, &ours), ("bgolly", &bgolly(theirs, file))]);
        assert!(ours.stdout.contains(&format!("\"population\":\"{population}\"")), "{file}");
        let ratio = theirs.seconds / ours.seconds;
        let [our_mib, their_mib] = [&ours, &theirs].map(|it| it.peak_bytes >> 20);
        println!(
            "| `{file}` | {:.2} | {:.2} | {ratio:.1}x | {our_mib} | {their_mib} |",
            ours.seconds, theirs.seconds
        );
        ratio.ln()
    };
    let logarithms = Vec::from_iter(include_str!("cases/states.tsv").lines().skip(1).map(row));
    let mean = (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp();
    println!("| Geometric mean | | | {mean:.1}x | | |\n");
}

fn trails() {
    let ark = "Life/Methuselahs/ark2.rle";
    let plain = format!("run {GOLLY}/Patterns/{ark} -g 2^19 -o a.mc");
    let theirs = bgolly("-a RuleLoader -r LifeHistory -m 524288 -i 65536 -o b.mc", ark);
    let [plain, with_trail, theirs] =
        race([(QUADLIFE, &plain), (QUADLIFE, &format!("{plain} --history")), ("bgolly", &theirs)])
            .map(|it| it.seconds);
    println!("ark2: {plain:.2} s plain, {with_trail:.2} s with history, {theirs:.2} s in bgolly");

    let rows = "run acorn -g 1e5 --every 1";
    let [plain, envelope, history] = race([
        (QUADLIFE, rows),
        (QUADLIFE, &format!("{rows} --envelope a.mc")),
        (QUADLIFE, &format!("{rows} --history -o a.mc")),
    ])
    .map(|it| it.seconds);
    println!(
        "acorn: {plain:.2} s plain, {envelope:.2} s with the envelope, {history:.2} s with history"
    );
}

fn preparing() {
    let time = |file: std::io::Result<std::fs::DirEntry>| {
        let path = file.unwrap().path();
        let arguments = format!("run A! -g 1 --rule {}", path.display());
        path.is_file().then(|| (race([(QUADLIFE, &arguments)])[0].seconds, path))
    };
    let times = std::fs::read_dir(format!("{GOLLY}/Rules")).unwrap().filter_map(time);
    let (seconds, path) = times.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    println!("The slowest rule to prepare is {}, at {seconds:.2} s", path.display());
}

fn main() {
    patterns();
    trails();
    preparing();
}
