//! Long runs, limits and analyses under rules with more than two states.

use quadlife::{BigInt, BigUint, Condition, Kind, Rect};

use super::*;

const BRAIN_SHIP: &str = "x = 2, y = 2, rule = /2/3\n2A$2B!";
/// An electron goes round in 10 generations.
const CLOCK: &str = "x = 6, y = 3, rule = WireWorld\n.BA2C$C4.C$.4C!";

fn big(text: &str) -> BigUint {
    quadlife::parse_number(text).unwrap()
}

fn parse(text: &str) -> Pattern {
    text.parse().unwrap()
}

#[test]
fn leaps_have_any_size_on_any_grid() {
    let far = big("1e40");
    for grid in ["", ":T0,20", ":T50,31", ":K9*,40", ":P100,100"] {
        let clock = parse(&CLOCK.replace("WireWorld", &format!("WireWorld{grid}")));
        assert_eq!(clock.advance_big(&(&far + 3u8)).unwrap(), clock.advance(3).unwrap(), "{grid}");
    }
    for grid in ["", ":T20,0", ":T20,1000"] {
        let ship = parse(&BRAIN_SHIP.replace("/3", &format!("/3{grid}")));
        assert_eq!(
            ship.advance_big(&far).unwrap(),
            ship.translate(0, -BigInt::from(far.clone())).unwrap(),
            "{grid}"
        );
    }
    assert_eq!(parse(BRAIN_SHIP).envelope(&far).unwrap().population(), 2u8 * far + 4u8);
}

#[cfg(feature = "threads")]
#[test]
fn a_small_cap_and_threads_change_no_state() {
    let cells =
        States::from_iter((0..4000i64).map(|at| ((at % 64, at / 64), (at * at % 4001 % 4) as u8)));
    for rule in ["345/2/4", "WireWorld", "Hutton32"] {
        let run =
            |settings| pattern_of(&rule.parse().unwrap(), &cells, settings).advance(200).unwrap();
        let expected = states_of(&run(Settings::new().method(Method::Tiles).threads(2)));
        let capped = run(Settings::new().method(Method::Boxes).memory_cap(3 << 19));
        assert!(capped.stats().memory_bytes <= 3 << 19);
        assert_eq!(states_of(&capped), expected, "{rule}");
    }
}

#[test]
fn analysis_finds_periods_speeds_and_lifespans() {
    for (text, kind, period, lifespan) in [
        (CLOCK, Kind::Oscillator, Some(10u8), None),
        (BRAIN_SHIP, Kind::Spaceship, Some(1), None),
        ("x = 0, y = 0, rule = WireWorld\nBA5C!", Kind::Stabilizes, Some(1), Some(7u8)),
        ("x = 0, y = 0, rule = /2/9\nA!", Kind::Dies, None, Some(8)),
        ("x = 0, y = 0, rule = LifeHistory\n2A$2AF!", Kind::Dies, None, Some(2)),
        ("x = 0, y = 0, rule = LifeHistory\n3A5.F!", Kind::Oscillator, Some(2), None),
    ] {
        let analysis = parse(text).analyze();
        assert_eq!(
            (analysis.kind, analysis.period, analysis.lifespan),
            (kind, period.map(Into::into), lifespan.map(Into::into)),
            "{text}"
        );
    }
}

#[test]
fn a_run_waits_for_a_condition() {
    let until = |condition| {
        parse(BRAIN_SHIP).advance_until(&condition, &big("1e20")).unwrap().map(|it| it.generation())
    };
    assert_eq!(
        until(Condition::LiveIn(Rect::new(1, -(1i64 << 40), 1u8, 1u8))),
        Some((1u64 << 40).into())
    );
    assert_eq!(until(Condition::PopulationAbove(4u8.into())), None);
}

#[test]
fn what_needs_two_states_says_so() {
    let clock = parse(CLOCK);
    for error in [
        clock.objects().next().unwrap().unwrap_err(),
        clock.find(&clock).unwrap_err(),
        clock.wechsler().unwrap_err(),
    ] {
        assert!(error.to_string().contains("needs a rule with two states"), "{error}");
    }
}
