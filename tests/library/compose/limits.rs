//! Composing at the limits of depth and memory.

use quadlife::{BigInt, Error, Orientation, Settings, Universe};

use super::rect;
use crate::common::GLIDER;

const MIB: usize = 1 << 20;

#[test]
fn a_move_past_the_depth_limit_changes_nothing() {
    let start: Universe = GLIDER.parse().unwrap();
    let mut glider = start.clone();
    let too_far = BigInt::from(1) << 100_000u32;
    assert!(matches!(glider.translate(0, -&too_far), Err(Error::TooDeep { .. })));
    let mut beyond = rect([0, 0, 5, 5]);
    beyond.x = too_far;
    assert!(matches!(glider.fill_random(&beyond, 0.5, 0), Err(Error::TooDeep { .. })));
    glider.clear_rect(&beyond).unwrap();
    assert_eq!(glider, start);

    let far = (BigInt::from(1) << 99_990u32) + 1u8;
    glider.translate(far.clone(), 0).unwrap();
    glider.orient(Orientation::Transpose).unwrap();
    assert_eq!(glider.bounding_box().unwrap().y, far);
}

#[test]
fn running_out_of_memory_changes_nothing() {
    let square = rect([0, 0, 4000, 4000]);
    let mut large = Universe::new();
    large.fill_random(&square, 0.5, 1).unwrap();
    let start: Universe = GLIDER.parse().unwrap();
    let mut small = start.clone();
    small.set_settings(Settings::new().memory_cap(MIB));
    assert!(matches!(small.union_with(&large), Err(Error::OutOfMemory { .. })));
    assert!(matches!(small.diff(&large), Err(Error::OutOfMemory { .. })));
    assert!(matches!(small.fill_random(&square, 0.5, 2), Err(Error::OutOfMemory { .. })));
    assert!(small.stats().memory_bytes <= MIB);
    assert_eq!(small, start);
    small.advance(4).unwrap();
    small.translate(-1, -1).unwrap();
    assert_eq!(small, start);
}

#[test]
fn collections_on_the_way_change_no_cell_and_no_snapshot() {
    let [capped, free] = [MIB / 4, 1 << 30].map(|bytes| {
        let mut universe: Universe = GLIDER.parse().unwrap();
        universe.set_settings(Settings::new().memory_cap(bytes));
        let (start, mut other) = (universe.snapshot(), Universe::new());
        for seed in 0..60 {
            other.fill_random(&rect([-99, -99, 200, 200]), 0.4, seed).unwrap();
            universe.xor_with(&other).unwrap();
            universe.orient(Orientation::RotateCw).unwrap();
            universe.translate(3, seed).unwrap();
            universe.crop(&rect([-120, -120, 240, 240])).unwrap();
        }
        assert!(bytes > MIB || universe.stats().collections > 10);
        let end = universe.clone();
        universe.restore(&start).unwrap();
        assert_eq!(universe, GLIDER.parse().unwrap());
        end
    });
    assert_eq!(capped, free);
}

#[test]
fn memory_stays_flat_over_many_calls() {
    let square = rect([0, 0, 64, 64]);
    type Edit<'a> = &'a dyn Fn(&mut Universe, &Universe, u64);
    let edits: [Edit; 4] = [
        &|it, _, seed| drop(it.fill_random(&square, 0.5, seed).unwrap()),
        &|it, _, _| drop(it.translate(1, 3).unwrap()),
        &|it, other, _| drop(it.xor_with(other).unwrap()),
        &|it, other, _| drop(it.diff(other).unwrap()),
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        let [mut universe, mut other] = [(); 2].map(|()| Universe::new());
        universe.fill_random(&square, 0.5, 0).unwrap();
        for seed in 0..8000 {
            other.fill_random(&square, 0.5, seed).unwrap();
            edit(&mut universe, &other, seed);
            assert!(universe.stats().memory_bytes < 4 * MIB, "edit {index}, call {seed}");
        }
    }
}
