//! Loading and saving the states.

use quadlife::{Loaded, Loader, Warning};

use super::*;

fn read(text: &str) -> Loaded {
    Loader::new().history(true).read(text.as_bytes()).unwrap()
}

#[test]
fn both_formats_keep_every_state_in_place() {
    let mut apart = soup(1, 3, (0, 0));
    apart.extend([((1 << 40, -9), 4), ((-70, 1 << 20), 2)]);
    // The largest has more runs and more small nodes than are held at a time.
    let soups = [(0, 0), (1, 0), (2, -1), (5, -8), (33, -20), (20, 1 << 50), (400, -77)];
    let soups = soups.map(|(side, at)| soup(side as u64, side, (at, -at)));
    for states in soups.into_iter().chain([apart, States::from([((3, 3), 4)])]) {
        let universe = universe(&states, "LifeHistory");
        assert!(states_of(universe.pattern()) == states);
        for format in [Format::Rle, Format::Macrocell] {
            let copy = oracle::load(written(&universe, format), Settings::new());
            assert!(states_of(copy.pattern()) == states, "{format}, {} cells", states.len());
        }
    }
}

#[test]
fn the_header_has_the_history_rule_and_the_box_of_all_states() {
    let text = "#CXRLE Pos=-2,5 Gen=7\nx = 9, y = 3, rule = LifeHistory\nD.2A2B$$3.CE3.B!\n";
    assert_eq!(written(&read(text).universe, Format::Rle), text.replace("$$", "2$"));
    let map =
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAQ";
    for rule in
        ["B36/S23", "B3/S23:T30,20", "B2/S34H", "B2o/S2m34H", "B2-a/S12", "B03/S23", "W30", map]
    {
        let loader = Loader::new().history(true).rule(rule.parse().unwrap());
        let universe = loader.read(text.as_bytes()).unwrap().universe;
        for format in [Format::Rle, Format::Macrocell] {
            let copy = read(&written(&universe, format)).universe;
            assert_eq!(copy.pattern().history(), universe.pattern().history(), "{rule}");
        }
    }
    let highlife = read("x = 1, y = 1, rule = HighLife:T8\no!").universe;
    assert!(written(&highlife, Format::Rle).ends_with("rule = B36/S23History:T8,8\nA!\n"));
}

#[test]
fn a_two_state_file_starts_in_state_1() {
    for text in ["x = 2, y = 1\nOBO!", "O.O", "[M2]\n$$$$....*.*$", "#Life 1.06\n0 0\n2 0"] {
        let states = states_of(read(text).universe.pattern());
        assert_eq!(Vec::from_iter(states.into_values()), [1, 1], "{text}");
    }
}

