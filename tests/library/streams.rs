//! The streams method gives the cells of the naive stepper and of hashing, and is chosen when it pays.

use crate::common;
use crate::common::lockstep::{Action, Lockstep};
use crate::common::ships::{opposed_streams, passing_gliders};
use crate::common::{advanced, by, soup, universe_of};
use num_traits::ToPrimitive;
use proptest::prelude::*;
use quadlife::{BigUint, Method, Pattern, Rect, Settings, Universe};

fn steps(longest: u64) -> impl Strategy<Value = Vec<u64>> {
    let power = (0..=longest.ilog2()).prop_map(|log| 1 << log);
    prop::collection::vec(prop_oneof![1..longest, power], 1..5)
}

proptest! {
    #![proptest_config(common::seeded(60))]

    #[test]
    fn ships_match_the_naive_stepper(cells in opposed_streams(5), steps in steps(130)) {
        let mut lockstep = Lockstep::with_settings(cells, by(Method::Streams));
        steps.into_iter().for_each(|generations| lockstep.apply(&Action::Advance(generations)));
    }

    #[test]
    fn soups_match_the_naive_stepper(cells in soup(30), steps in steps(40)) {
        let mut lockstep = Lockstep::with_settings(cells, by(Method::Streams));
        steps.into_iter().for_each(|generations| lockstep.apply(&Action::Advance(generations)));
    }
}

proptest! {
    #![proptest_config(common::seeded(400))]

    /// The glider flies in all of these rules, and the last two are left to hashing.
    #[test]
    fn ships_match_hashing(cells in opposed_streams(12), steps in steps(1500), rule in 0..14usize) {
        const RULES: [&str; 7] =
            ["B36/S23", "B38/S238", "B3/S2-i34q", "B3/S23:T500,400", "B3/S23:P700,700", "B2n3/S23-q", "B2i3/S23"];
        let mut start = universe_of(&cells);
        start.set_rule(RULES.get(rule).unwrap_or(&"B3/S23").parse().unwrap()).unwrap();
        let steps = if (5..7).contains(&rule) { &[steps[0] % 200 + 1] } else { &steps[..] };
        let streams = advanced(&start, by(Method::Streams), steps);
        prop_assert_eq!(&streams, &advanced(&start, by(Method::Hash), steps));
        prop_assert_eq!(streams.stats().methods.contains(&Method::Hash), (5..7).contains(&rule));
    }
}

/// A test that takes lanes from the middles of leaves alone gets these wrong.
#[test]
fn ships_on_the_rim_of_a_node_still_collide() {
    for (rle, x, y, population) in [
        ("12bo$11b2o$11bobo7$3o$o2bo$o$o$bobo!", 0, -19, 11),
        ("13b2o$13bobo$13bo10$3o$o2bo$o$o$bobo!", -17, 1, 0),
        ("o2bo$4bo$o3bo$b4o15$20b3o$19bo2bo$22bo$22bo$19bobo!", -22, -26, 6),
    ] {
        let collision: Pattern = rle.parse().unwrap();
        for (dx, dy) in (0..1024).map(|at| (at % 32, at / 32)) {
            let start = Universe::from(collision.translate(x + dx, y + dy).unwrap());
            let streams = advanced(&start, by(Method::Streams), &[128]);
            assert_eq!(streams.population(), u32::into(population), "{rle} moved {dx},{dy}");
            assert_eq!(streams, advanced(&start, by(Method::Hash), &[128]));
        }
    }
}

#[test]
fn any_number_of_generations() {
    let guns = Pattern::from(common::pattern("gosper-gun"));
    let guns =
        guns.orient(quadlife::Orientation::Rotate180).unwrap().translate(500, 400).unwrap() | guns;
    let generations = BigUint::from(10u8).pow(40) + 12_345u32;
    let [streams, hash] = [Method::Streams, Method::Hash].map(|method| {
        let mut universe = Universe::from(guns.clone());
        universe.set_settings(by(method));
        universe.advance_big(&generations).unwrap();
        universe
    });
    assert_eq!(streams, hash);
}

#[test]
fn the_engine_takes_to_streams_where_they_pass() {
    let start = Universe::from(passing_gliders(600));
    let hash = advanced(&start, by(Method::Hash), &[1 << 16]);
    let auto = advanced(&start, Settings::new(), &[1 << 16]);
    assert_eq!(auto, hash);
    assert_eq!(auto.stats().methods, [Method::Hash, Method::Streams]);
    assert!(3 * auto.stats().nodes_computed < hash.stats().nodes_computed);

    let mut soup = Universe::new();
    soup.fill_random(&Rect::new(0, 0, 1500u32, 1500u32), 0.4, 1).unwrap();
    assert!(
        !advanced(&soup, Settings::new(), &[1 << 20]).stats().methods.contains(&Method::Streams)
    );
}

#[test]
fn streams_keep_to_a_small_cap() {
    let start = Universe::from(passing_gliders(1500));
    let capped = advanced(&start, by(Method::Streams).memory_cap(3 << 20), &[100_001]);
    assert!(capped.stats().collections > 0 && capped.stats().memory_bytes <= 3 << 20);
    assert_eq!(capped.stats().methods, [Method::Streams]);
    assert_eq!(capped, advanced(&start, by(Method::Streams), &[100_001]));
    assert_eq!(capped.population(), start.population());
}

#[cfg(feature = "threads")]
#[test]
fn many_threads_give_the_cells_of_one() {
    let mut start = Universe::from(passing_gliders(1500));
    start.fill_random(&Rect::new(-200, -200, 400u32, 400u32), 0.4, 2).unwrap();
    let expected = advanced(&start, by(Method::Hash), &[3001]);
    for threads in [2, 5] {
        let shared = advanced(&start, by(Method::Streams).threads(threads), &[3001]);
        assert!(!shared.stats().parallel_time.is_zero());
        assert_eq!(shared, expected);
    }
}

#[test]
fn streams_give_way_when_they_do_not_fit() {
    let mut gave_way = false;
    for (rule, width, height) in [("B3/S012345678:T3,0", 3u32, 20_000u32), ("B3/S23", 500, 500)] {
        let mut start = Universe::new();
        start.set_rule(rule.parse().unwrap()).unwrap();
        start.fill_random(&Rect::new(-1, 0, width, height), 0.3, 1).unwrap();
        for kib in (300..1500).step_by(100) {
            let mut capped = start.clone();
            capped.set_settings(by(Method::Streams).memory_cap(kib << 10));
            match capped.advance(11) {
                Ok(()) => gave_way |= capped.stats().methods == [Method::Streams, Method::Hash],
                Err(error) => assert!(matches!(error, quadlife::Error::OutOfMemory { .. })),
            }
            assert_eq!(
                capped,
                advanced(&start, by(Method::Hash), &[capped.generation().to_u64().unwrap()])
            );
        }
    }
    assert!(gave_way);
}
