//! Objects with loose parts, objects that swell, objects about to meet, and objects on seams.

use proptest::prelude::*;
use quadlife::{Engine, Kind, Object, Orientation, Pattern, Rect};

use crate::common::seeded;

const COE_SHIP: &str = "xq16_gcbgzvgg826frc";

fn pattern(text: &str, rule: &str) -> Pattern {
    Engine::new(rule.parse().unwrap()).parse(text).unwrap()
}

fn objects(pattern: &Pattern) -> Vec<Object> {
    pattern.objects().map(Result::unwrap).collect()
}

fn codes(pattern: &Pattern) -> Vec<String> {
    let mut codes = Vec::from_iter(objects(pattern).into_iter().map(|it| it.code));
    codes.sort();
    codes
}

fn census(pattern: &Pattern) -> Vec<(String, u64)> {
    let analysis = pattern.analyze();
    analysis
        .census
        .as_ref()
        .unwrap_or_else(|| panic!("{analysis}"))
        .iter()
        .map(|it| (it.apgcode.clone(), it.count))
        .collect()
}

fn rebuilt(pattern: &Pattern) -> Pattern {
    let free = Engine::new(pattern.rule().without_grid());
    let place = |it: &Object| {
        let turned = quadlife::Placement::new(0, 0, it.placement.orientation, it.placement.phase);
        let mut whole = pattern.engine().empty();
        for (x, y) in turned.apply(&free.parse(&it.code).unwrap()).unwrap().live_cells() {
            let cell = pattern.engine().empty().with_cell(0, 0, true);
            whole |= cell.translate(&it.placement.x + x, &it.placement.y + y).unwrap();
        }
        whole
    };
    objects(pattern).iter().map(place).fold(pattern.engine().empty(), |all, it| all | it)
}

#[test]
fn an_object_with_loose_parts_is_one_in_every_phase() {
    for (code, period) in [
        (COE_SHIP, 16),
        ("xq12_fh1i0i1hfzw8sms8zxfjf", 12),
        ("xp15_4r4z4r4", 15),
        ("xp30_w33z8kqrqk8zzzx33", 30),
    ] {
        for phase in 0..period {
            let object = pattern(code, "Life").advance(phase).unwrap();
            assert_eq!(census(&object), [(code.into(), 1)], "phase {phase}");

            let with_block = &object | pattern("2o$2o!", "Life").translate(-20, -40).unwrap();
            assert_eq!(
                census(&with_block),
                [(code.into(), 1), ("xs4_33".into(), 1)],
                "phase {phase}"
            );
            assert_eq!(codes(&with_block), [code, "xs4_33"], "phase {phase}");
            assert_eq!(rebuilt(&with_block), with_block);
        }
    }
}

#[test]
fn a_ship_that_swells_is_found() {
    let rule = "B2ce3-cinq4iqrt5-cij6-ci78/S1c2cik3anry4-acrwy5-ekr6-i78";
    let ship = pattern("o$o2$2bo$b2ob2o$6o$2b4o$b5o$2b4o$6o$b2ob2o$2bo2$o$o!", rule);
    let analysis = ship.advance(700).unwrap().analyze();
    assert_eq!((analysis.kind, analysis.period), (Kind::Spaceship, Some(2415u32.into())));
    assert_eq!(ship.cycle(4096).unwrap().unwrap().period, 2415);
}

#[test]
fn ships_that_do_not_touch_are_listed_however_close() {
    let (glider, mut close) = (pattern("xq4_153", "Life"), 0);
    let square = pattern("3o$3o$3o!", "Life").translate(-1, -1).unwrap();
    let clearance = glider.convolve(&square).unwrap();
    for (other, phase) in ["xq4_153", "xq4_6frc", "xs4_33"]
        .into_iter()
        .flat_map(|code| (0..2).map(move |phase| (code, phase)))
    {
        for (x, y) in (-6..6).flat_map(|x| (-6..6).map(move |y| (x, y))) {
            let placed = glider
                .engine()
                .parse(other)
                .unwrap()
                .advance(phase)
                .unwrap()
                .orient(Orientation::RotateCw)
                .unwrap()
                .translate(x, y)
                .unwrap();
            if (&clearance & &placed).is_empty() {
                let mut expected = ["xq4_153", other];
                expected.sort_unstable();
                assert_eq!(
                    codes(&(&glider | &placed)),
                    expected,
                    "{other} in phase {phase} at {x},{y}"
                );
                close += usize::from(!(&clearance.convolve(&square).unwrap() & &placed).is_empty());
            }
        }
    }
    assert!(close > 100, "{close}");
}

#[test]
fn a_wick_has_the_period_of_its_head_and_the_code_of_its_populations() {
    let stretcher = pattern("3b5o$8b2o$5o$8b2o$3b5o!", "B2-a/S12");
    for (phase, orientation) in (0..3).zip(Orientation::ALL) {
        let analysis = stretcher
            .advance(phase)
            .unwrap()
            .orient(orientation)
            .unwrap()
            .analyze_within(&50_000u32.into());
        assert_eq!(
            (analysis.period, analysis.growth_per_period),
            (Some(3u8.into()), Some(2u8.into()))
        );
        assert_eq!(analysis.apgcode.unwrap(), "yl3_1_2_87fb0b806f20fc14a679c61e9e0e6e5b");
    }
}

