//! Shell completions and the manual page.

use crate::Sandbox;

/// Each command that the help lists, with the long options that its own help lists.
fn commands(sandbox: &Sandbox) -> Vec<(String, Vec<String>)> {
    let help = sandbox.run("--help").success().stdout;
    let rows = help.lines().skip_while(|row| *row != "Commands:").take_while(|row| !row.is_empty());
    let names = rows.filter_map(|row| row.strip_prefix("  ")?.split(' ').next());
    let options = |name: &str| {
        let help = sandbox.run(&format!("{name} --help")).success().stdout;
        let rows = help.lines().filter(|row| row.get(6..8) == Some("--"));
        rows.map(|row| row[8..].split(' ').next().unwrap().to_owned()).collect()
    };
    let names = names.filter(|name| !matches!(*name, "" | "help"));
    let commands: Vec<(_, Vec<_>)> = names.map(|name| (name.to_owned(), options(name))).collect();
    assert!(commands.iter().any(|(name, options)| name == "plot" && options.len() > 10));
    commands
}

#[test]
fn every_shell_learns_every_command_and_option() {
    let sandbox = Sandbox::new();
    let commands = commands(&sandbox);
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = sandbox.run(&format!("completions {shell}")).success().stdout;
        for word in commands.iter().flat_map(|(name, options)| options.iter().chain([name])) {
            assert!(script.contains(word), "{shell} lacks {word}");
        }
    }
    sandbox.run("completions dos").failure(2, &["bash"]);
}

#[test]
fn only_paths_complete_as_files() {
    let script = Sandbox::new().run("completions zsh").success().stdout;
    for hint in [":OUT:_files", ":THEME:(light dark)", ":FORMAT:(rle mc cells life106)"] {
        assert!(script.contains(hint), "{hint}");
    }
    assert!(!script.contains(":N:_"));
}

#[test]
fn every_word_offered_for_an_option_is_accepted() {
    let sandbox = Sandbox::new();
    let script = sandbox.run("completions fish").success().stdout;
    let mut offered = Vec::new();
    for entry in script.split("complete -c quadlife") {
        let after = |mark| entry.split_once(mark).map(|(_, rest)| rest);
        let (Some(command), Some(option), Some(words)) =
            (after("using_subcommand "), after(" -l "), after(" -a \""))
        else {
            continue;
        };
        let [command, option] = [command, option].map(|it| it.split([' ', '"']).next().unwrap());
        // Which kernels are accepted depends on the CPU.
        for line in words.lines().filter(|_| option != "kernel") {
            offered.push(format!("{command} --{option} {}", line.split('\\').next().unwrap()));
        }
    }
    for expected in ["run --format mc", "render --format gif", "plot --theme dark"] {
        assert!(offered.iter().any(|it| it == expected), "{expected} is not in {offered:?}");
    }
    for words in offered {
        // With every value accepted, the complaint is of the missing pattern.
        sandbox.run(&words).failure(2, &["required arguments"]);
    }
}

#[test]
fn one_manual_page_covers_every_command_and_the_exit_codes() {
    let sandbox = Sandbox::new();
    let page = sandbox.run("man").success().stdout.replace("\\-", "-");
    for (name, options) in commands(&sandbox) {
        let (_, rest) = page.split_once(&format!("\n.TH quadlife-{name} 1")).unwrap();
        let part = rest.split("\n.TH").next().unwrap();
        for option in options {
            assert!(part.contains(&format!("--{option}")), "{name} lacks {option}");
        }
    }
    let (_, codes) = page.split_once("Exit codes:").unwrap();
    for code in ["0", "1", "2", "3", "4", "5", "6", "128 + signal"] {
        assert!(codes.contains(&format!("\n  {code}  ")), "{code}");
    }
}

#[cfg(unix)]
#[test]
fn the_examples_that_install_work_in_a_new_home() {
    for (command, files) in [("completions", 2), ("man", 1)] {
        let help = Sandbox::new().run(&format!("{command} --help")).success().stdout;
        let home = tempfile::tempdir().unwrap();
        let lines = help.lines().filter(|line| line.contains("~/"));
        let examples: Vec<_> = lines.map(|line| line.trim().split("  ").next().unwrap()).collect();
        assert_eq!(examples.iter().filter(|example| example.contains(" > ")).count(), files);
        let script = format!("quadlife() {{ \"$0\" \"$@\"; }}\n{}", examples.join("\n"));
        let mut shell = std::process::Command::new("sh");
        shell.args(["-ec", &script, env!("CARGO_BIN_EXE_quadlife")]).env("HOME", home.path());
        assert!(shell.status().unwrap().success(), "{script}");
    }
}

#[test]
fn the_options_for_comparisons_are_only_in_the_long_help() {
    let [short, long] = ["-h", "--help"].map(|it| Sandbox::new().run(&format!("run {it}")).stdout);
    for option in ["--kernel", "--method"] {
        assert!(long.contains(option) && !short.contains(option), "{option}");
    }
}
