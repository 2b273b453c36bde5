//! What the readers take, and what they refuse.

use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use proptest::prelude::*;
use quadlife::Warning;

use super::*;
use crate::common::seeded;

const RLE: &str =
    "#CXRLE Pos=-3,12 Gen=7\n#N Name 🦀\nx = 14, y = 3, rule = B3/S23\nbo1\n1bo$2bo$\n3o!\n";
const MACROCELL: &str = "[M2]\n#R B3/S23\n#G 7\n#N Name 🦀\n.*$..*$***$\n4 0 1 0 1\n5 2 0 0 2\n";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
}

/// Hands out a byte at a time, with an interruption before each.
struct Trickle<'a>(&'a [u8], bool);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1 = !self.1;
        match self.1 {
            true => Err(io::ErrorKind::Interrupted.into()),
            false => self.0.by_ref().take(1).read(buffer),
        }
    }
}

#[test]
fn encoding_line_ends_and_read_sizes_change_nothing() {
    for text in [RLE, MACROCELL] {
        let expected = written(&parse(text), Format::Rle);
        for line_end in ["\n", "\r\n", "\r"] {
            let text = text.replace('\n', line_end);
            let (front, back) = text.as_bytes().split_at(20);
            for bytes in [
                text.clone().into_bytes(),
                format!("\u{feff}{text}").into_bytes(),
                format!("```{line_end}{text}```").into_bytes(),
                format!("[CODE]{}[/CODE]", text.trim_end()).into_bytes(),
                utf16(&text, u16::to_le_bytes),
                gzip(&utf16(&text, u16::to_be_bytes)),
                [gzip(front), gzip(back)].concat(),
            ] {
                assert_eq!(written(&parse(&bytes), Format::Rle), expected);
                let slowly = Loader::new().read(Trickle(&bytes, false)).unwrap();
                assert_eq!(written(&slowly.universe, Format::Rle), expected);
            }
        }
    }
}

#[test]
fn utf_16_that_ends_inside_a_character_does_not_lose_a_cell_unnoticed() {
    let bytes = utf16("x = 3, y = 1\nobo", u16::to_le_bytes);
    let (line, cause) = refusal(&bytes[..bytes.len() - 1]);
    assert!(line == 2 && cause.contains('\u{fffd}'), "{cause}");
}

#[test]
fn a_comment_that_is_not_utf_8_is_latin_1_even_after_a_byte_order_mark() {
    let universe = parse(b"\xef\xbb\xbf#C \xe9\x80\n#C \xc3\xa9\no!");
    assert_eq!(universe.metadata().comments, ["é€", "é"]);
}

#[test]
fn mistakes_are_refused_with_their_line_and_cause() {
    for (text, line, cause) in [
        (" \n\t\n", 3, "empty"),
        ("#C Only this.\n", 2, "no pattern"),
        ("x = 1, y = 1\no!\n\0", 3, "binary"),
        ("x = 3\n3o!", 1, "\"y =\""),
        ("x = 3, y = 1, rul = B2/S\n3o!", 1, "\"rule =\""),
        ("#r NoSuchRule\nx = 3, y = 1\n3o!", 1, "NoSuchRule"),
        ("x = 3, y = 1\n\n2 o!", 3, "count"),
        ("x = 3, y = 1\n0b3o!", 2, "count cannot be 0"),
        ("x = 3, y = 1\no3", 2, "count"),
        ("#R Langtons Loops\nx = 3, y = 1\n3o!", 1, "Langtons Loops"),
        ("#RULE NoSuchRule\nx = 3, y = 1\n3o!", 1, "NoSuchRule"),
        ("!Rule: NoSuchRule\n3O\n2.O", 1, "NoSuchRule"),
        ("x = 3, y = 1\r\no$\r\nko!", 3, "\"k\""),
        ("x = 3, y = 1\no\x1b[2J!", 2, "\"\\u{1b}\""),
        ("x = 3, y = 1\nAB!", 2, "state 2 (B)"),
        ("x = 3, y = 1\n2yO!", 2, "state 255 (yO)"),
        ("x = 3, y = 1\n18446744073709551617o!", 2, "2^63"),
        ("x = 3, y = 1\n9223372036854775807b2o!", 2, "2^63"),
        ("x = 3, y = 1\n9223372036854775807$$o!", 2, "2^63"),
        ("#CXRLE Pos=5\no!", 1, "not x,y"),
        ("#CXRLE Pos=--5,0\no!", 1, "not a whole number"),
        ("#CXRLE Pos=0,1_0\no!", 1, "not a whole number"),
        ("#CXRLE Pos=-,0\no!", 1, "not a whole number"),
        ("#C\n#CXRLE Gen=-1\no!", 2, "negative"),
        ("[M2]\n#R NoSuchRule", 2, "NoSuchRule"),
        ("[M2]\n#G 1e9", 2, "not a whole number"),
        ("[M2]\n........*$", 2, "8x8"),
        ("[M2]\n$$$$$$$$*$", 2, "8x8"),
        ("[M2]\n.o$", 2, "\"o\""),
        ("[M2]\n0 0 0 0 0", 2, "level 0"),
        ("[M2]\n4294967300 0 0 0 0", 2, "limit"),
        ("[M2]\n1 0 2 0 0", 2, "state 2"),
        ("[M2]\n*$\n\n4 1 0 0", 4, "four node numbers"),
        ("[M2]\n*$\n4 1 0 0 0 0", 3, "four node numbers"),
        ("[M2]\n*$\n4 -1 0 0 0", 3, "four node numbers"),
        ("[M2]\n*$\n4 2 0 0 0", 3, "node 2 does not exist"),
        ("[M2]\n*$\n4 18446744073709551617 0 0 0", 3, "too large"),
    ] {
        let found = refusal(text);
        assert!(found.0 == line && found.1.contains(cause), "{text:?}: {found:?}");
    }
}

