//! Advances, against the six-state oracle.

use super::*;
use num_traits::ToPrimitive;

fn compare(rule: &str, counts: [&[u8]; 2], wrap: impl Fn(i64, i64) -> Option<(i64, i64)>) {
    for seed in 0..6 {
        let mut states = soup(seed, 16, (-9, -7));
        let mut universe = universe(&states, rule);
        for generations in [1, 1, 2, 3, 8, 21, 64, 100 + seed] {
            universe.advance(generations).unwrap();
            for _ in 0..generations {
                states = oracle::step(&states, counts, &wrap);
            }
            assert_eq!(states_of(universe.pattern()), states, "{rule}, seed {seed}, {universe:?}");
        }
    }
}

#[test]
fn soups_follow_the_oracle() {
    compare("LifeHistory", [&[3], &[2, 3]], |x, y| Some((x, y)));
    compare("B36/S23History", [&[3, 6], &[2, 3]], |x, y| Some((x, y)));
    compare("B3/S12345Super", [&[3], &[1, 2, 3, 4, 5]], |x, y| Some((x, y)));
}

#[test]
fn soups_on_grids_follow_the_oracle() {
    let wrap = |at: i64| (at + 10).rem_euclid(20) - 10;
    compare("LifeHistory:T20,20", [&[3], &[2, 3]], |x, y| Some((wrap(x), wrap(y))));
    compare("LifeHistory:P20,20", [&[3], &[2, 3]], |x, y| {
        Some((x, y)).filter(|&cell| cell == (wrap(x), wrap(y)))
    });
}

#[test]
fn a_far_glider_saves_its_whole_trail() {
    let mut glider = oracle::load("x = 3, y = 3, rule = LifeHistory\n.E$2.E$3E!", Settings::new());
    glider.advance(1 << 50).unwrap();
    let history = glider.pattern().history().unwrap();
    assert!(history.never_died.is_empty() && history.marked.population().to_u64() == Some(5));
    assert!(history.touched.population().to_u64() > Some(1 << 48));
    let copy = oracle::load(written(&glider, Format::Macrocell), Settings::new());
    assert_eq!((copy.pattern().history(), &copy), (Some(history), &glider));
    assert!(glider.write(Vec::new(), Format::Rle).unwrap_err().to_string().contains("history"));
}

#[test]
fn counts_comparisons_and_analyses_are_about_live_cells() {
    let text = "x = 9, y = 3, rule = LifeHistory\n.E6.D$2.C$3A4.B!";
    let marked = oracle::load(text, Settings::new());
    let plain: Universe = crate::common::GLIDER.parse().unwrap();
    assert_eq!((&marked, marked.digest()), (&plain, plain.digest()));
    assert_eq!(marked.bounding_box(), plain.bounding_box());
    assert_eq!(marked.diff(&plain).unwrap(), quadlife::Diff::Same);
    assert_eq!(marked.analyze().to_string(), plain.analyze().to_string());
}
