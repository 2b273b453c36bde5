//! The fast path against the full analysis, soup by soup.

use std::collections::BTreeMap;

use super::settle::Settler;
use crate::objects::Cell;
use crate::{Engine, Kernel, Pattern, Settings, Symmetry};

fn by_analysis(soup: &Pattern) -> BTreeMap<String, u64> {
    soup.analyze().census.unwrap().into_iter().map(|it| (it.apgcode, it.count)).collect()
}

fn by_settling(settler: &mut Settler, soup: &Pattern) -> Option<BTreeMap<String, u64>> {
    let (cells, mut counts): (Vec<Cell>, _) =
        (soup.live_cells().map(Into::into).collect(), BTreeMap::new());
    for object in settler.settle(&cells).unwrap()?.objects {
        *counts.entry(object.known_code().into()).or_default() += 1;
    }
    Some(counts)
}

#[test]
fn soups_agree_in_several_rules_on_every_kernel() {
    const SOUPS: usize = 40;
    let rules = [
        "B3/S23",
        "B36/S23",
        "B3/S2-i34q",
        "B2-a/S12",
        "B2/S34H",
        "B3678/S34678",
        "B017/S01",
        "B2e3-a/S23",
    ];
    for rule in rules {
        let engine = |kernel| {
            Engine::with_settings(rule.parse().unwrap(), Settings::new().kernel(kernel).unwrap())
        };
        let mut settlers: Vec<_> =
            Kernel::available().into_iter().map(|it| Settler::new(engine(it).empty())).collect();
        let mut settled = 0;
        for (number, symmetry) in (0..SOUPS).zip(Symmetry::all().cycle()) {
            let soup = engine(Kernel::available()[0]).soup(&format!("k_fast{number}"), symmetry);
            let found: Vec<_> = settlers.iter_mut().map(|it| by_settling(it, &soup)).collect();
            assert!(found.iter().all(|it| *it == found[0]), "{rule} {number}");
            if let Some(found) = &found[0] {
                assert_eq!(*found, by_analysis(&soup), "{rule} {number}");
                settled += 1;
            }
        }
        assert!(settled > SOUPS / 2, "{rule}: {settled}");
    }
}

/// The glider is taken off the board long before the spaceship, which is twice as fast, gets near.
#[test]
fn a_ship_that_is_caught_far_out_is_not_lost() {
    let engine = Engine::default();
    let (glider, ship) =
        (engine.parse("bo$2bo$3o!").unwrap(), engine.parse("o2bo$4bo$o3bo$b4o!").unwrap());
    let (mut settler, mut outcomes) = (Settler::new(engine.empty()), Vec::new());
    for y in 285..315 {
        // The pentomino keeps the soup going, and so has the ships looked for.
        let busy = engine.parse("b2o$2o$bo!").unwrap().translate(-500, -450).unwrap();
        let soup = &glider | ship.translate(-300, y).unwrap() | busy;
        if let Some(found) = by_settling(&mut settler, &soup) {
            assert_eq!(found, by_analysis(&soup), "{y}");
            outcomes.push(found);
        }
    }
    outcomes.dedup();
    assert!(outcomes.len() > 3, "{outcomes:?}");
}
