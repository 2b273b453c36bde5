//! Seeded soups under the rules and on the grids that Golly's collection hardly has.

use std::fs;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use quadlife::Universe;

use crate::{Cells, assert_cells, bgolly, check_all};

const STEPS: [u64; 5] = [0, 1, 2, 9, 64];

/// Wide enough for a soup to hold nearly every 3x3 neighbourhood.
const SIDE: i64 = 48;

#[test]
#[ignore = "needs Golly"]
fn every_notation_gives_the_same_cells() {
    let mut rules = Vec::from(
        [
            "B2/S013V",
            "B13/S24V",
            "B2/S34H",
            "B135/S0246H",
            "W22",
            "W30",
            "W110",
            "W254",
            "B0123478/S01234678",
            "B017/S1",
            "B03/S238",
            "B013568/S01",
            "B02/S1V",
            "B01/S34V",
            "B024/S13H",
            "B013/S256H",
            "B02-a3i/S1e23",
            "B02ce/S3-k8",
            "B2-a2-c/S",
            "B2a2-c3/S2-c2a",
            "B22-a/S3a3",
            "B2-a32c2-e/S4a5i4z",
        ]
        .map(String::from),
    );
    let mut random = seeded();
    // The first entry of the table is B0, and the last S8.
    for (bytes, ends) in [64, 16, 4].into_iter().flat_map(|n| (0..4).map(move |ends| (n, ends))) {
        let mut table = vec![0; bytes];
        random.fill_bytes(&mut table);
        table[0] = table[0] & 0x7f | (ends & 2) << 6;
        table[bytes - 1] = table[bytes - 1] & 0xfe | ends & 1;
        rules.push(format!("MAP{}", BASE64_STANDARD_NO_PAD.encode(table)));
    }
    check_all(&rules, String::clone, |rule| compare(rule, SIDE, SIDE));
}

#[test]
#[ignore = "needs Golly"]
fn every_hensel_letter_gives_the_same_cells() {
    let mut rules = Vec::new();
    for (count, letters) in (1..=7).zip([2, 6, 10, 13, 10, 6, 2]) {
        for letter in "ceaiknjqrytwz".chars().take(letters) {
            rules.push(format!("B{count}{letter}/S{count}-{letter}"));
        }
    }
    assert_eq!(rules.len(), 49);
    check_all(&rules, String::clone, |rule| {
        let without = rule.replacen(|it: char| it.is_lowercase(), "", 1);
        let first_step = |rule: &str| {
            let mut universe: Universe = rle(rule, &soup(SIDE, SIDE), 0).parse().unwrap();
            universe.step().unwrap();
            universe.population()
        };
        let barren = format!("B{}", &rule[3..]);
        assert!(first_step(&barren) < first_step(rule), "the soup lacks this letter");
        assert!(first_step(rule) < first_step(&without), "the soup lacks the other letters");
        compare(rule, SIDE, SIDE);
    });
}

#[test]
#[ignore = "needs Golly"]
fn every_grid_gives_the_same_cells() {
    let mut cases = Vec::new();
    for rule in ["B3/S23", "B34/S034", "B2-a/S12", "B2/S34H", "W30", "B017/S1", "B03/S238"] {
        for (w, h) in [(30, 20), (17, 23)] {
            let grids = format!(
                "P{w},{h} P0,{h} P{w},0 T{w},{h} T0,{h} T{w},0 T{w}+5,{h} T{w}-3,{h} T{w},{h}+4 \
                 T{w},{h}-7 K{w}*,{h} K{w}*+1,{h} K{w},{h}* K{w},{h}*+1 C{w},{h} \
                 K{w}*+{w},{h} K{w},{h}*-{h} K{w}*+32,{h} T{w}+{w},{h}+1 T{w}-47,{h}"
            );
            cases.extend(grids.split(' ').map(|grid| (format!("{rule}:{grid}"), w, h)));
            cases.push((format!("{rule}:S{w}"), w, w));
        }
    }
    check_all(
        &cases,
        |case| case.0.clone(),
        |(rule, width, height)| compare(rule, *width, *height),
    );
}

