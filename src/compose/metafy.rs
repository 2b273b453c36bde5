//! Putting a unit cell in place of each cell.
//!
//! The area is cut in halves again and again, down to single cells, and only the distinct pieces
//! of each size are kept. On the way back up, each is built once from its two halves.

use ahash::AHashMap;
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use crate::{Error, Pattern, Rect};

/// About what a piece takes outside the store, and the share of the cap that pieces may have.
const PIECE_BYTES: usize = 256;
const PART_OF_CAP: usize = 8;

/// A rectangle with its corner at the origin, and the live cells in it.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Piece {
    size: [BigUint; 2],
    cells: Pattern,
}

/// How the pieces of one size are made of those of the next.
struct Cut {
    /// Where the second half starts.
    offset: [BigInt; 2],
    halves: Vec<(usize, Option<usize>)>,
}

impl Piece {
    /// The part that starts at `start` along an axis, and is this long.
    fn part(&self, axis: usize, start: &BigUint, length: BigUint) -> Result<Piece, Error> {
        let ([x, y], mut size) = (along(axis, start), self.size.clone());
        size[axis] = length;
        let [width, height] = size.clone();
        let cells = self.cells.crop(&Rect::new(x.clone(), y.clone(), width, height))?;
        Ok(Piece { size, cells: cells.translate(-x, -y)? })
    }
}

fn along(axis: usize, distance: &BigUint) -> [BigInt; 2] {
    [0, 1].map(|it| if it == axis { distance.clone().into() } else { BigInt::ZERO })
}

/// Cuts each piece at `at` along an axis, and returns the distinct halves.
fn cut(pieces: Vec<Piece>, axis: usize, at: &BigUint) -> Result<(Cut, Vec<Piece>), Error> {
    let (mut numbers, mut halves) = (AHashMap::new(), Vec::new());
    for piece in pieces {
        piece.cells.engine.check_cancelled()?;
        if numbers.len() > piece.cells.query(|store, _| store.cap()) / PART_OF_CAP / PIECE_BYTES {
            return Err(Error::NO_ROOM);
        }
        let mut number = |half| {
            let next = numbers.len();
            *numbers.entry(half).or_insert(next)
        };
        halves.push(if piece.size[axis] > *at {
            let first = number(piece.part(axis, &BigUint::ZERO, at.clone())?);
            (first, Some(number(piece.part(axis, at, &piece.size[axis] - at)?)))
        } else {
            (number(piece), None)
        });
    }
    let mut distinct = Vec::from_iter(numbers);
    distinct.sort_unstable_by_key(|&(_, number)| number);
    Ok((Cut { offset: along(axis, at), halves }, distinct.into_iter().map(|it| it.0).collect()))
}

impl Pattern {
    /// Puts `on` in place of each live cell, and `off` in place of each dead one in the bounding
    /// box or within `border` cells of it. The unit for the cell at x, y is moved by `pitch` times
    /// x, y from its own coordinates, and units may overlap.
    ///
    /// The result is at generation 0 under the units' rule, with no grid, in a new engine with this
    /// one's settings. The cost follows the distinct parts of the pattern, and not its area.
    ///
    /// ```
    /// use quadlife::Pattern;
    ///
    /// let (off, on): (Pattern, Pattern) = ("o!".parse()?, "2o$2o!".parse()?);
    /// let large = "obo!".parse::<Pattern>()?.metafy(&off, &on, 4u8, 0u8)?;
    /// assert_eq!(large, "2o2bo3b2o$2o6b2o!".parse()?);
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Setting`] if the pitch is 0, the pattern is empty or the units' rules differ,
    /// [`Error::Cancelled`], and those of [`Pattern::translate`].
    pub fn metafy(
        &self,
        off: &Pattern,
        on: &Pattern,
        pitch: impl Into<BigUint>,
        border: impl Into<BigUint>,
    ) -> Result<Pattern, Error> {
        [self, off, on].iter().try_for_each(|it| it.expect_two_states("a metapattern"))?;
        let (pitch, border) = (BigInt::from(pitch.into()), border.into());
        let [off_rule, rule] = [off, on].map(|unit| unit.rule().without_grid().without_history());
        let refuse = |cause: &str| Err(Error::Setting { cause: cause.into() });
        if pitch.is_zero() {
            return refuse("the pitch must be at least 1");
        } else if off_rule != rule {
            return refuse(&format!("the unit cells have different rules, {off_rule} and {rule}"));
        }
        let Some(Rect { x, y, width, height }) = self.bounding_box() else {
            return refuse("the pattern has no live cells, so there is no bounding box to fill");
        };
        let [x, y] = [x, y].map(|at| at - BigInt::from(border.clone()));
        let size = [width, height].map(|side| side + &border * 2u8);
        let empty = self.engine.fresh(rule).empty();
        let units = [empty.try_union(off)?, empty.try_union(on)?];

        let levels = size.clone().map(|side| (side - 1u8).bits());
        let cells = empty.unbounded_copy_of(self)?.translate(-&x, -&y)?;
        let (mut pieces, mut cuts) = (vec![Piece { size, cells }], Vec::new());
        for level in (0..levels[0].max(levels[1])).rev() {
            for axis in (0..2).filter(|&axis| level < levels[axis]) {
                let (made, halves) = cut(pieces, axis, &(BigUint::from(1u8) << level))?;
                cuts.push(made);
                pieces = halves;
            }
        }

        let unit = |piece: Piece| units[usize::from(!piece.cells.is_empty())].clone();
        let mut built: Vec<_> = pieces.into_iter().map(unit).collect();
        for Cut { offset: [dx, dy], halves } in cuts.into_iter().rev() {
            let join = |(first, second): (usize, Option<usize>)| {
                empty.engine.check_cancelled()?;
                let Some(second) = second else { return Ok(built[first].clone()) };
                built[first].try_union(&built[second].translate(&dx * &pitch, &dy * &pitch)?)
            };
            built = halves.into_iter().map(join).collect::<Result<_, _>>()?;
        }
        built[0].translate(x * &pitch, y * &pitch)
    }
}
