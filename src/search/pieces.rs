//! Proving that some cells are periodic pieces that never meet.

use super::shapes::{Placed, Shapes};
use super::sheet::Sheet;
use crate::Error;
use crate::analysis::{Cell, Piece, REACH};

pub(super) enum Outlook {
    /// They stay apart for ever.
    Apart,
    /// Two may meet, and will have within this many generations.
    Meeting(u64),
    /// Some cluster is not periodic by itself.
    Active,
}

/// Adds the clusters of some cells to `pieces`, which are apart at present, and examines them all.
pub(super) fn examine(
    shapes: &mut Shapes,
    sheet: &mut Sheet,
    cells: &[Cell],
    pieces: &mut Vec<Placed>,
    longest: u64,
) -> Result<Outlook, Error> {
    let mut add = |cluster: &mut [Cell], pieces: &mut Vec<Placed>| {
        Ok::<_, Error>(shapes.find(cluster, longest)?.map(|it| pieces.push(it)).is_some())
    };
    if !sheet.all_clusters(cells, |cluster| add(cluster, pieces))? {
        return Ok(Outlook::Active);
    }
    // Pieces that keep their distance, but may come near in some phase, must be periodic as one.
    // Those before `checked` are clear of each other.
    let mut checked = 1;
    while checked < pieces.len() {
        let piece = &pieces[checked].piece;
        let Some(other) = pieces[..checked].iter().position(|it| are_close(&it.piece, piece))
        else {
            checked += 1;
            continue;
        };
        let both = [pieces.swap_remove(checked), pieces.remove(other)];
        checked -= 1;
        if !add(&mut Vec::from_iter(both.iter().flat_map(|it| it.piece.at(0))), pieces)? {
            return Ok(Outlook::Active);
        }
    }
    let ships = pieces.iter().map(|it| &it.piece).filter(|it| it.orbit.moves());
    let meetings = ships.flat_map(|ship| {
        let others = pieces.iter().filter(|it| !it.piece.orbit.keeps_pace_with(&ship.orbit));
        others.filter_map(|other| u64::try_from(*ship.meeting(&other.piece)?.end()).ok())
    });
    Ok(meetings.min().map_or(Outlook::Apart, Outlook::Meeting))
}

fn are_close(a: &Piece, b: &Piece) -> bool {
    let is_near = |axis: usize| {
        let apart = b.place[axis] - a.place[axis];
        (apart + b.extent[axis][0] - a.extent[axis][1] <= REACH)
            & (a.extent[axis][0] - b.extent[axis][1] - apart <= REACH)
    };
    let changes = |it: &Piece| it.orbit.period() > 1 || it.orbit.moves();
    is_near(0) & is_near(1) && (changes(a) || changes(b)) && a.orbit.keeps_pace_with(&b.orbit)
}
