//! Multistate files, archives, and where their rules are found.

use std::fs;
use std::io::{Cursor, Write};

use quadlife::{Error, Format, Loader, Warning};
use zip::CompressionMethod;
use zip::write::SimpleFileOptions;

use super::*;
use crate::common::seeded;

/// Each cell takes the state of the one to its west. Its words hold a pattern.
const DRIFT: &str = "@RULE Drift\nx = 1, y = 1\no!\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n\
    var a={0,1,2}\nvar b={a}\nvar c={a}\na,b,c,b\n";
const CELLS: &str = "x = 2, y = 1, rule = Drift\nAB!\n";

fn archive(files: &[(&str, &str)]) -> Vec<u8> {
    archive_packed(CompressionMethod::default(), files)
}

fn archive_packed(method: CompressionMethod, files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn written(pattern: &Pattern, format: Format) -> String {
    let mut text = Vec::new();
    pattern.write(&mut text, format).unwrap();
    String::from_utf8(text).unwrap()
}

#[track_caller]
fn assert_drifts(pattern: &Pattern) {
    assert_eq!(states_of(&pattern.advance(5).unwrap()), States::from([((5, 0), 1), ((6, 0), 2)]));
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn every_state_survives_saving(
        rule in prop::sample::select(vec!["/2/256", "WireWorld:T40,30", "JvN29", "LifeSuper", "B2/S34HHistory", "LifeInvestigator"]),
        cells in soup(0..=255u8),
    ) {
        let rule: Rule = rule.parse().unwrap();
        let cells = cells.into_iter().map(|(cell, state)| (cell, (usize::from(state) % rule.states()) as u8));
        let cells = States::from_iter(cells.filter(|it| it.1 != 0));
        for format in [Format::Rle, Format::Macrocell] {
            let back: Pattern = written(&pattern_of(&rule, &cells, Settings::new()), format).parse().unwrap();
            prop_assert_eq!((back.rule(), &states_of(&back)), (&rule, &cells));
            prop_assert!(cells.iter().all(|(&(x, y), &state)| back.state(x, y) == state));
        }
    }
}

#[test]
fn a_rule_is_found_in_order_and_is_carried_by_what_is_saved() {
    let [near, far] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let (file, loader) = (near.path().join("cells.rle"), Loader::new().rules(far.path()));
    fs::write(&file, CELLS).unwrap();
    let message = loader.load(&file).unwrap_err().to_string();
    assert!(
        [&near, &far].iter().all(|it| message.contains(it.path().to_str().unwrap())),
        "{message}"
    );
    // Each place in turn has the rule, and those after it have a faulty one.
    let places = [far.path().join("Drift.rule"), near.path().join("Drift.rule"), file.clone()];
    for place in &places {
        fs::write(place, if *place == file { format!("{CELLS}\n{DRIFT}") } else { DRIFT.into() })
            .unwrap();
        let pattern = loader.load(&file).unwrap().universe;
        assert_drifts(&pattern);
        for format in [Format::Rle, Format::Macrocell] {
            let back: Pattern = written(&pattern, format).parse().unwrap();
            assert_eq!((&back, back.metadata()), (pattern.pattern(), pattern.metadata()));
            assert_eq!(written(&back, format), written(&pattern, format));
        }
        fs::write(place, "@RULE Drift").unwrap();
    }
}

#[test]
fn a_name_is_never_a_path_and_a_known_name_is_never_looked_up() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("inner")).unwrap();
    ["Drift.rule", "WireWorld.rule"]
        .iter()
        .for_each(|it| fs::write(folder.path().join(it), DRIFT).unwrap());
    let inner = Loader::new().rules(folder.path().join("inner"));
    for name in [
        "../Drift".into(),
        folder.path().join("Drift").display().to_string(),
        "../Drift.rule".into(),
    ] {
        assert!(inner.read(CELLS.replace("Drift", &name).as_bytes()).is_err(), "{name}");
    }
    assert_eq!(Loader::new().rules(folder.path()).find_rule("WireWorld").unwrap().states(), 4);
    let by_path =
        inner.find_rule(&format!("{}:T9,9", folder.path().join("WireWorld.rule").display()));
    assert_eq!(by_path.unwrap().to_string(), "Drift:T9,9");
}

