//! What is written reads back the same.

use proptest::prelude::*;
use quadlife::Warning;

use super::*;
use crate::common::seeded;

const WITH_TEXT: [Format; 3] = [Format::Rle, Format::Macrocell, Format::Plaintext];

/// A coordinate near somewhere that integers of a fixed size go wrong.
fn edge() -> impl Strategy<Value = i64> {
    let edges = vec![0, 1 << 31, -1 << 31, 1 << 32, i64::MIN + 200, i64::MAX - 200];
    (prop::sample::select(edges), -100..100i64).prop_map(|(edge, offset)| edge + offset)
}

/// Runs of cells, as x, y and length.
fn runs() -> impl Strategy<Value = Vec<(i64, i64, i64)>> {
    prop::collection::vec((0..50i64, 0..50i64, prop_oneof![1..3i64, 1..50i64]), 0..60)
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn cells_keep_their_places(left in edge(), top in edge(), runs in runs(), generation in "[0-9]{1,60}") {
        let cells = runs.iter().flat_map(|&(x, y, n)| (x..x + n).map(move |x| (left + x, top + y)));
        let mut universe = with_cells(cells);
        universe.set_generation(generation.parse().unwrap());
        for format in FORMATS {
            let loaded = read(written(&universe, format));
            prop_assert_eq!(&loaded.universe, &universe);
            prop_assert_eq!(loaded.universe.generation(), universe.generation());
            prop_assert_eq!(loaded.warnings, []);
        }
        let text = written(&universe, Format::Rle);
        prop_assert!(text.lines().skip(2).all(|line| line.len() <= 70));
    }

    #[test]
    fn life_106_keeps_cells_in_any_order(left in edge(), top in edge(), runs in runs(), seed: u64) {
        let cells = runs.iter().flat_map(|&(x, y, n)| (x..x + n).map(move |x| (left + x, top + y)));
        let universe = with_cells(cells);
        let text = written(&universe, Format::Life106);
        let mut lines: Vec<_> = text.lines().chain(text.lines().skip(1)).collect();
        lines[1..].sort_by_key(|line| line.bytes().fold(seed, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x9E37_79B9_7F4A_7C15)));
        prop_assert_eq!(&parse(&text), &universe);
        prop_assert_eq!(parse(lines.join("\n")), universe);
    }

    #[test]
    fn plaintext_keeps_the_shape(left in edge(), top in edge(), runs in runs()) {
        let cells = runs.iter().flat_map(|&(x, y, n)| (x..x + n).map(move |x| (left + x, top + y)));
        let universe = with_cells(cells);
        let loaded = read(written(&universe, Format::Plaintext));
        prop_assert_eq!(loaded.universe.digest(), universe.digest());
        prop_assert!(runs.is_empty() || bounds(&loaded.universe).starts_with("0,0,"));
        prop_assert_eq!(loaded.warnings, []);
    }

    #[test]
    fn life_105_and_mcell_give_the_cells_of_a_picture(runs in runs()) {
        let cells = runs.iter().flat_map(|&(x, y, n)| (x..x + n).map(move |x| (x, y)));
        let universe = with_cells(cells.chain([(0, 0)]));
        let picture = written(&universe, Format::Plaintext);
        let blocks = picture.lines().enumerate().map(|(y, row)| format!("#P 0 {y}\n{row}\n"));
        let blocks: String = Vec::from_iter(blocks).into_iter().rev().collect();
        prop_assert_eq!(&parse(format!("#Life 1.05\n{}", blocks.replace('O', "*"))), &universe);
        let body = picture.replace('O', "A").replace('\n', "$\n#L ");
        prop_assert_eq!(parse(format!("#MCell 4.20\n#L {body}")), universe);
    }

    #[test]
    fn big_positions_keep_their_sign_and_every_digit(
        x in "-?[1-9][0-9]{0,80}",
        y in "-?[1-9][0-9]{0,80}",
        generation in "[1-9][0-9]{0,80}",
    ) {
        let text = format!(
            "#CXRLE Pos={x},{y} Gen={generation}\nx = 21, y = 19, rule = B3/S23\nb20o18$o!\n"
        );
        let universe = parse(&text);
        prop_assert_eq!(bounds(&universe), format!("{x},{y},21,19"));
        let through_macrocell = parse(written(&universe, Format::Macrocell));
        prop_assert_eq!(written(&through_macrocell, Format::Rle), text);
    }

    #[test]
    fn metadata_survives(
        name in prop::option::of("[!-~é]([ -~é🦀]{0,20}[!-~])?"),
        author in prop::option::of("[!-~é]([ -~é🦀]{0,20}[!-~])?"),
        comments in prop::collection::vec("[ -~é🦀\t]{0,30}", 0..5),
    ) {
        let mut universe = glider();
        let metadata = universe.metadata_mut();
        (metadata.name, metadata.author, metadata.comments) = (name, author, comments);
        for format in WITH_TEXT {
            let copy = parse(written(&universe, format));
            prop_assert_eq!(copy.metadata(), universe.metadata());
        }
    }
}

