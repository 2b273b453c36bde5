//! Finding, on the cells, the part of a pattern that makes it grow, and when that is back.
//!
//! A few periods of the population later, everything is in the same phase again. Output has become
//! more common by then, so a cell whose surroundings have not is in the mechanism or in the debris
//! from its start. Debris is periodic by itself. The other such cells are *marks*, and they show how
//! far the mechanism has moved. Its period is the least divisor of that time after which the marks
//! are back, and so is all but a bounded number of the other cells. If something else that grows
//! moves differently, no period does that, and the marks alone decide.
//!
//! The far end of the output, such as the cap of a wick, can pass for a mechanism too. It has no longer a period.

use std::collections::BTreeMap;

use ahash::{AHashMap, AHashSet};
use num_bigint::BigUint;

use super::emission;
use super::rhythm::Rhythm;
use crate::analysis::timeline::Timeline;
use crate::objects::{Bitmap, Cell, REACH, Shapes, listed, minus, plus};
use crate::{CensusEntry, Error, Pattern};

/// A mechanism may come back turned or flipped, with the same population, up to this many times.
const TURNS: u64 = 4;

/// A cluster is debris if it is this small, and comes back this soon by itself.
const LARGEST_DEBRIS: usize = 256;
const LONGEST_DEBRIS_PERIOD: u64 = 30;

/// Only this many moves are tried, those that the most marks make.
const MOVES: usize = 3;

/// The cells that are not back are counted twice, up to this many laps apart.
const LAPS: u64 = 16;

pub(super) struct Mechanism {
    pub period: u64,
    pub displacement: Cell,
    pub emits: Option<Vec<CensusEntry>>,
}

/// It looks no further than generation `limit`, and leaves the timeline anywhere.
pub(super) fn find(
    timeline: &mut Timeline,
    rhythm: &Rhythm,
    limit: u64,
) -> Result<Option<Mechanism>, Error> {
    let lap = TURNS * rhythm.period();
    // A signal between two reflectors may be all that moves, and is then no different from debris.
    for quarter in 0..4 {
        let start = rhythm.start + quarter * rhythm.period() / 4;
        if limit.saturating_sub(start + 1) < 2 * lap {
            break;
        }
        timeline.go_to(start)?;
        timeline.advance(timeline.pattern.is_odd().into())?;
        let later = later_by(timeline, lap)?;
        let (Some(before), Some(after)) = (listed(&timeline.pattern)?, listed(&later)?) else {
            break;
        };
        let laps = LAPS.min((limit - timeline.now()) / lap - 1);
        let moves = marks(timeline, &before, &after)?;
        if moves.is_empty() {
            continue;
        }
        let (mut of_most_marks, mut of_all) = (None, Vec::new());
        for (rank, (moved, marks)) in moves.into_iter().enumerate() {
            for period in (1..=lap).filter(|&period| lap.is_multiple_of(period)) {
                let times = (lap / period) as i64;
                let displacement = moved.map(|cells| cells / times);
                let is_whole = displacement.map(|cells| cells * times) == moved;
                let in_phase = !timeline.pattern.rule().alternates() || period % 2 == 0;
                if is_whole && in_phase && marks_are_back(timeline, &marks, period, displacement)? {
                    of_most_marks = of_most_marks.or((rank == 0).then_some((period, displacement)));
                    if rest_is_back(timeline, (period, displacement), (laps, lap))? {
                        of_all.push((period, displacement));
                        break;
                    }
                }
            }
        }
        let best = of_all
            .into_iter()
            .rev()
            .max_by_key(|&(period, displacement)| (period, displacement != [0; 2]));
        let emits = best.map_or(Ok(None), |(period, _)| {
            emission::between(timeline, &before, &after, lap, lap / period)
        })?;
        return Ok(best.or(of_most_marks).map(|(period, displacement)| Mechanism {
            period,
            displacement,
            emits,
        }));
    }
    Ok(None)
}

/// For each kind of surroundings, how many cells have it, and the first of those.
fn kinds(timeline: &Timeline, cells: &[Cell]) -> Result<AHashMap<u64, (usize, Cell)>, Error> {
    let (bitmap, mut kinds) = (Bitmap::of(cells), AHashMap::new());
    for cells in cells.chunks(1 << 12) {
        timeline.check_cancelled()?;
        for &cell in cells {
            kinds.entry(bitmap.surroundings(cell, 3)).or_insert((0, cell)).0 += 1;
        }
    }
    Ok(kinds)
}

/// The moves that the most marks make, each with its marks.
fn marks(
    timeline: &Timeline,
    before: &[Cell],
    after: &[Cell],
) -> Result<Vec<(Cell, Vec<Cell>)>, Error> {
    let later = kinds(timeline, after)?;
    let steady = kinds(timeline, before)?.into_iter().filter_map(|(kind, (count, cell))| {
        later.get(&kind).filter(|it| it.0 == count).map(|it| (cell, minus(it.1, cell)))
    });
    let (mut shapes, mut unvisited, mut cluster) =
        (Shapes::beside(&timeline.pattern), Bitmap::of(before), Vec::new());
    let (mut debris, mut by_move) = (AHashSet::new(), BTreeMap::<Cell, Vec<Cell>>::new());
    for (cell, moved) in steady {
        timeline.check_cancelled()?;
        unvisited.take_cluster(cell, REACH, &mut cluster);
        if (1..=LARGEST_DEBRIS).contains(&cluster.len())
            && shapes.piece(&cluster, LONGEST_DEBRIS_PERIOD)?.is_some()
        {
            debris.extend(cluster.iter().copied());
        }
        if !debris.contains(&cell) {
            by_move.entry(moved).or_default().push(cell);
        }
    }
    let mut moves = Vec::from_iter(by_move.into_iter().rev());
    moves.sort_by_key(|(_, marks)| std::cmp::Reverse(marks.len()));
    moves.truncate(MOVES);
    Ok(moves)
}

fn later_by(timeline: &mut Timeline, generations: u64) -> Result<Pattern, Error> {
    timeline.excursion(|it| it.advance(generations).map(|()| it.pattern.clone()))
}

fn marks_are_back(
    timeline: &mut Timeline,
    marks: &[Cell],
    period: u64,
    displacement: Cell,
) -> Result<bool, Error> {
    let later = later_by(timeline, period)?;
    Ok(marks.iter().map(|&mark| plus(mark, displacement)).all(|[x, y]| later.is_alive(x, y)))
}

/// Whether the cells that are not back after a period grow by fewer than one in each lap.
fn rest_is_back(
    timeline: &mut Timeline,
    (period, [dx, dy]): (u64, Cell),
    (laps, lap): (u64, u64),
) -> Result<bool, Error> {
    let lost = |timeline: &mut Timeline| -> Result<BigUint, Error> {
        let later = later_by(timeline, period)?.translate(-dx, -dy)?;
        Ok(timeline.pattern.try_difference(&later)?.population())
    };
    let lost_now = lost(timeline)?;
    timeline.excursion(|timeline| {
        timeline.advance(laps * lap)?;
        Ok(lost(timeline)? < lost_now + laps)
    })
}
