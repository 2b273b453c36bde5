//! Faults that HashLife engines are known to ship. A failed write that exits 0 is in `cli/`.

use crate::common;
use crate::common::{
    Cells, GLIDER, assert_holds, bounds_of, cells_of, naive, pattern, universe_of,
};
use quadlife::{BigInt, BigUint, Format, Loader, Universe};

/// Going back to one start puts the very same nodes through every ordered pair of step sizes.
#[test]
fn no_memo_is_stale_after_the_step_size_changes() {
    const SIZES: [u64; 14] = [1, 2, 3, 4, 7, 8, 9, 16, 17, 24, 32, 33, 64, 97];
    let mut universe = pattern("gosper-gun");
    let futures = SIZES.map(|size| (size, naive::advance(&cells_of(&universe), size)));
    let start = universe.snapshot();
    for first in &futures {
        for (size, expected) in futures.iter().flat_map(|second| [first, second]) {
            universe.restore(&start).unwrap();
            universe.advance(*size).unwrap();
            assert_holds(&universe, expected);
        }
    }
}

/// A line spreads sideways by one cell a generation until it has shrunk to nothing.
#[test]
fn an_edge_moving_at_light_speed_is_kept() {
    for generations in [1, 2, 4, 7, 8, 9, 16, 31, 32, 33] {
        let reach = i128::from(generations);
        let line: Cells = (-reach..=reach).map(|y| (0, y)).collect();
        let spread = naive::advance(&line, generations);
        assert!(spread.contains(&(reach, 0)) && spread.contains(&(-reach, 0)));

        let seams = (3..9).flat_map(|level| [1 << level, -1 << level]);
        for x in seams.flat_map(|seam| [seam - 1, seam, seam + 1]) {
            for place in [naive::moved, moved_and_transposed] {
                let mut universe = universe_of(&place(&line, x, 0));
                universe.advance(generations).unwrap();
                assert_eq!(cells_of(&universe), place(&spread, x, 0), "{x} {generations}");
            }
        }
    }
}

fn moved_and_transposed(cells: &Cells, dx: i128, dy: i128) -> Cells {
    cells.iter().map(|(x, y)| (y + dy, x + dx)).collect()
}

#[test]
fn the_bounding_box_is_right_at_every_level() {
    for level in 2..=63 {
        let far = 1i128 << level;
        let cells = [(-far, 3), (far - 1, -2), (1, 1 - far), (-1, far - 2)].into();
        assert_holds(&universe_of(&cells), &cells);
    }
    for level in [30, 31, 32, 33, 62, 63, 64, 65, 127, 128, 129] {
        let distance: BigUint = BigUint::from(1u8) << level;
        for (rle, sign) in [(GLIDER, 1), ("3o$o$bo!", -1)] {
            let mut glider: Universe = rle.parse().unwrap();
            glider.advance_big(&(&distance * 4u8)).unwrap();
            let corner: BigInt = BigInt::from(distance.clone()) * sign;
            let bounds = [corner.clone(), corner, 3.into(), 3.into()];
            assert_eq!(bounds_of(&glider), Some(bounds), "level {level}");
        }
    }
}

#[test]
fn big_negative_positions_are_read_exactly() {
    for x in [
        "-1",
        "-1000000000",
        "-2147483649",
        "-9223372036854775808",
        "-9223372036854775809",
        "-18446744073709551616",
        "-1000000000000000000000000000000000000000001",
    ] {
        let x: BigInt = x.parse().unwrap();
        let y: BigInt = &x * 7 - 1;
        let rle = format!("#CXRLE Pos={x},{y}\nx = 3, y = 3\n{GLIDER}");
        let glider: Universe = rle.parse().unwrap();
        assert_eq!(bounds_of(&glider), Some([x, y, 3.into(), 3.into()]));
    }
}

#[test]
fn queries_do_not_spoil_a_later_save_or_step() {
    let [mut queried, mut untouched] = ["acorn"; 2].map(pattern);
    for _ in 0..3 {
        queried.advance(100).unwrap();
        untouched.advance(100).unwrap();
        let answers = (queried.population(), bounds_of(&queried), queried.digest());
        for format in [Format::Macrocell, Format::Rle] {
            let [saved, expected] = [&queried, &untouched].map(|universe| {
                let mut bytes = Vec::new();
                universe.write(&mut bytes, format).unwrap();
                bytes
            });
            assert_eq!(saved, expected);
            let read = Loader::new().read(&saved[..]).unwrap().universe;
            assert_eq!((read.population(), bounds_of(&read), read.digest()), answers);
        }
    }
    assert_holds(&queried, &naive::advance(&cells_of(&pattern("acorn")), 300));
}

#[test]
fn a_population_does_not_wrap() {
    for level in [17, 18, 33, 34, 35, 65, 66, 67] {
        let field: Universe = common::field_of_blocks(level).parse().unwrap();
        assert_eq!(field.population(), BigUint::from(1u8) << (2 * level - 4));
    }
}

#[test]
fn short_cancelled_advances_make_progress() {
    // Each run starts with no results, as a resumed one does, and is stopped well within its first slice.
    for (rule, side) in [("B3/S23", 700u32), ("B36/S23", 900), ("B3/S23:T4000,4000", 700)] {
        let mut universe = quadlife::Universe::new();
        universe.set_rule(rule.parse().unwrap()).unwrap();
        universe.fill_random(&quadlife::Rect::new(0, 0, side, side), 0.4, 3).unwrap();
        let mut expected = universe.clone();
        for _ in 0..3 {
            let (handle, before) = (quadlife::CancelHandle::new(), universe.generation());
            let settings = quadlife::Settings::new()
                .cancel_with(handle.clone())
                .method(quadlife::Method::Hash);
            universe = universe.clone();
            universe.set_settings(settings.on_progress(move |progress| {
                if progress.stats().nodes_computed > 50_000 {
                    handle.cancel();
                }
            }));
            assert!(matches!(universe.advance(100_000), Err(quadlife::Error::Cancelled { .. })));
            assert!(universe.generation() > before, "{rule}");
        }
        expected.advance_to(&universe.generation()).unwrap();
        assert_eq!(universe, expected);
    }
}
