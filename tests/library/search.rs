//! Soups, censuses and hauls.

use std::io::Read;

use num_traits::ToPrimitive;
use quadlife::{Census, Engine, Error, Rule, Settings, Symmetry};

fn blank(rule: &str, symmetry: &str, root: &str) -> Census {
    Census::new(rule.parse().unwrap(), symmetry.parse().unwrap(), root).unwrap()
}

fn searched(mut census: Census, soups: std::ops::Range<u64>, settings: Settings) -> Census {
    census.search(soups, &settings, |_, _| {}).unwrap();
    census
}

fn life(soups: std::ops::Range<u64>) -> Census {
    searched(blank("B3/S23", "C1", "k_small"), soups, Settings::new())
}

fn haul(census: &Census) -> String {
    let mut bytes = Vec::new();
    census.write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn read(haul: &str) -> Result<Census, Error> {
    Census::read(haul.as_bytes(), &Settings::new())
}

#[test]
fn soups_have_catagolue_s_populations() {
    let names = ["C1", "D2_x", "D2_+1", "C4_1", "D4_+1", "D4_+2", "D8_1", "D8_4"];
    let soups = names.map(|name| Engine::default().soup("k_test0", name.parse().unwrap()));
    let populations = soups.map(|soup| soup.population().to_u64().unwrap());
    assert_eq!(populations, [131, 136, 256, 504, 492, 512, 520, 544]);
}

#[test]
fn a_soup_has_as_many_symmetries_as_its_name_says() {
    for symmetry in Symmetry::all() {
        let soup = Engine::default().soup("k_test1", symmetry);
        let turned = quadlife::Orientation::ALL.map(|it| soup.orient(it).unwrap().digest());
        let name = symmetry.to_string();
        // A single row is its own mirror image.
        let (plain, name) = (
            if name == "1x256" { 2 } else { 1 },
            name.replace("D2_+1_gO1s1", "C1").replace("D2_+1_gO1s2", "C1"),
        );
        let order = name.strip_prefix(['C', 'D']).map_or(plain, |rest| rest[..1].parse().unwrap());
        assert_eq!(turned.iter().filter(|it| **it == soup.digest()).count(), order, "{name}");
    }
}

#[cfg(feature = "threads")]
#[test]
fn a_census_does_not_depend_on_how_the_work_is_divided() {
    let whole = life(0..300);
    assert_eq!(whole.objects(), 7152);
    for settings in [Settings::new().threads(3), Settings::new().memory_cap(8 << 20)] {
        assert_eq!(searched(blank("B3/S23", "C1", "k_small"), 0..300, settings), whole);
    }
    let mut parts = life(200..300);
    parts.merge(&life(0..70)).unwrap();
    assert_eq!(parts.ranges(), [0..70, 200..300]);
    assert_eq!(searched(parts, 70..200, Settings::new()), whole);
}

#[test]
fn censuses_that_do_not_belong_together_are_refused() {
    let mut census = life(0..10);
    for (other, cause) in [
        (life(9..12), "counted twice"),
        (blank("B36/S23", "C1", "k_small"), "rules differ"),
        (blank("B3/S23", "D8_1", "k_small"), "symmetries differ"),
    ] {
        assert!(census.merge(&other).unwrap_err().to_string().contains(cause));
        assert_eq!(census, life(0..10));
    }
    assert!(Census::new("B3/S23:T9,9".parse().unwrap(), Symmetry::default(), "k").is_err());
    assert!(Census::new(Rule::default(), Symmetry::default(), "k\n@RULE").is_err());
}

#[test]
fn a_haul_reads_back_however_it_was_saved() {
    for rule in ["B3/S23", "B3/S2-i34q", "B2/S34H", "B01367/S012"] {
        let mut census = searched(blank(rule, "D2_x", "k_haul"), 3..9, Settings::new());
        census = searched(census, 20..25, Settings::new());
        let text = haul(&census);
        let variants = [
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            format!("\u{feff}{text}"),
            format!("key 12\n{text}"),
        ];
        for text in variants.iter().chain([&text]) {
            assert_eq!(read(text).unwrap(), census, "{text}");
        }
    }
}

#[test]
fn a_haul_that_is_cut_anywhere_is_refused() {
    for text in [haul(&life(0..20)), haul(&life(0..0))] {
        for end in 0..text.len() {
            assert!(matches!(read(&text[..end]), Err(Error::Parse { .. })), "{end}");
        }
    }
}

#[test]
fn endless_input_is_refused() {
    let settings = Settings::new().memory_cap(1 << 20);
    let refusal = |input: &mut dyn Read| Census::read(input, &settings).unwrap_err().to_string();
    assert!(refusal(&mut std::io::repeat(0)).contains("too long"));
    for (start, end, cause) in
        [("@KEY", "", "too many keys"), ("@RANGE ", " 1", "the haul does not fit")]
    {
        let text: String = (0..20_000).map(|at| format!("{start}{at}{end}\n")).collect();
        assert!(refusal(&mut text.as_bytes()).contains(cause), "{cause}");
    }
}

#[test]
fn a_merge_keeps_the_cap_that_the_census_was_read_with() {
    let (few, more) = (life(0..1), life(1..300));
    let cap = Settings::new().memory_cap(more.memory_bytes());
    let mut capped = Census::read(haul(&few).as_bytes(), &cap).unwrap();
    assert!(capped.merge(&more).unwrap_err().to_string().contains("the census does not fit"));
    assert_eq!(capped, few);
    capped.set_memory_cap(1 << 20);
    capped.merge(&more).unwrap();
    assert_eq!(read(&haul(&capped)).unwrap().memory_bytes(), capped.memory_bytes());
}

/// The soup has a switch engine, whose ash takes some MiB to find.
#[test]
fn a_soup_is_counted_alike_under_every_cap_or_not_at_all() {
    let (empty, soup) = (blank("B3/S23", "C1", "k_a"), 6280..6281);
    let free = searched(empty.clone(), soup.clone(), Settings::new());
    assert_eq!(searched(empty.clone(), soup.clone(), Settings::new().memory_cap(10 << 20)), free);
    let mut cramped = empty.clone();
    let error = cramped.search(soup, &Settings::new().memory_cap(6 << 20), |_, _| {}).unwrap_err();
    assert!(error.to_string().contains("soup does not fit"));
    assert_eq!(cramped, empty);
}

/// Nearly every soup is a new still life with a long code, so that a full batch goes in parts.
#[cfg(feature = "threads")]
#[test]
fn a_census_of_many_kinds_does_not_depend_on_the_batches() {
    let empty = blank("B5678/S012345678", "C4_4", "a");
    let whole = searched(empty.clone(), 0..2500, Settings::new().threads(3));
    let add = |census, at: u64| searched(census, 500 * at..500 * (at + 1), Settings::new());
    assert!((0..5).rev().fold(empty, add) == whole);
    assert!(whole.memory_bytes() > 2500 * 256, "{}", whole.memory_bytes());
}

#[test]
fn borrowed_tallies_follow_the_census() {
    let mut census = life(10..20);
    let blocks = census.tally("xs4_33").unwrap().count;
    census.merge(&life(0..10)).unwrap();
    assert!(census.tally("xs4_33").unwrap().count > blocks);
    assert!(census.tallies().into_iter().cloned().eq(life(0..20).iter()));
}

#[test]
fn an_exploding_rule_is_listed_as_such() {
    let census = searched(blank("B2/S", "C1", "k_seeds"), 0..3, Settings::new());
    assert_eq!((census.tally("zz_EXPLOSIVE").unwrap().count, census.objects()), (3, 3));
}

#[test]
fn a_haul_with_another_root_or_past_the_cap_is_refused() {
    let text = haul(&life(0..20));
    assert!(read(&text.replace("k_small", "k_smell")).unwrap_err().to_string().contains("MD5"));
    let tight = Settings::new().memory_cap(text.len());
    assert!(matches!(Census::read(text.as_bytes(), &tight), Err(Error::OutOfMemory { .. })));
}

#[test]
fn a_haul_is_gzipped_if_its_name_says_so() {
    let (folder, census) = (tempfile::tempdir().unwrap(), life(0..5));
    let path = folder.path().join("haul.txt.gz");
    census.save(&path).unwrap();
    assert!(std::fs::read(&path).unwrap().starts_with(&[0x1f, 0x8b]));
    assert_eq!(Census::load(path, &Settings::new()).unwrap(), census);
}

#[test]
fn a_growing_soup_has_its_ash_counted_and_not_its_output() {
    for (rule, symmetry, soup, expected) in [
        (
            "B3/S2-i34q",
            "D4_+1",
            532,
            [("xs6_696", 4), ("yl160_5_108_6308b42a8288e312dc5e3d9a1252ee1c", 1)],
        ),
        (
            "B2-a/S12",
            "D2_+1",
            1463,
            [("xs3_7", 5), ("yl3_1_2_87fb0b806f20fc14a679c61e9e0e6e5b", 1)],
        ),
    ] {
        let census = searched(blank(rule, symmetry, "k_a"), soup..soup + 1, Settings::new());
        let found = census.tallies().into_iter().map(|it| (it.apgcode.as_str(), it.count));
        assert_eq!(Vec::from_iter(found), expected);
    }
}

#[test]
fn growth_with_no_period_has_ash_too() {
    let census = searched(blank("B36/S23", "C1", "k_a"), 309..310, Settings::new());
    assert!(census.tally("zz_LINEAR").is_some() && census.tally("xs4_33").is_some(), "{census:?}");
}

#[test]
fn a_replicator_is_recognised_however_many_copies_it_has_made() {
    let mut census =
        Census::new("B36/S23".parse().unwrap(), Symmetry::default(), "k_bench").unwrap();
    for soup in [2, 12_843] {
        census.search(soup..soup + 1, &Settings::new(), |_, _| {}).unwrap();
    }
    assert_eq!(census.count("zz_LINEAR"), 2);
}
