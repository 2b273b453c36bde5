//! What a mechanism emits: the clusters that a pattern gains while everything comes back in phase.

use ahash::AHashMap;

use crate::analysis::timeline::Timeline;
use crate::objects::{Bitmap, Cell, LONGEST_PERIOD, Shapes, minus};
use crate::pattern::if_it_fits;
use crate::{CensusEntry, Error};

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
    for reach in REACHES {
        let mut gains = AHashMap::<Vec<Cell>, i64>::new();
        for (cells, sign) in [(before, -1), (after, 1)] {
            for cluster in Bitmap::of(cells).into_clusters(reach) {
                timeline.check_cancelled()?;
                *gains
                    .entry(cluster.iter().map(|&cell| minus(cell, cluster[0])).collect())
                    .or_default() += sign;
            }
        }
        if gains.values().any(|&gain| gain < 0) {
            continue;
        }
        let longest = generations.min(LONGEST_PERIOD);
        let mut shapes = Shapes::beside(&timeline.pattern);
        let pieces = gains
            .into_iter()
            .filter(|it| it.1 > 0)
            .map(|(cells, gain)| Ok(shapes.piece(&cells, longest)?.zip(Some(gain as u64))));
        let Some(pieces): Option<Vec<_>> = if_it_fits(pieces.collect())? else { continue };
        let Some(mut entries) =
            if_it_fits(shapes.census(pieces.iter().map(|(piece, gain)| (piece, *gain))).map(Some))?
        else {
            continue;
        };
        if entries.iter().all(|entry| entry.count % periods == 0) {
            entries.iter_mut().for_each(|entry| entry.count /= periods);
            return Ok(Some(entries));
        }
    }
    Ok(None)
}