#[test]
fn states_that_a_rule_lacks_are_refused_with_their_line() {
    for (text, line) in [
        (format!("x = 2, y = 2, rule = Drift\nA$\nC!\n{DRIFT}"), 3),
        ("x = 1, y = 1, rule = WireWorld\nD!".into(), 2),
        ("[M2]\n#R /2/256\n1 0 0 0 256".into(), 3),
        ("[M2]\n#R JvN29\n1 1 0 0 0\n1 29 0 0 0".into(), 4),
    ] {
        let error = text.parse::<Pattern>().unwrap_err();
        assert!(
            matches!(&error, Error::Parse { line: at, cause, .. } if *at == line && cause.contains("state")),
            "{error}"
        );
    }
}

#[test]
fn an_archive_gives_its_patterns_and_their_rules() {
    let zip = archive(&[
        ("run.lua", "x = 1, y = 1\no!"),
        ("__MACOSX/._a.rle", "\0"),
        ("in/a.rle", CELLS),
        ("b.MC", "[M2]\n**$\n4 0 0 0 1"),
        ("rules/Drift.rule", DRIFT),
    ]);
    let first = Loader::new().read(&zip[..]).unwrap();
    assert_drifts(&first.universe);
    assert!(matches!(first.warnings[..], [Warning::SeveralInArchive { count: 2, .. }]));
    let nth = |number: u64| Loader::new().pattern(number.try_into().unwrap()).read(&zip[..]);
    assert_eq!(nth(2).unwrap().universe.population(), 2u8.into());
    assert!(nth(3).unwrap_err().to_string().contains("the file has 2"));
    assert_eq!(Loader::new().read_each(&zip[..]).map(Result::unwrap).count(), 2);
}

