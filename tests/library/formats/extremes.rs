//! Small files that describe vast patterns, and large files that describe little. None of these
//! could finish if the cost followed the area, the population or the header.

use std::fmt::Write;
use std::thread;

use super::*;

/// A macrocell file in which each level holds the one below in the quarters marked `n`.
fn tower(top: u32, quarters: &str) -> String {
    let mut text = String::from("[M2]\n*$\n");
    for level in 4..=top {
        writeln!(text, "{level} {}", quarters.replace('n', &(level - 3).to_string())).unwrap();
    }
    text
}

fn assert_too_large_for_rle(universe: &Universe) {
    let mut bytes = Vec::new();
    let result = universe.write(&mut bytes, Format::Rle);
    assert!(matches!(result, Err(Error::TooLarge { .. })), "{result:?}");
    assert!(bytes.is_empty());
}

#[test]
fn the_headers_size_is_not_believed() {
    for size in ["0", "1", "4000000000", &"9".repeat(100)] {
        assert_eq!(parse(format!("x = {size}, y = {size}\nbo$2bo$3o!")), glider());
    }
}

#[test]
fn a_run_may_be_as_long_as_a_side() {
    let longest = i64::MAX;
    let universe = parse(format!("#CXRLE Pos=-7,3\n{longest}o{longest}$o!"));
    assert_eq!(universe.population(), power_of_two(63));
    assert_eq!(bounds(&universe), format!("-7,3,{longest},{}", power_of_two(63)));
    assert_too_large_for_rle(&universe);
    assert_eq!(parse(written(&universe, Format::Macrocell)), universe);
}

#[test]
fn rle_holds_gaps_up_to_its_limit_and_no_further() {
    for cell in [(i64::MAX - 1, 0), (0, i64::MAX - 1)] {
        let universe = with_cells([(0, 0), cell]);
        assert_eq!(parse(written(&universe, Format::Rle)), universe);
    }
    for cell in [(i64::MAX, 0), (0, i64::MAX)] {
        assert_too_large_for_rle(&with_cells([(0, 0), cell]));
    }
    assert_too_large_for_rle(&parse("4294967297o!"));
}

#[test]
fn trees_16000_levels_deep_need_little_stack() {
    let work = || {
        let crowded = parse(tower(16_000, "n n n n"));
        assert_eq!(crowded.population(), power_of_two(2 * (16_000 - 3)));
        assert_too_large_for_rle(&crowded);
        assert!(parse(written(&crowded, Format::Macrocell)) == crowded);

        let lonely = parse(tower(16_000, "n 0 0 0"));
        let corner = -signed(power_of_two(15_999));
        assert_eq!(bounds(&lonely), format!("{corner},{},1,1", &corner + 1));
        for format in FORMATS {
            assert!(parse(written(&lonely, format)) == lonely);
        }
    };
    let small_stack = thread::Builder::new().stack_size(2 << 20);
    small_stack.spawn(work).unwrap().join().unwrap();
}

#[test]
fn numbers_of_endless_digits_are_refused() {
    let digits = "7".repeat(2 << 20);
    for text in [
        format!("#CXRLE Pos={digits},0\no!"),
        format!("#CXRLE Pos=0,-{digits}\no!"),
        format!("#CXRLE Gen={digits}\no!"),
        format!("[M2]\n#G {digits}\n"),
        format!("[M2]\n4 0 0 0 {digits}\n"),
        format!("x = 1, y = 1\n{digits}o!"),
    ] {
        let (_, cause) = refusal(text);
        assert!(cause.contains("limit") || cause.contains("too long"), "{cause}");
    }
}

#[test]
fn a_body_may_be_one_long_line() {
    for header in ["", "x = 0, y = 0\n", "x = 0, y = 0 "] {
        let universe = parse(format!("{header}{}o!", "b".repeat(3 << 20)));
        assert_eq!(universe, with_cells([(3 << 20, 0)]));
    }
}

#[test]
fn comments_are_all_kept_or_else_the_file_is_refused() {
    let capped = quadlife::Loader::new().settings(quadlife::Settings::new().memory_cap(8 << 20));
    let (many, long) = ("#C\n".repeat(100_000), format!("#C {}\n", "o".repeat(3 << 20)));
    for (before, after) in [("", "o!"), ("o!\n", ""), ("[M2]\n", "1 0 1 0 0")] {
        let [many, long] = [&many, &long].map(|comments| format!("{before}{comments}{after}"));
        assert_eq!(parse(&many).metadata().comments.len(), 100_000);
        assert!(matches!(capped.read(many.as_bytes()), Err(Error::OutOfMemory { .. })));
        assert!(long.parse::<Universe>().unwrap_err().to_string().contains("1 MiB a line"));
    }
}
