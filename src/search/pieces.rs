//! Proving that some cells are periodic pieces that never meet.

use super::shapes::{Placed, Shapes};
use crate::Error;
use crate::analysis::{Bitmap, Cell, REACH};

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
    cells: &[Cell],
    pieces: &mut Vec<Placed>,
    longest: u64,
) -> Result<Outlook, Error> {
    let mut unvisited = Bitmap::of(cells);
    for &seed in cells {
        let mut cluster = unvisited.take_cluster(seed, REACH);
        if !cluster.is_empty() {
            let Some(placed) = shapes.find(&mut cluster, longest)? else {
                return Ok(Outlook::Active);
            };
            pieces.push(placed);
        }
    }
    // Pieces that keep their distance, but may come near in some phase, must be periodic as one.
    while let Some([first, second]) = close_pair(pieces) {
        let both = [pieces.swap_remove(first.max(second)), pieces.swap_remove(first.min(second))];
        let mut cluster: Vec<_> = both.iter().flat_map(|it| it.piece.at(0)).collect();
        let Some(placed) = shapes.find(&mut cluster, longest)? else { return Ok(Outlook::Active) };
        pieces.push(placed);
    }
    let ships = pieces.iter().map(|it| &it.piece).filter(|it| it.orbit.moves());
    let meetings = ships.flat_map(|ship| {
        let others = pieces.iter().filter(|it| !it.piece.orbit.keeps_pace_with(&ship.orbit));
        others.filter_map(|other| u64::try_from(*ship.meeting(&other.piece)?.end()).ok())
    });
    Ok(meetings.min().map_or(Outlook::Apart, Outlook::Meeting))
}

fn close_pair(pieces: &[Placed]) -> Option<[usize; 2]> {
    let changing = pieces
        .iter()
        .enumerate()
        .filter(|(_, it)| it.piece.orbit.period() > 1 || it.piece.orbit.moves());
    for (first, Placed { piece, .. }) in changing {
        let is_close = |other: &Placed| {
            let other = &other.piece;
            let is_near = |axis: usize| {
                let apart = other.place[axis] - piece.place[axis];
                apart + other.extent[axis][0] - piece.extent[axis][1] <= REACH
                    && piece.extent[axis][0] - other.extent[axis][1] - apart <= REACH
            };
            is_near(0) && is_near(1) && other.orbit.keeps_pace_with(&piece.orbit)
        };
        if let Some(second) = (0..pieces.len()).find(|&at| at != first && is_close(&pieces[at])) {
            return Some([first, second]);
        }
    }
    None
}
