//! Recognising a replicator by its copies. They count as one object, which has the code of one copy by itself.

use std::collections::BTreeSet;

use super::bitmap::Bitmap;
use super::blocks::Blocks;
use super::cells::{Cell, Listed, listed, minus, normalised};
use super::piece::REACH;
use super::shapes::Shapes;
use super::stepping::Stepping;
use crate::{Error, Pattern, Rect};

/// By this generation a replicator has copies in more places than this, which are this far apart. One that is part
/// of a puffer stays in one.
pub(crate) const SPREAD_AT: u64 = 1 << 17;
const MOST_PLACES: usize = 3;
const FAR_APART: i64 = 256;

/// A replicator has this few cells, and has made a copy within this many generations.
const MOST_CELLS: usize = 512;
const GENERATIONS: usize = 128;

/// The parts of a copy are at most this far apart.
const LOOSE_REACH: i64 = 7;

/// How many of the smallest clusters are tried.
const TRIES: usize = 4;

/// How many times a pattern is tried, each time with half of its rows.
const HALVINGS: usize = 4;

/// One copy, in its standard form, of a replicator that has spread through this pattern.
pub(crate) fn replicator_in(pattern: &Pattern) -> Result<Option<Vec<Cell>>, Error> {
    let Some(cells) = some_cells_of(pattern)? else { return Ok(None) };
    let (mut shapes, mut places, mut active) =
        (Shapes::beside(pattern), Vec::<Cell>::new(), BTreeSet::new());
    for cluster in Bitmap::of(&cells).into_clusters(LOOSE_REACH).filter(|it| it.len() <= MOST_CELLS)
    {
        let mut is_ash = true;
        for part in Bitmap::of(&cluster).into_clusters(REACH) {
            is_ash = is_ash && shapes.piece(&part, 8)?.is_some();
        }
        if is_ash {
            continue;
        }
        let is_far = |place: &Cell| minus(cluster[0], *place).iter().any(|it| it.abs() > FAR_APART);
        if places.len() <= MOST_PLACES && places.iter().all(is_far) {
            places.push(cluster[0]);
        }
        active.insert((cluster.len(), normalised(cluster).0));
    }
    let rule = &shapes.rule;
    let smallest = active.iter().filter(|_| places.len() > MOST_PLACES).take(TRIES);
    let mut candidates = smallest.flat_map(|(_, cluster)| repeated_shapes(cluster, rule));
    Ok(candidates.find(|it| repeated_shapes(&it.1, rule).contains(it)).map(|(_, cells)| cells))
}

/// All of the cells, or those at the top if there is no room for all.
fn some_cells_of(pattern: &Pattern) -> Result<Option<Listed>, Error> {
    let mut part = pattern.clone();
    for _ in 0..HALVINGS {
        if let Some(cells) = listed(&part)? {
            return Ok(Some(cells));
        }
        let Some(Rect { x, y, width, height }) = part.bounding_box() else { break };
        part = part.crop(&Rect::new(x, y, width, height / 2u8))?;
    }
    Ok(None)
}

/// The size and the standard form of each shape that some cells soon become nothing but several copies of.
fn repeated_shapes(cells: &[Cell], rule: &Stepping) -> BTreeSet<(usize, Vec<Cell>)> {
    let standard = |cells: &Vec<Cell>| {
        rule.symmetries()
            .iter()
            .map(|it| normalised(cells.iter().map(|&cell| it.apply(cell))).0)
            .min()
    };
    let (mut cells, mut shapes) = (Blocks::of(cells), BTreeSet::new());
    for time in 0..GENERATIONS {
        cells = rule.next(&cells, time);
        if cells.population() > MOST_CELLS {
            break;
        }
        let clusters = Vec::from_iter(Bitmap::of(&cells.cells()).into_clusters(REACH));
        if let [first, rest @ ..] = &clusters[..]
            && (time + 1) % rule.stride() == 0
            && !rest.is_empty()
            && rest.iter().all(|it| it.len() == first.len())
            && let Some(shape) = standard(first)
            && rest.iter().all(|it| standard(it).as_ref() == Some(&shape))
        {
            shapes.insert((shape.len(), shape));
        }
    }
    shapes
}
