//! Adding parts to a pattern, the small ones in batches, and noticing those that meet others.

use std::rc::Rc;

use ahash::AHashSet;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::forms::{Cell, Cells, Form, around};
use super::list::Row;
use super::warnings::Warnings;
use crate::{Engine, Error, Pattern, Placement};

const BATCH_CELLS: usize = 1 << 14;

/// The parts of a batch lie within 2 to this power of its origin, which is a multiple of that.
const REACH_LOG: u32 = 60;

/// A small part that has not been added yet, with its corner from the batch's origin.
struct Waiting {
    line: u64,
    corner: Cell,
    cells: Rc<Cells>,
}

impl Waiting {
    fn moved<'a>(&'a self, cells: &'a [Cell]) -> impl Iterator<Item = Cell> + 'a {
        cells.iter().map(|(x, y)| (x + self.corner.0, y + self.corner.1))
    }

    fn live(&self) -> impl Iterator<Item = Cell> {
        self.moved(&self.cells.live)
    }
}

pub(super) struct Assembly {
    pub warnings: Warnings,
    all: Pattern,
    /// A cell and its neighbours.
    square: Pattern,
    origin: [BigInt; 2],
    batch: Vec<Waiting>,
    batch_cells: usize,
}

impl Assembly {
    /// Starts from a pattern that has no grid.
    pub fn on(all: Pattern) -> Result<Assembly, Error> {
        let square = all.blank().try_with_all_alive(around((0, 0)))?;
        let (warnings, origin, batch) = Default::default();
        Ok(Assembly { warnings, all, square, origin, batch, batch_cells: 0 })
    }

    /// Goes on in this engine, if the list has changed the rule.
    pub fn move_to(&mut self, engine: &Engine) -> Result<(), Error> {
        if !self.all.engine.is(engine) {
            let empty = engine.empty().unbounded();
            (self.all, self.square) = (empty.import(&self.all)?, empty.import(&self.square)?);
        }
        Ok(())
    }

    pub fn add(&mut self, row: &Row, form: Form) -> Result<(), Error> {
        let Placement { x, y, .. } = &row.placement;
        let cells = match form {
            Form::Small(cells) => cells,
            Form::Large(pattern) => {
                return self.add_large(row.line, &pattern.translate(x.clone(), y.clone())?);
            }
        };
        let corner = match self.within_reach(x, y).filter(|_| self.batch_cells < BATCH_CELLS) {
            Some(corner) => corner,
            None => {
                self.add_batch()?;
                self.origin =
                    [x, y].map(|at| (at + (1u64 << (REACH_LOG - 1))) >> REACH_LOG << REACH_LOG);
                self.within_reach(x, y).expect("the nearest origin")
            }
        };
        self.batch_cells += cells.live.len().max(1);
        self.batch.push(Waiting { line: row.line, corner, cells });
        Ok(())
    }

    pub fn finish(mut self) -> Result<(Pattern, Warnings), Error> {
        self.add_batch()?;
        Ok((self.all, self.warnings))
    }

    fn within_reach(&self, x: &BigInt, y: &BigInt) -> Option<Cell> {
        let near = |offset: BigInt| offset.to_i64().filter(|it| it.unsigned_abs() < 1 << REACH_LOG);
        near(x - &self.origin[0]).zip(near(y - &self.origin[1]))
    }

    fn add_large(&mut self, line: u64, part: &Pattern) -> Result<(), Error> {
        self.add_batch()?;
        let near = self.cells_near(part)?;
        for (verb, met) in [("overlaps", near.try_intersection(part)?), ("touches", near)] {
            if let Some(cell) = met.cells_anywhere().next() {
                self.warnings.add(line, meeting(verb, cell?));
                break;
            }
        }
        self.all = self.all.try_union(part)?;
        Ok(())
    }

    fn add_batch(&mut self) -> Result<(), Error> {
        if self.batch.is_empty() {
            return Ok(());
        }
        let ([x, y], batch) = (self.origin.clone(), std::mem::take(&mut self.batch));
        let parts = self.all.blank().try_with_all_alive(batch.iter().flat_map(Waiting::live))?;
        let parts = parts.translate(x.clone(), y.clone())?;
        let mut earlier: AHashSet<_> =
            self.cells_near(&parts)?.translate(-&x, -&y)?.live_cells().collect();
        for part in &batch {
            if self.warnings.is_full() {
                break;
            }
            let meets = |cells| part.moved(cells).find(|cell| earlier.contains(cell));
            let met = (meets(&part.cells.live).map(|cell| ("overlaps", cell)))
                .or_else(|| meets(&part.cells.rim).map(|cell| ("touches", cell)));
            if let Some((verb, (dx, dy))) = met {
                self.warnings.add(part.line, meeting(verb, [&x + dx, &y + dy]));
            }
            earlier.extend(part.live());
        }
        self.all = self.all.try_union(&parts)?;
        self.batch_cells = 0;
        Ok(())
    }

    /// The cells so far that lie on these or next to them, while that is worth knowing.
    fn cells_near(&self, parts: &Pattern) -> Result<Pattern, Error> {
        if self.warnings.is_full() || self.all.is_empty() {
            return Ok(self.all.blank());
        }
        self.all.counted().try_intersection(&parts.convolve_places(&self.square)?)
    }
}

fn meeting(verb: &str, [x, y]: [BigInt; 2]) -> String {
    format!("this part {verb} an earlier one at {x},{y}")
}
