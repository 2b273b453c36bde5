use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::select;
use quadlife::{BigUint, CancelHandle, Error, Orientation, Pattern, Placement, Settings};

use super::{OBJECTS, cells_of, far, form, naive_matches, parsed, pattern_of, rim, scattered};
use crate::common::{self, Cells, naive, soup};

/// For the cells of each copy, the first way that fits, and the move from the object's own place.
fn naive_copies(cells: &Cells, object: &Cells) -> BTreeMap<Cells, (Placement, (i128, i128))> {
    let mut copies = BTreeMap::new();
    for (phase, orientation) in (0..15).flat_map(|phase| Orientation::ALL.map(|it| (phase, it))) {
        let form = form(object, &Placement::new(0, 0, orientation, phase));
        for (dx, dy) in naive_matches(cells, &form, &rim(&form)) {
            let copy = naive::moved(&form, dx, dy);
            let [x, y, ..] = naive::bounding_box(&copy).unwrap();
            copies.entry(copy).or_insert((Placement::new(x, y, orientation, phase), (dx, dy)));
        }
    }
    copies
}

fn placements(pattern: &Pattern, object: &Pattern) -> Vec<Placement> {
    pattern.find(object).unwrap().placements().collect::<Result<_, _>>().unwrap()
}

proptest! {
    #![proptest_config(common::seeded(48))]

    #[test]
    fn each_copy_is_found_once(cells in scattered(), object in select(&OBJECTS)) {
        let (pattern, object) = (pattern_of(&cells), parsed(object));
        let expected = naive_copies(&cells, &cells_of(&object));
        let found = placements(&pattern, &object);
        prop_assert_eq!(pattern.find(&object).unwrap().count(), expected.len().into());
        prop_assert_eq!(found.len(), expected.len());
        for placement in &found {
            prop_assert_eq!(placement, &expected[&cells_of(&placement.apply(&object).unwrap())].0);
        }
        let mut distant = placements(&pattern.translate(far(), -far()).unwrap(), &object);
        distant.iter_mut().for_each(|it| (it.x, it.y) = (&it.x - far(), &it.y + far()));
        prop_assert_eq!(distant, found);
    }

    #[test]
    fn each_copy_is_replaced(cells in scattered(), old in select(&OBJECTS), new in soup(6), (x, y) in (-9..9i128, -9..9i128)) {
        let (old, new) = (naive::moved(&cells_of(&parsed(old)), x, y), naive::moved(&new, y, x));
        let copies = naive_copies(&cells, &old);
        let mut expected: Cells = cells.iter().copied().filter(|cell| !copies.keys().any(|it| it.contains(cell))).collect();
        for (placement, (dx, dy)) in copies.values() {
            expected.extend(naive::moved(&form(&new, placement), *dx, *dy));
        }
        let replaced = pattern_of(&cells).replace(&pattern_of(&old), &pattern_of(&new)).unwrap();
        prop_assert_eq!(cells_of(&replaced), expected);
    }
}

#[test]
fn a_block_that_touches_other_cells_is_not_a_block() {
    assert_eq!(placements(&parsed("2o$2o$2b2o$2b2o4$2ob2o$2ob2o!"), &parsed("xs4_33")).len(), 2);
}

#[test]
fn the_cost_follows_the_nodes() {
    let periods = BigUint::from(10u8).pow(29);
    let gun = Pattern::from(common::pattern("gosper-gun")).advance_big(&(&periods * 30u8)).unwrap();
    let gliders = gun.find(&parsed(common::GLIDER)).unwrap();
    assert_eq!(gliders.count(), periods);
    assert_eq!(gliders.placements().take(9).filter(Result::is_ok).count(), 9);

    let blocks = parsed(&common::field_of_blocks(40));
    let tubs = blocks.replace(&parsed("xs4_33"), &parsed("xs6_696")).unwrap();
    assert_eq!(tubs.population() * 2u8, blocks.population() * 3u8);
}

#[test]
fn only_the_rule_s_own_symmetries_make_copies() {
    let hexagonal = parsed("x = 0, y = 0, rule = B/S01H\no4bo$bo2bo!");
    let diagonal = hexagonal.engine().parse("o$bo!").unwrap();
    assert_eq!(placements(&hexagonal, &diagonal).len(), 1);
}

#[test]
fn cells_that_would_fall_off_the_grid_are_counted() {
    let mut board = quadlife::Universe::from(parsed("x = 2, y = 2, rule = B3/S23:P6,6\n2o$2o!"));
    let (old, new) = (parsed("2o$2o!"), parsed("9o!"));
    assert_eq!(board.replace(&old, &new).unwrap(), (1u8.into(), 5u8.into()));
    assert_eq!(board.population(), 4u64.into());
}

#[test]
fn a_search_can_be_cancelled() {
    let (mut universe, handle) = (common::pattern("gosper-gun"), CancelHandle::new());
    universe.set_settings(Settings::new().cancel_with(handle.clone()));
    handle.cancel();
    assert!(matches!(universe.pattern().find(&parsed("xs4_33")), Err(Error::Cancelled { .. })));
    assert!(matches!(universe.pattern().objects().last(), Some(Err(Error::Cancelled { .. }))));
}
