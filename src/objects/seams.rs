//! Looking across the joined edges of a grid.

use num_bigint::BigInt;

use super::piece::REACH;
use crate::pattern::Edit;
use crate::rule::{Area, Grid};
use crate::{Error, Pattern, tree};

/// An object is put together across an edge if it reaches no further than this to each side.
const MARGIN: i64 = 256;

/// Cells this close are kept together if they can be, since they may be the loose parts of one object.
const LOOSE_REACH: i64 = 12;

impl Pattern {
    /// The grid, if it has joined edges and the cells are on it.
    pub(super) fn joined_grid(&self) -> Option<Grid> {
        self.rule().grid().filter(|grid| !grid.is_plane() && !self.is_off_grid())
    }

    /// The live cells with no grid, and with a margin of what lies beyond each joined edge.
    pub(super) fn with_margin(&self, lines: i64) -> Result<Pattern, Error> {
        let Some(grid) = self.joined_grid() else { return Ok(self.unbounded()) };
        // Nothing reaches further than once round.
        let sides = [grid.width, grid.height].into_iter().filter(|&side| side != 0);
        let area = grid.inset(-lines.min(i64::from(sides.max().unwrap_or(0)) + REACH));
        let tiled = self.work_with(
            self,
            |store, [cells, _]| tree::tiled(store, cells, grid, &area),
            |core, it| core.commit(it),
        )?;
        Ok(self.unbounded().with_cells(tiled))
    }

    /// The cells as [`Pattern::unrolled`] has them, if the joined edges make no difference to them for this long.
    pub(crate) fn unrolled_for(&self, generations: u64) -> Result<Option<Pattern>, Error> {
        if self.joined_grid().is_none() {
            return Ok(None);
        }
        let start = self.unrolled()?;
        let (mut flat, mut joined) = (start.clone(), self.clone());
        for _ in 0..generations {
            (flat, joined) = (flat.step()?, joined.step()?);
            let (wrapped, _) = flat.onto_grid_of(&joined, Edit::WRAP)?;
            if flat.population() != joined.population() || wrapped != joined {
                return Ok(None);
            }
        }
        Ok(Some(start))
    }

    pub(super) fn within(&self, area: &Area) -> Result<Pattern, Error> {
        let cells = self.work_with(
            self,
            |store, [cells, _]| tree::within(store, cells, area),
            |core, it| core.commit(it),
        )?;
        Ok(self.with_cells(cells))
    }

    /// The live cells with no grid. Each cluster that lies across a joined edge is in one piece, and sticks out there.
    pub(super) fn unrolled(&self) -> Result<Pattern, Error> {
        let (Some(grid), mut rest) = (self.joined_grid(), self.unbounded()) else {
            return Ok(self.unbounded());
        };
        let (mut moved, surrounded) = (rest.blank(), self.with_margin(MARGIN)?);
        let rim = surrounded.try_difference(&surrounded.within(&grid.inset(MARGIN))?)?;
        for reach in [LOOSE_REACH, REACH] {
            for cluster in rim.clusters(reach as u64) {
                let cluster = cluster?;
                let size = cluster.size();
                let is_in = |area: &Area| {
                    area.iter().zip(&cluster.corner).all(|(range, at)| {
                        range.as_ref().is_none_or(|it| {
                            (BigInt::from(*it.start())..=BigInt::from(*it.end())).contains(at)
                        })
                    })
                };
                if !is_in(&grid.corners_of_one_copy(size)) || is_in(&grid.corners_that_fit(size)) {
                    continue;
                }
                // One that goes all the way round wraps onto itself.
                let cells = rim.with_cluster(&cluster)?;
                let (wrapped, _) = cells.onto_grid_of(self, Edit::WRAP)?;
                if wrapped.population() == cells.population()
                    && wrapped.try_difference(&rest)?.is_empty()
                {
                    (rest, moved) = (rest.try_difference(&wrapped)?, moved.try_union(&cells)?);
                }
            }
        }
        rest.try_union(&moved)
    }
}