#[test]
fn a_faulty_archive_is_refused_with_its_cause() {
    let mut huge = archive(&[("a.rle", "o!")]);
    let directory = huge.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    huge[directory + 24..][..4].copy_from_slice(&(3u32 << 30).to_le_bytes());
    for (zip, cause) in [
        (archive(&[("run.lua", "")]), "no pattern file"),
        (archive(&[("a.rle", "x = 1, y = 1\nk!")]), "line 2: in \"a.rle\""),
        (
            archive(&[("a.rle", CELLS), ("Drift.rule", &DRIFT.replace("c,b", "c,7"))]),
            "line 11: in \"Drift.rule\"",
        ),
        (archive(&[("a.rle", CELLS)])[..40].to_vec(), "damaged"),
        (huge, "past the limit"),
    ] {
        let message = Loader::new().read(&zip[..]).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn an_archive_lists_its_files_within_the_cap() {
    let capped = Loader::new().settings(quadlife::Settings::new().memory_cap(8 << 20));
    // Only the list counts, and not the files on it.
    let pattern = format!("x = 1, y = 1\no!{}", "\n".repeat(500_000));
    let with_others = |count: usize, digits: usize| {
        let names = Vec::from_iter((0..count).map(|it| format!("{it:0digits$}.txt")));
        let others = names.iter().map(|name| (&**name, ""));
        let files = Vec::from_iter(others.chain([("a.rle", &*pattern)]));
        archive_packed(CompressionMethod::Stored, &files)
    };
    assert!(capped.read(&with_others(1000, 4)[..]).is_ok());
    for zip in [with_others(6000, 4), with_others(100, 4000)] {
        assert!(Loader::new().read(&zip[..]).is_ok());
        let refusal = capped.read(&zip[..]).unwrap_err();
        assert!(matches!(refusal, Error::OutOfMemory { what, .. } if what.contains("list")));
    }
}

#[test]
fn mcell_holds_states_too() {
    const HISTORY: &str =
        "#GAME Rules table\n#RULE 1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";
    for (head, cells, rule, states) in [
        ("#GAME Generations\n#RULE 345/2/27".into(), "BaAaD", "345/2/27", [2, 25, 1]),
        ("#GAME Rules table\n#GOLLY WireWorld\n#RULE 1,0,0".into(), "CBA", "WireWorld", [3, 2, 1]),
        (HISTORY.to_owned(), "CEB", "LifeHistory", [3, 5, 2]),
        (format!("{HISTORY},0"), "CEH", "LifeHistory", [5, 3, 4]),
    ] {
        let pattern: Pattern = format!("#MCell 4.20\n{head}\n#L {cells}").parse().unwrap();
        assert_eq!(
            (&*pattern.rule().to_string(), [0, 1, 2].map(|x| pattern.state(x, 0))),
            (rule, states)
        );
    }
}

#[test]
fn formats_of_two_states_refuse_more() {
    let wire: Pattern = "x = 2, y = 1, rule = WireWorld\nAC!".parse().unwrap();
    for format in [Format::Plaintext, Format::Life106] {
        assert!(
            wire.write(Vec::new(), format).unwrap_err().to_string().contains("only two states")
        );
    }
}

#[test]
fn macrocell_in_the_numbering_of_lifelib_gives_the_states_that_it_stands_for() {
    let read = |rule: &str, values: &str| {
        format!("[M2]\n#CLL state-numbering lifelib\n#R {rule}\n1 {values}\n").parse::<Pattern>()
    };
    for (rule, values, states) in [
        ("LifeHistory", "3 2 11 10", [1, 2, 3, 4]),
        ("LifeHistory", "1 15 3 2", [1, 5, 1, 2]),
        ("345/2/4", "1 6 2 2", [1, 2, 3, 3]),
        ("/2/200", "1 790 2 6", [1, 2, 199, 198]),
    ] {
        let pattern = read(rule, values).unwrap();
        let cells = [(-1, 0), (0, 0), (-1, 1), (0, 1)].into_iter().zip(states);
        assert_eq!(states_of(&pattern), States::from_iter(cells), "{rule}");
        let saved: Pattern = written(&pattern, Format::Macrocell).parse().unwrap();
        assert_eq!(states_of(&saved), states_of(&pattern), "{rule}");
    }
    for (rule, value) in [("345/2/4", 10), ("345/2/4", 3), ("LifeHistory", 16)] {
        let error = read(rule, &format!("0 0 0 {value}")).unwrap_err().to_string();
        assert!(error.contains(&format!("lifelib's value {value} is no state")), "{error}");
    }
}

#[test]
fn a_rule_is_prepared_within_the_cap_wherever_it_comes_from() {
    let heading = "@RULE Large\n@TABLE\nn_states:9\nneighborhood:Moore\nsymmetries:permute\n";
    let tree = "@RULE Large\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=1\n";
    let cells = "x = 1, y = 1, rule = Large\nA!\n";
    let folder = tempfile::tempdir().unwrap();
    let loader = Loader::new().settings(Settings::new().memory_cap(4 << 20));
    for rule in [
        format!("{heading}1,1,2,3,4,5,6,7,8,2\n"),
        format!("{heading}{}", "# a remark\n".repeat(100_000)),
        format!("{tree}{}", "1 0 0\n".repeat(50_000)),
    ] {
        fs::write(folder.path().join("Large.rule"), &rule).unwrap();
        for outcome in [
            loader.read(format!("{cells}{rule}").as_bytes()),
            loader.read(&archive(&[("a.rle", cells), ("Large.rule", &rule)])[..]),
            loader.clone().rules(folder.path()).read(cells.as_bytes()),
        ] {
            assert!(matches!(outcome, Err(Error::OutOfMemory { .. })), "{:?}", outcome.err());
        }
    }
}
