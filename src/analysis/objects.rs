//! Listing a pattern's separate objects, each with its place, orientation and phase.

use std::rc::Rc;

use ahash::AHashMap;

use super::orbit::{self, Cell, Orbit, minus};
use super::piece::REACH;
use super::{Placement, census, code, names};
use crate::format::{apgcode, rle_body};
use crate::pattern::{Cluster, flatten};
use crate::pattern::{Reservation, if_it_fits};
use crate::rule::RuleTable;
use crate::tree::Run;
use crate::{Error, Orientation, Pattern};

/// A cluster is taken to be periodic only if it has this few cells, and is back this soon.
const MOST_CELLS: u64 = 1 << 12;
const LONGEST_PERIOD: u64 = 1 << 10;

/// What is known about clusters is forgotten when it passes this size, or this part of the cap.
const MOST_REMEMBERED_BYTES: usize = 64 << 20;
const PART_OF_CAP: usize = 8;
const ENTRY_BYTES: usize = 256;

/// One of the objects that [`Pattern::objects`] lists.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Object {
    /// Its apgcode, or else its cells as RLE text with no header.
    pub code: String,
    /// How to get its cells from that.
    pub placement: Placement,
    /// Its common name, if the rule is Life and it has one.
    pub name: Option<&'static str>,
    /// Its period, if it is periodic by itself.
    pub period: Option<u64>,
    /// How far it moves in that period, as it lies, in x and y.
    pub displacement: Option<(i64, i64)>,
}

