//! Plaintext, Life 1.05, Life 1.06, MCell and apgcodes.

use num_traits::ToPrimitive;
use quadlife::{Settings, Warning};

use super::*;

#[test]
fn every_format_gives_the_same_glider() {
    for text in [
        "!Name: Glider\n.O\n..O\n!Between.\nOOO",
        ".o.\n..X\n***\n",
        " O\n  O\nOOO",
        "    .O.\n    ..O\n    OOO",
        "#C No signature.\n#P 1 0\n*\n\n.*\n#P 0 2\n***",
        "#Life 1.05\n#N\n#P\n.*\n..*\n#P 0 1\n.\n***",
        "#Life 1.06\n#D Note\n2 2\n+1\t0\n\n0 2\n 2 1\n1 2",
        "#Life 1.06 2 2 1 0 0 2 2 1 1 2",
        "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#SPEED 20\n#L .A$2\n#L .A$3A",
        "xq4_456",
    ] {
        let loaded = read(text);
        assert_eq!((loaded.universe, loaded.warnings), (glider(), vec![]), "{text:?}");
    }
}

#[test]
fn mistakes_are_refused_with_their_line_and_cause() {
    for (text, line, cause) in [
        ("!\n.O\n.Oz", 3, "\"z\""),
        ("!\n.O\nOO.O  is the last row", 3, "gap"),
        (". O .\n. . O", 1, "gap"),
        (".O. ..O OOO", 1, "gap"),
        (".O\n  ..O", 2, "indented"),
        ("!Name: Glider .O. ..O OOO", 1, "no row"),
        ("Hello there\n...", 1, "recognised"),
        ("#Life 1.05 #P 0 0 .* ..* ***", 1, "joined"),
        ("#Life 1.05\n#P 1\n*", 2, "#P"),
        ("#Life 1.05\n#R 345/2/999\n*", 2, "Generations"),
        ("#Life 1.06\n1 2 3", 2, "x and y"),
        ("#Life 1.06\n1 2\n1.5 2", 3, "x and y"),
        ("#Life 1.06 1 2 3", 1, "x and y"),
        ("[M2] (golly 4.2) #R B3/S23 .*$ 4 1 0 0 0", 1, "joined"),
        ("#MCell 4.20 #GAME Life #L 3A", 1, "joined"),
        ("#MCell\n#GAME Larger than Life\n#L A", 2, "Larger than Life"),
        ("#MCell\n#GAME Rules table\n#GOLLY NoSuchRule\n#L A", 3, "NoSuchRule"),
        ("#MCell\n#L A3", 2, "middle"),
        ("#MCell\n#L A\n3A", 3, "keyword"),
        ("#MCell\n#BOARD 9\n#L A", 2, "board"),
        ("xs5_33", 1, "4 live cells"),
        ("xp2_7y", 1, "cut short"),
        ("xp2_", 1, "cut short"),
        ("xp2_7-", 1, "\"-\""),
        ("xp30_w33z8kq\nrqk8zzzx33", 1, "next line"),
        ("xs4_33_11", 1, "multistate"),
        ("yl144_1_16_afb5", 1, "no cells"),
    ] {
        let found = refusal(text);
        assert!(found.0 == line && found.1.contains(cause), "{text:?}: {found:?}");
    }
}

#[test]
fn an_mcell_board_is_a_grid_and_blank_lines_move_the_cells_off_its_centre() {
    for (lines, rule, expected) in [
        ("#BOARD 10x7\n#WRAP 1", "B36/S23:T10,7", "1,1,3,2"),
        ("#BOARD 9x8\n#WRAP 0", "B36/S23:P9,8", "1,0,3,2"),
        ("#WRAP 1", "B36/S23", "2,1,3,2"),
    ] {
        let universe = parse(format!("#MCell 4.20\n#RULE 23/36\n{lines}\n#L $2.3A$2.A"));
        assert_eq!((&*universe.rule().to_string(), &*bounds(&universe)), (rule, expected));
    }
}

