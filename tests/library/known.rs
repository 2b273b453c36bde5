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

fn analysis_of(name: &str) -> quadlife::Analysis {
    quadlife::Loader::new().load_object(name).unwrap().universe.analyze()
}

#[test]
fn each_named_object_has_its_period_and_speed() {
    #[rustfmt::skip]
    let objects: &[(&str, u32, [u32; 2])] = &[
        ("eater-2", 1, [0, 0]), ("eater-4", 1, [0, 0]), ("table-on-table", 1, [0, 0]),
        ("dead-spark-coil", 1, [0, 0]), ("moose-antlers", 1, [0, 0]), ("beehive-with-tail", 1, [0, 0]),
        ("hook-with-tail", 1, [0, 0]), ("cis-boat-with-tail", 1, [0, 0]), ("loop", 1, [0, 0]),
        ("elevener", 1, [0, 0]), ("long-integral", 1, [0, 0]), ("bipole", 2, [0, 0]),
        ("tripole", 2, [0, 0]), ("quadpole", 2, [0, 0]), ("great-on-off", 2, [0, 0]),
        ("spark-coil", 2, [0, 0]), ("phoenix", 2, [0, 0]), ("caterer", 3, [0, 0]),
        ("jam", 3, [0, 0]), ("cuphook", 3, [0, 0]), ("mold", 4, [0, 0]),
        ("mazing", 4, [0, 0]), ("monogram", 4, [0, 0]), ("pinwheel", 4, [0, 0]),
        ("lightweight-emulator", 4, [0, 0]), ("middleweight-emulator", 4, [0, 0]), ("heavyweight-emulator", 4, [0, 0]),
        ("octagon-ii", 5, [0, 0]), ("fumarole", 5, [0, 0]), ("unix", 6, [0, 0]),
        ("burloaferimeter", 7, [0, 0]), ("figure-eight", 8, [0, 0]), ("koks-galaxy", 8, [0, 0]),
        ("blocker", 8, [0, 0]), ("snacker", 9, [0, 0]), ("worker-bee", 9, [0, 0]),
        ("tumbler", 14, [0, 0]), ("richs-p16", 16, [0, 0]), ("achims-p16", 16, [0, 0]),
        ("twin-bees-shuttle", 46, [0, 0]), ("tanners-p46", 46, [0, 0]), ("dart", 3, [0, 1]),
        ("turtle", 3, [0, 1]), ("sidecar", 4, [0, 2]), ("canada-goose", 4, [1, 1]),
        ("big-glider", 4, [1, 1]), ("spider", 5, [0, 1]), ("snail", 5, [0, 1]),
        ("dragon", 6, [0, 1]), ("sir-robin", 6, [1, 2]), ("loafer", 7, [0, 1]),
        ("weekender", 7, [0, 2]), ("fireship", 10, [0, 1]), ("schick-engine", 12, [0, 6]),
        ("coe-ship", 16, [0, 8]), ("honey-farm", 1, [0, 0]), ("traffic-light", 2, [0, 0]),
        ("fleet", 1, [0, 0]), ("bakery", 1, [0, 0]), ("bi-block", 1, [0, 0]),
        ("eater-3", 1, [0, 0]), ("eater-5", 1, [0, 0]), ("snark", 1, [0, 0]), ("crab", 4, [1, 1]),
        ("eater", 1, [0, 0]), ("galaxy", 8, [0, 0]), ("Kok's galaxy", 8, [0, 0]),
    ];
    for &(name, period, moves) in objects {
        let analysis = analysis_of(name);
        let (x, y) = analysis.displacement.unwrap();
        let mut found = [x, y].map(|it| u32::try_from(it.magnitude()).unwrap());
        found.sort_unstable();
        assert_eq!(
            (analysis.period, found, analysis.lifespan),
            (Some(period.into()), moves, None),
            "{name}"
        );
    }
}

#[test]
fn each_named_active_region_has_its_lifespan() {
    #[rustfmt::skip]
    let regions: &[(&str, u32)] = &[
        ("herschel", 128), ("b-heptomino", 148), ("pi-heptomino", 173),
        ("e-heptomino", 343), ("f-heptomino", 437), ("i-heptomino", 247),
        ("century", 103), ("thunderbird", 243), ("stairstep-hexomino", 63),
        ("t-tetromino", 9), ("block-and-glider", 106), ("wing", 104),
        ("dove", 200), ("teardrop", 20), ("pre-pulsar", 20),
        ("bunnies", 17332), ("lidka", 29053),
        ("queen-bee", 191), ("pi", 173), ("lumps-of-muck", 63),
    ];
    for &(name, lifespan) in regions {
        assert_eq!(analysis_of(name).lifespan, Some(lifespan.into()), "{name}");
    }
}

#[test]
fn the_snark_turns_a_glider_and_is_left_whole() {
    let snark =
        quadlife::Pattern::from(quadlife::Loader::new().load_object("snark").unwrap().universe);
    let glider = snark.engine().parse("b2o$obo$2bo!").unwrap().translate(2, 20).unwrap();
    let later = (&snark | &glider).advance(100).unwrap();
    assert_eq!(&later & &snark, snark);
    let [before, after] =
        [glider, &later - &snark].map(|it| it.cycle(4).unwrap().unwrap().displacement);
    assert_eq!(before.0 * after.0 + before.1 * after.1, 0);
}
