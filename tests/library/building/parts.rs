use num_traits::ToPrimitive;
use proptest::prelude::*;
use quadlife::{BigInt, CancelHandle, Error, Orientation, Pattern, Placement, Settings, Universe};

use super::parsed;
use crate::common;

fn composed(list: impl AsRef<[u8]>) -> Result<(Pattern, Vec<String>), Error> {
    let mut universe = Universe::new();
    let warnings = universe.compose(list.as_ref(), "patterns", |_| {})?.warnings;
    Ok((universe.into(), warnings))
}

/// The last two are too large, and too wide, to be batched.
const OBJECTS: [&str; 5] = ["o!", "xq4_153", "xp2_7", "600o$600o!", "o9999999999bo!"];

proptest! {
    #![proptest_config(common::seeded(48))]

    #[test]
    fn rows_are_placements_and_each_meeting_is_told(
        rows in prop::collection::vec((0..5usize, -9..9i32, -9..9i32, 0..8usize, 0..3u64, 0..4usize), 0..11),
    ) {
        let (mut list, mut all) = ("object,x,y,orientation,phase\n".to_string(), parsed("o!").engine().empty());
        let (square, mut expected) = (parsed("3o$3o$3o!").translate(-1, -1).unwrap(), Vec::new());
        for (line, (object, x, y, turn, phase, far)) in (2..).zip(rows) {
            let x = (BigInt::from([0, 0, 1, -1][far]) << [0u32, 0, 59, 200][far]) + x;
            let (turn, phase) = (Orientation::ALL[turn], if object == 4 || object == 0 { 0 } else { phase });
            list += &format!("{},{x},{y},{turn},{phase}\n", OBJECTS[object]);
            let part = Placement::new(x, y, turn, phase).apply(&parsed(OBJECTS[object])).unwrap();
            if !(&all & &part).is_empty() {
                expected.push(format!("line {line}: this part overlaps"));
            } else if !(&all & &part.convolve(&square).unwrap()).is_empty() {
                expected.push(format!("line {line}: this part touches"));
            }
            all = &all | &part;
        }
        let (pattern, warnings) = composed(list).unwrap();
        prop_assert_eq!(pattern, all);
        prop_assert_eq!(Vec::from_iter(warnings.iter().map(|it| it.split(" an ").next().unwrap())), expected);
    }
}

#[test]
fn every_way_of_saving_a_list_gives_the_same_pattern() {
    let plain = "object,x,y,orientation,phase\nglider,0,0,identity,0\nblock,-1000,7,identity,0\n";
    let expected = &parsed(common::GLIDER) | &parsed("2o$2o!").translate(-1000, 7).unwrap();
    let utf16 = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        plain,
        &plain.replace(',', ";"),
        &plain.replace(',', "\t"),
        &plain.replace('\n', "\r"),
        &plain.replace('\n', "\r\n,,,,\r\n\r\n"),
        &format!("\u{feff}{}", plain.to_uppercase()),
        &format!("My gun, second try\n\n{plain}"),
        "Y, X, Object\n0, 0, glider.rle\n7.0,\"-1,000\",xs4_33",
        "name,object,x,y,phase\n\"two\nlines\",bo$2bo$3o!,0,0\n,2o$2o!,-1e3,+7,",
        ",object,x,y,,\n0,glider,0,0,,\n1,block,-1000,7,,",
        "object,x,y\nglider,0,0\nobject,x,y\nblock,-1000,7",
    ];
    for list in texts.map(Vec::from).into_iter().chain([utf16]) {
        assert_eq!(composed(&list).unwrap(), (expected.clone(), vec![]), "{}", list.escape_ascii());
    }
}

#[test]
fn what_is_unclear_names_its_line() {
    for (list, message) in [
        ("", "line 1: there is no header"),
        ("title\nobject,x,top\n", "line 2: the header has no column named y"),
        ("object,x,y,X", "line 1: there are two columns named x"),
        ("block,0,0\nobject,x,y", "line 1: this part is above the header"),
        ("object,x,y\r\n\r\n\r\nblock,0\r\n", "line 4: y is missing"),
        ("object,x,y\nblock,1,000,5", "line 2: \"5\" is past the last column"),
        ("object,x,y\nblock,1.5,0", "line 2: x cannot be \"1.5\""),
        ("object;x;y\nblock;1,500;0", "line 2: x cannot be \"1,500\""),
        ("object,x,y\nblock,1.23457E+11,0", "line 2: x cannot be \"1.23457E+11\": a spreadsheet"),
        ("object,x,y,phase\nblock,0,0,2^64", "line 2: phase must be"),
        ("object,x,y,orientation\nblock,0,0,left", "line 2: there is no orientation \"left\""),
        ("object,x,y,name\nblock,0,0,\"a\nblock,5,5,b\n", "line 2: a quote is never closed"),
        ("object,x,y,name\no!,0,0,\"a\no!,5,5,\"b\"", "line 2: a quote is not closed before"),
        ("object,x,y,,\nglider,0,0,cw", "line 2: \"cw\" is past the last column"),
        ("object,x,y,,phase\nglider,0,0,cw", "line 2: \"cw\" is in a column with no name"),
        ("block,1.5,0\nobject,x,y", "line 1: this part is above the header"),
        ("object,x,y\n2o$obo$2bo,0,0", "line 2: this RLE text does not end in !"),
        ("object,x,y\nblok,0,0", "line 2: \"blok\" is not a name"),
        ("object,x,y\nCargo.toml,0,0", "line 2: \"Cargo.toml\" is not a name"),
        ("object,x,y\no$?!,0,0", "line 2: \"o$?!\" is not a file, and"),
    ] {
        let error = composed(list).unwrap_err().to_string();
        assert!(error.starts_with(message), "{list:?}: {error}");
    }
}

#[test]
fn a_column_that_may_be_misnamed_is_told() {
    let (_, warnings) = composed("object,x,y,turn\nglider,0,0,cw").unwrap();
    assert_eq!(
        warnings,
        ["line 1: the column \"turn\" is ignored, and there is none named orientation"]
    );
}

#[test]
fn parts_meet_across_batches_and_warnings_are_few() {
    let blocks: String = (0..10_000).map(|at| format!("block,{},0\n", 4 * at)).collect();
    let (pattern, warnings) = composed(format!("object,x,y\n{blocks}o!,-1,-1\n{blocks}")).unwrap();
    assert_eq!((pattern.population().to_u64(), warnings.len()), (Some(40_001), 11));
    assert_eq!(warnings[0], "line 10002: this part touches an earlier one at 0,0");
    assert_eq!(warnings[1], "line 10003: this part overlaps an earlier one at 0,0");
}

#[test]
fn a_stop_or_a_row_past_the_cap_changes_nothing() {
    let cancel = CancelHandle::new();
    let mut universe =
        Universe::with_settings(Settings::new().memory_cap(8 << 20).cancel_with(cancel.clone()));
    let long = format!("object,x,y\nblock,0,0\n{}!,9,9", "bo".repeat(1 << 20));
    let error = universe.compose(long.as_bytes(), ".", |_| {}).unwrap_err();
    assert!(error.to_string().starts_with("line 3: this row is too long"), "{error}");
    let stopped = universe.compose(&b"object,x,y\no!,0,0\no!,5,5"[..], ".", |_| cancel.cancel());
    assert!(matches!(stopped, Err(Error::Cancelled { .. })));
    assert!(universe.pattern().is_empty());
}
