//! Rules with more than two states, compared with a stepper that looks at one cell at a time.

mod editing;
mod families;
mod files;
mod following;
mod tables;

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use quadlife::{Engine, Kernel, Method, Pattern, Rule, Settings};

use crate::rules::model::{self, Grid};

/// The cells that are not in state 0.
type States = BTreeMap<(i64, i64), u8>;

/// Up to 14 by 14 cells about the origin, in these states.
fn soup(states: impl Strategy<Value = u8>) -> impl Strategy<Value = States> {
    prop::collection::btree_map((-7..7i64, -7..7i64), states, 1..150)
}

fn any_grid() -> impl Strategy<Value = Grid> {
    prop_oneof![Just(model::UNBOUNDED), model::grid(70)]
}

fn states_of(pattern: &Pattern) -> States {
    let parts = pattern.cells_by_state().unwrap();
    parts.iter().flat_map(|(state, cells)| cells.live_cells().map(|cell| (cell, *state))).collect()
}

fn pattern_of(rule: &Rule, cells: &States, settings: Settings) -> Pattern {
    let empty = Engine::with_settings(rule.clone(), settings).empty();
    empty.with_states(cells.iter().map(|(&(x, y), &state)| (x, y, state))).unwrap()
}

/// `next` is given a 3x3 square in reading order.
fn naive_step(cells: &States, grid: Grid, mut next: impl FnMut([u8; 9]) -> u8) -> States {
    let around = |(x, y): (i64, i64)| {
        std::array::from_fn::<_, 9, _>(|at| (x + at as i64 % 3 - 1, y + at as i64 / 3 - 1))
    };
    let state = |(x, y): (i64, i64)| {
        let cell = grid.stand_in((x.into(), y.into()));
        cell.and_then(|(x, y)| cells.get(&(x as i64, y as i64))).copied().unwrap_or(0)
    };
    let range = |side: i128, at: fn(&(i64, i64)) -> i64| match side as i64 {
        0 => {
            cells.keys().map(at).min().unwrap_or(0) - 1..cells.keys().map(at).max().unwrap_or(0) + 2
        }
        side => -(side / 2)..side - side / 2,
    };
    let all = range(grid.width, |it| it.0)
        .flat_map(|x| range(grid.height, |it| it.1).map(move |y| (x, y)));
    let squares = all.map(|cell| (cell, around(cell).map(state))).filter(|it| it.1 != [0; 9]);
    squares.map(|(cell, square)| (cell, next(square))).filter(|it| it.1 != 0).collect()
}

/// Checks some steps, and their envelope, by each method and on each kernel. `next` is also told the generation.
fn assert_follows(
    rule: &Rule,
    grid: Grid,
    start: &States,
    steps: &[u64],
    mut next: impl FnMut([u8; 9], u64) -> u8,
) {
    let is_counted = |state: u8| match rule.to_string() {
        name if name.contains("Investigator") => state == 1,
        _ => !rule.has_history() || state % 2 == 1,
    };
    let counted = Vec::from_iter((0..=255).map(is_counted));
    let counted = |cells: &States| {
        BTreeSet::from_iter(cells.iter().filter(|it| counted[*it.1 as usize]).map(|it| *it.0))
    };
    let mut now = start.clone();
    now.retain(|&(x, y), state| *state != 0 && grid.contains((x.into(), y.into())));
    let (mut stops, mut ever, mut generation) = (Vec::new(), counted(&now), 0);
    for &step in steps {
        for _ in 0..step {
            now = naive_step(&now, grid, |square| next(square, generation));
            ever.extend(counted(&now));
            generation += 1;
        }
        stops.push(now.clone());
    }
    for (at, kernel) in Kernel::available().into_iter().enumerate() {
        for method in [Method::Boxes, Method::Tiles] {
            let settings = Settings::new().method(method).kernel(kernel).unwrap();
            let mut pattern = pattern_of(rule, start, settings);
            let envelope = pattern.envelope(&generation.into()).unwrap();
            assert_eq!(
                BTreeSet::from_iter(envelope.live_cells()),
                ever,
                "{rule} by {method} on {kernel}"
            );
            for (&step, expected) in steps.iter().zip(&stops) {
                pattern = pattern.advance(step).unwrap();
                assert_eq!(
                    pattern.population(),
                    counted(expected).len().into(),
                    "{rule} by {method} on {kernel}"
                );
                // Looking at the states makes a tree, and the next step must be right without one too.
                if at % 2 == 0 || pattern.generation() == generation.into() {
                    assert_eq!(states_of(&pattern), *expected, "{rule} by {method} on {kernel}");
                }
            }
        }
    }
}

fn steps() -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec(prop_oneof![1..3u64, 1..20u64], 1..4)
}
