//! Envelopes and `advance_until`, under any rule and on any grid.

use std::sync::{Arc, Mutex};

use proptest::prelude::*;
use quadlife::{BigUint, Condition, Pattern, Rect, Settings, Universe, parse_number};

use super::model::{Grid, Shape, Table, UNBOUNDED, grid, step, table};
use crate::common::{self, Cells, GLIDER, assert_holds, cells_of, naive, soup, universe_of};

fn start(table: &Table, grid: Grid, cells: &Cells) -> Universe {
    let mut universe = universe_of(cells);
    universe.set_rule((table.map() + &grid.suffix()).parse().unwrap()).unwrap();
    universe
}

/// Each generation from a universe's first, by the naive stepper.
fn future(table: &Table, grid: Grid, universe: &Universe, generations: u64) -> Vec<Cells> {
    let mut all = vec![cells_of(universe)];
    (0..generations).for_each(|at| all.push(step(table, grid, &all[at as usize], at)));
    all
}

fn any_table() -> impl Strategy<Value = Table> {
    prop_oneof![Just(Table::life()), table()]
}

fn any_grid() -> impl Strategy<Value = Grid> {
    prop_oneof![1 => Just(UNBOUNDED), 2 => grid(40)]
}

fn glider_at(x: i128, y: i128) -> Cells {
    naive::moved(&cells_of(&GLIDER.parse().unwrap()), x, y)
}

fn big(text: &str) -> BigUint {
    parse_number(text).unwrap()
}

/// The envelope by plain single steps, which take no shortcut.
fn by_steps(pattern: &Pattern, generations: u64) -> Pattern {
    let (mut now, mut all) = (pattern.clone(), pattern.clone());
    for _ in 0..generations {
        now = now.step().unwrap();
        all = &all | &now;
    }
    all
}

proptest! {
    #![proptest_config(common::seeded(128))]

    #[test]
    fn the_envelope_is_every_cell_that_lived(
        table in any_table(),
        grid in any_grid(),
        cells in soup(16),
        (x, y) in (-22..4i128, -22..4i128),
        steps in prop::collection::vec(prop_oneof![0..4u64, 1..40u64], 1..4),
    ) {
        let mut universe = start(&table, grid, &naive::moved(&cells, x, y));
        let future = future(&table, grid, &universe, steps.iter().sum());
        universe.start_envelope();
        steps.iter().for_each(|&generations| universe.advance(generations).unwrap());
        assert_holds(&universe, future.last().unwrap());
        assert_holds(&universe.take_envelope().unwrap(), &future.into_iter().flatten().collect());
    }

    #[test]
    fn a_run_stops_at_the_first_generation_that_meets_the_condition(
        table in any_table(),
        grid in any_grid(),
        cells in soup(8),
        (x, y, width, height) in (-16..16i128, -16..16i128, 1..6u8, 1..6u8),
        count in 0..60usize,
        bound in 0..50u64,
    ) {
        let first = start(&table, grid, &naive::moved(&cells, -4, -4));
        let future = future(&table, grid, &first, bound);
        let is_inside = |cell: &(i128, i128)| {
            (0..width.into()).contains(&(cell.0 - x)) && (0..height.into()).contains(&(cell.1 - y))
        };
        let area = Rect::new(x, y, width, height);
        for (condition, answer) in [
            (Condition::LiveIn(area), future.iter().position(|it| it.iter().any(is_inside))),
            (Condition::PopulationAbove(count.into()), future.iter().position(|it| it.len() > count)),
            (Condition::PopulationBelow(count.into()), future.iter().position(|it| it.len() < count)),
        ] {
            let (mut universe, end) = (first.clone(), answer.unwrap_or(bound as usize));
            universe.set_settings(Settings::new().on_progress(move |progress| {
                assert!(progress.generation() <= end.into());
            }));
            prop_assert_eq!(universe.advance_until(&condition, &bound.into()).unwrap(), answer.is_some());
            prop_assert_eq!(universe.generation(), end.into());
            assert_holds(&universe, &future[end]);
        }
    }
}

proptest! {
    #![proptest_config(common::seeded(16))]

    #[test]
    fn skipped_laps_count(grid in grid(90), goal in 200..900u64) {
        prop_assume!([grid.width, grid.height].iter().all(|side| !(1..6).contains(side)));
        let glider = Pattern::from(start(&Table::life(), grid, &glider_at(-2, -1)));
        prop_assert_eq!(glider.envelope(&goal.into()).unwrap(), by_steps(&glider, goal));
    }

    #[test]
    fn leaps_past_a_quiet_rim_count(ash in soup(4), x in -300..300i128, goal in 600..1200u64) {
        let grid = Grid { shape: Shape::Plane, width: 1200, height: 1200 };
        let blinker = [(500, 598), (501, 598), (502, 598)].into();
        let cells = [naive::moved(&ash, x, 595), blinker, glider_at(x - 200, 0)];
        let first = Pattern::from(start(&Table::life(), grid, &cells.into_iter().flatten().collect()));
        prop_assert_eq!(first.envelope(&goal.into()).unwrap(), by_steps(&first, goal));
    }
}

