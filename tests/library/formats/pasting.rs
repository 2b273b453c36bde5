//! Patterns as they come out of mail, forums and chat.

use proptest::prelude::*;
use quadlife::Warning;

use super::*;
use crate::common::{seeded, soup, universe_of};

const RLE: &str = "#CXRLE Pos=-3,2 Gen=7\n#N Glider\nx = 3, y = 3, rule = B36/S23\nbo$2bo$\n3o!";
const HEADERLESS: &str = "bo$2bo$\n3o!";
const SAMPLES: [&str; 9] = [
    RLE,
    HEADERLESS,
    "[M2] (golly 4.2)\n#R B36/S23\n#G 7\n.*$..*$***$\n4 0 1 0 1",
    "!Name: Glider\n.O\n\n..O\nOOO",
    ".O.\n..O\nOOO",
    "#Life 1.05\n#R 23/36\n#P -1 4\n.*\n..*\n***",
    "#Life 1.06\n-1 4\n0 5\n7 -7",
    "#MCell 4.20\n#GAME Life\n#RULE 23/36\n#BOARD 20x20\n#L .A$2.A$\n#L 3A",
    "xq4_153",
];

#[track_caller]
fn assert_reads_as(text: &str, original: &str) {
    let loaded = Loader::new().read(text.as_bytes());
    let loaded = loaded.unwrap_or_else(|error| panic!("{text:?}: {error}"));
    let original = parse(original);
    assert_eq!(loaded.universe, original, "{text:?}");
    assert_eq!(loaded.universe.generation(), original.generation(), "{text:?}");
    assert_eq!(loaded.warnings, [], "{text:?}");
}

fn quoted(text: &str, mark: &str) -> String {
    text.lines().map(|line| format!("{mark}{line}\n")).collect()
}

#[test]
fn no_way_of_pasting_changes_any_format() {
    let changes: [fn(&str) -> String; 13] = [
        str::to_owned,
        str::to_uppercase,
        str::to_lowercase,
        |text| text.replace(' ', "\u{a0}"),
        |text| text.replace('\n', "\u{200b} \n\u{feff}"),
        |text| format!("\"{text}\""),
        |text| format!("“{text}”"),
        |text| format!("`{text}`"),
        |text| format!("```{text}```"),
        |text| format!("```text\n{text}\n```\nThat is all."),
        |text| format!("[quote][code]{text}[/code][/quote]"),
        |text| format!("Hello all,\n\nlook at this:\n{text}\n\nWhat a find!\n-- \nA reader"),
        |text| quoted(text, "  "),
    ];
    for sample in SAMPLES {
        for (index, change) in changes.iter().enumerate() {
            // In MCell a small letter is a prefix.
            if index == 2 && sample.starts_with("#MCell") {
                continue;
            }
            // Below text, RLE needs its header.
            if index == 11 && sample == HEADERLESS {
                continue;
            }
            for mark in ["", "> ", ">> ", "> > "] {
                assert_reads_as(&quoted(&change(sample), mark), sample);
            }
        }
    }
}

#[test]
fn rle_with_no_header_takes_text_below_but_not_above() {
    for text in ["g.setrule(\"B3/S135\")", "In HighLife:\n```", "#C A note\nTry this\n#C too"] {
        for mark in ["", "> "] {
            let message = refusal(quoted(&format!("{text}\n{HEADERLESS}"), mark)).1;
            assert!(
                message.contains("no pattern format") && message.contains("header"),
                "{message}"
            );
            assert_reads_as(&quoted(&format!("#C Above\n{HEADERLESS}\n{text}"), mark), HEADERLESS);
        }
    }
}

#[test]
fn words_after_a_lost_ending_do_not_become_cells() {
    for words in ["wow", "sorry!", "oops...", "try you"] {
        for gap in ["\n", "\n\n> ", " ", "$\n"] {
            let message = refusal(format!("x = 3, y = 3\nbo$2bo$3o{gap}{words}")).1;
            assert!(message.contains("end the cells with !"), "{message}");
        }
    }
    for coloured in ["by$2bo$o\nyy!", "bo$2bo$\n2ox!", "bo$\n2by$3o!", "bo$2bo$ooy!"] {
        assert_reads_as(&format!("x = 3, y = 3\n{coloured}"), HEADERLESS);
    }
}

#[test]
fn invisible_marks_may_stand_anywhere_in_rle() {
    let text = "x = 13, y = 2, rule = B36/S23\n12bo$o!";
    for at in 0..=text.len() {
        assert_reads_as(&format!("{}\u{200b}{}", &text[..at], &text[at..]), text);
    }
}

#[test]
fn rle_may_be_wrapped_afresh_and_end_inside_a_line() {
    for body in ["> bo$ > 2bo$ >> 3o! >", "bo$2bo$3o[/code] wow\n3o", "bo$2bo$3o```\nsorry"] {
        assert_reads_as(&format!("x = 3, y = 3 [code]\n{body}"), HEADERLESS);
    }
}

#[test]
fn markup_is_stripped_all_along_a_line_that_is_read_in_pieces() {
    let (item, count) = ("2o\u{200b}b\u{a0}", 150_000);
    for shift in 0..item.len() {
        let text =
            format!("x = 0, y = 0\n> {}{}[/code]\n3o", " ".repeat(shift), item.repeat(count));
        let universe = parse(text);
        assert_eq!(universe.population(), (2 * count as u64).into());
        assert_eq!(bounds(&universe), format!("0,0,{},1", 3 * count - 1));
    }
}

