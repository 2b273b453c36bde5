//! `Pattern` values, and the `Engine` that they share.

use crate::common;
use std::collections::HashSet;
use std::thread;

use crate::common::{Cells, GLIDER, assert_holds, naive, narrow, placed_soup, soup};
use num_traits::ToPrimitive;
use proptest::prelude::*;
use quadlife::{
    Diff, Engine, Error, Format, Kind, Orientation, Pattern, Rect, Rule, Settings, Universe,
};

fn capped(bytes: usize) -> Engine {
    Engine::with_settings(Rule::default(), Settings::new().memory_cap(bytes))
}

fn pattern_of(engine: &Engine, cells: &Cells) -> Pattern {
    engine.empty().with_all_alive(cells.iter().copied().filter_map(narrow))
}

#[track_caller]
fn assert_is(pattern: &Pattern, cells: &Cells) {
    assert_holds(&Universe::from(pattern.clone()), cells);
}

/// A different pattern for each number, in a leaf of its own.
fn numbered(engine: &Engine, number: u32) -> Pattern {
    engine.empty().with_all_alive(bits(number))
}

fn bits(number: u32) -> impl Iterator<Item = (i64, i64)> {
    (0..32).filter(move |bit| number >> bit & 1 == 1).map(|bit| (bit % 6, bit / 6))
}

proptest! {
    #![proptest_config(common::seeded(48))]

    #[test]
    fn operators_are_set_operations(a in placed_soup(24), b in soup(24), shared in prop::bool::ANY) {
        let b = naive::moved(&b, a.first().map_or(0, |it| it.0), a.first().map_or(0, |it| it.1 - 9));
        let b: Cells = b.into_iter().filter(|&cell| narrow(cell).is_some()).collect();
        let engine = Engine::default();
        let other_engine = if shared { engine.clone() } else { Engine::new("B2/S".parse().unwrap()) };
        let left = pattern_of(&engine, &a).with_generation(7u8.into());
        let right = pattern_of(&other_engine, &b);
        let results = [&left | &right, &left + &right, &left & &right, &left - &right, &left ^ &right];
        for (result, expected) in results.iter().zip([&a | &b, &a | &b, &a & &b, &a - &b, &a ^ &b]) {
            assert_is(result, &expected);
            prop_assert_eq!((result.rule(), result.generation().to_u64()), (left.rule(), Some(7)));
        }
        assert_is(&left, &a);
        assert_is(&right, &b);
    }

    /// More step sizes than the engine has slots for, in any order, on patterns that share nodes.
    #[test]
    fn step_sizes_do_not_mix(cells in soup(20), steps in prop::collection::vec((1..70u64, 0..3usize), 1..14)) {
        let engine = Engine::default();
        let mut patterns = vec![(pattern_of(&engine, &cells), cells); 3];
        for (generations, which) in steps {
            let (pattern, cells) = &mut patterns[which];
            (*pattern, *cells) = (pattern.advance(generations).unwrap(), naive::advance(cells, generations));
            assert_is(pattern, cells);
        }
    }
}

#[test]
fn equal_patterns_hash_alike_whatever_their_engine_and_generation() {
    let glider: Pattern = GLIDER.parse().unwrap();
    let later = Engine::default().parse(GLIDER).unwrap().advance(40).unwrap();
    let back = later.translate(-10, -10).unwrap();
    let other_rule = glider.with_rule("B36/S23".parse().unwrap()).unwrap();
    assert!(
        glider == back && glider != later && glider != other_rule && glider.same_cells(&other_rule)
    );
    assert!(matches!(glider.diff(&later), Ok(Diff::Moved { .. })));
    #[expect(clippy::mutable_key_type, reason = "what changes is the engine, never the cells")]
    let distinct = HashSet::from([glider, back, later, other_rule]);
    assert_eq!(distinct.len(), 3);
}

#[test]
fn alternating_step_sizes_keep_their_results() {
    let acorn = Pattern::from(common::pattern("acorn"));
    let both = || [30, 1000].map(|generations| acorn.advance(generations).unwrap());
    let first = both();
    let work = acorn.engine().stats().nodes_computed;
    assert_eq!(both(), first);
    assert_eq!(acorn.engine().stats().nodes_computed, work);
}

#[test]
fn a_million_dropped_patterns_keep_memory_flat() {
    let engine = Engine::default();
    let mut pattern = engine.empty();
    let mut peak = 0;
    for number in 1..=1_000_000u32 {
        // A Gray code changes one cell at a time, and never repeats.
        let (x, y) = bits(1 << number.trailing_zeros()).next().unwrap();
        pattern = pattern.with_cell(x, y, !pattern.is_alive(x, y));
        peak = peak.max(engine.stats().memory_bytes);
    }
    assert!(peak < 4 << 20, "{peak}");
}

#[test]
fn patterns_that_are_parsed_and_dropped_keep_memory_flat() {
    let engine = Engine::default();
    for number in 1..60_000u32 {
        let cell = |bit: u32| if number >> bit & 1 == 1 { "o" } else { "b" };
        drop(engine.parse(&format!("{}$o!", (0..16).map(cell).collect::<String>())).unwrap());
        assert!(engine.stats().memory_bytes < 4 << 20);
    }
    assert!(engine.stats().collections > 0);
}

