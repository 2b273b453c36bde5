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

#[test]
fn ash_with_ships_that_leave_has_a_lifespan() {
    let fading = |gap: i64, state: u8| {
        let south = parse("x = 2, y = 2, rule = /2/3\n2B$2A!").translate(0, gap).unwrap();
        (&parse(BRAIN_SHIP) | &south).with_state(40, 0, state).unwrap()
    };
    for (state, lifespan) in [(0, 0u8), (2, 1), (1, 2)] {
        let analysis = fading(9, state).analyze();
        assert_eq!(
            (analysis.kind, analysis.lifespan, analysis.final_population, analysis.census),
            (Kind::Stabilizes, Some(lifespan.into()), Some(8u8.into()), None)
        );
    }
    // These two meet first, however far apart they start.
    let [near, far] = [-21, -2_000_021].map(|gap| fading(gap, 0).analyze());
    assert_eq!((far.kind, far.lifespan), (near.kind, near.lifespan.map(|it| it + 1_000_000u32)));
}

#[test]
fn life_as_a_table_with_a_spare_state_has_the_lifespans_of_life() {
    let folder = tempfile::tempdir().unwrap();
    let table = "@RULE Spare\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:permute\n\
        var a={0,1}\nvar b={a}\nvar c={a}\nvar d={a}\nvar e={a}\nvar f={a}\nvar g={a}\nvar h={a}\n\
        a,1,1,1,0,0,0,0,0,1\n1,1,1,0,0,0,0,0,0,1\n1,a,b,c,d,e,f,g,h,0\n";
    std::fs::write(folder.path().join("Spare.rule"), table).unwrap();
    let loader = quadlife::Loader::new().rules(folder.path());
    for seed in 0..12 {
        let soup = quadlife::Engine::default().soup(&format!("k_{seed}"), Default::default());
        let life = soup.analyze();
        let spare = soup.with_rule(loader.find_rule("Spare").unwrap()).unwrap().analyze();
        assert_eq!(
            (spare.kind, spare.lifespan, spare.final_population),
            (life.kind, life.lifespan, life.final_population),
            "{seed}"
        );
    }
}

#[test]
fn separate_ships_go_back_with_their_states_or_not_at_all() {
    let ships = parse("x = 2, y = 13, rule = /2/3\n2B$2A10$2A$2B!");
    let earlier = ships.rewind(&1000u32.into()).unwrap();
    assert_eq!(states_of(&earlier.advance(1000).unwrap()), states_of(&ships));
    let parting = parse("x = 2, y = 13, rule = /2/3\n2A$2B10$2B$2A!");
    assert!(parting.rewind(&2u8.into()).is_ok());
    assert!(parting.rewind(&20u8.into()).unwrap_err().to_string().contains("would have met"));
    let coloured = parse("x = 3, y = 3, rule = LifeSuper\n.M$2.M$3M!");
    assert!(coloured.rewind(&8u8.into()).unwrap_err().to_string().contains("colours"));
}
