//! Reading and writing rule strings.

use proptest::prelude::*;
use quadlife::Rule;

use super::model::{Table, grid, table};
use crate::common;

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

const LIFE_MAP: &str =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

#[test]
fn each_spelling_has_one_written_form() {
    let padded = format!("{LIFE_MAP}==");
    let life = "B3/S23 S23/B3 B3S23 b3s23 B3/23 23/B3 23/3 S23B3 b33/s32 LIFE Conway";
    for text in life.split(' ').chain([LIFE_MAP, &padded, " B3 / S23 ", "B3/S23:T0,0"]) {
        assert_eq!(rule(text).to_string(), "B3/S23", "{text}");
    }
    for (text, written) in [
        ("highlife", "B36/S23"),
        ("b3/s23super", "LifeSuper"),
        ("B2/S34HInvestigator:T30,20", "B2/S34HInvestigator:T30,20"),
        ("B/SVHistory", "B/SVHistory"),
        ("B2/S345/C4", "345/2/4"),
        ("g4b2s345", "345/2/4"),
        ("S345/B2/4", "345/2/4"),
        ("2-i3/2ak/5", "2-i3/2ak/5"),
        ("34/2/4h", "34/2/4H"),
        ("Brian's Brain", "/2/3"),
        ("wireworld:t9", "WireWorld:T9,9"),
        ("JvN-29", "JvN29"),
        ("jvn-32", "Nobili32"),
        ("modJvN-32", "Hutton32"),
        ("R1,C0,M0,S2..3,B3..3,NM", "B3/S23"),
        ("R1,C4,M1,S4..6,B2..2,NM", "345/2/4"),
        ("1,3,3,3,4", "B3/S23"),
        ("R1,C2,S2-3,B3,6", "B36/S23"),
        ("R1,C3,S,B1,3,NN", "/13/3V"),
        ("B36/S23History:t30+5,20", "B36/S23History:T30+5,20"),
        ("Seeds", "B2/S"),
        ("/2", "B2/S"),
        ("B234", "B234/S"),
        ("S1", "B/S1"),
        ("b2/s013v", "B2/S013V"),
        ("34/2h", "B2/S34H"),
        ("B2-a_S12", "B2-a/S12"),
        ("B2cekin/S12", "B2-a/S12"),
        ("b3s2-i34q", "B3/S2-i34q"),
        ("B2-ace/S", "B2ikn/S"),
        ("B1ce/S", "B1/S"),
        ("w22", "W22"),
        ("Life:p8", "B3/S23:P8,8"),
        ("Life:K30,20", "B3/S23:K30,20*"),
        ("Life:K30*-4,20", "B3/S23:K30*+1,20"),
        ("Life:K31*+1,20", "B3/S23:K31*,20"),
        ("Life:s30,30", "B3/S23:S30"),
    ] {
        assert_eq!(rule(text).to_string(), written);
    }
}

#[track_caller]
fn assert_written(pairs: &[(&str, &str)]) {
    for (text, written) in pairs {
        assert_eq!(rule(text).to_string(), *written, "{text}");
    }
}

#[test]
fn a_repeated_count_adds_and_removes_letters_in_order() {
    assert_written(&[
        ("B2-a2-c/S", "B2-ac/S"),
        ("B2a2-c/S", "B2a/S"),
        ("B2-c2a/S", "B2-c/S"),
        ("B2c2-c/S", "B/S"),
        ("B2-c2c/S", "B2/S"),
        ("B2a3i2c/S", "B2ac3i/S"),
        ("B22-a/S", "B2-a/S"),
        ("B22a/S", "B2/S"),
        ("B2a2/S", "B2a/S"),
        ("B2-a/S2c4-a4-z", "B2-a/S2c4-az"),
        ("B2-o2-m/SH", "B2p/SH"),
    ]);
}

#[test]
fn a_shift_is_taken_modulo_its_side() {
    assert_written(&[
        ("Life:K10*+10,10", "B3/S23:K10*,10"),
        ("Life:K10,8*-16", "B3/S23:K10,8*"),
        ("Life:K10,8*+10", "B3/S23:K10,8*+1"),
        ("Life:T10-13,8", "B3/S23:T10-3,8"),
        ("Life:T10+10,8+1", "B3/S23:T10,8+1"),
        ("Life:T10+10,0", "B3/S23:T10,0"),
    ]);
}

#[test]
fn two_states_in_generations_spelling_are_the_plain_rule() {
    let map = format!("{LIFE_MAP}/2");
    for text in ["23/3/2", "B3/S23/C2", "B3/S23/2", "B3/S23/G2", "g2b3s23", "23_3_2", &map] {
        assert_eq!(rule(text), Rule::default(), "{text}");
    }
    assert_written(&[
        ("34/2/2H", "B2/S34H"),
        ("g2b2os2m34h", "B2o/S2m34H"),
        ("/2/2V:T8", "B2/SV:T8,8"),
        ("2-a/3/2", "B3/S2-a"),
    ]);
}

