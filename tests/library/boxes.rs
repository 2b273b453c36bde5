//! The boxes method gives the cells of the oracles and of hashing, and is chosen when it pays. The tests
//! that go through every kernel and method compare it with the naive stepper too.

use num_traits::ToPrimitive;
use proptest::prelude::*;
use quadlife::{BigUint, Error, Method, Rect, Settings, Universe};

use crate::common::boxes::Boxes;
use crate::common::{self, advanced, assert_holds, by, naive, soup, universe_of};

fn random(side: u32, rule: &str) -> Universe {
    let mut universe = Universe::new();
    universe.set_rule(rule.parse().unwrap()).unwrap();
    universe.fill_random(&Rect::new(-20, -30, side, side), 0.4, 1).unwrap();
    universe
}

/// R-pentominoes ever further apart, whose gliders meet the debris of the others one at a time.
fn narrow() -> Universe {
    Universe::from_iter((0..30).flat_map(|at| {
        let far = 1i64 << (at + 8);
        [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)].map(|(x, y)| (x + far + 37 * at, y + far))
    }))
}

#[test]
fn plain_boxes_match_the_naive_stepper() {
    let cells = common::cells_of(&common::pattern("r-pentomino"));
    assert_eq!(Boxes::default().advance(&cells, 157), naive::advance(&cells, 157));
}

proptest! {
    #![proptest_config(common::seeded(12))]

    #[test]
    fn huge_steps_match_plain_boxes(cells in soup(5), logs in prop::collection::vec(0..96u32, 1..4)) {
        let generations = logs.iter().fold(0u128, |sum, log| sum | 1 << log);
        let mut universe = universe_of(&cells);
        universe.set_settings(by(Method::Boxes));
        universe.advance_big(&generations.into()).unwrap();
        prop_assume!(universe.population().to_u64().is_some_and(|cells| cells < 100));
        assert_holds(&universe, &Boxes::default().advance(&cells, generations));
    }
}

#[test]
fn long_steps_match_hashing_in_any_rule() {
    for rule in
        ["B3/S23", "B36/S23:T300,200", "B3/S2-i34q:P150,150", "B1/S1", "B0123/S01234", "B2/S34H"]
    {
        let (start, steps) = (random(60, rule), [256, 333, 1, 100, 333]);
        let boxes = advanced(&start, by(Method::Boxes), &steps);
        assert_eq!(boxes.stats().methods[0], Method::Boxes);
        assert_eq!(boxes, advanced(&start, by(Method::Hash), &steps), "{rule}");
    }
}

#[test]
fn deep_trees_fit_on_a_small_stack() {
    let generations = (BigUint::from(1u8) << 5000u32) + 12_345u32;
    let run = move || {
        [Method::Boxes, Method::Hash].map(|method| {
            let mut gun = common::pattern("gosper-gun");
            gun.set_settings(by(method));
            gun.advance_big(&generations).unwrap();
            gun
        })
    };
    let [boxes, hash] =
        std::thread::Builder::new().stack_size(512 << 10).spawn(run).unwrap().join().unwrap();
    assert_eq!((boxes.stats().methods, boxes), (vec![Method::Boxes], hash));
}

#[test]
fn what_is_learnt_lasts_from_call_to_call_for_every_size_of_step() {
    let acorn = advanced(&common::pattern("acorn"), by(Method::Boxes), &[]).snapshot();
    let work = || {
        let before = acorn.stats().nodes_computed;
        [1000, 1024, 77, 5206, 3, 600].into_iter().for_each(|it| drop(acorn.advance(it).unwrap()));
        acorn.stats().nodes_computed - before
    };
    assert!(work() > 1000);
    assert_eq!(work(), 0);
}

#[test]
fn boxes_keep_to_a_cap_or_give_way() {
    let (start, mut outcomes) = (random(300, "B3/S23"), Vec::new());
    for kib in [100, 150, 200, 300, 400, 600, 1000, 2000] {
        let mut capped = advanced(&start, by(Method::Boxes).memory_cap(kib << 10), &[]);
        match capped.advance(100) {
            Ok(()) if capped.stats().collections > 2 => outcomes.push(capped.stats().methods),
            Ok(()) => {}
            Err(error) => assert!(matches!(error, Error::OutOfMemory { .. })),
        }
        assert!(capped.stats().memory_bytes <= kib << 10);
        assert_eq!(
            capped,
            advanced(&start, by(Method::Hash), &[capped.generation().to_u64().unwrap()])
        );
    }
    assert!(outcomes.contains(&vec![Method::Boxes]), "{outcomes:?}");
    assert!(outcomes.contains(&vec![Method::Boxes, Method::Hash]), "{outcomes:?}");
}

#[test]
fn the_engine_takes_to_boxes_only_where_lists_are_short() {
    let (start, steps) = (narrow(), [1 << 44]);
    let auto = advanced(&start, Settings::new(), &steps);
    assert!(auto.stats().methods.contains(&Method::Boxes), "{:?}", auto.stats());
    assert_eq!(auto, advanced(&start, by(Method::Hash), &steps));

    // The cap is too small for boxes, and the run goes on without them.
    let capped = advanced(&start, Settings::new().memory_cap(2 << 20), &steps);
    assert!(capped.stats().methods.contains(&Method::Boxes) && capped == auto);

    let wide = advanced(&random(600, "B3/S23"), Settings::new(), &[1 << 12]);
    assert!(!wide.stats().methods.contains(&Method::Boxes));
}

#[test]
fn a_run_that_keeps_an_envelope_takes_boxes_for_hashing() {
    let mut universe = advanced(&common::pattern("r-pentomino"), by(Method::Hash), &[]);
    universe.start_envelope();
    universe.advance(1103).unwrap();
    assert_eq!(universe.stats().methods, [Method::Boxes]);
    assert_eq!(universe.take_envelope().unwrap().population(), 8403u32.into());
}
