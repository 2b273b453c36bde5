//! The oracle's property tests again, with a collection at every safe point and with stops at
//! random ones. With the tiny tuning a long slice is a few dozen nodes, so advances are sliced too.

#[path = "../../tests/common/mod.rs"]
mod common;

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use common::lockstep::{Action, Lockstep, action};
use common::ships::opposed_streams;
use common::{assert_holds, naive, placed_soup, soup, universe_of};
use num_traits::ToPrimitive;
use proptest::prelude::*;

use crate::tuning::Tuning;
use crate::{CancelHandle, Error, GameOfLife, Method, Pattern, Settings, Universe};

fn tuned(tuning: Tuning) -> Settings {
    let mut settings = Settings::new();
    settings.options.tuning = tuning;
    settings
}

fn tiny(always_collect: bool) -> Settings {
    tuned(Tuning { always_collect, ..Tuning::TINY })
}

fn collecting_always() -> Settings {
    tiny(true).method(Method::Hash)
}

/// Settings that call `act` at the given report of progress.
fn at_report(settings: Settings, report: u32, act: impl Fn() + Send + Sync + 'static) -> Settings {
    let reports = AtomicU32::new(0);
    settings.on_progress(move |_| {
        if reports.fetch_add(1, Relaxed) == report {
            act();
        }
    })
}