#[test]
fn life_106_takes_coordinates_of_any_size() {
    let far = signed(power_of_two(300));
    let diagonal = (0..100).rev().map(|step| format!("{} {}\n", &far * step, -&far * step));
    let universe = parse(format!("#Life 1.06\n{}", String::from_iter(diagonal)));
    let side = &far * 99;
    assert_eq!(bounds(&universe), format!("0,-{side},{0},{0}", &side + 1));
    assert_eq!(universe.population(), 100u64.into());
    let text = format!("#Life 1.06\n{far} -{far}\n{} -{far}\n", &far + 1);
    assert_eq!(written(&parse(&text), Format::Life106), text);

    let seams = [-1 << 61, 1 << 61, i64::MIN + 1, i64::MAX].map(|at| [at - 1, at]).concat();
    let cells = Vec::from_iter(seams.iter().flat_map(|&x| seams.iter().map(move |&y| (x, y))));
    let lines = String::from_iter(cells.iter().map(|(x, y)| format!("{x} {y}\n")));
    assert_eq!(parse(format!("#Life 1.06\n{lines}")), with_cells(cells));
}

#[test]
fn life_106_gathers_its_cells_within_the_cap() {
    let loader = Loader::new().settings(Settings::new().memory_cap(8 << 20));
    let file = |period| {
        let lines = (0..600_000).map(|index| format!("0 {}\n", index % period));
        format!("#Life 1.06\n{}", String::from_iter(lines))
    };
    let repeats = loader.read(file(5000).as_bytes()).unwrap();
    assert_eq!(repeats.universe.population(), 5000u64.into());
    assert!(matches!(loader.read(file(600_000).as_bytes()), Err(Error::OutOfMemory { .. })));
}

#[test]
fn a_plaintext_row_may_have_any_length() {
    let universe = with_cells([(0, 0), (1 << 20, 0), (3 << 20, 0), ((1 << 20) - 1, 1), (1, 2)]);
    assert_eq!(parse(written(&universe, Format::Plaintext)), universe);
}

#[test]
fn only_what_is_lost_is_warned_of() {
    let warnings = |universe: &Universe, format| universe.write(std::io::sink(), format).unwrap();
    for format in [Format::Plaintext, Format::Life106] {
        assert_eq!(warnings(&glider(), format), []);
    }
    let universe = parse("#CXRLE Pos=0,1 Gen=3\n#N Dot\nx = 1, y = 1, rule = B3/S23:T9,9\no!");
    use Warning::*;
    assert!(matches!(
        warnings(&universe, Format::Plaintext)[..],
        [PositionNotSaved { .. }, UnreadableInGolly { .. }, GenerationNotSaved { .. }]
    ));
    assert!(matches!(
        warnings(&universe, Format::Life106)[..],
        [MetadataNotSaved { .. }, GenerationNotSaved { .. }]
    ));
}

#[test]
fn a_rule_in_another_family_s_spelling_loads_as_its_own() {
    let glider = super::parse("xq4_153/b36s23");
    assert_eq!(
        (glider.rule().to_string(), glider.population().to_u64()),
        ("B36/S23".into(), Some(5))
    );
    let block = super::parse("[M2] (golly 3.3)\n#R 23/3/2\n1 1 1 1 1\n2 0 0 0 1\n");
    assert_eq!((block.rule().to_string(), block.population().to_u64()), ("B3/S23".into(), Some(4)));
}

#[test]
fn every_format_carries_the_rule() {
    for rule in
        ["B36/S23", "B2-a/S12", "B2o/S2m34H", "W22", "B3/S23:T4,3", "B36/S23:K3*,5", "B3/S23:P0,3"]
    {
        let universe = parse(format!("#C Rule: none\nx = 3, y = 3, rule = {rule}\nbo$2bo$3o!"));
        for format in [Format::Plaintext, Format::Life106] {
            let mut file = Vec::new();
            universe.write(&mut file, format).unwrap();
            let loaded = read(file);
            assert_eq!(loaded.warnings, [], "{rule} in {format}");
            assert_eq!(loaded.universe.rule(), universe.rule());
            assert_eq!(loaded.universe.digest(), universe.digest());
        }
    }
    assert!("!Rule: NoSuchRule\nOO".parse::<Universe>().is_err());
}
