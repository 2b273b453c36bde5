//! Matching and convolution, at a cost that follows a pattern's distinct nodes.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::Pattern;
use crate::engine::Pin;
use crate::tree::{Offset, Stencil};
use crate::{Error, Rect};

/// The side of the squares that a larger shape is cut into.
const SIDE: u64 = Stencil::REACH as u64 + 1;

/// The cells of a small square of some shapes, from its corner.
struct Square<const N: usize> {
    corner: [BigInt; 2],
    cells: [Vec<Offset>; N],
}

/// Cuts shapes into squares, each of which has a cell of at least one of them.
fn squares<const N: usize>(shapes: [Pattern; N]) -> impl Iterator<Item = Result<Square<N>, Error>> {
    let mut waiting = vec![shapes];
    let mut next = move || {
        while let Some(shapes) = waiting.pop() {
            shapes[0].engine.check_cancelled()?;
            let all =
                shapes[1..].iter().try_fold(shapes[0].clone(), |all, it| all.try_union(it))?;
            let Some(bounds) = all.bounding_box() else { continue };
            if let Some(halves) = halves(&bounds, SIDE) {
                for half in halves.iter().rev() {
                    let parts: Result<Vec<_>, _> = shapes.iter().map(|it| it.crop(half)).collect();
                    waiting.push(parts?.try_into().expect("a part of each"));
                }
                continue;
            }
            let mut cells = [const { Vec::new() }; N];
            for (shape, cells) in shapes.iter().zip(&mut cells) {
                let shape = shape.translate(-&bounds.x, -&bounds.y)?;
                cells.extend(shape.live_cells().map(|(x, y)| [x as u8, y as u8]));
            }
            return Ok(Some(Square { corner: [bounds.x, bounds.y], cells }));
        }
        Ok(None)
    };
    std::iter::from_fn(move || next().transpose())
}

/// A rectangle cut across its longer side, at a multiple of `side` from its corner, unless it fits
/// in a square of that side.
pub(super) fn halves(rect: &Rect, side: u64) -> Option<[Rect; 2]> {
    let longer = (&rect.width).max(&rect.height);
    let first = (longer + side - 1u8) / side / 2u8 * side;
    let [mut before, mut after] = [rect.clone(), rect.clone()];
    let (start, lengths) = match rect.width >= rect.height {
        true => (&mut after.x, [&mut before.width, &mut after.width]),
        false => (&mut after.y, [&mut before.height, &mut after.height]),
    };
    (*lengths[0], *lengths[1]) = (first.clone(), longer - &first);
    *start += BigInt::from(first);
    (*longer > side.into()).then_some([before, after])
}