#[test]
fn ash_that_stands_apart_does_not_change_a_code_for_growth() {
    let puffer = Pattern::load("patterns/block-layer.rle").unwrap();
    let with_pulsar =
        &puffer | Pattern::load("patterns/pulsar.rle").unwrap().translate(2000, -700).unwrap();
    for pattern in [puffer, with_pulsar] {
        assert_eq!(
            pattern.analyze().apgcode.unwrap(),
            "yl144_1_16_afb5f3db909e60548f086e22ee3353ac"
        );
    }
}

#[test]
fn copies_are_found_in_all_twelve_hexagonal_ways() {
    let shape = pattern("3o$o$o$2b2o!", "B2/S34H");
    for (sixths, orientation) in
        (0..6).flat_map(|it| [(it, Orientation::Identity), (it, Orientation::Transpose)])
    {
        let turn = |cell| (0..sixths).fold(cell, |(x, y): (i64, i64), _| (x - y, x));
        let turned = shape
            .engine()
            .empty()
            .with_all_alive(shape.orient(orientation).unwrap().live_cells().map(turn));
        let places = Vec::from_iter(turned.find(&shape).unwrap().placements().map(Result::unwrap));
        assert_eq!(
            Vec::from_iter(places.iter().map(|it| it.apply(&shape).unwrap())),
            std::slice::from_ref(&turned)
        );
        assert_eq!(turned.replace(&shape, &shape).unwrap(), turned);

        let list = format!(
            "object,x,y,orientation,rule\n3o$o$o$2b2o!,{},{},{},B2/S34H",
            places[0].x,
            places[0].y,
            places[0].orientation_name()
        );
        let mut composed = quadlife::Universe::new();
        composed.compose(list.as_bytes(), std::path::Path::new("."), |_| {}).unwrap();
        assert_eq!(*composed, turned);
    }
}

#[test]
fn an_object_on_a_seam_is_found_listed_and_replaced_once() {
    for grid in ["T20,16", "T20+3,16", "T0,16", "K20*,16", "K20,16*", "C20,16", "S18"] {
        let empty = Engine::new(format!("Life:{grid}").parse().unwrap()).empty();
        for code in ["xs4_33", "xs7_2596", "xq4_153"] {
            let object = pattern(code, "Life");
            for (x, y) in (-13..11).map(|x| (x, 0)).chain((-12..10).map(|y| (0, y))) {
                let placed = quadlife::Placement::new(x, y, Orientation::Identity, 0)
                    .apply(&(&empty | &object))
                    .unwrap();
                let place = format!("{code} at {x},{y} on {grid}");
                assert_eq!(placed.find(&object).unwrap().count(), 1u8.into(), "{place}");
                assert_eq!(codes(&placed), [code], "{place}");
                assert_eq!(rebuilt(&placed), placed, "{place}");
                assert!(placed.replace(&object, &empty).unwrap().is_empty(), "{place}");
            }
        }
    }
    // Each half touches the other, and is no domino.
    let halves = pattern("#CXRLE Pos=-5,0\nx = 10, y = 2\no8bo$o8bo!", "Life:T10,10");
    assert_eq!(halves.find(&pattern("o$o!", "Life")).unwrap().count(), 0u8.into());
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn no_verdict_depends_on_phase_position_or_orientation(
        rule in prop::sample::select(&["B2-a/S12", "B2-a/S12", "B2e3/S01", "B3/S23", "B3/S2-i34q", "B2-a/S12-a"][..]),
        seed: u64,
        phase in 0..12u64,
        orientation in prop::sample::select(&Orientation::ALL[..]),
        offset in [-99..99i64, -99..99],
    ) {
        let soup = Engine::new(rule.parse().unwrap()).empty().fill_random(&Rect::new(0, 0, 24u8, 24u8), 0.4, seed)?;
        let within = |it: &Pattern| it.analyze_within(&20_000u32.into());
        let Some(lifespan) = within(&soup).lifespan else { return Ok(()) };
        let ash = soup.advance_big(&lifespan)?;
        let other = ash.advance(phase)?.orient(orientation)?.translate(offset[0], offset[1])?;
        let [one, other] = [within(&ash), within(&other)].map(|it| (it.kind, it.period, it.census, it.apgcode));
        prop_assert_eq!(one, other);
    }
}

#[test]
fn a_choice_of_helpers_is_made_alike_in_every_orientation() {
    let oscillator =
        pattern("3bo$3bob3o2$5o$5bo2bo$4bo3bo$4bo3bo$8bo$2bob3o$2bo4b3o$4bo$4bo!", "B2-a/S12");
    for (phase, orientation) in (0..3).flat_map(|phase| Orientation::ALL.map(|it| (phase, it))) {
        let other = oscillator.advance(phase).unwrap().orient(orientation).unwrap();
        assert_eq!((census(&other), codes(&other)), (census(&oscillator), codes(&oscillator)));
    }
}