#[test]
fn only_a_comments_own_spaces_are_kept() {
    assert_eq!(parse("#C\u{a0}A\u{a0}b\no!").metadata().comments, ["A\u{a0}b"]);
}

#[test]
fn joined_lines_keep_their_meaning() {
    for joint in [" ", "", "\u{a0}", "\t"] {
        let text = RLE.replace('\n', joint);
        assert_reads_as(&text, RLE);
        assert_reads_as(&format!("Try this: {text} and enjoy it"), RLE);
        assert_eq!(parse(text).metadata().name.as_deref(), Some("Glider"));
    }
    assert_reads_as("Try x = 3, y = 3, rule = Life\nbo$2bo$3o!", "bo$2bo$3o!");
    assert_reads_as("x = 3, y = 13o!", "3o!");
    for unclear in ["4bo$5o!", " 4 bo$5o!", " 4\nbo$5o!"] {
        assert!(refusal(format!("x = 5, y = 2, rule = B3/S23{unclear}")).1.contains("line break"));
    }
}

#[test]
fn a_rule_on_a_line_of_its_own_is_never_a_comment() {
    for rule in ["B36/S23", "23/36", "B3/S23:T10,10"] {
        let whole = format!("x = 3, y = 3, rule = {rule}\n{HEADERLESS}");
        for mark in ["", "> "] {
            for head in [
                "rule = @\nx = 3, y = 3",
                "Look:\nRule=@,\n#C A note\nx = 3, y = 3",
                "rule = B2/S\nx = 3, y = 3, rule = @",
                "x = 3, y = 3\nrule = @",
                "x = 3, y = 3,\n\nrule = @",
                "x = 3, y = 3\n, rule = @",
            ] {
                let text = format!("{}\n{HEADERLESS}", head.replace('@', rule));
                assert_reads_as(&quoted(&text, mark), &whole);
            }
            let late = quoted(&format!("x = 3, y = 3\n{HEADERLESS}\nrule = {rule}"), mark);
            assert!(refusal(late).1.contains("below the cells"));
        }
    }
}

#[test]
fn a_header_wrapped_anywhere_is_read_exactly_or_refused() {
    for rule in ["B3/S23", "23/36", "B3/S2-i34q", "B2/S34H", "B3/S23:T20,100", "W110", "B2/S0"] {
        let header = format!("x = 3, y = 3, rule = {rule}");
        for body in ["bo$2bo$3o!", "o$2bo$3o!", "3o$2bo$bo!"] {
            for at in header.find(", rule").unwrap()..header.len() {
                let text = format!("{}\n{}\n{body}", &header[..at], &header[at..]);
                if at <= header.find("rule").unwrap() {
                    assert_reads_as(&text, &format!("{header}\n{body}"));
                } else {
                    let (line, cause) = refusal(&text);
                    assert!(line <= 2, "{text:?}: line {line}: {cause}");
                }
            }
        }
    }
    assert!(refusal("x = 3, y = 3, rule = B3/S2\n3\nbo$2bo$3o!").1.contains("end of the rule"));
    assert_reads_as("x = 45, y = 1, rule = B3/S23\n4\n5o!", "45o!");
    assert_reads_as("x = 0, y = 0, rule = B3/S23\n1\n2o!", "12o!");
}

#[test]
fn a_pattern_in_a_comment_stays_a_comment() {
    let comment = "#C Not x = 1, y = 2, rule = B2/S o$o!";
    for sample in ["bo$2bo$3o!", RLE, ".O\n..O\nOOO"] {
        assert_reads_as(&format!("{comment}\n{sample}"), sample);
    }
}

#[test]
fn capitals_are_states_among_other_states() {
    for body in ["BO$A!", ".BO!", "2B!"] {
        assert!(refusal(format!("x = 3, y = 1\n{body}")).1.contains("state 2 (B)"));
    }
}

#[test]
fn of_several_patterns_the_first_is_read_with_a_warning() {
    let pairs = SAMPLES.map(|sample| (sample, sample)).into_iter();
    let mixed = SAMPLES[1..4].iter().chain(&SAMPLES[5..]).map(|&sample| (sample, RLE));
    for (first, second) in pairs.chain(mixed) {
        let text = format!("{first}\n\nAnd then this one:\n{second}");
        let loaded = read(&text);
        assert_eq!(loaded.universe, parse(first), "{text:?}");
        assert!(matches!(loaded.warnings[..], [Warning::SeveralPatterns { .. }]), "{text:?}");
    }
    let loaded = read("x = 1, y = 1\no\nx = 2, y = 1\n2o!");
    assert!(matches!(loaded.warnings[..], [Warning::SeveralPatterns { line: 3, .. }]));
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn joined_rle_is_read_exactly_or_refused(
        cells in soup(40),
        rule in prop::sample::select(vec!["B3/S23", "B2/S", "B2-a/S12", "B3/S23:T90,90", "W30"]),
    ) {
        let mut universe = universe_of(&cells);
        universe.set_rule(rule.parse().unwrap()).unwrap();
        let text = written(&universe, Format::Rle);
        prop_assert_eq!(&parse(text.replace('\n', " ")), &universe);
        match text.replace('\n', "").parse::<Universe>() {
            Ok(copy) => prop_assert_eq!(copy, universe),
            Err(error) => prop_assert!(error.to_string().contains("line break"), "{error}"),
        }
    }
}
