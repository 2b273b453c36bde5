//! LifeHistory's states, through the public API.

mod advancing;
mod editing;
mod files;

use crate::common::history::{self as oracle, States, soup, states_of};
use quadlife::{Format, Settings, Universe};

fn universe(states: &States, rule: &str) -> Universe {
    oracle::load(oracle::rle(states, rule), Settings::new())
}

fn written(universe: &quadlife::Pattern, format: Format) -> String {
    let mut bytes = Vec::new();
    universe.write(&mut bytes, format).unwrap();
    String::from_utf8(bytes).unwrap()
}