#[test]
fn lines_are_counted_through_a_long_file() {
    let text = format!("x = 0, y = 0\r\n{}?", "bo$\r\n".repeat(50_000));
    assert_eq!(refusal(text).0, 50_002);
}

#[test]
fn gzip_that_is_cut_or_damaged_is_refused_even_after_the_pattern_ends() {
    let packed = gzip(format!("{RLE}{}", "Free text.\n".repeat(10)).as_bytes());
    for length in 2..packed.len() {
        assert!(refusal(&packed[..length]).1.contains("gzip"), "{length}");
    }
    let mut damaged = packed.clone();
    damaged[packed.len() - 6] ^= 1;
    assert!(refusal(damaged).1.contains("damaged"));
}

#[test]
fn a_failing_stream_is_not_taken_for_the_end() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("cable cut"))
        }
    }
    for text in [RLE, MACROCELL] {
        for length in 0..=text.len() {
            let result = Loader::new().read(text.as_bytes()[..length].chain(Broken));
            assert!(matches!(result, Err(Error::Read { .. })), "{length}");
        }
    }
}

#[test]
fn every_spelling_of_a_body_gives_the_same_cells() {
    for text in [
        "bo$2bo$3o",
        ".A$2.A$3A!",
        "x=0,y=0 bo$bbo$ooo!",
        "x = 3, y = 3, rule = B3/S23,\nbx$2by$03p!",
        "#P 9 9\n#R -4 -4\nx = 3, y = 3\nbo$\n#C Between.\n2 \n bo$3o2b5$!3o!",
        "#r NoSuchRule\nx = 3, y = 3, rule = Life\nbo$2bo$3o!",
        "bob\n2024\nx = 3, y = 3\nbo$2bo$3o!",
        "#C First.\n#CXRLE Pos = -2, -1\nx = 5, y = 4\n$3bo$4bo$2b3o!",
    ] {
        assert_eq!(parse(text), glider(), "{text:?}");
    }
}

#[test]
fn a_macrocell_root_of_any_level_lies_one_row_below_the_centre() {
    for (nodes, cells) in [
        ("", vec![]),
        ("4 0 0 0 0", vec![]),
        ("1 1 0 0 1", vec![(-1, 0), (0, 1)]),
        ("1 1 0 0 1\n2 0 1 0 0", vec![(0, -1), (1, 0)]),
        ("*$$$$$$$.......*", vec![(-4, -3), (3, 4)]),
        ("$$$$$$$*$\n4 0 1 0 0", vec![(0, 0)]),
        ("*$\n#FRAMES 1 0 2^0\n\n4 0 0 0 1\n#FRAME 0 2\n5 0 0 2 0", vec![(-8, 9)]),
    ] {
        assert_eq!(parse(format!("[M2]\n{nodes}")), with_cells(cells), "{nodes:?}");
    }
}

#[test]
fn a_macrocell_file_cut_between_lines_is_refused() {
    let cut = "[M2]\n*$\n4 1 0 0 0\n4 0 1 0 0\n";
    assert!(cut.parse::<Universe>().unwrap_err().to_string().contains("cut short"));
    assert_eq!(parse(format!("{cut}#FRAMES 2 0 1^0\n")), with_cells([(0, -7)]));
}

#[test]
fn an_rle_file_cut_above_its_last_row_is_refused() {
    let (header, body) = ("x = 3, y = 4\n", "bo$obo$obo$bo!");
    let last_row = body.rfind('$').unwrap() + 1;
    for length in 0..=body.len() {
        let error = format!("{header}{}", &body[..length]).parse::<Universe>().err();
        assert_eq!(
            error.is_some_and(|it| it.to_string().contains("cut short")),
            length <= last_row
        );
    }
    assert_eq!(read("x = 3, y = 4\nbo!").warnings, []);
}