proptest! {
    #![proptest_config(common::seeded(32))]

    #[test]
    fn mixed_steps_and_edits(cells in placed_soup(16), actions in prop::collection::vec(action(), 1..6)) {
        let mut lockstep = Lockstep::with_settings(cells, collecting_always());
        actions.iter().for_each(|action| lockstep.apply(action));
    }

    #[test]
    fn wide_and_long(cells in soup(70), generations in 1..200u64) {
        Lockstep::with_settings(cells, collecting_always()).apply(&Action::Advance(generations));
    }

    /// The method is forced, or left to the engine, and changes between advances.
    #[test]
    fn every_method_through_collections_and_stops(
        cells in opposed_streams(4),
        steps in prop::collection::vec((1..150u64, 0..9usize, 0..400u32, prop::bool::ANY), 1..4),
        threads in 1..4usize,
    ) {
        let (mut universe, mut expected) = (universe_of(&cells), cells);
        for (generations, method, report, always_collect) in steps {
            let (handle, before) = (CancelHandle::new(), universe.generation().to_u64().unwrap());
            let method = [Method::Streams, Method::Streams, Method::Auto, Method::Hash, Method::Tiles, Method::Tiles, Method::Boxes, Method::Boxes, Method::Boxes][method];
            let mut settings = tiny(always_collect).method(method).cancel_with(handle.clone());
            settings.options.threads = threads;
            universe.set_settings(at_report(settings.clone(), report, move || handle.cancel()));
            if universe.advance(generations).is_err() {
                universe.set_settings(settings.cancel_with(CancelHandle::new()));
                universe.advance_to(&(before + generations).into()).unwrap();
            }
            expected = naive::advance(&expected, generations);
            assert_holds(&universe, &expected);
        }
    }

    #[test]
    fn boxes_through_edits_and_collections(cells in placed_soup(40), actions in prop::collection::vec(action(), 1..6)) {
        let mut lockstep = Lockstep::with_settings(cells, tiny(true).method(Method::Boxes));
        actions.iter().for_each(|action| lockstep.apply(action));
    }

    /// Tiles hold only the latest of these, so the others are computed again when they are asked about.
    #[test]
    fn every_pattern_of_a_loop_keeps_its_cells(
        cells in soup(30),
        steps in prop::collection::vec((1..4u64, 0..6u8, any::<prop::sample::Index>()), 1..30),
        always_collect: bool,
    ) {
        let mut universe = universe_of(&cells);
        universe.set_settings(tuned(Tuning { always_collect, ..Tuning::SHIPPED }).method(Method::Tiles));
        let mut kept = vec![(Pattern::from(universe), cells)];
        for (generations, action, index) in steps {
            let (pattern, cells) = if action == 0 { index.get(&kept) } else { &kept[kept.len() - 1] };
            kept.push((pattern.advance(generations).unwrap(), naive::advance(cells, generations)));
            let (pattern, cells) = index.get(&kept);
            match action {
                1 => prop_assert_eq!(pattern.population(), cells.len().into()),
                2 => pattern.engine.write().free_all_unused(),
                3 => drop(kept.remove(index.index(kept.len()))),
                _ => {}
            }
        }
        kept.iter().rev().for_each(|(pattern, cells)| assert_holds(pattern, cells));
    }

    #[test]
    fn snapshots_outlive_collections(cells in soup(16), generations in 1..60u64) {
        let mut universe = universe_of(&cells);
        universe.set_settings(collecting_always());
        let start = universe.snapshot();
        universe.advance(generations).unwrap();
        let end = universe.snapshot();
        universe.clear();
        universe.set_alive(0, 0);
        prop_assert!(universe.stats().collections > 0);
        universe.restore(&start).unwrap();
        assert_holds(&universe, &cells);
        universe.restore(&end).unwrap();
        assert_holds(&universe, &naive::advance(&cells, generations));
    }

    #[test]
    fn cycles_on_a_plane_are_found_across_collections(cells in soup(9), generations in 1..400u64) {
        let mut board = GameOfLife::new(9);
        for (x, y) in cells {
            board.set_alive(y as usize, x as usize);
        }
        let mut universe = board.universe().clone();
        universe.set_settings(collecting_always());
        universe.advance(generations).unwrap();
        (0..generations).for_each(|_| board.step());
        prop_assert_eq!(&universe, board.universe());
    }

    #[test]
    fn a_cancelled_advance_carries_on(
        cells in soup(30),
        stops in prop::collection::vec((0..120u32, 1..90u64, prop::bool::ANY), 1..4),
    ) {
        let mut universe = universe_of(&cells);
        let mut expected = cells;
        for (report, generations, collect_always) in stops {
            let (handle, before) = (CancelHandle::new(), universe.generation().to_u64().unwrap());
            let settings = tiny(collect_always).cancel_with(handle.clone());
            universe.set_settings(at_report(settings, report, move || handle.cancel()));
            let outcome = universe.advance(generations);
            let done = universe.generation().to_u64().unwrap() - before;
            prop_assert_eq!(matches!(outcome, Err(Error::Cancelled { .. })), done < generations);
            expected = naive::advance(&expected, done);
            assert_holds(&universe, &expected);
        }
        universe.set_settings(tiny(false));
        universe.advance(64).unwrap();
        assert_holds(&universe, &naive::advance(&expected, 64));
    }

    #[test]
    fn a_listing_survives_collections(cells in placed_soup(70)) {
        let mut universe = universe_of(&cells);
        let expected: Vec<_> = universe.live_cells().collect();
        universe.set_settings(collecting_always());
        let pattern = Pattern::from(universe);
        let renumber = || drop(pattern.translate(1, 0).unwrap());
        let listed: Vec<_> = pattern.live_cells().inspect(|_| renumber()).take(300).collect();
        prop_assert_eq!(&listed, &expected[..expected.len().min(300)]);

        let bounds = pattern.bounding_box().unwrap_or(crate::Rect::new(0, 0, 0u8, 0u8));
        let runs: Vec<_> = pattern.runs(bounds.clone()).take(50).collect();
        prop_assert_eq!(pattern.runs(bounds).inspect(|_| renumber()).take(50).collect::<Vec<_>>(), runs);
    }

    #[test]
    fn the_callback_may_use_the_engine(cells in soup(30), other in soup(12), report in 0..60u32) {
        let mut universe = universe_of(&cells);
        let inner = universe.pattern().engine().import(universe_of(&other).pattern()).unwrap();
        let expected = naive::advance(&other, 21);
        let act = move || assert_holds(&Universe::from(inner.advance(21).unwrap()), &expected);
        universe.set_settings(at_report(collecting_always(), report, act));
        universe.advance(50).unwrap();
        universe.set_settings(Settings::new());
        assert_holds(&universe, &naive::advance(&cells, 50));
    }

    #[test]
    fn a_panic_in_the_callback_spoils_nothing(cells in soup(30), report in 0..60u32) {
        let mut universe = universe_of(&cells);
        universe.set_settings(at_report(tiny(false), report, || panic::resume_unwind(Box::new(()))));
        let _ = panic::catch_unwind(AssertUnwindSafe(|| universe.advance(64)));
        universe.set_settings(collecting_always());
        universe.advance_to(&80u8.into()).unwrap();
        assert_holds(&universe, &naive::advance(&cells, 80));
    }
}

