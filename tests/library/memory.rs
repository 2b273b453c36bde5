//! The library under a memory cap, and left to itself for a long time.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::common::{GLIDER, pattern};
use quadlife::{
    BigInt, BigUint, Error, Format, GameOfLife, Loader, MAX_DIGITS, Method, Settings, Universe,
};

const MIB: usize = 1 << 20;

/// Caps a universe, and returns the most memory that it will have reported during advances.
fn cap(universe: &mut Universe, bytes: usize) -> Arc<AtomicUsize> {
    let peak = Arc::new(AtomicUsize::new(0));
    let seen = Arc::clone(&peak);
    universe.set_settings(Settings::new().memory_cap(bytes).on_progress(move |progress| {
        seen.fetch_max(progress.stats().memory_bytes, Relaxed);
    }));
    peak
}

/// A square of cells that do not repeat, as RLE.
fn noise(side: usize) -> String {
    let mut state = 1u64;
    let mut cell = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        if state >> 63 == 0 { 'b' } else { 'o' }
    };
    let rows: String =
        (0..side).map(|_| (0..side).map(|_| cell()).collect::<String>() + "$\n").collect();
    format!("x = {side}, y = {side}\n{rows}!")
}

#[test]
fn a_cap_changes_no_cell() {
    let start: Universe = noise(200).parse().unwrap();
    let mut free = start.clone();
    free.advance(1501).unwrap();
    for bytes in [MIB / 4, MIB] {
        for method in [Method::Hash, Method::Auto] {
            let mut capped = start.clone();
            let peak = cap(&mut capped, bytes);
            capped.set_settings(capped.engine().settings().method(method));
            capped.advance(1501).unwrap();
            assert_eq!(capped, free);
            // Even with no flags, the first hashing or the tiles outgrow the smaller cap.
            assert!(capped.stats().collections > 0 || (method, bytes) == (Method::Auto, MIB));
            assert!((bytes / 8..=bytes).contains(&peak.load(Relaxed)));
        }
    }
}

#[test]
fn a_pattern_that_outgrows_the_cap_stops_at_a_true_generation() {
    let mut glider: Universe = GLIDER.parse().unwrap();
    cap(&mut glider, MIB / 4);
    let target = BigUint::from(1u8) << 1000;
    assert!(matches!(glider.advance_to(&target), Err(Error::OutOfMemory { .. })));
    assert!(glider.generation().bits() > 10);
    assert!(glider.stats().memory_bytes <= MIB / 4);

    let mut free: Universe = GLIDER.parse().unwrap();
    free.advance_to(&glider.generation()).unwrap();
    let mut saved = Vec::new();
    glider.write(&mut saved, Format::Macrocell).unwrap();
    assert_eq!(Loader::new().read(&saved[..]).unwrap().universe, free);

    cap(&mut glider, 64 * MIB);
    glider.advance_to(&target).unwrap();
    assert_eq!(glider.bounding_box().unwrap().x, BigInt::from(target) / 4);
}

#[test]
fn a_load_that_does_not_fit_is_an_error() {
    let loader = Loader::new().settings(Settings::new().memory_cap(MIB / 8));
    assert!(matches!(loader.read(noise(1000).as_bytes()), Err(Error::OutOfMemory { .. })));
}

#[test]
fn an_edit_that_passes_the_cap_panics_and_changes_nothing() {
    use std::panic::{AssertUnwindSafe, catch_unwind};
    let cell = |at: i64| (at * 37, at * at % 1009);
    let mut universe = Universe::with_settings(Settings::new().memory_cap(MIB / 8));
    let mut fits = |&at: &i64| {
        catch_unwind(AssertUnwindSafe(|| universe.set_alive(cell(at).0, cell(at).1))).is_ok()
    };
    let count = (0..50_000).find(|at| !fits(at)).unwrap();
    assert!(catch_unwind(AssertUnwindSafe(|| universe.extend((0..50_000).map(cell)))).is_err());
    let states = (0..50_000).map(|at| (cell(at).0, cell(at).1, 1));
    assert!(matches!(universe.pattern().with_states(states), Err(Error::OutOfMemory { .. })));
    assert!(count > 100 && universe.stats().memory_bytes <= MIB / 8);
    assert_eq!(universe, (0..count).map(cell).collect());
}

#[test]
fn lowering_the_cap_frees_results() {
    let mut universe: Universe = noise(200).parse().unwrap();
    universe.set_settings(Settings::new().method(Method::Hash));
    universe.advance(1000).unwrap();
    let before = universe.clone();
    assert!(universe.stats().memory_bytes > MIB);
    cap(&mut universe, MIB / 2);
    assert!(universe.stats().memory_bytes <= MIB / 2);
    assert_eq!(universe, before);
}

#[test]
fn memory_stays_flat_through_many_edits_and_steps() {
    let mut board = GameOfLife::new(24);
    let mut universe = Universe::new();
    for turn in 0..150_000usize {
        let (row, column) = (turn * turn % 10_007 % 24, turn * 7919 % 10_009 % 24);
        (0..4).for_each(|along| _ = board.set_alive(row, column + along));
        board.step();
        universe.set_alive(turn as i64, 0);
        universe.set_dead(turn as i64 - 3, 0);
        assert!(board.universe().stats().memory_bytes < 4 * MIB);
        assert!(universe.stats().memory_bytes < 4 * MIB);
    }
    assert!(board.universe().stats().collections > 0 && universe.stats().collections > 0);
}

#[test]
fn counts_stay_right_across_collections() {
    let mut acorn = pattern("acorn");
    cap(&mut acorn, MIB);
    for _ in 0..5206 {
        acorn.step().unwrap();
        assert_eq!(acorn.population(), (acorn.live_cells().count() as u64).into());
    }
    assert!(acorn.stats().collections > 0);
}

#[test]
fn a_step_of_two_to_the_16384_works() {
    let mut glider: Universe = GLIDER.parse().unwrap();
    glider.advance_big(&(BigUint::from(1u8) << 16384)).unwrap();
    assert_eq!(glider.bounding_box().unwrap().y, BigInt::from(1) << 16382);
}

#[test]
fn a_generation_too_long_to_read_back_is_refused() {
    let mut universe = Universe::new();
    universe.set_generation(BigUint::from(10u8).pow(MAX_DIGITS as u32) - 2u8);
    universe.step().unwrap();
    assert!(matches!(universe.step(), Err(Error::TooManyDigits { .. })));
}
