//! Pieces under a rule with more states. A list has only the places of their cells, so the engine follows them.

use super::cells::{Cell, ends, minus, places_in};
use super::orbit::Orbit;
use super::piece::{Piece, Shape};
use crate::pattern::Reservation;
use crate::{Error, Pattern};

impl Pattern {
    /// Just the cells at these places, at generation 0.
    fn only_at(&self, places: impl IntoIterator<Item = Cell>) -> Result<Pattern, Error> {
        self.blank().with_states(places.into_iter().map(|[x, y]| (x, y, self.state(x, y))))
    }

    /// The piece that the cells at these places are, if they are back within `longest` generations.
    pub(super) fn piece_at(
        &self,
        places: &[Cell],
        longest: u64,
        room: &mut Reservation,
    ) -> Result<Option<Piece>, Error> {
        let mut part = self.only_at(places.iter().copied())?;
        let Some(cycle) = part.cycle(longest)? else { return Ok(None) };
        let place = ends(places.iter().copied()).map(|[least, _]| least);
        room.take(2 * size_of::<Shape>())?;
        let mut phases = room.list(cycle.period as usize)?;
        for _ in 0..cycle.period {
            let Some(mut phase) = places_in(&part, room)? else { return Ok(None) };
            phase.iter_mut().for_each(|cell| *cell = minus(*cell, place));
            phases.push(phase);
            part = part.step()?;
        }
        let orbit = Orbit { phases, displacement: cycle.displacement.into() };
        Ok(Some(Piece { shape: Shape::of(orbit), place }))
    }

    /// Some pieces of this pattern, each as it would be by itself at a time from now.
    pub(crate) fn pieces_at<'a>(
        &self,
        mut pieces: impl Iterator<Item = &'a Piece>,
        time: i64,
    ) -> Result<Pattern, Error> {
        pieces.try_fold(self.blank(), |all, piece| {
            let period = piece.orbit().period();
            let [dx, dy] = piece.orbit().displacement.map(|it| it * time.div_euclid(period));
            let phase = self.only_at(piece.at(0))?.advance(time.rem_euclid(period) as u64)?;
            all.try_union(&phase.translate(dx, dy)?)
        })
    }
}
