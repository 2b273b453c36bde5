//! David Bell's dblife. The cells and their positions are those that Golly reads.

use quadlife::Warning;

use super::*;

#[test]
fn counts_and_placement_lines_give_gollys_cells() {
    for (text, expected) in [
        ("! a\n.O\n2.O\n3O", "bo$2bo$3o!"),
        ("! a\n6k@!\n.O\n..O\nOOO", "$bo$2bo$3o!"),
        ("! a\n.O\n\n2.O\n!x\n3O\n", "bo2$2bo$3o!"),
        ("! a\n\n2.O\n5k10h@\nO11.2O.\n", "$2bo2$o11b2o!"),
        ("Look here:\n> ```\n> ! a\n> .O\n> 2.O\n> 3O\n> ```\n> Thanks", "bo$2bo$3o!"),
        ("  ! a\n  .O\n  2.O\n  3O", "bo$2bo$3o!"),
    ] {
        let loaded = read(text);
        assert_eq!((loaded.universe, loaded.warnings), (parse(expected), vec![]), "{text:?}");
    }
    assert_eq!(parse("! a\n2O\n! b\nFound by me").metadata().comments, ["a", "b", "Found by me"]);
}

#[test]
fn mistakes_are_refused() {
    for (text, line, cause) in [
        ("!\n.0.", 2, "cannot be 0"),
        ("!\n2O\n2.*", 3, "\"*\""),
        ("!\n2O\nO3", 3, "count"),
        ("!\n2O O", 2, "\" \""),
        ("!\n2O\n O", 3, "indented"),
        ("!\n9223372036854775807.O", 2, "2^63"),
        ("!\n6k@!", 2, "no row"),
    ] {
        let found = refusal(text);
        assert!(found.0 == line && found.1.contains(cause), "{text:?}: {found:?}");
    }
}

#[test]
fn counts_below_the_end_of_a_picture_are_not_part_of_it() {
    assert_eq!(parse("```\n!\n.*\n..*\n***\n```\n2.O"), glider());
    let loaded = read("!\n.O\n2.O\n3O\nAnd this one:\n2O");
    assert_eq!(loaded.universe, glider());
    assert!(matches!(loaded.warnings[..], [Warning::SeveralPatterns { line: 6, .. }]));
}
