//! Tiles on runs that are too long for the naive stepper, and the engine's choice of them.

use crate::common;
use std::ops::ControlFlow;

use num_traits::ToPrimitive;
use quadlife::{BigUint, GameOfLife, Method, Rect, Settings, Universe};

fn soup(side: u32, rule: &str, settings: Settings) -> Universe {
    let mut universe = Universe::with_settings(settings);
    let corner = -i64::from(side / 2);
    universe.fill_random(&Rect::new(corner, corner, side, side), 0.4, 7).unwrap();
    universe.set_rule(rule.parse().unwrap()).unwrap();
    universe
}

fn advanced(mut universe: Universe, generations: u64) -> Universe {
    universe.advance(generations).unwrap();
    universe
}

fn by(method: Method) -> Settings {
    Settings::new().method(method)
}

/// Gliders leave tiles behind, which are swept away many times.
#[test]
fn long_runs_agree_with_hashing() {
    for rule in [
        "B3/S23",
        "B3/S2-i34q",
        "B3/S23:P900,700",
        "B3/S23:T500+77,400",
        "B36/S23:K333*,250",
        "B3/S23:S300",
    ] {
        let [tiles, hash] =
            [Method::Tiles, Method::Hash].map(|it| advanced(soup(100, rule, by(it)), 9001));
        assert_eq!(tiles.stats().methods, [Method::Tiles]);
        assert_eq!(tiles, hash, "{rule}");
    }
}

#[test]
fn chaos_goes_to_tiles_and_its_ash_goes_back() {
    let auto = advanced(soup(700, "B3/S23", Settings::new()), 1 << 60);
    assert!(auto.stats().methods.contains(&Method::Tiles));
    assert_eq!(auto, advanced(soup(700, "B3/S23", by(Method::Hash)), 1 << 60));
}

#[test]
fn machinery_and_repetition_stay_with_hashing() {
    let gun = advanced(common::pattern("gosper-gun"), 1 << 60);
    let blocks = advanced(common::field_of_blocks(30).parse().unwrap(), 1);
    for universe in [gun, blocks] {
        assert_eq!(universe.stats().methods, [Method::Hash]);
    }
}

#[test]
fn following_every_generation_goes_to_tiles() {
    let mut acorn = common::pattern("acorn");
    let mut peak = (BigUint::ZERO, BigUint::ZERO);
    let followed = acorn.advance_each(&5206u32.into(), &1u8.into(), |report| {
        peak = peak.clone().max((report.population(), report.generation()));
        ControlFlow::<()>::Continue(())
    });
    assert!(followed.unwrap().is_continue());
    assert_eq!(peak, (1057u32.into(), 4408u32.into()));
    assert!(acorn.stats().methods.contains(&Method::Tiles));
}

#[test]
fn forced_tiles_give_way_where_they_do_not_apply() {
    let mut far = common::pattern("glider");
    far.translate(1i64 << 40, 0).unwrap();
    let huge = common::field_of_blocks(30).parse().unwrap();
    for (mut universe, generations) in [(common::pattern("glider"), 1 << 40), (far, 4), (huge, 4)] {
        let expected = advanced(universe.clone(), generations);
        universe.set_settings(by(Method::Tiles).memory_cap(8 << 20));
        let universe = advanced(universe, generations);
        assert_eq!((&universe, universe.stats().methods), (&expected, vec![Method::Hash]));
    }
}

#[test]
fn tiles_that_outgrow_the_cap_lose_nothing() {
    const CAP: usize = 1 << 20;
    let replicator = |settings| {
        let mut universe: Universe = "x = 1, y = 1, rule = B1357/S1357\no!".parse().unwrap();
        universe.set_settings(settings);
        let mut populations = Vec::new();
        let followed = universe.advance_each(&1100u32.into(), &50u8.into(), |report| {
            populations.push(report.population());
            ControlFlow::<()>::Continue(())
        });
        assert!(followed.unwrap().is_continue());
        (universe, populations)
    };
    let watched =
        by(Method::Tiles).memory_cap(CAP).on_progress(|it| assert!(it.stats().memory_bytes <= CAP));
    let capped = replicator(watched);
    assert!(capped.0.stats().methods.contains(&Method::Hash));
    assert_eq!(capped, replicator(by(Method::Hash)));
}

#[cfg(feature = "threads")]
#[test]
fn threads_share_a_large_pattern() {
    let shared = advanced(soup(1800, "B3/S2-i34q", by(Method::Tiles).threads(3)), 101);
    assert!(!shared.stats().parallel_time.is_zero());
    assert_eq!(shared, advanced(soup(1800, "B3/S2-i34q", by(Method::Hash)), 101));
}

#[test]
fn a_board_answers_and_is_edited_between_steps() {
    let (mut board, mut twin) = (GameOfLife::new(70), soup(70, "B3/S23:P70,70", by(Method::Hash)));
    for (x, y) in twin.live_cells() {
        board.set_alive((y + 35) as usize, (x + 35) as usize);
    }
    for step in 1..400 {
        board.step();
        twin.step().unwrap();
        let (row, column) = (step % 70, step * 3 % 70);
        let (x, y) = (column as i64 - 35, row as i64 - 35);
        assert_eq!(
            (board.generation(), Some(board.population())),
            (step as u64, twin.population().to_u64())
        );
        assert_eq!(board.is_alive(row, column), twin.is_alive(x, y));
        if step % 7 == 0 {
            assert_eq!(board.clone().universe(), &twin);
        }
        if step % 31 == 0 {
            board.set_alive(row, column);
            twin.set_alive(x, y);
        }
    }
    assert!(board.universe().stats().methods.contains(&Method::Tiles));
}
