//! `analyze` on patterns that grow, or seem to.

use crate::common;
use crate::common::pattern;
use proptest::prelude::*;
use proptest::sample::select;
use quadlife::{Analysis, BigUint, CancelHandle, Kind, Orientation, Pattern, Settings, StopReason};

/// Charles Corderman's Noah's ark, which is two switch engines.
const NOAHS_ARK: &str = "10bobo$9bo$10bo2bo$12b3o6$bo$obo2$o2bo$2b2o$3bo!";
/// Bill Gosper's puffer train: a B-heptomino between two lightweight spaceships.
const PUFFER_TRAIN: &str = "3bo$4bo$o3bo$b4o4$o$b2o$2bo$2bo$bo3$3bo$4bo$o3bo$b4o!";
const HENSEL_HEADER: &str = "x = 0, y = 0, rule = B2i34cj6a7c8/S2-i3-a4ceit6in\n";
/// Two rakes of that rule. The ships of the second swell and shrink as one.
const GLIDER_RAKE: &str = "2bo$2bo2bo$2b3o43$2bo$b3o$2obo!";
const SHIP_RAKE: &str = "3bo$o2bo$b3o46$2b3o$bo2bo$4bo!";
/// Nathan Thompson's replicator, with a blinker in its way.
const REPLICATOR: &str = "x = 0, y = 0, rule = B36/S23\nb3o$o$o$o30$50b3o!";

fn parsed(text: &str) -> Pattern {
    text.parse().unwrap()
}

/// The period, the displacement, the gain in a period, and the number of objects emitted in one.
type Facts = (u32, [i64; 2], Option<u32>, u64);

fn facts(analysis: &Analysis) -> Facts {
    assert_eq!((analysis.kind, analysis.proved), (Kind::Grows, false));
    let small = |number: &BigUint| u32::try_from(number).unwrap();
    let displacement: [_; 2] = analysis.displacement.clone().unwrap().into();
    (
        small(analysis.period.as_ref().unwrap()),
        displacement.map(|it| i64::try_from(it).unwrap()),
        analysis.growth_per_period.as_ref().map(small),
        analysis.emits.as_ref().unwrap().iter().map(|it| it.count).sum(),
    )
}

fn growing() -> Vec<(Pattern, Facts)> {
    vec![
        (pattern("gosper-gun").into(), (30, [0, 0], Some(5), 1)),
        (pattern("simkin-gun").into(), (120, [0, 0], Some(5), 1)),
        (pattern("block-layer").into(), (288, [-24, -24], Some(32), 8)),
        (parsed(PUFFER_TRAIN), (140, [70, 0], None, 100)),
        (parsed(NOAHS_ARK), (1344, [-112, -112], None, 125)),
        (parsed(&(HENSEL_HEADER.to_owned() + GLIDER_RAKE)), (86, [-2, 0], Some(5), 1)),
        (parsed(&(HENSEL_HEADER.to_owned() + SHIP_RAKE)), (86, [2, 0], None, 1)),
    ]
}

proptest! {
    #![proptest_config(common::seeded(6))]

    #[test]
    fn a_mechanism_is_the_same_in_every_orientation_and_phase(
        orientation in select(&Orientation::ALL),
        phase in 0..3000u64,
    ) {
        for (start, (period, [dx, dy], gain, objects)) in growing() {
            let turned = start.engine().empty().with_cell(dx, dy, true).orient(orientation).unwrap();
            let displacement = turned.live_cells().next().unwrap().into();
            let analysis = start.advance(phase).unwrap().orient(orientation).unwrap().analyze();
            prop_assert_eq!(facts(&analysis), (period, displacement, gain, objects));
        }
    }
}

#[test]
fn debris_does_not_lengthen_the_period() {
    let engine = Pattern::from(pattern("block-layer"));
    let pentadecathlon = Pattern::from(pattern("pentadecathlon")).translate(300, -100).unwrap();
    assert_eq!(facts(&(engine | pentadecathlon).analyze()), (288, [-24, -24], None, 8));
}

#[test]
fn two_guns_have_a_common_period() {
    let far = Pattern::from(pattern("simkin-gun")).translate(500, -500).unwrap();
    let both = (far | Pattern::from(pattern("gosper-gun"))).analyze();
    assert_eq!(facts(&both), (120, [0, 0], Some(25), 5));
}

#[test]
fn a_population_that_comes_back_down_does_not_grow() {
    for phase in [0, 7, 1000] {
        let start = parsed(REPLICATOR).advance(phase).unwrap();
        let analysis = start.analyze_within(&(1u64 << 32).into());
        assert_eq!(analysis.kind, Kind::Unknown);
        assert!(analysis.to_string().contains("keeps coming back down"), "{analysis}");
        let fall = analysis.fall.unwrap();
        assert_eq!(start.advance_big(&fall.generation).unwrap().population(), fall.to);
        assert!(fall.from >= 2u8 * fall.to);
    }
}

#[test]
fn a_stopped_search_keeps_what_it_has_seen() {
    for (name, period) in [("gosper-gun", Some(30u8.into())), ("max", None)] {
        let (mut universe, handle) = (pattern(name), CancelHandle::new());
        universe.set_settings(Settings::new().cancel_with(handle.clone()).on_progress(
            move |progress| {
                if progress.generation() > 10_000_000u32.into() {
                    handle.cancel();
                }
            },
        ));
        let analysis = universe.analyze();
        assert_eq!(analysis.interruption, Some(StopReason::Cancelled));
        assert_eq!((analysis.kind, analysis.proved, analysis.period), (Kind::Grows, false, period));
    }
}

#[test]
fn a_period_that_is_only_the_population_s_says_so() {
    for limit in [2000u32, 4000, 8000, 16_000, 1 << 20] {
        let analysis = parsed(PUFFER_TRAIN).analyze_within(&limit.into());
        let is_exact = analysis.period.is_none() || analysis.period == Some(140u8.into());
        assert!(is_exact || analysis.to_string().contains("population's period"), "{analysis}");
    }
}

/// The population of this oscillator swings between 4 and 31, and the ship keeps the whole from repeating.
#[test]
fn a_slow_oscillator_beside_a_ship_is_no_sawtooth() {
    let engine = quadlife::Engine::new("B2e3-a/S23".parse().unwrap());
    let ship = engine.parse("xq2_57").unwrap().translate(900, 200).unwrap();
    for phase in (0..100).step_by(9) {
        let both = engine.parse("xp100_152").unwrap().advance(phase).unwrap() | &ship;
        assert_eq!(both.analyze().kind, Kind::Stabilizes, "{phase}");
    }
}