#[test]
fn the_names_in_the_manual_mean_what_it_says() {
    let page = include_str!("../../../docs/rules.md");
    let table = page.split("\n## ").find(|section| section.starts_with("Names")).unwrap();
    let rows: Vec<_> = table.lines().filter_map(|row| row.strip_prefix("| `")).collect();
    assert!(rows.len() > 30);
    for row in rows {
        let (names, spelling) = row.trim_end_matches(" |").split_once("` | ").unwrap();
        names.split("`, `").for_each(|name| assert_written(&[(name, spelling)]));
    }
    assert_written(&[
        ("day-and-night:T9", "B3678/S34678:T9,9"),
        ("LeapLifeHistory", "B2n3/S23-qHistory"),
    ]);
}

#[test]
fn catagolues_spellings_are_read() {
    assert_written(&[
        ("b36s23", "B36/S23"),
        ("b2s", "B2/S"),
        ("b2n3s23-q", "B2n3/S23-q"),
        ("b2-p3ms2-o34h", "B2-p3m/S2-o34H"),
    ]);
}

#[test]
fn a_refusal_names_its_cause() {
    for (text, cause) in [
        ("23/3/1", "2 to 256 states"),
        ("23/3/257", "2 to 256 states"),
        ("23/03/4", "B0"),
        ("23/3/4History", "two states"),
        ("R1,C0,M0,S2..9,B3..3,NM", "above 8"),
        ("R1,C2,S2-3", "an S and a B"),
        ("23/9/2", "9 is not"),
        ("23/3/2x", "unknown"),
        ("23/3/", "number of states"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("5,34,45,34,58", "Larger than Life"),
        ("Banks-I", "rule file"),
        ("", "empty"),
        ("23", "slash"),
        ("B9/S23", "9 is not"),
        ("B5/SV", "4 neighbours"),
        ("B2z/S", "'z'"),
        ("B2-/S", "minus"),
        ("B2a/SH", "o, m and p"),
        ("B1o/SH", "only 2, 3 and 4"),
        ("B2o/S", "end in H"),
        ("B2e/SV", "with V"),
        ("B3/B3", "'b'"),
        ("W31", "even"),
        ("MAPabc", "86"),
        ("MAPabcde!", "base64"),
        ("Life:X9", "P, T, K, C or S"),
        ("Life:T2000000001", "2000000000"),
        ("Life:T9+1,9+1", "one side"),
        ("Life:T0+1,9", "infinite"),
        ("Life:K0,9", "infinite"),
        ("Life:K9*,9+1", "twisted"),
        ("Life:K9*,9*", "one *"),
        ("Life:P9*,9", "Klein"),
        ("Life:C9+1,9", "shift"),
        ("Life:S8,9", "square"),
    ] {
        let message = text.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

proptest! {
    #![proptest_config(common::seeded(128))]

    #[test]
    fn the_written_form_reads_back(table in table(), grid in grid(99)) {
        let original = rule(&(table.map() + &grid.suffix()));
        prop_assert_eq!(rule(&original.to_string()), original);
    }

    #[test]
    fn counts_mean_their_table(births in 0..512u16, survivals in 0..512u16) {
        for (suffix, counted) in [("", 511 - 16usize), ("V", 0b010_101_010), ("h", 0b110_101_011)] {
            let [b, s] = [births, survivals].map(|counts| {
                let set = (0..=counted.count_ones()).rev().filter(|count| counts >> count & 1 == 1);
                set.map(|count| count.to_string()).collect::<String>()
            });
            let expected = rule(&Table::counting(births, survivals, counted).map());
            for text in [format!("B{b}/S{s}"), format!("s{s}/b{b}"), format!("b{b}s{s}"), format!("{s}/{b}")] {
                prop_assert_eq!(&rule(&(text + suffix)), &expected);
            }
        }
    }

    #[test]
    fn no_text_panics(text in "(MAP|[BbSsWRg])?[0-9a-z/_+*,:é -]{0,24}(History)?") {
        if let Ok(read) = text.parse::<Rule>() {
            prop_assert_eq!(rule(&read.to_string()), read);
        }
    }
}

#[test]
fn only_a_hyphen_between_words_is_ignored() {
    let rule = |text: &str| text.parse::<Rule>().ok().map(|it| it.to_string());
    assert_eq!(rule("Conway--").as_deref(), Some("B3/S2-ei3"));
    assert_eq!(rule("day-and-night").as_deref(), Some("B3678/S34678"));
    assert_eq!(rule("High - Life").as_deref(), Some("B36/S23"));
    for text in ["Conway-", "-Life", "Life--", "High--Life", "Li-fe", "Conway---"] {
        assert_eq!(rule(text), None, "{text}");
    }
    assert!(quadlife::Loader::new().load_object("glider-").is_err());
}

#[test]
fn a_hexagonal_map_is_in_reading_order_in_every_family_but_the_plain_one() {
    // Only the entry with just its highest bit set: a birth from that one neighbour.
    let child = |suffix: &str| {
        let rule = format!("MAPAAAAAAAAAACAAAAAAAAAAA{suffix}");
        let dot: quadlife::Pattern = format!("x = 1, y = 1, rule = {rule}\no!").parse().unwrap();
        Vec::from_iter(dot.step().unwrap().live_cells())
    };
    assert_eq!(child(""), [(0, -1)]);
    for suffix in ["History", "Super", "/2"] {
        assert_eq!(child(suffix), [(1, 1)], "{suffix}");
    }
}
