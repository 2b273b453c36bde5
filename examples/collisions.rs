//! Collides two gliders at right angles, at every timing, and tabulates what they leave.

use std::collections::BTreeMap;

use quadlife::{Analysis, Error, Orientation, Pattern};

fn main() -> Result<(), Error> {
    let southeast: Pattern = "bo$2bo$3o!".parse()?;
    let southwest = southeast.orient(Orientation::FlipX)?;
    let mut outcomes = BTreeMap::<String, Vec<String>>::new();
    // Any other lane is like one of these two, and at any other timing the gliders miss.
    for lane in 0..2 {
        for head_start in -40..=40 {
            let other = southwest.translate(60 + lane, -10)?.advance((40 + head_start) as u64)?;
            let timings = outcomes.entry(ash(&(other | &southeast).analyze())).or_default();
            timings.push(format!("{lane}:{head_start}"));
        }
    }

    println!("Count  Lane:timing  Outcome");
    for (outcome, timings) in outcomes {
        println!("{:5}  {:11}  {outcome}", timings.len(), timings[0]);
    }
    Ok(())
}

/// The objects left in the end, such as `4 block, 1 glider`.
fn ash(analysis: &Analysis) -> String {
    match analysis.census.as_deref() {
        None | Some([]) => format!("{:?}", analysis.kind).to_lowercase(),
        Some(census) => {
            let objects = census.iter().map(|it| (it.count, it.name.unwrap_or(&it.apgcode)));
            objects.map(|(count, name)| format!("{count} {name}")).collect::<Vec<_>>().join(", ")
        }
    }
}