#[test]
fn what_old_tools_write_is_read() {
    let expected = parse("x = 3, y = 2, rule = B36/S23\nbo$3o!");
    for text in [
        "x = 0, y = 0, rule = B3/S23\nx = 3, y = 2, rule = B36/S23\nbo$3o!",
        "x = 9, y = 9, rule = B36/S23\n\n#CXRLE Pos=0,0\nx = 3, y = 2\nbo$3o!",
        "x = -3, y = -2, rule = B36/S23\nbo$3o",
        "x = 3, y = 2, rule = B36/S23\nbz$xyz!",
    ] {
        let loaded = read(text);
        assert_eq!((loaded.universe, loaded.warnings), (expected.clone(), vec![]), "{text}");
    }
}

#[test]
fn a_rule_counts_under_the_mark_of_either_format() {
    for mark in ["#r", "#R"] {
        for (above, below) in [("\n", "x = 1, y = 1\no!"), ("\n", "o!"), ("[M2]\n", "*$")] {
            let file = |rule| format!("{above}{mark} {rule}\n{below}");
            for rule in ["B36/S23", "23/36", "/2"] {
                assert_eq!(
                    parse(file(rule)).rule().to_string(),
                    rule.parse::<quadlife::Rule>().unwrap().to_string()
                );
            }
            let (line, cause) = refusal(file("345/2/999"));
            assert!(line == 2 && cause.contains("345/2/999"), "{cause}");
            assert_eq!(parse(file("23/3:P20,20")).rule().to_string(), "B3/S23:P20,20");
        }
    }
    assert_eq!(parse("#R see 1/2\no!").metadata().comments, ["R see 1/2"]);
}

#[test]
fn a_bounded_grid_centres_a_pattern_that_has_no_position() {
    for (header, expected) in [
        ("x = 3, y = 1, rule = B3/S23:P9,6", "-1,0,3,1"),
        ("x = 0, y = 0, rule = B3/S23:P9,6", "-4,-3,3,1"),
        ("x = 10, y = 1, rule = B3/S23:P9,6", "-4,-3,3,1"),
        ("x = 10, y = 2, rule = B3/S23:P0,6", "-5,-1,3,1"),
    ] {
        assert_eq!(bounds(&parse(format!("{header}\n3o!"))), expected, "{header}");
    }
}

#[test]
fn cells_outside_the_grid_are_reported() {
    let loaded = read("#CXRLE Pos=0,0\nx = 5, y = 1, rule = B3/S23:P4,4\n5o!");
    assert_eq!(bounds(&loaded.universe), "0,0,2,1");
    assert!(loaded.warnings[0].to_string().starts_with("3 live cells"));
}

#[test]
fn a_chosen_rule_replaces_even_an_unsupported_one() {
    let loader = Loader::new().rule("B3/S23".parse().unwrap());
    for text in ["x = 1, y = 1, rule = Nonsense\no!", "[M2]\n#R Nonsense\n1 0 1 0 0"] {
        assert_eq!(loader.read(text.as_bytes()).unwrap().universe, with_cells([(0, 0)]));
    }
}

#[test]
fn text_around_a_pattern_is_kept_unless_it_may_describe_the_next() {
    let text = "Above.\n#Note\n#O One\n#O Two\nx = 1, y = 1\no! Below.\n";
    let alone = parse(text);
    assert_eq!(alone.metadata().author.as_deref(), Some("One"));
    assert_eq!(alone.metadata().comments, ["Above.", "Note", "Two", "Below."]);

    let first = read(format!("{text}#N Second\nx = 2, y = 1\n2o!"));
    assert!(matches!(first.warnings[..], [Warning::SeveralPatterns { line: 8, .. }]));
    assert_eq!(first.universe, alone);
    assert_eq!(first.universe.metadata().name, None);
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_damaged_file_is_read_or_refused_in_one_line(
        text in prop::sample::select(vec![
            RLE,
            MACROCELL,
            "#C A x = 3, y = 3, rule = LifeHistory bo$2bC$3o!",
            "!Name: A\n.O\n\nOOO",
            "#Life 1.05\n#R 23/3\n#P -1 1\n.*\n**",
            "#Life 1.06\n-1 1\n99999999999999999999 0",
            "#MCell 4\n#BOARD 9x9\n#L .A$3A",
            "xp30_w33z8kqrqk8zzzy133",
        ]),
        edits in prop::collection::vec(
            (any::<prop::sample::Index>(), prop::sample::select(&b"0149 \n\r#$*.!-,=obxAp[`\x1b\xff"[..])),
            1..6,
        ),
    ) {
        let mut bytes = text.as_bytes().to_vec();
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        match Loader::new().read(&bytes[..]) {
            Ok(Loaded { universe, .. }) => {
                prop_assert_eq!(parse(written(&universe, Format::Macrocell)), universe);
            }
            Err(error) => prop_assert!(!error.to_string().contains(char::is_control), "{error:?}"),
        }
    }
}
