//! Listing a pattern's separate objects, each with its place, orientation and phase.

use std::iter;
use std::rc::Rc;

use ahash::AHashMap;
use num_bigint::BigInt;

use super::cells::{Cell, normalised};
use super::names::name_of;
use super::orbit::Orbit;
use super::piece::{Piece, Shape};
use super::placement::Placement;
use super::shapes::Shapes;
use super::stepping::Stepping;
use super::survey::{Part, Survey};
use crate::format::{apgcode, rle_body};
use crate::pattern::{Cluster, MAP_FACTOR, flatten, if_it_fits};
use crate::tree::Run;
use crate::{Error, Orientation, Pattern};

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
    /// What is periodic by itself is split as in a [census](crate::Analysis::census). Of the rest, ships that touch
    /// nothing are listed too, and other cells as clusters in which they are at most two apart. Together they are exactly
    /// the pattern's cells. An object that lies across a joined edge of the grid sticks out there.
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
        let start = self.expect_two_states("listing objects").and_then(|()| Survey::of(self));
        flatten(iter::once(start.map(|survey| {
            let mut listing = Listing { survey, described: AHashMap::new(), epoch: 0 };
            flatten(
                iter::from_fn(move || listing.next().transpose())
                    .map(|it| Ok(it?.into_iter().map(Ok))),
            )
        })))
    }
}

struct Listing {
    survey: Survey,
    /// Each shape as an object at 0,0, since the survey's epoch was this.
    described: AHashMap<*const Shape, (Rc<Shape>, Object)>,
    epoch: u64,
}

impl Listing {
    /// The objects of the next part.
    fn next(&mut self) -> Result<Option<Vec<Object>>, Error> {
        let Some(part) = self.survey.next()? else { return Ok(None) };
        if std::mem::replace(&mut self.epoch, self.survey.epoch) != self.epoch {
            self.described = AHashMap::new();
        }
        let objects = match part {
            Part::Large(Cluster { corner, runs }) => {
                return Ok(Some(vec![moved(as_text(&runs), &corner)]));
            }
            Part::Active(cells) => vec![cells_as_text(cells)],
            Part::Piece(piece) => if_it_fits(self.objects_of(&piece).map(Some))?
                .unwrap_or_else(|| vec![cells_as_text(piece.at(0))]),
        };
        Ok(Some(objects.into_iter().map(|it| moved(it, &self.survey.origin)).collect()))
    }

    fn objects_of(&mut self, piece: &Piece) -> Result<Vec<Object>, Error> {
        let (shapes, mut objects) = (&mut self.survey.shapes, Vec::new());
        for object in shapes.objects(piece)? {
            let key = Rc::as_ptr(&object.shape);
            if !self.described.contains_key(&key) {
                let described = describe(&object, shapes)?;
                shapes.room().take(MAP_FACTOR * size_of::<Object>() + described.code.len())?;
                self.described.insert(key, (Rc::clone(&object.shape), described));
            }
            objects.push(moved(self.described[&key].1.clone(), &object.place.map(BigInt::from)));
        }
        Ok(objects)
    }
}

fn moved(mut object: Object, [dx, dy]: &[BigInt; 2]) -> Object {
    object.placement.x += dx;
    object.placement.y += dy;
    object
}

fn as_text(runs: &[Run]) -> Object {
    let placement = Placement::new(0, 0, Orientation::Identity, 0);
    Object { code: rle_body(runs), placement, name: None, period: None, displacement: None }
}

fn cells_as_text(cells: impl IntoIterator<Item = Cell>) -> Object {
    let (by_rows, [top, left]) = normalised(cells.into_iter().map(|[x, y]| [y, x]));
    let runs = by_rows.chunk_by(|a, b| *b == [a[0], a[1] + 1]);
    let runs =
        runs.map(|run| Run { x: run[0][1] as u64, y: run[0][0] as u64, length: run.len() as u64 });
    moved(as_text(&Vec::from_iter(runs)), &[left.into(), top.into()])
}

/// The phase and orientation that give an object from its code, if any do.
fn way_from_code(
    code: &str,
    object: &Orbit,
    shapes: &mut Shapes,
) -> Result<Option<(i64, Orientation)>, Error> {
    let rule = Stepping::new(&shapes.rule.rule, false);
    let turns =
        Vec::from_iter(Orientation::ALL.into_iter().filter(|&it| rule.rule.is_symmetric(it)));
    shapes.room().briefly(|room| {
        let orbit =
            Orbit::of(&normalised(apgcode::cells(code)).0, &rule, object.period() as u64, room)?;
        Ok(orbit.and_then(|orbit| {
            let mut ways =
                (0..orbit.period()).flat_map(|phase| turns.iter().map(move |&turn| (phase, turn)));
            ways.find(|&(phase, turn)| {
                normalised(orbit.at(phase).map(|cell| turn.apply(cell))).0 == object.phases[0]
            })
        }))
    })
}

/// An object, as if it were at 0,0.
fn describe(object: &Piece, shapes: &mut Shapes) -> Result<Object, Error> {
    let (code, orbit) = (shapes.code(object)?, object.orbit());
    let way = if code.starts_with('x') { way_from_code(code, orbit, shapes)? } else { None };
    let (text, placement) = match way {
        Some((phase, turn)) => (code.into(), Placement::new(0, 0, turn, phase as u64)),
        None => {
            let Object { code, placement, .. } = cells_as_text(orbit.at(0));
            (code, placement)
        }
    };
    let (period, displacement) = (Some(orbit.period() as u64), Some(orbit.displacement.into()));
    Ok(Object {
        code: text,
        placement,
        name: name_of(code, &shapes.rule.rule),
        period,
        displacement,
    })
}