#[test]
fn text_never_becomes_a_directive() {
    let lines = [
        "XRLE Pos=9,9 Gen=9",
        "#CXRLE Pos=9,9",
        "#R B2/S",
        "#r 2/2",
        "#G 9",
        "#FRAME 0 1",
        "[M2]",
        "x = 1, y = 1",
        "o!",
        "x = 1, y = 2, rule = B2/S o$o!",
        "Name: Other",
        "!Author: Other",
        "#P 5 5",
        "#Life 1.06",
        "OOO",
        "> 1 1",
        "xs4_33",
        "a\u{a0}b\u{200d}\"",
        "*$",
        "4 1 1 1 1",
        "```",
        "[code]",
        "[/code]",
    ];
    for separator in ["\n", "\r", "\r\n"] {
        let text = lines.join(separator);
        let mut universe = glider();
        let metadata = universe.metadata_mut();
        (metadata.name, metadata.author) = (Some(text.clone()), Some(text.clone()));
        metadata.comments = vec![text];
        for format in WITH_TEXT {
            let Loaded { universe: copy, warnings, .. } = read(written(&universe, format));
            assert_eq!(warnings, []);
            assert_eq!(copy, glider());
            assert_eq!(copy.generation(), 0u64.into());
            assert_eq!(copy.metadata().name, Some(lines.join(" ")));
            assert_eq!(copy.metadata().comments, lines);
        }
    }
}

#[test]
fn control_characters_are_replaced_and_long_comments_run_on() {
    let long = "é3o$".repeat(10_000);
    let mut universe = glider();
    universe.metadata_mut().comments = vec!["\0\x1b[2J".into(), long.clone()];
    for format in WITH_TEXT {
        let text = written(&universe, format);
        assert!(text.lines().all(|line| line.len() < 9000));
        assert_eq!(parse(text).metadata().comments.concat(), format!("\u{fffd}\u{fffd}[2J{long}"));
    }
}

#[test]
fn rle_is_written_in_its_shortest_form() {
    let mut universe = with_cells([(-1, -2), (0, -2), (3, -2), (0, 1)]);
    universe.set_generation(12u8.into());
    universe.metadata_mut().name = Some("Dots".into());
    assert_eq!(
        written(&universe, Format::Rle),
        "#CXRLE Pos=-1,-2 Gen=12\n#N Dots\nx = 5, y = 4, rule = B3/S23\n2o2bo3$bo!\n"
    );
    assert!(written(&Universe::new(), Format::Rle).ends_with("x = 0, y = 0, rule = B3/S23\n!\n"));
}

#[test]
fn a_bounded_grid_keeps_its_rule_and_its_cells() {
    let universe = parse("#CXRLE Pos=-6,-4\nx = 12, y = 9, rule = B3/S23:P12,9\no8$11bo!");
    assert_eq!(bounds(&universe), "-6,-4,12,9");
    for format in FORMATS {
        assert_eq!(parse(written(&universe, format)), universe);
    }
}

#[test]
fn queries_do_not_spoil_a_later_save() {
    let mut universe = parse("b2o$2o$bo!");
    universe.advance(1103).unwrap();
    for format in FORMATS {
        let before = written(&universe, format);
        assert_eq!(universe.population(), 116u64.into());
        assert_eq!(bounds(&universe), "-240,-258,501,525");
        assert_eq!(written(&universe, format), before);
        assert_eq!(parse(before), universe);
    }
}

#[test]
fn a_soup_with_more_blocks_than_the_writer_remembers_survives() {
    // Every 8x8 block holds its own number in binary, so none repeats.
    let (side, mut text) = (256, String::from("x = 0, y = 0\n"));
    for row in 0..side {
        for half in [0, 8] {
            let bits =
                (0..side).flat_map(|x| (0..8).map(move |i| (row * side + x) >> (half + i) & 1));
            text.extend(bits.map(|bit| if bit == 1 { 'o' } else { 'b' }));
            text += "4$";
        }
    }
    let universe = parse(text);
    assert_eq!(universe.population(), (8u32 << 16).into());
    assert_eq!(parse(written(&universe, Format::Macrocell)), universe);
}

#[test]
fn rle_beyond_32_bits_comes_with_a_warning() {
    let (low, high) = (i64::from(i32::MIN), i64::from(i32::MAX));
    let corners = [(low, low + 1), (high, high)];
    let outside = [(low - 1, 0), (0, low), (high + 1, 0), (0, high + 1)];
    for cell in corners.into_iter().chain(outside) {
        let universe = with_cells([(0, 0), cell]);
        let warnings = |format| universe.write(std::io::sink(), format).unwrap();
        assert_eq!(
            matches!(warnings(Format::Rle)[..], [Warning::BeyondGollyRange { .. }]),
            outside.contains(&cell)
        );
        assert_eq!(warnings(Format::Macrocell), []);
    }
}
