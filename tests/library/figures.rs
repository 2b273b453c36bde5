//! The figures and codes of periodic patterns, against known values and a naive computation.

use crate::common;
use std::collections::{BTreeSet, HashSet};

use proptest::prelude::*;
use quadlife::{BigUint, Figures, Kind, Pattern, Rule};

type Cells = BTreeSet<(i64, i64)>;

/// Whether a cell is alive next, for each 3x3 square with its cells as bits in reading order.
type Table = Vec<bool>;

fn under(rule: &str, text: &str) -> Pattern {
    text.parse::<Pattern>().unwrap().with_rule(rule.parse().unwrap()).unwrap()
}

fn figures(rule: &str, text: &str) -> Figures {
    under(rule, text).analyze().figures.unwrap()
}

#[test]
fn the_classic_objects() {
    // The least and greatest population, mod, heat and volatility.
    for (code, expected) in [
        ("xs4_33", "4 4 1 0.0 -"),
        ("xp2_7", "3 3 1 4.0 0.80"),
        ("xp2_7e", "6 6 2 8.0 0.80"),
        ("xp2_318c", "6 8 2 2.0 0.25"),
        ("xp2_2a54", "6 6 1 8.0 0.80"),
        ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "48 72 3 42.7 0.73"),
        ("xp15_4r4z4r4", "12 40 15 22.4 1.00"),
        ("3o$3o$3o$3b3o$3b3o$3b3o!", "12 26 8 16.5 1.00"),
        ("xq4_153", "5 5 2 4.0 -"),
        ("xq4_6frc", "9 12 2 11.0 -"),
    ] {
        let Figures { min_population, max_population, modulus, heat, volatility, .. } =
            figures("Life", code);
        let volatility = volatility.map_or("-".into(), |it| format!("{it:.2}"));
        let found = format!(
            "{min_population} {max_population} {} {heat:.1} {volatility}",
            modulus.unwrap()
        );
        assert_eq!(found, expected, "{code}");
    }
    let shuttle = figures("Life", "xp30_w33z8kqrqk8zzzx33");
    assert_eq!((shuttle.min_population, shuttle.modulus), (20u8.into(), Some(15u8.into())));
    let copperhead = common::pattern("copperhead").analyze().figures.unwrap();
    assert_eq!((copperhead.min_population, copperhead.modulus), (28u8.into(), Some(10u8.into())));
    for (code, rule) in [("xs4_33", "B/S3a"), ("xp2_7", "B3i/S2i"), ("xq4_153", "B3aijn/S2ae3jnr")]
    {
        assert_eq!(figures("Life", code).min_rule.unwrap().to_string(), rule);
    }
}

#[test]
fn hexagonal_rules_have_twelve_orientations() {
    for text in ["o$bo!", "2o!", "o$o!", "bo$o!"] {
        let analysis = under("B2/S34H", text).analyze();
        assert_eq!(analysis.apgcode.as_deref(), Some("xp2_3"), "{text}");
        assert_eq!(analysis.figures.unwrap().min_rule, None);
    }
}

#[test]
fn a_code_is_limited_by_area_and_not_by_width() {
    let block = under("Life", "xs4_33");
    let code = |x, y| (&block | block.translate(x, y).unwrap()).analyze().apgcode;
    assert!(code(5000, 0).is_some() && code(196, 196).is_some());
    assert_eq!(code(197, 196), None);
}

#[test]
fn a_bounded_grid_has_no_mod_or_rules() {
    let found = figures("B3/S23:T8,8", "xq4_153");
    assert_eq!((found.heat, found.volatility), (4.0, Some(1.0)));
    assert_eq!((found.modulus, found.min_rule, found.max_rule), (None, None, None));
}