#[test]
fn states_that_cannot_be_kept_are_refused_or_mentioned() {
    for (text, cause) in [
        ("x = 1, y = 1, rule = LifeHistory\nG!", "does not exist"),
        ("x = 1, y = 1, rule = Life\nC!", "does not exist"),
        ("[M2]\n#R LifeHistory\n2 0 1 0 0", "does not exist"),
    ] {
        let error = Loader::new().history(true).read(text.as_bytes()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    let loader = Loader::new().rule("LifeHistory".parse().unwrap());
    let loaded = loader.read(&b"x = 4, y = 1, rule = LifeSuper\nDEGH!"[..]).unwrap();
    assert_eq!(Vec::from_iter(states_of(loaded.universe.pattern()).into_values()), [4, 5, 1]);
    assert!(matches!(loaded.warnings[..], [Warning::StatesDropped { .. }]));
    let off_grid = read("#CXRLE Pos=0,0\nx = 4, y = 1, rule = LifeHistory:P4,4\nADDB!").warnings;
    assert!(
        matches!(&off_grid[..], [Warning::MarksOutsideGrid { count, .. }] if *count == 2u8.into())
    );
    let cut = "[M2]\n#R LifeHistory\n1 0 4 0 0\n1 0 1 0 0".parse::<quadlife::Universe>();
    assert!(cut.unwrap_err().to_string().contains("cut short"));
    assert!([loaded.warnings, off_grid].concat().iter().all(Warning::is_partial_load));
}

#[test]
fn formats_without_states_warn_if_there_are_any() {
    for format in [Format::Plaintext, Format::Life106] {
        for (cells, loses) in [("AA", false), ("AB", true), ("AC", true)] {
            let universe = read(&format!("x = 2, y = 1, rule = LifeHistory\n{cells}!")).universe;
            let warnings = universe.write(Vec::new(), format).unwrap();
            assert_eq!(matches!(warnings[..], [Warning::MarksNotSaved { .. }]), loses);
        }
    }
}

#[test]
fn a_full_store_can_be_saved_in_the_middle_of_an_advance() {
    let (sender, receiver) = std::sync::mpsc::channel();
    let settings = Settings::new().memory_cap(8 << 20).on_progress(move |progress| {
        if let Some(universe) = progress.checkpoint() {
            sender.send(written(universe, Format::Macrocell)).unwrap();
        }
    });
    let start = oracle::rle(&soup(3, 300, (0, 0)), "LifeHistory");
    let mut capped = oracle::load(&start, settings);
    capped.advance(2000).unwrap();
    assert!(capped.stats().collections > 0);
    let mut free = oracle::load(&start, Settings::new());
    for checkpoint in receiver.try_iter() {
        let saved = oracle::load(checkpoint, Settings::new());
        free.advance_to(&saved.generation()).unwrap();
        assert!(saved == free && saved.pattern().history() == free.pattern().history());
    }
    assert_eq!(free.generation(), 2000u64.into());
}

#[test]
fn states_are_kept_whenever_the_file_or_the_rule_has_them() {
    use quadlife::{Engine, Loader, Pattern};
    let row =
        |pattern: &Pattern| (pattern.rule().to_string(), [0, 1, 2].map(|x| pattern.state(x, 0)));
    let load =
        |loader: Loader, text: &str| row(loader.read(text.as_bytes()).unwrap().universe.pattern());
    let under = |rule: &str| Loader::new().rule(rule.parse().unwrap());
    let (file, kept) =
        ("x = 3, y = 1, rule = LifeHistory\nEBD!", ("LifeHistory".to_string(), [5, 2, 4]));
    assert_eq!(row(&file.parse().unwrap()), kept);
    assert_eq!(row(&Engine::default().parse(file).unwrap()), kept);
    assert_eq!(row(&Engine::new("LifeHistory".parse().unwrap()).parse("EBD!").unwrap()), kept);
    for text in [file, "EBD!", "x = 3, y = 1, rule = LifeBellman\nEBD!", "[M2]\n2 0 0 0 0\n"] {
        assert_eq!(load(under("LifeHistory"), text).0, "LifeHistory");
    }
    assert_eq!(load(under("LifeHistory"), "EBD!"), kept);
    assert_eq!(load(under("B36/S23").history(true), file), ("B36/S23History".into(), [5, 2, 4]));
    assert_eq!(load(under("Life"), file), ("B3/S23".into(), [1, 0, 0]));
}

#[test]
fn every_state_can_be_set_over_every_other() {
    let empty = quadlife::Engine::new("LifeHistory".parse().unwrap()).empty();
    let all = || (0..6).flat_map(|x| (0..6).map(move |y| (x, y)));
    let first = empty.with_states(all().map(|(x, y)| (x, y, x as u8))).unwrap();
    let second = first.with_states(all().flat_map(|(x, y)| [(x, y, 3), (x, y, y as u8)])).unwrap();
    assert!(all().all(|(x, y)| first.state(x, y) == x as u8 && second.state(x, y) == y as u8));
    assert!(empty.without_history().with_state(0, 0, 2).is_err());
}