#[test]
#[ignore = "needs Golly"]
fn golly_runs_our_files_of_an_isotropic_hexagonal_rule() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("ours.rle");
    let mut universe: Universe = rle("B2o3m/S2m3p4-oH", &soup(SIDE, SIDE), 0).parse().unwrap();
    universe.save(&file).unwrap();
    universe.advance(9).unwrap();
    assert_cells(&universe, &bgolly::cells(&file, "QuickLife", false, &[9])[0]);
}

/// Both programs run the same file, and then `bgolly` carries on from what we write at an odd
/// generation, where a B0 rule's background is alive.
fn compare(rule: &str, width: i64, height: i64) {
    let folder = tempfile::tempdir().unwrap();
    let bounded = rule.contains(':');
    let (file, cells) = (folder.path().join("soup.rle"), soup(width, height));
    fs::write(&file, rle(rule, &cells, 0)).unwrap();
    let expected = bgolly::cells(&file, "QuickLife", bounded, &STEPS);
    assert_eq!(expected[0], cells);

    let mut universe = Universe::load(&file).unwrap();
    let written = ["ours.rle", "ours.mc"].map(|name| folder.path().join(name));
    for (generation, cells) in STEPS.into_iter().zip(&expected) {
        universe.advance_to(&generation.into()).unwrap();
        assert_cells(&universe, cells);
        if generation == 1 {
            let [rle, macrocell] = written.each_ref().map(|file| universe.save(file).unwrap());
            assert_eq!(rle, []);
            let is_flagged = matches!(macrocell[..], [quadlife::Warning::UnreadableInGolly { .. }]);
            assert!(if flashes(rule) { is_flagged } else { macrocell.is_empty() }, "{macrocell:?}");
        }
    }

    let steps: Vec<_> = STEPS[1..].iter().map(|generation| generation - 1).collect();
    let resumed = bgolly::cells(&written[0], "QuickLife", bounded, &steps);
    assert!(resumed == expected[1..], "bgolly reads our RLE as something else");

    // Only HashLife reads macrocell, and it refuses a background that flashes. In 3.3 it also
    // steps a MAP rule wrongly after reading macrocell, its own included, so there it only loads.
    if !flashes(rule) {
        let steps = if rule.starts_with("MAP") { &steps[..1] } else { &steps };
        let resumed = bgolly::cells(&written[1], "HashLife", bounded, steps);
        assert!(resumed == expected[1..][..steps.len()], "bgolly misreads our macrocell");
    }
}

/// Whether the rule's steps from even and from odd generations differ.
fn flashes(rule: &str) -> bool {
    let [even, odd] = [0, 1].map(|generation| {
        let mut universe: Universe = rle(rule, &soup(16, 16), generation).parse().unwrap();
        universe.step().unwrap();
        universe
    });
    even != odd
}

fn seeded() -> TestRng {
    TestRng::from_seed(RngAlgorithm::ChaCha, &[70; 32])
}

/// Half of the cells of a grid of this size.
fn soup(width: i64, height: i64) -> Cells {
    let mut random = seeded();
    let all = (0..width * height).map(|i| (i % width - width / 2, i / width - height / 2));
    all.filter(|_| random.next_u32() & 1 == 1).collect()
}

fn rle(rule: &str, cells: &Cells, generation: u64) -> String {
    let (xs, ys) = (cells.iter().map(|cell| cell.0), cells.iter().map(|cell| cell.1));
    let (left, right) = (xs.clone().min().unwrap(), xs.max().unwrap());
    let (top, bottom) = (ys.clone().min().unwrap(), ys.max().unwrap());
    let mut text = format!("#CXRLE Pos={left},{top} Gen={generation}\n");
    text += &format!("x = {}, y = {}, rule = {rule}\n", right - left + 1, bottom - top + 1);
    for y in top..=bottom {
        text.extend((left..=right).map(|x| if cells.contains(&(x, y)) { 'o' } else { 'b' }));
        text += if y < bottom { "$\n" } else { "!\n" };
    }
    text
}