#[test]
fn the_cost_follows_the_nodes_and_is_bounded() {
    let mut field = under("Life", "xp2_7");
    for log in 3..103u32 {
        let far = quadlife::BigInt::from(1) << log;
        field |= field.translate(far.clone(), 0).unwrap();
        field |= field.translate(0, far).unwrap();
    }
    let found = field.check_period(&2u8.into()).unwrap().unwrap().figures.unwrap();
    assert_eq!(found.max_population, BigUint::from(3u8) << 200);
    assert_eq!((found.heat, found.strict_volatility), (2f64.powi(202), Some(0.8)));
    assert_eq!(found.modulus, Some(1u8.into()));

    let slow =
        under("B3/S23:T8192,8192", "xq4_153").check_period(&32768u32.into()).unwrap().unwrap();
    assert_eq!((slow.kind, slow.figures), (Kind::Oscillator, None));
}

fn place(bit: usize) -> (i64, i64) {
    (bit as i64 % 3 - 1, bit as i64 / 3 - 1)
}

/// Reads a rule's table off single steps.
fn table_of(rule: &Rule) -> Table {
    let empty = under(&rule.to_string(), "xs0_0");
    let text = rule.to_string();
    let is_b0 = text.starts_with("B0");
    let stays_alive = is_b0 && text.ends_with('8');
    let entry = |square: usize| {
        let cells = (0..9).filter(|bit| (square >> bit & 1 == 1) != stays_alive).map(place);
        empty.with_all_alive(cells).step().unwrap().is_alive(0, 0) != is_b0
    };
    (0..512).map(entry).collect()
}

/// The cells unlike the background at each generation up to `period`, and the squares that acted.
fn history(start: &Cells, table: &Table, period: usize) -> (Vec<Cells>, HashSet<usize>) {
    let (mut phases, mut used) = (vec![start.clone()], HashSet::from([0]));
    let mut background = table[0] && table[511];
    for time in 0..period {
        let cells = &phases[time];
        let far = if background { 511 } else { 0 };
        used.insert(far);
        let near =
            cells.iter().flat_map(|&(x, y)| (0..9).map(place).map(move |it| (x + it.0, y + it.1)));
        let mut next: Cells = near.collect();
        next.retain(|&(x, y)| {
            let unlike =
                (0..9).filter(|&bit| cells.contains(&(x + place(bit).0, y + place(bit).1)));
            let square = far ^ unlike.map(|bit| 1 << bit).sum::<usize>();
            used.insert(square);
            table[square] != table[far]
        });
        phases.push(next);
        background = table[far];
    }
    (phases, used)
}

/// The shapes of some cells after any number of a turn, with and without a reflection.
fn forms(cells: &Cells, hexagonal: bool) -> Vec<Cells> {
    let turn = |&(x, y): &(i64, i64)| if hexagonal { (x - y, x) } else { (-y, x) };
    let both = [cells.clone(), cells.iter().map(|&(x, y)| (y, x)).collect()];
    let turns =
        |it| std::iter::successors(Some(it), |it: &Cells| Some(it.iter().map(turn).collect()));
    both.into_iter().flat_map(|it| turns(it).take(6)).collect()
}

fn shape(cells: &Cells) -> Cells {
    let (left, top) = *cells.first().unwrap();
    cells.iter().map(|(x, y)| (x - left, y - top)).collect()
}

