//! Finding the pieces that keep pace and lie close together, without trying every pair.

use super::piece::{Piece, REACH};
use crate::Error;
use crate::pattern::Reservation;

/// Pieces are compared within strips that are 2 to this power high.
const STRIP_LOG: u32 = 6;

/// Up to this many pieces are all taken as one strip, and not sorted.
const FEW: usize = 64;

#[derive(Clone, Copy)]
struct Entry {
    strip: i64,
    /// Its bounds, with [`REACH`] added at the right and the bottom.
    bounds: [[i64; 2]; 2],
    number: usize,
}

impl Entry {
    #[inline]
    fn overlaps(&self, other: &Entry) -> bool {
        let ([x, y], [other_x, other_y]) = (self.bounds, other.bounds);
        (x[0] <= other_x[1]) & (other_x[0] <= x[1]) & (y[0] <= other_y[1]) & (other_y[0] <= y[1])
    }
}

/// A list that is kept from one search to the next.
#[derive(Default)]
pub(super) struct Neighbours(Vec<Entry>);

impl Neighbours {
    /// Visits the numbers of each two pieces that keep pace, are not both still, and have bounds within [`REACH`].
    pub fn each_pair(
        &mut self,
        pieces: &[Piece],
        room: &mut Reservation,
        mut visit: impl FnMut(usize, usize) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (entries, are_few) = (&mut self.0, pieces.len() <= FEW);
        entries.clear();
        for (number, piece) in pieces.iter().enumerate() {
            let bounds = piece.bounds().map(|[least, greatest]| [least, greatest + REACH]);
            let [first, last] = bounds[1].map(|y| if are_few { 0 } else { y >> STRIP_LOG });
            (first..=last)
                .try_for_each(|strip| room.push(entries, Entry { strip, bounds, number }))?;
        }
        if !are_few {
            entries.sort_unstable_by_key(|it| (it.strip, it.bounds[0][0]));
        }
        for (at, one) in entries.iter().enumerate() {
            let may_overlap = |it: &&Entry| {
                are_few || it.strip == one.strip && it.bounds[0][0] <= one.bounds[0][1]
            };
            for other in
                entries[at + 1..].iter().take_while(may_overlap).filter(|it| it.overlaps(one))
            {
                let [a, b] = [one, other].map(|it| &pieces[it.number]);
                if !(a.is_still() && b.is_still()) && a.orbit().keeps_pace_with(b.orbit()) {
                    room.check_cancelled()?;
                    visit(one.number, other.number)?;
                }
            }
        }
        Ok(())
    }
}
