//! `analyze`, against known patterns and against a naive search.

use crate::common;
use std::collections::HashMap;

use crate::common::{Cells, naive, pattern, soup, universe_of};
use num_traits::ToPrimitive;
use proptest::prelude::*;
use quadlife::{Analysis, BigInt, BigUint, CancelHandle, Kind, Settings, StopReason, Universe};

fn parsed(text: &str) -> Universe {
    text.parse().unwrap()
}

fn under(rule: &str, mut universe: Universe) -> Universe {
    universe.set_rule(rule.parse().unwrap()).unwrap();
    universe
}

fn census(analysis: &Analysis) -> String {
    let entries = analysis.census.iter().flatten();
    let entries = entries.map(|it| format!("{} {}", it.count, it.name.unwrap_or(&it.apgcode)));
    entries.collect::<Vec<_>>().join(", ")
}

fn with(mut universe: Universe, other: &str, x: i64, y: i64) -> Universe {
    parsed(other).live_cells().for_each(|cell| _ = universe.set_alive(cell.0 + x, cell.1 + y));
    universe
}

#[test]
fn the_bundled_patterns() {
    for (name, sentence) in [
        ("block", "still life"),
        ("pulsar", "oscillator, period 3"),
        ("pentadecathlon", "oscillator, period 15"),
        ("copperhead", "spaceship, period 10, moves (0,-1), c/10 orthogonal"),
        ("diehard", "dies at generation 130"),
        ("r-pentomino", "stabilizes at generation 1103 with 116 cells"),
        ("acorn", "stabilizes at generation 5206 with 633 cells"),
        ("rabbits", "stabilizes at generation 17331 with 1744 cells"),
        ("switch-engine", "stabilizes at generation 3911 with 842 cells"),
        ("gosper-gun", "grows linearly, period 30, 5 cells a period"),
        (
            "block-layer",
            "grows linearly, period 288, 32 cells a period, moves (-24,-24), c/12 diagonal",
        ),
        ("max", "grows like generation^2.00"),
    ] {
        let universe = pattern(name);
        let analysis = universe.analyze();
        assert_eq!(analysis.to_string().split(" (observed").next(), Some(sentence), "{name}");
        assert_eq!(analysis.proved, analysis.kind != Kind::Grows, "{name}");
        assert_eq!((universe.generation().to_u64(), universe), (Some(0), pattern(name)));
    }
    assert_eq!(pattern("simkin-gun").analyze().period, Some(120u8.into()));
    assert_eq!(Universe::new().analyze().to_string(), "dies at generation 0");
}

#[test]
fn the_census_of_the_classic_methuselahs() {
    assert_eq!(
        census(&pattern("r-pentomino").analyze()),
        "8 block, 6 glider, 4 blinker, 4 beehive, 1 boat, 1 ship, 1 loaf"
    );
    assert_eq!(
        census(&pattern("acorn").analyze()),
        "41 blinker, 34 block, 30 beehive, 13 glider, 8 boat, 5 loaf, 3 ship, 2 barge, 2 pond, 1 mango"
    );
}

#[test]
fn neighbours_are_one_object_only_if_they_touch_or_need_each_other() {
    for (cells, expected) in [
        ("2ob2o$2ob2o!", "2 block"),
        ("3o$bo!", "4 blinker"),
        ("2o$2o2$4o$o2bo!", "1 xs10_32qr"),
        ("2o$obo$b2o$3b2o$3bobo$4b2o!", "1 ship-tie"),
    ] {
        assert_eq!(census(&parsed(cells).analyze()), expected);
    }
}

#[test]
fn a_glider_and_its_reflectors_are_one_object_in_every_phase() {
    let relay = "42bo4bo$40b2ob4ob2o$42bo4bo14$16b2o$17b2o$16bo$2bo4bo$2ob4ob2o$2bo4bo!";
    for rule in ["B3/S23", "B3/S23:T200,200"] {
        let mut universe = under(rule, parsed(relay));
        for _ in 0..9 {
            let analysis = universe.analyze();
            assert_eq!(census(&analysis), format!("1 {}", analysis.apgcode.as_ref().unwrap()));
            universe.advance(11).unwrap();
        }
    }
    let passing = under("B3/S23:T30,30", with(parsed(common::GLIDER), "2o$2o!", 0, -15));
    assert_eq!(census(&{ passing }.analyze()), "1 glider, 1 block");
}

#[test]
fn a_glider_on_course_for_something_has_not_settled() {
    let far = 1_000_000_000;
    let universe = with(pattern("glider"), "2o$2o!", far, far);
    assert_eq!(universe.analyze_within(&1_000_000u32.into()).kind, Kind::Unknown);
    assert!(universe.analyze().lifespan.unwrap() > BigUint::from(3_999_999_900u32));
    let passing = with(pattern("glider"), "2o$2o!", far + 40, far).analyze();
    assert_eq!(passing.to_string(), "stabilizes at generation 0 with 9 cells");
}

