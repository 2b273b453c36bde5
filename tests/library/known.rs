//! Published facts about famous patterns, and runs whose outcome follows from arithmetic.

use crate::common::{GLIDER, bounds_of, cells_of, on_every_kernel, pattern};
use num_traits::ToPrimitive;
use quadlife::{BigInt, BigUint, Universe};

#[test]
fn methuselahs_reach_their_published_populations_on_every_kernel() {
    for (name, generation, population) in
        [("r-pentomino", 1103, 116), ("acorn", 5206, 633), ("diehard", 130, 0)]
    {
        for mut universe in on_every_kernel(&cells_of(&pattern(name))) {
            universe.advance(generation).unwrap();
            assert_eq!(universe.population(), u32::into(population), "{name}");
        }
    }
}

#[test]
fn diehard_lasts_exactly_130_generations() {
    let mut diehard = pattern("diehard");
    diehard.advance(129).unwrap();
    assert!(diehard.bounding_box().is_some());
    diehard.step().unwrap();
    assert_eq!(diehard, Universe::new());
}

#[test]
fn the_gosper_gun_gains_five_cells_a_period_for_ever() {
    let periods = BigUint::from(10u8).pow(40);
    let mut gun = pattern("gosper-gun");
    gun.advance_big(&(&periods * 30u8)).unwrap();
    assert_eq!(gun.population(), periods * 5u8 + 36u8);
    assert_eq!((gun.population().to_u64(), gun.generation().to_u64()), (None, None));
}

#[test]
fn the_generation_carries_past_u64() {
    let mut blinker = pattern("blinker");
    blinker.advance(u64::MAX).unwrap();
    assert_ne!(blinker, pattern("blinker"));
    blinker.step().unwrap();
    assert_eq!(blinker, pattern("blinker"));
    assert_eq!(blinker.generation(), BigUint::from(1u128 << 64));
}

#[test]
fn a_glider_flies_for_10_to_the_1000_generations_on_a_small_stack() {
    let fly = || {
        let generations = BigUint::from(10u8).pow(1000);
        let mut glider: Universe = GLIDER.parse().unwrap();
        let shape = glider.digest();
        glider.advance_big(&generations).unwrap();

        let corner = BigInt::from(&generations / 4u8);
        let bounds = [corner.clone(), corner, 3.into(), 3.into()];
        assert_eq!(bounds_of(&glider), Some(bounds));
        assert_eq!(glider.generation(), generations);
        assert_eq!(glider.population(), 5u64.into());
        assert_eq!(glider.digest(), shape);
        assert_eq!(glider.live_cells().count(), 0, "all lie beyond i64");

        let mut edited = glider.clone();
        assert_eq!(edited, glider);
        edited.set_alive(0, 0);
        assert_eq!(cells_of(&edited), [(0, 0)].into());
    };
    let thread = std::thread::Builder::new().stack_size(2 << 20).spawn(fly);
    thread.unwrap().join().unwrap();
}