/// Checks the figures of a periodic pattern at an even generation.
fn check(pattern: &Pattern, period: usize, oscillates: bool, found: Figures) {
    let (table, start) = (table_of(pattern.rule()), pattern.live_cells().collect());
    let (phases, used) = history(&start, &table, period);
    let changes: usize = phases.windows(2).map(|two| (&two[0] ^ &two[1]).len()).sum();
    assert_eq!(found.heat, changes as f64 / period as f64);
    assert_eq!(found.min_population, phases.iter().map(Cells::len).min().unwrap().into());
    assert_eq!(found.max_population, phases.iter().map(Cells::len).max().unwrap().into());

    let hexagonal = pattern.rule().to_string().ends_with('H');
    let shapes: Vec<_> = forms(&start, hexagonal).iter().map(shape).collect();
    let times = (1..=period).filter(|time| time % 2 == 0 || !table[0] || table[511]);
    let modulus = { times }.find(|&time| shapes.contains(&shape(&phases[time])));
    assert_eq!(found.modulus, modulus.map(BigUint::from));

    let ever: Cells = phases.iter().flatten().copied().collect();
    let own_period = |cell| {
        let is_alive = |time: usize| phases[time % period].contains(cell);
        (1..=period).find(|lag| (0..period).all(|it| is_alive(it) == is_alive(it + lag))).unwrap()
    };
    let share = |least| {
        let count = || ever.iter().filter(|&cell| own_period(cell) >= least).count();
        oscillates.then(|| count() as f64 / ever.len() as f64)
    };
    assert_eq!((found.volatility, found.strict_volatility), (share(2), share(period)));

    assert_eq!([found.min_rule.is_none(), found.max_rule.is_none()], [hexagonal; 2]);
    let Some((least, greatest)) = found.min_rule.zip(found.max_rule) else { return };
    let [least, greatest] = [least, greatest].map(|rule| table_of(&rule));
    assert_eq!(history(&start, &least, period).0, phases);
    assert_eq!(history(&start, &greatest, period).0, phases);
    for square in 0..512usize {
        let cells = (0..9).filter(|bit| square >> bit & 1 == 1).map(place).collect();
        let number = |it: &Cells| it.iter().map(|(x, y)| 1 << (4 + x + 3 * y)).sum();
        let class: HashSet<usize> = forms(&cells, false).iter().map(number).collect();
        let is_fixed = !class.is_disjoint(&used);
        let expected = if is_fixed { [table[square]; 2] } else { [false, true] };
        assert_eq!([least[square], greatest[square]], expected);
        // One step beyond either rule changes the phases, or else the background.
        if is_fixed && class.iter().all(|&it| it >= square) && square != 0 && square != 511 {
            let beyond = (0..512).map(|it| table[it] != class.contains(&it)).collect();
            assert_ne!(history(&start, &beyond, period).0, phases);
        }
    }
}

#[test]
fn the_figures_are_those_of_a_naive_computation() {
    let rules = [
        "B3/S23",
        "B36/S125",
        "B2-a/S12",
        "B2/S34H",
        "B2o/S2m34H",
        "B026/S1",
        "B0123478/S01234678",
    ];
    for rule in rules {
        let checked = std::cell::Cell::new(0);
        let mut runner = proptest::test_runner::TestRunner::new(common::seeded(40));
        let outcome = runner.run(&(common::soup(6), -40..40i64, -40..40i64), |(soup, dx, dy)| {
            let cells = soup.iter().map(|&(x, y)| (x as i64 + dx, y as i64 + dy));
            let ash = under(rule, "xs0_0").with_all_alive(cells).advance(100).unwrap();
            let analysis = ash.analyze_within(&64u8.into());
            prop_assert!(analysis.searched_to <= 64u8.into());
            let is_periodic =
                [Kind::StillLife, Kind::Oscillator, Kind::Spaceship].contains(&analysis.kind);
            prop_assert_eq!(analysis.figures.is_some(), is_periodic);
            if let Some((found, period)) = analysis.figures.zip(analysis.period) {
                check(&ash, period.try_into().unwrap(), analysis.kind == Kind::Oscillator, found);
                checked.set(checked.get() + 1);
            }
            Ok(())
        });
        assert_eq!(outcome, Ok(()), "{rule}");
        assert!(checked.get() > 0, "{rule}");
    }
}

#[test]
fn parts_with_shorter_periods_are_not_strictly_volatile() {
    let pattern = under("Life", "xp15_4r4z4r4") | under("Life", "xp2_7").translate(30, 0).unwrap();
    let found = pattern.analyze().figures.unwrap();
    assert_eq!(found.strict_volatility, Some(0.0));
    check(&pattern, 30, true, found);
}