#[test]
fn ships_are_checked_against_all_that_move_otherwise() {
    let fleet = || (0..40).fold(Universe::new(), |all, at| with(all, common::GLIDER, 8 * at, 0));
    let clear = with(fleet(), "2o$2o!", 0, -100).analyze();
    assert_eq!(
        (clear.lifespan.clone(), census(&clear)),
        (Some(0u8.into()), "40 glider, 1 block".into())
    );
    for (obstacle, x, y) in
        [("2o$2o!", 100_160, 100_000), ("3o$o$bo!", 100_160, 100_000), ("bo$o$3o!", 100_160, 0)]
    {
        let analysis = with(fleet(), obstacle, x, y).analyze_within(&10_000u32.into());
        assert_eq!(analysis.kind, Kind::Unknown, "{obstacle}");
    }
}

#[test]
fn a_gun_whose_gliders_are_eaten_far_away_does_not_grow() {
    let gun = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$\
               10bo5bo7bo$11bo3bo$12b2o!";
    let eater = "2o$obo$2bo$2b2o!";
    let eats = |x: &i64| {
        with(parsed(gun), eater, *x, 20).analyze_within(&400u32.into()).period == Some(30u8.into())
    };
    let x = (30..40).find(eats).expect("a place on the gliders' lane");
    let analysis = with(parsed(gun), eater, x + 100_000, 100_020).analyze();
    assert_eq!((analysis.kind, analysis.period), (Kind::Stabilizes, Some(30u8.into())));
}

#[test]
fn place_and_generation_make_no_difference() {
    for cells in [common::GLIDER, "b2o$2o$bo!", "3o$bo!"] {
        for place in ["2305843009213693900,0", "-7,-1000000000000000000000000"] {
            let text =
                format!("#CXRLE Pos={place} Gen=100000000000000000001\nx = 0, y = 0\n{cells}");
            let far = parsed(&text);
            let limit = 10_000u32.into();
            assert_eq!(far.analyze_within(&limit), parsed(cells).analyze_within(&limit));
            assert_eq!(far, parsed(&text));
        }
    }
}

#[test]
fn other_rules_and_grids() {
    for (rule, cells, sentence) in [
        ("B3/S23:T8,12", common::GLIDER, "oscillator, period 96"),
        ("B3/S23:T0,8", common::GLIDER, "spaceship, period 32, moves (8,0), c/4 orthogonal"),
        ("B3/S23:P20,20", common::GLIDER, "stabilizes at generation 31 with 4 cells, period 1"),
        ("B2/S", "o2bo$b2o!", "spaceship, period 1, moves (0,1), c orthogonal"),
        ("B0123478/S01234678", "b2o$2o$bo!", "stabilizes at generation 1103 with 116 cells"),
        ("B0/S", "", "dies at generation 0"),
    ] {
        let universe = if cells.is_empty() { Universe::new() } else { parsed(cells) };
        assert_eq!(under(rule, universe).analyze().to_string(), sentence, "{rule}");
    }
    let mut across_the_edge = under("B3/S23:T10,10", Universe::new());
    [(-5, 0), (-5, 1), (4, 0), (4, 1)]
        .into_iter()
        .for_each(|(x, y)| _ = across_the_edge.set_alive(x, y));
    assert_eq!(census(&across_the_edge.analyze()), "1 block");
}

#[test]
fn a_claimed_period_is_checked_and_reduced() {
    let glider = pattern("glider");
    let analysis = glider.check_period(&BigUint::from(10u8).pow(30)).unwrap().unwrap();
    assert_eq!(analysis.to_string(), "spaceship, period 4, moves (1,1), c/4 diagonal");
    assert_eq!(glider.check_period(&6u8.into()).unwrap(), None);
    assert!(glider.check_period(&BigUint::ZERO).is_err());
    assert_eq!(parsed("2o$o!").check_period(&1u8.into()).unwrap(), None);
}

#[test]
fn a_limit_is_kept_and_what_lies_within_it_is_found() {
    for (name, limit, kind) in [
        ("pentadecathlon", 14u32, Kind::Unknown),
        ("pentadecathlon", 15, Kind::Oscillator),
        ("diehard", 129, Kind::Unknown),
        ("diehard", 130, Kind::Dies),
        ("r-pentomino", 1200, Kind::Stabilizes),
        ("switch-engine", 1000, Kind::Unknown),
        ("gosper-gun", 1000, Kind::Grows),
        ("block", 0, Kind::Unknown),
    ] {
        let analysis = pattern(name).analyze_within(&limit.into());
        assert_eq!(analysis.kind, kind, "{name} within {limit}");
        assert!(analysis.searched_to <= limit.into(), "{name}: {analysis:?}");
    }
}

