//! Warnings about a rule that is not the file's, and about files that Golly cannot read.

use quadlife::Warning;

use super::*;

fn warnings_under(rule: &str, text: &str) -> Vec<Warning> {
    Loader::new().rule(rule.parse().unwrap()).read(text.as_bytes()).unwrap().warnings
}

#[test]
fn a_chosen_rule_that_drops_the_grid_is_warned_of() {
    for text in [
        "x = 1, y = 1, rule = B3/S23:T30,20\no!",
        "x = 1, y = 1, rule = WireWorld:T30,20\nA!",
        "[M2]\n#R B3/S23:T30,20\n1 0 1 0 0",
        "#MCell\n#BOARD 30x20\n#WRAP 1\n#L A",
        "#MCell\n#GAME Margolus\n#BOARD 30x20\n#WRAP 1\n#L A",
    ] {
        let warnings = warnings_under("B36/S23", text);
        assert!(matches!(&warnings[..], [Warning::GridDropped { grid, .. }] if grid == "T30,20"));
        assert!(warnings[0].to_string().contains("add :T30,20"));
        assert_eq!(warnings_under("B36/S23:P40,40", text), []);
    }
    assert_eq!(warnings_under("B36/S23", "x = 1, y = 1, rule = B3/S23\no!"), []);
}

#[test]
fn a_comment_that_names_an_unknown_rule_is_refused() {
    for text in ["#N A\n#R NoSuchRule\nx = 1, y = 1\no!", "[M2]\n#r NoSuchRule\n1 0 1 0 0"] {
        let error = text.parse::<Universe>().unwrap_err().to_string();
        assert!(error.starts_with("line 2: cannot run the rule \"NoSuchRule\""), "{error}");
        assert_eq!(warnings_under("B3/S23", text), []);
    }
    for head in ["#R WireWorld\nx = 1, y = 1, rule = B2/S", "#R see 1/2", "#R -1 -1", "#Remark"] {
        assert_eq!(read(format!("{head}\no!")).warnings, [], "{head}");
    }
}

#[test]
fn files_that_golly_cannot_read_are_warned_of() {
    for (rule, width, format, is_unreadable) in [
        ("B03/S23", 1, Format::Macrocell, true),
        ("B0/S2V", 1, Format::Macrocell, true),
        ("B03/S238", 1, Format::Macrocell, false),
        ("B03/S23", 20_000, Format::Rle, false),
        ("B3/S23", 19_999, Format::Plaintext, false),
        ("B3/S23", 20_000, Format::Plaintext, true),
    ] {
        let universe = parse(format!("x = 0, y = 0, rule = {rule}\n{width}o$o!"));
        let warnings = universe.write(std::io::sink(), format).unwrap();
        let named = Vec::from_iter(warnings.iter().map(|warning| match warning {
            Warning::UnreadableInGolly { format, .. } => *format,
            other => panic!("{other}"),
        }));
        assert_eq!(named, Vec::from_iter(is_unreadable.then_some(format)), "{rule} {width}");
    }
}