#[test]
fn a_hundred_thousand_live_patterns_survive_collection_under_a_cap() {
    let engine = capped(12 << 20);
    let patterns: Vec<_> = (1..=100_000).map(|number| numbered(&engine, number)).collect();
    let before = engine.stats().collections;
    let soup = engine.empty().fill_random(&Rect::new(0, 0, 400u32, 400u32), 0.5, 1).unwrap();
    let later = soup.advance(4000).unwrap();
    assert!(engine.stats().collections > before && engine.stats().memory_bytes <= 12 << 20);
    assert_eq!(later, Engine::default().import(&soup).unwrap().advance(4000).unwrap());
    for (pattern, number) in patterns.iter().zip(1..) {
        assert_eq!(pattern.live_cells().collect::<HashSet<_>>(), bits(number).collect());
    }
}

#[test]
fn what_does_not_fit_is_an_error_and_loses_nothing() {
    let glider = capped(1 << 20).parse(GLIDER).unwrap();
    let soup = Engine::default().empty().fill_random(&Rect::new(0, 0, 4000u32, 4000u32), 0.5, 1);
    assert!(matches!(glider.try_union(&soup.unwrap()), Err(Error::OutOfMemory { .. })));
    assert_eq!(glider.advance(4).unwrap(), glider.translate(1, 1).unwrap());
}

#[test]
fn threads_share_engines_and_combine_them_both_ways() {
    let engines = [capped(2 << 20), capped(2 << 20)];
    let acorn = common::pattern("acorn");
    let patterns = engines.map(|engine| engine.import(acorn.pattern()).unwrap());
    thread::scope(|scope| {
        for thread in 0..4 {
            let (ours, theirs) = (&patterns[thread % 2], &patterns[1 - thread % 2]);
            scope.spawn(move || {
                for shift in 0..40 {
                    assert!((ours ^ theirs).is_empty() && ours == theirs);
                    let moved = ours.translate(shift, thread).unwrap();
                    if shift % 20 == 0 {
                        assert_eq!(moved.advance(5206).unwrap().live_cells().count(), 633);
                    }
                }
            });
        }
    });
}

#[test]
fn universes_and_patterns_convert_both_ways() {
    let mut universe = common::pattern("glider");
    universe.advance(4).unwrap();
    let before = universe.pattern().clone();
    // The pattern keeps its own rule, although the universe's store now serves another.
    universe.set_rule("B2/S".parse().unwrap()).unwrap();
    universe.step().unwrap();
    assert_eq!(before.advance(4).unwrap(), before.translate(1, 1).unwrap());
    assert_eq!(before.analyze().kind, Kind::Spaceship);

    let mut copy = Universe::from(before.orient(Orientation::Identity).unwrap());
    assert_eq!(
        (copy.generation().to_u64(), copy.metadata().name.as_deref()),
        (Some(4), Some("Glider"))
    );
    copy.clear();
    assert!(!before.is_empty() && Pattern::from(copy).is_empty());
}

#[test]
fn a_pattern_is_saved_and_read_whole() {
    let engine = Engine::new("B36/S23:T40,30".parse().unwrap());
    let pattern = engine.parse("#N Two words\nbo$2bo$3o!").unwrap().advance(9).unwrap();
    let mut text = Vec::new();
    pattern.write(&mut text, Format::Rle).unwrap();
    let text = String::from_utf8(text).unwrap();
    for read in [text.parse().unwrap(), engine.parse(&text).unwrap()] {
        assert_eq!(
            (&read, read.generation(), read.metadata()),
            (&pattern, pattern.generation(), pattern.metadata())
        );
    }
    let refusal = Engine::default().parse(&text).unwrap_err().to_string();
    assert!(refusal.contains("B36/S23:T40,30") && refusal.contains("B3/S23"), "{refusal}");
}

#[test]
fn cells_that_leave_a_bounded_grid_are_removed() {
    let line = Engine::new("B3/S23:P8,8".parse().unwrap()).parse("4o!").unwrap();
    assert_eq!(line.translate(100, 0).unwrap().population(), 0u64.into());
    assert_eq!(
        line.with_all_alive([(0, 3), (0, 4)]).with_cell(9, 9, true).population().to_u64(),
        Some(5)
    );
}

#[test]
fn an_engine_reads_text_as_a_loader_with_its_rule_does() {
    for rule in ["B3/S23:T10,10", "B36/S23:P11,4", "B2/S"] {
        for text in ["x = 10, y = 1\n10o!", "4o$4o!", "!Name: row\nOOOO\n", "xs4_33"] {
            let loader = quadlife::Loader::new().rule(rule.parse().unwrap());
            let expected = Pattern::from(loader.read(text.as_bytes()).unwrap().universe);
            assert_eq!(Engine::new(rule.parse().unwrap()).parse(text).unwrap(), expected);
        }
    }
}

#[test]
fn garbage_never_takes_the_room_of_a_pattern() {
    const CAP: usize = 4 << 20;
    let noise = |seed| {
        let area = Rect::new(0, 0, 3400u32, 3400u32);
        let mut text = Vec::new();
        let soup = Engine::default().empty().fill_random(&area, 0.05, seed).unwrap();
        soup.write(&mut text, Format::Rle).unwrap();
        String::from_utf8(text).unwrap()
    };
    let engine = capped(CAP);
    drop(engine.parse(&noise(1)).unwrap());
    let _kept = engine.parse(&noise(2)).unwrap();
    assert!(engine.stats().memory_bytes > CAP / 2);
    for number in 1..60_000 {
        drop(numbered(&engine, number));
        assert!(engine.stats().memory_bytes <= CAP);
    }
}
