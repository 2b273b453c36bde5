//! What a mechanism emits: the clusters that a pattern gains while everything comes back in phase.

use std::rc::Rc;

use ahash::AHashMap;

use crate::Error;
use crate::analysis::bitmap::Bitmap;
use crate::analysis::listing::LONGEST_PERIOD;
use crate::analysis::orbit::{Cell, Orbit, minus};
use crate::analysis::timeline::Timeline;
use crate::analysis::{CensusEntry, census};
use crate::pattern::{Reservation, if_it_fits};

/// How far apart the cells of a cluster may be. Dense streams need little, and some ships much.
const REACHES: [i64; 6] = [2, 1, 4, 8, 16, 32];

/// The objects gained in each of the `periods` that make up the `generations` between two lists of
/// cells, if the gain can be split into clusters that are periodic by themselves.
pub(super) fn between(
    timeline: &Timeline,
    before: &[Cell],
    after: &[Cell],
    generations: u64,
    periods: u64,
) -> Result<Option<Vec<CensusEntry>>, Error> {
    let rule = timeline.pattern.rule().table();
    for reach in REACHES {
        let mut gains = AHashMap::<Vec<Cell>, i64>::new();
        for (cells, sign) in [(before, -1), (after, 1)] {
            let mut unvisited = Bitmap::of(cells);
            for &seed in cells {
                let cluster = unvisited.take_cluster(seed, reach);
                if !cluster.is_empty() {
                    timeline.check_cancelled()?;
                    *gains
                        .entry(cluster.iter().map(|&cell| minus(cell, seed)).collect())
                        .or_default() += sign;
                }
            }
        }
        if gains.values().any(|&gain| gain < 0) {
            continue;
        }
        let longest = generations.min(LONGEST_PERIOD);
        let mut room = Reservation::beside(&timeline.pattern);
        let orbits = gains.into_iter().filter(|it| it.1 > 0).map(|(cells, gain)| {
            let orbit = Orbit::of(&cells, &rule.phases(), longest, &mut room)?;
            Ok(orbit.map(|orbit| (Rc::new(orbit), gain as usize)))
        });
        let Some(orbits): Option<Vec<_>> = if_it_fits(orbits.collect())? else { continue };
        let all = orbits.iter().flat_map(|(orbit, gain)| std::iter::repeat_n(orbit, *gain));
        let Some(mut entries) = if_it_fits(census::count(all, rule, &mut room).map(Some))? else {
            continue;
        };
        if entries.iter().all(|entry| entry.count % periods == 0) {
            entries.iter_mut().for_each(|entry| entry.count /= periods);
            return Ok(Some(entries));
        }
    }
    Ok(None)
}
