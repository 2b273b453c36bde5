use proptest::prelude::*;
use proptest::sample::select;
use quadlife::{Engine, Object, Pattern, Rule, Settings};

use super::{far, parsed, pattern_of, scattered};
use crate::common::{self, soup};

fn objects(pattern: &Pattern) -> Vec<Object> {
    pattern.objects().collect::<Result<_, _>>().unwrap()
}

fn placed(engine: &Engine, object: &Object) -> Pattern {
    object.placement.apply(&engine.parse(&object.code).unwrap()).unwrap()
}

#[track_caller]
fn assert_gives_its_cells_back(pattern: &Pattern) {
    let parts: Vec<_> = objects(pattern).iter().map(|it| placed(pattern.engine(), it)).collect();
    assert_eq!(
        parts.iter().map(Pattern::population).sum::<quadlife::BigUint>(),
        pattern.population()
    );
    assert_eq!(&parts.iter().fold(pattern.engine().empty(), |all, it| all | it), pattern);
}

proptest! {
    #![proptest_config(common::seeded(64))]

    #[test]
    fn the_objects_are_the_cells_and_do_what_they_say(cells in scattered()) {
        let pattern = pattern_of(&cells);
        assert_gives_its_cells_back(&pattern);
        assert_gives_its_cells_back(&(&pattern | pattern.translate(far(), 7).unwrap()));
        for object in objects(&pattern) {
            if let (Some(period), Some((dx, dy))) = (object.period, object.displacement) {
                let cells = placed(pattern.engine(), &object);
                prop_assert_eq!(cells.advance(period).unwrap(), cells.translate(dx, dy).unwrap());
            }
        }
    }

    #[test]
    fn in_any_rule_and_generation(
        rule in select(&["B3/S23", "B3/S2-i34q", "B2/S34H", "B2-a/S12", "B013/S012", "B01245/S0125", "B3/S23:T30,30"]),
        cells in soup(14),
        generations in 0..150u64,
    ) {
        let rule: Rule = rule.parse().unwrap();
        assert_gives_its_cells_back(&pattern_of(&cells).with_rule(rule).unwrap().advance(generations).unwrap());
    }
}

#[test]
fn ash_has_the_objects_of_its_census() {
    let acorn = Pattern::from(common::pattern("acorn"));
    let listed = objects(&acorn.advance(5206).unwrap());
    let census = acorn.analyze().census.unwrap();
    assert_eq!(listed.len() as u64, census.iter().map(|entry| entry.count).sum::<u64>());
    for entry in census {
        let is_it = |it: &&Object| (&it.code, it.name) == (&entry.apgcode, entry.name);
        assert_eq!(listed.iter().filter(is_it).count() as u64, entry.count, "{entry:?}");
    }
}

#[test]
fn a_list_of_any_length_is_streamed_within_the_cap() {
    const CAP: usize = 4 << 20;
    let engine = Engine::with_settings(Rule::default(), Settings::new().memory_cap(CAP));
    let blocks = engine.import(&parsed(&common::field_of_blocks(12))).unwrap();
    let within_cap =
        |object: &Result<Object, _>| object.is_ok() && engine.stats().memory_bytes <= CAP;
    assert_eq!(blocks.objects().filter(within_cap).count(), 1 << 18);
}

#[test]
fn a_long_row_is_listed_within_a_small_cap() {
    let settings = quadlife::Settings::new().memory_cap(8 << 20);
    let engine = quadlife::Engine::with_settings(Default::default(), settings);
    let block = engine.parse("2o$2o!").unwrap();
    let row = (0..17).fold(block.clone(), |row, log| &row | row.translate(12 << log, 0).unwrap());
    assert_eq!(row.objects().map(Result::unwrap).filter(|it| it.code == "xs4_33").count(), 1 << 17);
    assert_eq!(row.components().map(Result::unwrap).count(), 1 << 17);
    assert_eq!(row.find(&block).unwrap().placements().map(Result::unwrap).count(), 1 << 17);
}
