//! Running each of a pattern's objects back by itself.

use ahash::AHashMap;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::cells::{Cell, ends};
use super::survey::{Part, Survey};
use crate::{Error, Pattern};

/// Cells are added to the pattern in batches of about this many.
const BATCH: usize = 1 << 14;

/// The cells of the objects that move by each offset from where a survey found them.
type Batch = AHashMap<[BigInt; 2], Vec<Cell>>;

impl Pattern {
    /// The live cells, with no grid, if each object had been periodic for this many generations. Otherwise it gives
    /// the corner of some cells that are not periodic by themselves.
    pub(crate) fn each_object_earlier(
        &self,
        generations: &BigUint,
    ) -> Result<Result<Pattern, [BigInt; 2]>, Error> {
        let (mut survey, mut earlier) = (Survey::of(self)?, self.unbounded().blank());
        let (time, mut batch, mut waiting) = (-BigInt::from(generations.clone()), Batch::new(), 0);
        let mut add = |batch: &mut Batch| {
            batch.drain().try_for_each(|([dx, dy], cells)| {
                let cells =
                    earlier.blank().try_with_all_alive(cells.into_iter().map(Into::into))?;
                earlier = earlier.try_union(&cells.translate(dx, dy)?)?;
                Ok::<(), Error>(())
            })
        };
        while let Some(part) = survey.next()? {
            let from_origin = |cell: Cell| [0, 1].map(|axis| &survey.origin[axis] + cell[axis]);
            let piece = match part {
                Part::Piece(piece) => piece,
                Part::Active(cells) => {
                    return Ok(Err(from_origin(ends(cells).map(|[least, _]| least))));
                }
                Part::Large(cluster) => return Ok(Err(cluster.corner)),
            };
            let (laps, phase) = time.div_mod_floor(&piece.orbit().period().into());
            let offset =
                [0, 1].map(|axis| &survey.origin[axis] + &laps * piece.orbit().displacement[axis]);
            batch
                .entry(offset)
                .or_default()
                .extend(piece.at(phase.to_i64().expect("less than a period")));
            waiting += piece.orbit().phases[0].len();
            if waiting > BATCH {
                add(&mut batch)?;
                waiting = 0;
            }
        }
        add(&mut batch)?;
        Ok(Ok(earlier))
    }
}
