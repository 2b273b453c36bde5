//! Edits and comparisons keep and heed the states.

use quadlife::{Diff, Orientation, Rect};

use super::*;
use crate::common::seeded;

fn wire(cells: &str) -> Pattern {
    format!("x = 0, y = 0, rule = WireWorld\n{cells}!").parse().unwrap()
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn edits_follow_the_cells(a in soup(1..=255u8), b in soup(1..=255u8)) {
        let rule = "/2/256".parse().unwrap();
        let [ours, theirs] = [&a, &b].map(|it| pattern_of(&rule, it, Settings::new()));
        let only = |cells: &States, keeps: &dyn Fn(&(i64, i64)) -> bool| States::from_iter(cells.clone().into_iter().filter(|it| keeps(&it.0)));
        let [a_alone, b_alone] = [only(&a, &|it| !b.contains_key(it)), only(&b, &|it| !a.contains_key(it))];
        prop_assert_eq!(states_of(&(&ours | &theirs)), States::from_iter(a.clone().into_iter().chain(b.clone())));
        prop_assert_eq!(states_of(&(&ours & &theirs)), only(&a, &|it| b.contains_key(it)));
        prop_assert_eq!(&states_of(&(&ours - &theirs)), &a_alone);
        prop_assert_eq!(states_of(&(&ours ^ &theirs)), States::from_iter(a_alone.into_iter().chain(b_alone)));
        prop_assert_eq!(states_of(&ours.crop(&Rect::new(0, -9, 9u8, 20u8)).unwrap()), only(&a, &|it| it.0 >= 0));
        let turned = ours.orient(Orientation::RotateCw).unwrap().translate(1 << 20, 3).unwrap();
        prop_assert_eq!(states_of(&turned), a.iter().map(|(&(x, y), &state)| (((1 << 20) - y, x + 3), state)).collect());
    }

    #[test]
    fn cells_that_wrap_onto_others_keep_a_state_of_one(cells in soup(1..=28u8)) {
        let start = pattern_of(&"JvN29:T14,3".parse().unwrap(), &cells, Settings::new());
        let (before, after) = (states_of(&start), states_of(&start.orient(Orientation::Transpose).unwrap()));
        let lands_on = |(x, y): (i64, i64)| (y, (x + 1).rem_euclid(3) - 1);
        prop_assert!(after.iter().all(|(&cell, state)| before.iter().any(|it| lands_on(*it.0) == cell && it.1 == state)));
        prop_assert!(before.keys().all(|&cell| after.contains_key(&lands_on(cell))));
    }
}

#[test]
fn comparisons_heed_states_but_not_marks() {
    assert_ne!(wire("ABC"), wire("BAC"));
    let Diff::Different { only_in_a, only_in_b, bounding_box, .. } =
        wire("ABC").diff(&wire("CB.A")).unwrap()
    else {
        panic!()
    };
    assert_eq!(
        (only_in_a, only_in_b, bounding_box),
        (2u8.into(), 2u8.into(), Rect::new(0, 0, 4u8, 1u8))
    );
    assert!(matches!(wire("ABC").diff(&wire(".ABC")).unwrap(), Diff::Moved { .. }));
    assert!(matches!(wire("ABC").diff(&wire(".BAC")).unwrap(), Diff::Different { .. }));
    let marked = |cells: &str| {
        format!("x = 0, y = 0, rule = LifeSuper\n{cells}!").parse::<Pattern>().unwrap()
    };
    assert_eq!(marked("A.F").diff(&marked("GBFD")).unwrap(), Diff::Same);
    assert_eq!(marked("A.F"), marked("GBFD"));
    assert_ne!(marked("A.F"), marked("A"));
}

#[test]
fn a_change_of_rule_keeps_the_states_or_says_why_not() {
    let under = |rule: &str| {
        wire("ABC")
            .with_rule(rule.parse().unwrap())
            .map(|it| Vec::from_iter(states_of(&it).into_values()))
    };
    assert_eq!(
        [under("JvN29").unwrap(), under("LifeHistory").unwrap(), under("Life").unwrap()],
        [[1, 2, 3], [1, 2, 3], [1; 3]]
    );
    assert!(under("/2/3").unwrap_err().to_string().contains("state 3"));
    assert!(wire("A").with_state(0, 0, 4).is_err());
}

#[test]
fn calls_on_shapes_keep_the_states_or_refuse() {
    let wires: Pattern = "x = 7, y = 1, rule = WireWorld\nBA2C.BC!".parse().unwrap();
    let parts = Vec::from_iter(wires.components().map(Result::unwrap));
    assert_eq!(states_of(&(&parts[0] | &parts[1])), states_of(&wires));
    let steps = wires.engine().parse("3A!").unwrap();
    let seed = wires.engine().parse("A!").unwrap();
    assert_eq!(
        states_of(&wires.connected_to(&seed, &steps).unwrap()).into_values().sum::<u8>(),
        12 + 2
    );
    for refused in [wires.convolve(&seed), wires.convolve_xor(&seed), wires.matches(&seed, &steps)]
    {
        assert!(refused.unwrap_err().to_string().contains("two states"));
    }
}
