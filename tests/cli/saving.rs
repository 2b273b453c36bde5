//! Saving to awkward places, and what is left when a save goes wrong.

use std::fs::{self, Permissions};
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use crate::{Outcome, Sandbox, assert_same_state, common, json, noise};

/// Each command that writes a file, with an extension for it.
const WRITERS: [(&str, &str); 6] = [
    ("convert glider.rle", "rle"),
    ("run glider.rle -g 4", "mc.gz"),
    ("render glider.rle -g 4", "png"),
    ("render glider.rle --size 50", "gif"),
    ("plot glider.rle -g 4", "svg"),
    ("plot glider.rle -g 4", "png"),
];

/// Users and a group that need not exist.
const ANN: u32 = 61_001;
const BOB: u32 = 61_002;
const STAFF: u32 = 61_003;

fn names(sandbox: &Sandbox) -> Vec<String> {
    let entries = fs::read_dir(sandbox.path("")).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn bytes(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    fs::read(sandbox.path(name)).unwrap()
}

fn send(child: &Child, signal: &str) {
    let script = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
}

/// A sandbox that other users can run `./quadlife` in. Only root can become them.
fn shared_sandbox(mode: u32) -> Sandbox {
    let sandbox = Sandbox::new();
    assert_eq!(fs::metadata(sandbox.path("")).unwrap().uid(), 0, "run this test as root");
    // A copy made by this process could be busy, held open by another test's child.
    sandbox.run_after("cp \"$0\" quadlife && chmod a+rX *", "--version").success();
    fs::set_permissions(sandbox.path(""), Permissions::from_mode(mode)).unwrap();
    sandbox
}

fn run_as(sandbox: &Sandbox, user: u32, group: u32, arguments: &str) -> Outcome {
    let mut command = Command::new(sandbox.path("quadlife"));
    command.args(arguments.split(' ')).current_dir(sandbox.path("")).uid(user).gid(group);
    command.output().unwrap().into()
}

fn write_as(sandbox: &Sandbox, name: &str, (user, group, mode): (u32, u32, u32)) {
    sandbox.write(name, "old");
    chown(sandbox.path(name), Some(user), Some(group)).unwrap();
    fs::set_permissions(sandbox.path(name), Permissions::from_mode(mode)).unwrap();
}

fn ownership(sandbox: &Sandbox, name: &str) -> (u32, u32, u32) {
    let found = fs::metadata(sandbox.path(name)).unwrap();
    (found.uid(), found.gid(), found.mode() & 0o7777)
}

/// The file that a failed save names.
fn rescued(outcome: Outcome) -> String {
    let stderr = outcome.failure(1, &["cannot write", "the result is in"]).stderr;
    stderr.split_once("the result is in ").unwrap().1.trim_end_matches(" instead\n").into()
}

#[test]
fn a_descriptor_is_written_at_its_own_position() {
    let sandbox = Sandbox::new();
    let block = sandbox.run("convert xs4_33 -").success().stdout;
    for path in ["/dev/stdout", "/dev/fd/7", "/proc/self/fd/7", "/proc/thread-self/fd/7"] {
        let save = format!("convert xs4_33 {path} --format rle");
        let setup = format!("exec >log 7>&1 && echo old && \"$0\" {save} && echo more");
        sandbox.run_after(&setup, &save).success();
        assert_eq!(sandbox.read("log"), format!("old\n{block}more\n{block}"), "{path}");
    }
    let setup = "echo old >log && exec 7>>log && \"$0\" convert xs4_33 /proc/$$/fd/7 --format rle";
    sandbox.run_after(setup, "--version").success();
    assert_eq!(sandbox.read("log"), format!("old\n{block}"));
}

#[test]
fn every_command_adds_only_its_result_to_a_linked_standard_output() {
    for (command, extension) in WRITERS {
        let sandbox = Sandbox::new();
        symlink("/dev/stdout", sandbox.path(&format!("link.{extension}"))).unwrap();
        sandbox.run(&format!("{command} -o plain.{extension}")).success();
        let arguments = format!("{command} --json -o link.{extension} >>log");
        let outcome = sandbox.run_after("echo old >log", &arguments).success();
        assert_eq!(json(&outcome.stderr)["population"], "5");
        let expected = [b"old\n".into(), bytes(&sandbox, &format!("plain.{extension}"))].concat();
        assert!(bytes(&sandbox, "log") == expected, "{arguments}");
    }
}

#[test]
fn a_descriptor_that_will_not_do_is_refused_before_the_run() {
    let sandbox = Sandbox::new();
    for (rest, code, cause) in [
        ("7<glider.rle", 1, "only for reading"),
        ("7>&-", 1, "descriptor 7"),
        ("--checkpoint-every 1s 7>log", 2, "a file name"),
    ] {
        let arguments = format!("run glider.rle -g 1 --format mc -o /dev/fd/7 {rest}");
        assert_eq!(sandbox.run_after("true", &arguments).failure(code, &[cause]).stdout, "");
    }
    assert_eq!(sandbox.read("glider.rle"), common::GLIDER);
}

#[test]
fn a_descriptor_gets_macrocell_if_the_format_is_too_small() {
    let sandbox = Sandbox::new();
    sandbox.write("field.mc", &common::field_of_blocks(52));
    let outcome = sandbox.run_after("true", "convert field.mc /dev/fd/7 --format rle 7>log");
    outcome.failure(1, &["macrocell to /dev/fd/7 instead"]);
    assert_same_state(&sandbox.json("info log"), &sandbox.json("info field.mc"));
}

#[test]
#[ignore = "it needs root"]
fn a_sticky_directory_is_refused_early_where_it_forbids_the_save() {
    let sandbox = shared_sandbox(0o1777);
    write_as(&sandbox, "out.rle", (ANN, STAFF, 0o666));
    let (run, before) = ("run glider.rle -g 4 -o out.rle", names(&sandbox));
    assert_eq!(run_as(&sandbox, BOB, BOB, run).failure(1, &["out.rle", "sticky"]).stdout, "");
    assert_eq!((sandbox.read("out.rle"), names(&sandbox)), ("old".into(), before));
    run_as(&sandbox, ANN, ANN, run).success();
    chown(sandbox.path(""), Some(BOB), None).unwrap();
    sandbox.run(run).success();
    run_as(&sandbox, BOB, BOB, run).success();
}

#[test]
#[ignore = "it needs root"]
fn the_owner_and_the_group_are_kept_where_that_is_allowed() {
    let sandbox = shared_sandbox(0o2777);
    for (command, extension) in WRITERS {
        let out = format!("out.{extension}");
        write_as(&sandbox, &out, (ANN, STAFF, 0o600));
        sandbox.run(&format!("{command} -o {out}")).success();
        assert_eq!(ownership(&sandbox, &out), (ANN, STAFF, 0o600));
        assert_ne!(bytes(&sandbox, &out), b"old");
    }
    // New files here get the directory's group, so Bob has to set his own.
    write_as(&sandbox, "out.rle", (ANN, STAFF, 0o660));
    run_as(&sandbox, BOB, STAFF, "convert glider.rle out.rle").success();
    assert_eq!(ownership(&sandbox, "out.rle"), (BOB, STAFF, 0o660));
}

#[test]
fn every_command_keeps_a_result_that_it_cannot_write() {
    for (command, extension) in WRITERS {
        let sandbox = Sandbox::new();
        symlink("/dev/full", sandbox.path(&format!("full.{extension}"))).unwrap();
        let place = rescued(sandbox.run(&format!("{command} -o full.{extension}")));
        let plain = format!("plain.{}", extension.replace("rle", "mc.gz"));
        sandbox.run(&format!("{command} -o {plain}")).success();
        assert!(fs::read(&place).unwrap() == bytes(&sandbox, &plain), "{place}");
    }
}

#[test]
fn a_result_goes_further_afield_if_the_current_directory_is_gone() {
    for (home, expected) in [("home", "home"), ("absent", "temp")] {
        let sandbox = Sandbox::new();
        let setup = "mkdir home temp gone && cd gone && rmdir ../gone";
        let mut command = sandbox.command_after(setup, "run xq4_153 -g 4 -o - >/dev/full");
        command.env("HOME", sandbox.path(home)).env("TMPDIR", sandbox.path("temp"));
        let place = rescued(command.output().unwrap().into());
        assert!(Path::new(&place).starts_with(sandbox.path(expected)), "{place}");
        assert_eq!(quadlife::Universe::load(place).unwrap().generation(), 4u8.into());
    }
}

#[test]
fn a_signal_during_a_save_leaves_nothing_behind() {
    let sandbox = Sandbox::new();
    sandbox.write("field.mc", &common::field_of_blocks(17));
    sandbox.write("out.rle.gz", "old");
    // The signals must reach the command even if the tests were started with them ignored.
    let fatal = std::sync::Arc::new(true.into());
    signal_hook::flag::register_conditional_default(libc::SIGINT, fatal).unwrap();
    let before = names(&sandbox);
    for (signal, number) in [("INT", 2), ("TERM", 15), ("KILL", 9)] {
        let mut child = sandbox.command("convert field.mc out.rle.gz").spawn().unwrap();
        let descriptors = format!("/proc/{}/fd", child.id());
        let is_draft = |path: &Path| {
            let is_new = |file: &Path| {
                file.parent() == sandbox.path("").canonicalize().ok().as_deref()
                    && !before.iter().any(|name| file.ends_with(name))
            };
            fs::read_link(path).is_ok_and(|file| is_new(&file))
                && fs::metadata(path).is_ok_and(|found| found.len() > 0)
        };
        while !fs::read_dir(&descriptors).unwrap().flatten().any(|it| is_draft(&it.path())) {
            assert_eq!(child.try_wait().unwrap(), None, "it ended too soon");
            thread::sleep(Duration::from_millis(2));
        }
        send(&child, signal);
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_eq!((sandbox.read("out.rle.gz"), names(&sandbox)), ("old".into(), before.clone()));
    }
}

#[test]
fn a_signal_that_was_ignored_stays_ignored() {
    let sandbox = Sandbox::new();
    // The rows are more than a pipe holds, so the run cannot end until they are read.
    let mut command = sandbox.command_after("trap '' INT TERM", "run xs4_33 -g 30000 --every 1");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut rows = BufReader::new(child.stdout.take().unwrap());
    rows.read_line(&mut String::new()).unwrap();
    send(&child, "INT");
    send(&child, "TERM");
    assert_eq!(io::read_to_string(rows).unwrap().lines().count(), 30_001);
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn a_picture_is_refused_before_the_advance_or_else_drawn() {
    let sandbox = Sandbox::new();
    sandbox.write("noise.rle", &noise(100));
    // By then the gliders are far apart, and cells share pixels.
    let render = |rest| sandbox.run(&format!("render noise.rle --memory 32M -g 1e5 {rest}"));
    for rest in ["--size 2350x2350 -o a.png", "--size 1700x1700 --frames 2 -o a.gif"] {
        render(rest).success();
    }
    // With no time allowed, a command that starts to advance exits with 3.
    for rest in
        ["--size 3000x3000 -o a.png --time-limit 0s", "--size 2200x2200 -o a.gif --time-limit 0s"]
    {
        render(rest).failure(2, &["memory cap"]);
    }
}