#[test]
fn a_glider_leaves_a_trail_of_any_length() {
    let glider: Pattern = GLIDER.parse().unwrap();
    let [short, longer] = [40, 44].map(|it| by_steps(&glider, it).population());
    for laps in [big("10^100"), big("2^3000")] {
        let trail = glider.envelope(&(&laps * 4u8 + 40u8)).unwrap();
        assert_eq!(trail.population(), &short + laps * (&longer - &short));
    }
}

#[test]
fn a_passing_glider_is_caught_from_afar_on_any_grid() {
    let cases = [
        ("", "1e12"),
        ("", "10^60"),
        (":T2000000000,1999999999", "1e8"),
        (":P2000000000,2000000000", "1e8"),
    ];
    for (grid, distance) in cases {
        let block = [(0, -999_999_999), (1, -999_999_999), (0, -999_999_998), (1, -999_999_998)];
        let mut universe = universe_of(&glider_at(0, 0).into_iter().chain(block).collect());
        universe.set_rule(format!("B3/S23{grid}").parse().unwrap()).unwrap();
        let one_cell = format!("live-in={distance},{distance},1,1").parse().unwrap();
        assert!(universe.advance_until(&one_cell, &big("10^100")).unwrap());
        let near = (0..).find(|&at| naive::advance(&glider_at(0, 0), at).contains(&(10, 10)));
        assert_eq!(universe.generation(), (big(distance) - 10u8) * 4u8 + near.unwrap());
    }
}

#[test]
fn a_spaceship_is_caught_far_along_a_narrow_strip() {
    let generations = ["B3/S23", "B3/S23:P0,20"].map(|rule| {
        let ship = Pattern::from(common::pattern("lwss")).with_rule(rule.parse().unwrap()).unwrap();
        let ways = ["live-in=1e20,-9,1,18", "live-in=-1e20,-9,1,18"];
        ways.map(|way| ship.advance_until(&way.parse().unwrap(), &big("1e30")).unwrap())
            .map(|caught| caught.map(|it| it.generation()))
    });
    assert_eq!(generations[0], generations[1]);
    assert_eq!(generations[0].iter().flatten().count(), 1);
}

#[test]
fn a_huge_bound_is_not_computed_when_chaos_gets_there_early() {
    let mut seeds: Universe = "x = 4, y = 3, rule = B2/S\n2o$3bo$obo!".parse().unwrap();
    let wall = "live-in=-1000,-100,2000,1".parse().unwrap();
    assert!(seeds.advance_until(&wall, &big("10^100")).unwrap());
    assert_eq!(seeds.generation(), 100u64.into());
}

#[test]
fn a_population_that_repeats_is_not_followed_to_the_bound() {
    for text in [GLIDER, "3o!", "o!"] {
        let mut universe: Universe = text.parse().unwrap();
        assert!(!universe.advance_until(&"population>5".parse().unwrap(), &big("1e30")).unwrap());
        assert_eq!(universe.generation(), big("1e30"));
    }
}

#[test]
fn a_tiny_memory_cap_changes_no_envelope() {
    let mut acorn = common::pattern("acorn");
    let expected = by_steps(acorn.clone().pattern(), 1500);
    acorn.set_settings(Settings::new().memory_cap(300 << 10).method(quadlife::Method::Boxes));
    acorn.start_envelope();
    acorn.advance(1500).unwrap();
    assert!(acorn.stats().collections > 2);
    assert_eq!(acorn.take_envelope(), Some(expected));
}

#[test]
fn a_checkpoint_of_a_search_is_an_ordinary_pattern() {
    let kept = Arc::new(Mutex::new(None));
    let (mut glider, sink) = (GLIDER.parse::<Universe>().unwrap(), kept.clone());
    glider.set_settings(Settings::new().on_progress(move |progress| {
        sink.lock().unwrap().get_or_insert_with(|| progress.checkpoint().cloned());
    }));
    assert!(glider.advance_until(&"live-in=9,9,5,5".parse().unwrap(), &big("99")).unwrap());
    let early = kept.lock().unwrap().clone().flatten().unwrap();
    assert_eq!(early.advance_to(&big("99")).unwrap().generation(), big("99"));
}

#[test]
fn clones_and_snapshots_carry_a_recording_along() {
    let mut glider: Universe = GLIDER.parse().unwrap();
    let expected = by_steps(glider.pattern(), 40);
    glider.start_envelope();
    glider.advance(40).unwrap();
    let (mut clone, snapshot) = (glider.clone(), glider.snapshot());
    glider.advance(40).unwrap();
    glider.restore(&snapshot).unwrap();
    assert_eq!(clone.take_envelope().as_ref(), Some(&expected));
    assert_eq!(glider.take_envelope(), Some(expected));
    assert_eq!(glider.take_envelope(), None);
}