#[test]
fn a_cancelled_analysis_says_how_far_it_got() {
    let (mut universe, handle) = (pattern("acorn"), CancelHandle::new());
    universe.set_settings(Settings::new().cancel_with(handle.clone()).on_progress(
        move |progress| {
            if progress.generation() > 1000u32.into() {
                handle.cancel();
            }
        },
    ));
    let analysis = universe.analyze();
    assert_eq!(
        (analysis.kind, analysis.interruption),
        (Kind::Unknown, Some(StopReason::Cancelled))
    );
    assert!(analysis.searched_to > 1000u32.into());
    assert_eq!(universe, pattern("acorn"));
}

/// Each generation's cells up to `last`.
fn history(cells: &Cells, last: usize) -> Vec<Cells> {
    std::iter::successors(Some(cells.clone()), |it| Some(naive::step(it))).take(last + 1).collect()
}

/// The first generation whose shape comes back, the period, and the displacement.
fn naive_cycle(history: &[Cells]) -> Option<(usize, usize, [i128; 2])> {
    let mut seen = HashMap::new();
    history.iter().enumerate().find_map(|(now, cells)| {
        let [x, y, ..] = naive::bounding_box(cells).unwrap_or_default();
        let (then, left, top) = seen.insert(naive::moved(cells, -x, -y), (now, x, y))?;
        Some((then, now - then, [x - left, y - top]))
    })
}

/// Whether each cell, 12 and 120 generations on, has either stayed or moved as a glider does.
fn is_ash_and_gliders(now: &Cells, later: &Cells, much_later: &Cells) -> bool {
    let ways = [(0, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)];
    let has = |cells: &Cells, (x, y): (i128, i128), (dx, dy): (i128, i128), times: i128| {
        cells.contains(&(x + dx * times, y + dy * times))
    };
    now.len() == later.len()
        && now.iter().all(|&cell| {
            ways.iter().any(|&way| has(later, cell, way, 3) && has(much_later, cell, way, 30))
        })
}

proptest! {
    #![proptest_config(common::seeded(160))]

    #[test]
    fn small_soups_agree_with_a_naive_search(cells in soup(7)) {
        const LAST: usize = 420;
        let analysis = universe_of(&cells).analyze();
        let history = history(&cells, LAST);
        let lifespan = analysis.lifespan.as_ref().map_or(0, |it| usize::try_from(it).unwrap());
        match naive_cycle(&history) {
            Some((first, period, moved)) => {
                let kind = match (first, period, moved) {
                    _ if history[first].is_empty() => Kind::Dies,
                    (0, 1, [0, 0]) => Kind::StillLife,
                    (0, _, [0, 0]) => Kind::Oscillator,
                    (0, ..) => Kind::Spaceship,
                    _ => Kind::Stabilizes,
                };
                prop_assert_eq!((analysis.kind, lifespan), (kind, first));
                if kind != Kind::Dies {
                    prop_assert_eq!(analysis.period, Some(period.into()));
                    prop_assert_eq!(analysis.displacement, Some(moved.map(BigInt::from).into()));
                }
            }
            None if analysis.kind == Kind::Stabilizes && lifespan < LAST - 120 => {
                let settled = |at: usize| is_ash_and_gliders(&history[at], &history[at + 12], &history[at + 120]);
                prop_assert!((lifespan..LAST - 120).all(settled));
                prop_assert!(lifespan == 0 || !settled(lifespan - 1));
                prop_assert_eq!(analysis.final_population, Some(history[lifespan].len().into()));
            }
            None => prop_assert!(matches!(analysis.kind, Kind::Stabilizes | Kind::Grows)),
        }
    }

    /// Whatever the rule, a verdict on a small torus can be had by stepping until a repeat.
    #[test]
    fn any_rule_on_a_small_torus(births in "[0-8]{1,3}", survivals in "[0-8]{0,4}", cells in soup(4)) {
        let mut universe = under(&format!("B{births}/S{survivals}:T4,4"), universe_of(&naive::moved(&cells, -2, -2)));
        let analysis = universe.analyze();
        let flashes = births.contains('0') && !survivals.contains('8');
        let mut seen = HashMap::new();
        let (first, now) = (0u64..).find_map(|now| {
            let then = seen.insert((common::cells_of(&universe), flashes && now % 2 == 1), now);
            universe.step().unwrap();
            then.map(|then| (then, now))
        }).unwrap();
        prop_assert_eq!(analysis.lifespan.unwrap_or_default(), first.into());
        prop_assert_eq!(analysis.period, (universe.bounding_box()).map(|_| (now - first).into()));
    }
}