impl Pattern {
    /// The separate objects as they are now, found lazily, in the order of their lowest rows.
    ///
    /// Cells that are at most two apart make a cluster. One that is periodic by itself is split as
    /// in a [census](crate::Analysis::census), and any other is listed whole. Together they are
    /// exactly the pattern's cells. The edges of a bounded grid are not looked across.
    ///
    /// ```
    /// let ash = "b2o$2o$bo!".parse::<quadlife::Pattern>()?.advance(1103)?;
    /// let objects = ash.objects().collect::<Result<Vec<_>, _>>()?;
    /// assert_eq!(objects.iter().filter(|it| it.name == Some("glider")).count(), 6);
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Pattern::components`].
    pub fn objects(&self) -> impl Iterator<Item = Result<Object, Error>> + use<> {
        let mut known = Known {
            pattern: self.counted(),
            objects: AHashMap::new(),
            room: Reservation::beside(self),
        };
        let refusal = self.expect_two_states("listing objects").err().map(Err);
        flatten(refusal.into_iter().chain(self.clusters(REACH as u64)).map(move |cluster| {
            let Cluster { corner: [x, y], runs } = cluster?;
            let objects = known.objects_of(runs)?;
            Ok((0..objects.len()).map(move |at| {
                let mut object = objects[at].clone();
                object.placement.x += &x;
                object.placement.y += &y;
                Ok(object)
            }))
        }))
    }
}

/// The objects of each shape of cluster that has been seen.
struct Known {
    pattern: Pattern,
    objects: AHashMap<Vec<Run>, Rc<[Object]>>,
    room: Reservation,
}

impl Known {
    fn objects_of(&mut self, runs: Vec<Run>) -> Result<Rc<[Object]>, Error> {
        if let Some(objects) = self.objects.get(&runs) {
            return Ok(Rc::clone(objects));
        }
        let periodic =
            if_it_fits(self.room.briefly(|room| periodic_objects(&self.pattern, &runs, room)))?;
        let objects: Rc<[Object]> = periodic.unwrap_or_else(|| vec![as_text(&runs, [0; 2])]).into();
        let each = objects.iter().map(|it| 2 * size_of::<Object>() + it.code.len());
        let bytes = ENTRY_BYTES + size_of::<Run>() * runs.capacity() + each.sum::<usize>();
        let most =
            MOST_REMEMBERED_BYTES.min(self.pattern.query(|store, _| store.cap()) / PART_OF_CAP);
        if self.room.bytes() + bytes <= most && self.room.take(bytes).is_ok() {
            self.objects.insert(runs, Rc::clone(&objects));
        } else if bytes <= most {
            (self.objects, self.room) = (AHashMap::new(), self.room.another());
        }
        Ok(objects)
    }
}

fn as_text(runs: &[Run], [x, y]: Cell) -> Object {
    let placement = Placement::new(x, y, Orientation::Identity, 0);
    Object { code: rle_body(runs), placement, name: None, period: None, displacement: None }
}

/// Sorted cells moved to the corner of their bounding box, and that corner.
fn normalised(cells: impl Iterator<Item = Cell>) -> (Vec<Cell>, Cell) {
    let mut cells: Vec<_> = cells.collect();
    let corner = [0, 1].map(|axis| cells.iter().map(|cell| cell[axis]).min().unwrap_or(0));
    cells.iter_mut().for_each(|cell| *cell = minus(*cell, corner));
    cells.sort_unstable();
    (cells, corner)
}

fn periodic_objects(
    pattern: &Pattern,
    runs: &[Run],
    room: &mut Reservation,
) -> Result<Option<Vec<Object>>, Error> {
    room.check_cancelled()?;
    if runs.iter().fold(0u64, |cells, run| cells.saturating_add(run.length)) > MOST_CELLS {
        return Ok(None);
    }
    let cells =
        runs.iter().flat_map(|run| (run.x..run.x + run.length).map(|x| [x as i64, run.y as i64]));
    let (cells, _) = normalised(cells);
    let (rule, odd) = (pattern.rule().table(), pattern.is_odd());
    // An orbit starts at an even generation.
    let (start, now) =
        if odd { (orbit::step(&cells, &rule.phases()[1]), -1) } else { (cells.clone(), 0) };
    let cluster = Orbit::of(&start, &rule.phases(), LONGEST_PERIOD, room)?;
    let Some(cluster) = cluster.filter(|it| it.at(now).eq(cells)) else { return Ok(None) };
    let (mut objects, mut working) = (Vec::new(), room.another());
    census::objects(&cluster, rule, room, |object| {
        working.briefly(|room| describe(object, now, rule, room)).map(|it| objects.push(it))
    })?;
    Ok(Some(objects))
}

/// The phase and orientation that give some cells from a code, if any do.
fn way_from_code(
    code: &str,
    cells: &[Cell],
    period: u64,
    rule: &RuleTable,
    room: &mut Reservation,
) -> Result<Option<(i64, Orientation)>, Error> {
    let Some(orbit) = Orbit::of(&normalised(apgcode::cells(code)).0, &rule.phases(), period, room)?
    else {
        return Ok(None);
    };
    let turns = Vec::from_iter(Orientation::ALL.into_iter().filter(|&it| rule.is_symmetric(it)));
    let mut ways =
        (0..orbit.period()).flat_map(|phase| turns.iter().map(move |&turn| (phase, turn)));
    Ok(ways
        .find(|&(phase, turn)| normalised(orbit.at(phase).map(|cell| turn.apply(cell))).0 == cells))
}

/// An object as it is at one generation of its orbit.
fn describe(
    orbit: &Orbit,
    now: i64,
    rule: &RuleTable,
    room: &mut Reservation,
) -> Result<Object, Error> {
    let ((cells, corner), code) = (normalised(orbit.at(now)), code::of(orbit, rule));
    let way = code
        .as_ref()
        .map_or(Ok(None), |code| way_from_code(code, &cells, orbit.period() as u64, rule, room))?;
    let coded = code
        .clone()
        .zip(way.map(|(phase, turn)| Placement::new(corner[0], corner[1], turn, phase as u64)));
    let (text, placement) = coded.unwrap_or_else(|| {
        let mut runs = Vec::<Run>::new();
        let mut by_rows: Vec<_> = cells.iter().map(|&[x, y]| (y as u64, x as u64)).collect();
        by_rows.sort_unstable();
        for (y, x) in by_rows {
            match runs.last_mut() {
                Some(run) if (run.y, run.x + run.length) == (y, x) => run.length += 1,
                _ => runs.push(Run { x, y, length: 1 }),
            }
        }
        let Object { code, placement, .. } = as_text(&runs, corner);
        (code, placement)
    });
    Ok(Object {
        code: text,
        placement,
        name: code.and_then(|code| names::of(&code)).filter(|_| *rule == RuleTable::LIFE),
        period: Some(orbit.period() as u64),
        displacement: Some(orbit.displacement.into()),
    })
}
