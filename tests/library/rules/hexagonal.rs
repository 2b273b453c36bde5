//! Isotropic hexagonal rules.

use quadlife::{Rule, Universe};

/// The neighbours in order round the cell at 0,0.
const RING: [(i64, i64); 6] = [(-1, -1), (0, -1), (1, 0), (1, 1), (0, 1), (-1, 0)];

/// Each term, and one of its arrangements round the ring.
const TERMS: [(&str, &str); 9] = [
    ("2o", "110000"),
    ("2m", "101000"),
    ("2p", "100100"),
    ("3o", "111000"),
    ("3m", "110100"),
    ("3p", "101010"),
    ("4o", "111100"),
    ("4m", "111010"),
    ("4p", "110110"),
];

#[test]
fn each_letter_is_one_arrangement_in_every_orientation() {
    for (term, example) in TERMS {
        let text = format!("B{term}/SH");
        let rule: Rule = text.parse().unwrap();
        assert_eq!(rule.to_string(), text);
        // All 64 arrangements in a row, each with a north-east cell that must not count.
        let mut universe = Universe::new();
        universe.set_rule(rule).unwrap();
        for bits in 0..64 {
            let live = (0..6).filter(|at| bits >> (5 - at) & 1 == 1).map(|at| RING[at]);
            universe.extend(live.chain([(1, -1)]).map(|(x, y)| (8 * bits + x, y)));
        }
        universe.step().unwrap();
        let turns = example.repeat(2);
        let reflections: String = turns.chars().rev().collect();
        for bits in 0..64 {
            let ring = format!("{bits:06b}");
            let is_born = turns.contains(&ring) || reflections.contains(&ring);
            assert_eq!(universe.is_alive(8 * bits, 0), is_born, "{term} on {ring}");
        }
    }
}

#[test]
fn it_is_shown_with_letters_and_saved_as_a_map() {
    let mut universe: Universe = "x = 4, y = 3, rule = B2o/S2m34H\n2obo$b3o$o2bo!".parse().unwrap();
    universe.advance(6).unwrap();
    assert_eq!(universe.population(), 6u64.into());
    let folder = tempfile::tempdir().unwrap();
    for file in ["a.rle", "a.mc"].map(|name| folder.path().join(name)) {
        universe.save(&file).unwrap();
        assert!(std::fs::read_to_string(&file).unwrap().contains(" MAP"));
        assert_eq!(Universe::load(&file).unwrap().rule().to_string(), "B2o/S2m34H");
    }
}
