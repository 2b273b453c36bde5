//! Takes a census of 10,000 soups on every core, and prints the ten rarest objects.

use quadlife::{Census, Error, Rule, Settings, Symmetry};

fn main() -> Result<(), Error> {
    let mut census = Census::new(Rule::default(), Symmetry::default(), "k_example")?;
    census.search(0..10_000, &Settings::new().threads(0), |_, _| {})?;
    for tally in census.tallies().into_iter().rev().take(10) {
        println!("{} of {}, first in soup {}", tally.count, tally.apgcode, tally.soups[0]);
    }
    Ok(())
}
