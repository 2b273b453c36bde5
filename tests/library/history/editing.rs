//! Edits carry the states along.

use quadlife::{Engine, Orientation, Pattern, Rect, Transform};

use super::*;

fn start() -> (States, Universe) {
    let states = soup(7, 40, (-22, -15));
    let universe = universe(&states, "LifeHistory");
    (states, universe)
}

fn moved(states: &States, to: impl Fn(i64, i64) -> Option<(i64, i64)>) -> States {
    states.iter().filter_map(|(&(x, y), &state)| Some((to(x, y)?, state))).collect()
}

/// The states once the live cells are those of `pattern`.
fn with_live(states: &States, pattern: &Pattern) -> States {
    let cells = states.keys().copied().chain(pattern.live_cells());
    let state = |(x, y)| oracle::set(*states.get(&(x, y)).unwrap_or(&0), pattern.is_alive(x, y));
    cells.map(|cell| (cell, state(cell))).collect()
}

#[test]
fn moves_turns_and_cuts_take_every_state() {
    let (states, mut universe) = start();
    let (pattern, rect) = (universe.pattern().clone(), Rect::new(-5, -5, 10u8, 10u8));
    let inside = |x, y| (-5..5).contains(&x) && (-5..5).contains(&y);
    let (cut, rest) = [true, false]
        .map(|it| moved(&states, |x, y| (inside(x, y) == it).then_some((x, y))))
        .into();
    let far = pattern.translate(1i64 << 40, -3).unwrap();
    assert_eq!(states_of(&far), moved(&states, |x, y| Some((x + (1 << 40), y - 3))));
    assert_eq!(states_of(&pattern.crop(&rect).unwrap()), cut);
    assert_eq!(states_of(&pattern.clear_rect(&rect).unwrap()), rest);
    assert_eq!(states_of(&pattern.with_rule("B2/S:T10,10".parse().unwrap()).unwrap()), cut);

    universe.set_rule("B3/S23:P10,10".parse().unwrap()).unwrap();
    assert_eq!(states_of(universe.pattern()), cut);
    Transform::new().orient(Orientation::RotateCw).translate(1, 0).apply(&mut universe).unwrap();
    let turned = moved(&cut, |x, y| inside(1 - y, x).then_some((1 - y, x)));
    assert_eq!(states_of(universe.pattern()), turned);
}

#[test]
fn setting_cells_changes_states_as_births_and_deaths_do() {
    let (states, universe) = start();
    let (pattern, rect) = (universe.pattern(), Rect::new(0, 0, 30u8, 30u8));
    let other = Engine::default().empty().fill_random(&rect, 0.5, 1).unwrap();
    let (plain, cells) = (pattern.without_history(), Vec::from_iter(other.live_cells()));
    let edits: [&dyn Fn(&Pattern) -> Pattern; 8] = [
        &|it| it | &other,
        &|it| it & &other,
        &|it| it - &other,
        &|it| it ^ &other,
        &|it| it.fill_random(&rect, 0.3, 2).unwrap(),
        &|it| it.with_all_alive(cells.iter().copied()),
        &|it| cells.iter().fold(it.clone(), |it, &(x, y)| it.with_cell(x, y, true)),
        &|it| cells.iter().fold(it.clone(), |it, &(x, y)| it.with_cell(x, y, false)),
    ];
    for (index, edit) in edits.iter().enumerate() {
        assert_eq!(states_of(&edit(pattern)), with_live(&states, &edit(&plain)), "edit {index}");
    }
}

#[test]
fn a_union_has_the_marks_of_both() {
    let load = |cells| {
        oracle::load(format!("x = 0, y = 0, rule = LifeHistory\n{cells}!"), Settings::new())
    };
    let mut left = load(".ABCDE$.ABCDE$.ABCDE");
    left.union_with(&load("6B$6D$6E")).unwrap();
    assert!(written(&left, Format::Rle).ends_with("\nBABCDE$DCDCDE$6E!\n"));
    let mut plain: Universe = "2o!".parse().unwrap();
    plain.union_with(&load(".DB")).unwrap();
    assert!(written(&plain, Format::Rle).ends_with("\nACB!\n"));
}

#[test]
fn copies_and_snapshots_are_whole() {
    let (states, mut universe) = start();
    let engine = Engine::default();
    let _other_nodes = engine.empty().fill_random(&Rect::new(0, 0, 99u8, 99u8), 0.5, 1).unwrap();
    assert_eq!(states_of(&engine.import(universe.pattern()).unwrap()), states);
    let (copy, snapshot) = (universe.clone(), universe.snapshot());
    universe.clear();
    assert_eq!(states_of(universe.pattern()), States::new());
    universe.keep_history(false);
    assert_eq!(universe.pattern().history(), None);
    universe.restore(&snapshot).unwrap();
    universe.keep_history(true);
    assert_eq!(states_of(universe.pattern()), states);
    drop(universe);
    assert_eq!(states_of(copy.pattern()), states);
}
