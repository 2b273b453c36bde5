//! What other programs add to the usual formats.

use std::io::Write;

use flate2::write::GzEncoder;

use super::*;

#[test]
fn a_count_before_the_end_of_rle_is_ignored() {
    for end in ["3!", "12\n!", "$4!"] {
        assert_eq!(parse(format!("x = 3, y = 3\nbo$2bo$3o{end}")), glider());
    }
    for text in ["2026!", "x = 1, y = 1\no0!", "x = 1, y = 1\no3 !"] {
        assert!(refusal(text).1.contains("count"), "{text}");
    }
}

#[test]
fn extra_header_fields_are_ignored_wherever_they_stand() {
    for (fields, rule) in [
        ("h = -1, v = -1, rule = B36/S23\n", "B36/S23"),
        ("h=-1,v=-1,rule=B36/S23 ", "B36/S23"),
        ("rule = B36/S23, h = 1, v = 1\n", "B36/S23"),
        ("color = red, rule = B36/S23:T10,10, v = -1,\n", "B36/S23:T10,10"),
        ("h = 12\n", "B3/S23"),
        ("h = 12,\nrule = B36/S23\n", "B36/S23"),
    ] {
        let expected = parse(format!("x = 3, y = 3, rule = {rule}\nbo$2bo$3o!"));
        assert_eq!(parse(format!("x = 3, y = 3, {fields}bo$2bo$3o!")), expected, "{fields}");
    }
    for fields in [
        "pos = 3,4",
        "name = big boy",
        "rules = NoSuchRule",
        "r = B2/S",
        "r = NoSuchRule",
        "h = 1 2o$",
    ] {
        assert!(refusal(format!("x = 3, y = 3, {fields}\n3o!")).1.contains("rule ="), "{fields}");
    }
}

#[test]
fn gzip_may_end_in_zeros_but_in_nothing_else() {
    let pack = |text: &str| {
        let mut packer = GzEncoder::new(Vec::new(), flate2::Compression::default());
        packer.write_all(text.as_bytes()).unwrap();
        packer.finish().unwrap()
    };
    let members = [pack("bo$2b"), pack(""), pack("o$3o!")].concat();
    for zeros in [0, 1, 9, 512, 100_000] {
        let padded = [members.clone(), vec![0; zeros]].concat();
        assert_eq!(parse(&padded), glider());
        assert!(refusal([&padded, &b"and something else"[..]].concat()).1.contains("damaged"));
    }
    assert!(refusal([&members[..members.len() - 9], &[0; 512]].concat()).1.contains("gzip"));
}

#[test]
fn the_colours_of_mcell_life_are_live_cells() {
    for game in ["", "#GAME Life\n#RULE 23/3\n#CCOLORS 9\n"] {
        assert_eq!(parse(format!("#MCell 4.20\n{game}#L ABF.aAD$2B")), parse("3ob2o$2o!"));
    }
    let loader = Loader::new().rule("B3/S23".parse().unwrap());
    let dying = loader.read(&b"#MCell\n#GAME Generations\n#RULE /2/3\n#L AB"[..]);
    assert!(matches!(dying.unwrap().warnings[..], [quadlife::Warning::StatesDropped { .. }]));
}

#[test]
fn the_forms_that_generations_programs_write_hold_two_states_too() {
    assert_eq!(parse("x = 3, y = 3, rule = 23/3\n.A$2.A$3A!"), glider());
    assert_eq!(parse("#MCell\n#GAME Generations\n#RULE 23/3\n#L .A$2.A$3A"), glider());
    let nodes = "1 0 1 1 1\n1 0 0 1 0\n2 0 0 1 2\n1 1 0 0 0\n2 4 0 0 0\n3 0 3 0 5";
    assert_eq!(parse(format!("[M2]\n#R 23/3\n{nodes}")), parse("#CXRLE Pos=0,-1\nbo$3o$o!"));
}

#[test]
fn a_rule_may_follow_an_apgcode() {
    for text in ["xp2_7/B36/S23", "xp2_7/HighLife\n"] {
        assert_eq!(parse(text), parse("x = 1, y = 3, rule = B36/S23\no$o$o!"));
    }
    assert!(refusal("xp2_7/NoSuchRule").1.contains("NoSuchRule"));
    assert!(refusal("xs5_33/Life").1.contains("4 live cells"));
}