impl Pattern {
    /// A copy of this pattern at each cell of `other`: every sum of a cell here and a cell there.
    ///
    /// The cost is that of a move for each 17 by 17 square that the smaller pattern has cells in.
    ///
    /// ```
    /// use quadlife::Pattern;
    ///
    /// let block: Pattern = "2o$2o!".parse()?;
    /// assert_eq!(block.convolve(&"o2bo!".parse()?)?, "2ob2o$2ob2o!".parse()?);
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Setting`] under a rule with more states, [`Error::Cancelled`], and those of [`Pattern::translate`].
    pub fn convolve(&self, other: &Pattern) -> Result<Pattern, Error> {
        self.expect_two_states("convolving")?;
        self.convolve_places(other)
    }

    /// The same under any rule, with every cell in state 1.
    pub(crate) fn convolve_places(&self, other: &Pattern) -> Result<Pattern, Error> {
        self.convolve_by(other, Stencil::Any, Pattern::try_union)
    }

    /// Like [`Pattern::convolve`], but where copies overlap they cancel in pairs.
    ///
    /// # Errors
    /// As for [`Pattern::convolve`].
    pub fn convolve_xor(&self, other: &Pattern) -> Result<Pattern, Error> {
        self.expect_two_states("convolving")?;
        self.convolve_by(other, Stencil::Odd, Pattern::try_xor)
    }

    fn convolve_by(
        &self,
        other: &Pattern,
        stencil: fn(Vec<Offset>) -> Stencil,
        combine: fn(&Pattern, &Pattern) -> Result<Pattern, Error>,
    ) -> Result<Pattern, Error> {
        let mut both = [self.unbounded(), self.unbounded_copy_of(other)?];
        both.sort_by_cached_key(Pattern::population);
        let [small, large] = both;
        let mut all = large.blank();
        for square in squares([small]) {
            let Square { corner: [x, y], cells: [cells] } = square?;
            // A stencil looks right and down, so it is the square turned round.
            let last = Stencil::REACH as u8;
            let stencil = stencil(cells.into_iter().map(|cell| cell.map(|at| last - at)).collect());
            all = combine(&all, &large.through(&stencil, [x + last, y + last])?)?;
        }
        self.with_cells_of(&all)
    }

    /// The cells that can be reached from the live ones among `seeds`, by steps from one live cell
    /// to another. Each cell of `steps` is such a move, as dx, dy.
    ///
    /// ```
    /// let [row, seed, steps] = ["2obo2bo!", "o!", "3o!"].map(|it| it.parse().unwrap());
    /// assert_eq!(quadlife::Pattern::connected_to(&row, &seed, &steps)?, "2obo!".parse()?);
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Cancelled`], and those of [`Pattern::translate`].
    pub fn connected_to(&self, seeds: &Pattern, steps: &Pattern) -> Result<Pattern, Error> {
        let (mut unreached, mut latest) = (self.counted(), self.try_intersection(seeds)?);
        while !latest.is_empty() {
            unreached = unreached.try_difference(&latest)?;
            latest = unreached.try_intersection(&latest.convolve_places(steps)?)?;
        }
        self.with_own_states(self.counted().try_difference(&unreached)?)
    }

    /// Each move that puts all the cells of `live` on live cells, and all those of `dead` on dead
    /// ones. The result has a cell at each such dx, dy.
    ///
    /// ```
    /// use quadlife::Pattern;
    ///
    /// let block: Pattern = "2o$2o!".parse()?;
    /// let rim = "4o$o2bo$o2bo$4o!".parse::<Pattern>()?.translate(-1, -1)?;
    /// let found = "2o3b3o$2o3b3o!".parse::<Pattern>()?.matches(&block, &rim)?;
    /// assert_eq!(found.live_cells().collect::<Vec<_>>(), [(0, 0)]);
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Setting`] if `live` is empty, as it would match nearly everywhere, and those of
    /// [`Pattern::convolve`].
    pub fn matches(&self, live: &Pattern, dead: &Pattern) -> Result<Pattern, Error> {
        self.expect_two_states("matching shapes")?;
        let (cells, shapes) =
            (self.unbounded(), [self.unbounded_copy_of(live)?, self.unbounded_copy_of(dead)?]);
        let (mut found, mut all_dead) = (None::<Pattern>, cells.blank());
        let mut squares_left = shapes[0].population() / (SIDE * SIDE);
        for square in squares(shapes.clone()) {
            let Square { corner: [x, y], cells: [live, dead] } = square?;
            if live.is_empty() {
                all_dead = all_dead.try_union(&cells.through(&Stencil::Any(dead), [-x, -y])?)?;
                continue;
            }
            let here = cells.through(&Stencil::All { live, dead }, [-x, -y])?;
            let narrowed = found.map_or(Ok(here.clone()), |found| found.try_intersection(&here))?;
            if narrowed.population() <= squares_left {
                return self.with_cells_of(&cells.checked_one_by_one(&narrowed, &shapes)?);
            }
            squares_left -= u8::from(squares_left.to_u8() != Some(0));
            found = Some(narrowed);
        }
        let found =
            found.ok_or(Error::Setting { cause: "there are no live cells to look for".into() })?;
        self.with_cells_of(&found.try_difference(&all_dead)?)
    }

    /// Those of a few moves at which the shapes match.
    fn checked_one_by_one(
        &self,
        moves: &Pattern,
        [live, dead]: &[Pattern; 2],
    ) -> Result<Pattern, Error> {
        let (mut found, dot) = (self.blank(), self.blank().with_state(0, 0, 1)?);
        for cell in moves.cells_anywhere() {
            let [x, y] = cell?;
            let moved = |shape: &Pattern| shape.translate(x.clone(), y.clone());
            if moved(live)?.try_difference(self)?.is_empty()
                && moved(dead)?.try_intersection(self)?.is_empty()
            {
                found = found.try_union(&moved(&dot)?)?;
            }
        }
        Ok(found)
    }

    /// What a stencil gives, moved.
    fn through(&self, stencil: &Stencil, [dx, dy]: [BigInt; 2]) -> Result<Pattern, Error> {
        let cells = self.work_with(
            self,
            |store, [cells, _]| stencil.apply(store, cells),
            |core, it| core.commit(it),
        )?;
        self.with_cells(cells).translate(dx, dy)
    }

    /// The live cells alone, in the same store but with no grid to fall off.
    pub(crate) fn unbounded(&self) -> Pattern {
        self.counted().off_grid()
    }

    /// The same with its history.
    pub(crate) fn off_grid(&self) -> Pattern {
        let mut pattern = self.clone();
        if self.rule().grid().is_some() {
            pattern.tree_state_mut().is_off_grid = true;
        }
        pattern
    }

    /// Likewise, another pattern's cells in this one's store, at generation 0.
    pub(crate) fn unbounded_copy_of(&self, other: &Pattern) -> Result<Pattern, Error> {
        self.unbounded().blank().try_union(&other.counted())
    }

    /// Those of another pattern's cells that lie on this one's grid, with its generation and metadata.
    pub(crate) fn with_cells_of(&self, other: &Pattern) -> Result<Pattern, Error> {
        self.with_cells(Pin::empty()).try_union(other)
    }
}