#[cfg(feature = "threads")]
proptest! {
    #![proptest_config(common::seeded(12))]

    /// With the tiny tuning every pass is shared, down to a node for each thread.
    #[test]
    fn any_number_of_threads(
        cells in soup(150),
        generations in 1..50u64,
        threads in prop_oneof![2..5usize, 5..40usize],
        collect_always in prop::bool::weighted(0.3),
    ) {
        for method in [Method::Hash, Method::Tiles] {
            let settings = tiny(collect_always).threads(threads).method(method);
            Lockstep::with_settings(cells.clone(), settings).apply(&Action::Advance(generations));
        }
    }
}

/// With the tiny tuning the engine changes its mind often, in mid-step too.
#[test]
fn the_engine_changes_method_in_mid_run() {
    for (seed, every) in [(1, 1u8), (2, 7), (3, 64), (4, 200)] {
        let mut universe = Universe::with_settings(tiny(seed % 2 == 0));
        universe.fill_random(&crate::Rect::new(0, 0, 60u8, 60u8), 0.4, seed).unwrap();
        let (mut expected, mut now) = (common::cells_of(&universe), 0);
        let followed = universe.advance_each(&400u16.into(), &every.into(), |report| {
            let reached = u64::try_from(report.generation()).unwrap();
            (expected, now) = (naive::advance(&expected, reached - now), reached);
            assert_eq!(report.population(), expected.len().into());
            std::ops::ControlFlow::<()>::Continue(())
        });
        assert!(followed.unwrap().is_continue());
        assert_holds(&universe, &expected);
        let used = universe.stats().methods;
        assert!(used.contains(&Method::Hash) && used.contains(&Method::Tiles), "{every}: {used:?}");
    }
}

#[test]
fn a_level_that_runs_out_of_ids_collects() {
    // One slice, so that nothing else has a reason to collect before it ends.
    let (sender, receiver) = std::sync::mpsc::channel();
    let settings =
        tuned(Tuning { most_ids: Tuning::TINY.most_ids, slice_work: 1 << 40, ..Tuning::SHIPPED })
            .method(Method::Hash);
    let mut rabbits = common::pattern("rabbits");
    rabbits
        .set_settings(settings.on_progress(move |it| sender.send(it.stats().collections).unwrap()));
    rabbits.advance(17_331).unwrap();
    assert!(receiver.try_iter().last() > Some(0));
    assert_eq!(rabbits.population(), 1744u64.into());
}

proptest! {
    #![proptest_config(common::seeded(32))]

    #[test]
    fn sweeps_match_the_generation_through_collections_and_stops(
        cells in soup(20),
        generations in 1..100u64,
        report in 0..600u32,
        always_collect in prop::bool::ANY,
    ) {
        let (mut universe, handle) = (universe_of(&cells), CancelHandle::new());
        let settings = tiny(always_collect).cancel_with(handle.clone());
        universe.set_settings(at_report(settings, report, move || handle.cancel()));
        universe.keep_history(true);
        universe.pattern = universe.with_states(cells.iter().map(|&(x, y)| (x as i64, y as i64, 5))).unwrap();
        universe.start_envelope();
        let outcome = universe.advance(generations);
        prop_assert!(matches!(outcome, Ok(()) | Err(Error::Cancelled { .. })), "{outcome:?}");

        let (mut now, mut ever, mut always) = (cells.clone(), cells.clone(), cells);
        for _ in 0..universe.generation().to_u64().unwrap() {
            now = naive::step(&now);
            (ever, always) = (&ever | &now, &always & &now);
        }
        assert_holds(&universe, &now);
        assert_holds(&universe.take_envelope().unwrap(), &ever);
        let history = universe.history().unwrap();
        assert_holds(&history.touched, &ever);
        assert_holds(&history.never_died, &always);
    }
}
