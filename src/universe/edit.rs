//! Changing a universe's cells.

use num_bigint::{BigInt, BigUint};

use super::Universe;
use crate::pattern::Edit;
use crate::tree::Operation;
use crate::{Error, Orientation, Pattern, Rect};

/// Editing. These calls change the cells alone, and after an error they have changed nothing.
///
/// A move or a turn takes cells round the joined edges of a grid. Any other cells that end up outside
/// it are removed, and the call returns how many there were. On an unbounded grid that is always 0.
impl Universe {
    /// Moves every cell `dx` to the right and `dy` down. Returns how many left a bounded plane.
    ///
    /// ```
    /// use quadlife::{BigInt, Universe};
    ///
    /// let mut glider: Universe = "bo$2bo$3o!".parse()?;
    /// glider.translate(-5, BigInt::from(1) << 200)?;
    /// assert_eq!(glider.bounding_box().unwrap().y.bits(), 201);
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::TooDeep`] for a distance near 2^100,000 or more, and [`Error::OutOfMemory`].
    pub fn translate(
        &mut self,
        dx: impl Into<BigInt>,
        dy: impl Into<BigInt>,
    ) -> Result<BigUint, Error> {
        self.apply(Edit::Move(Orientation::Identity, [dx.into(), dy.into()]))
    }

    /// Rotates or reflects the cells about the one at 0,0. The rule and its grid are not turned.
    /// Returns how many cells left a bounded plane, or wrapped round onto another live cell.
    ///
    /// ```
    /// use quadlife::{Orientation, Universe};
    ///
    /// let mut universe = Universe::from_iter([(3, 1)]);
    /// universe.orient(Orientation::RotateCw)?;
    /// assert!(universe.is_alive(-1, 3));
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Universe::translate`].
    pub fn orient(&mut self, orientation: Orientation) -> Result<BigUint, Error> {
        self.apply(Edit::Move(orientation, Default::default()))
    }

    /// Kills every cell outside a rectangle: all of them, if its width or height is 0.
    ///
    /// ```
    /// use quadlife::{Rect, Universe};
    ///
    /// let mut line: Universe = "9o!".parse()?;
    /// line.crop(&Rect::new(2, 0, 3u32, 1u32))?;
    /// line.clear_rect(&Rect::new(3, 0, 1u32, 1u32))?;
    /// assert_eq!(line, Universe::from_iter([(2, 0), (4, 0)]));
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfMemory`].
    pub fn crop(&mut self, rect: &Rect) -> Result<(), Error> {
        self.apply(Edit::Crop(rect)).map(drop)
    }

    /// Kills every cell inside a rectangle: none, if its width or height is 0.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`].
    pub fn clear_rect(&mut self, rect: &Rect) -> Result<(), Error> {
        self.apply(Edit::Clear(rect)).map(drop)
    }

    /// Adds the live cells of `other`. Returns how many of them lay outside a bounded grid.
    ///
    /// ```
    /// use quadlife::Universe;
    ///
    /// let mut universe: Universe = "2o!".parse()?;
    /// universe.union_with(&"b2o!".parse()?)?;
    /// assert_eq!(universe, "3o!".parse()?);
    /// universe.xor_with(&"2b2o!".parse()?)?;
    /// assert_eq!(universe, "2obo!".parse()?);
    /// universe.intersect_with(&"3o!".parse()?)?;
    /// universe.subtract(&"bo!".parse()?)?;
    /// assert_eq!(universe, "o!".parse()?);
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfMemory`]. The cap must have room for a copy of `other` as well.
    pub fn union_with(&mut self, other: &Pattern) -> Result<BigUint, Error> {
        self.apply(Edit::Combine(Operation::UNION, other))
    }

    /// Kills the cells that are dead in `other`.
    ///
    /// # Errors
    /// As for [`Universe::union_with`].
    pub fn intersect_with(&mut self, other: &Pattern) -> Result<(), Error> {
        self.apply(Edit::Combine(Operation::INTERSECTION, other)).map(drop)
    }

    /// Kills the cells that are alive in `other`.
    ///
    /// # Errors
    /// As for [`Universe::union_with`].
    pub fn subtract(&mut self, other: &Pattern) -> Result<(), Error> {
        self.apply(Edit::Combine(Operation::DIFFERENCE, other)).map(drop)
    }

    /// Toggles the cells that are alive in `other`. Returns how many lay outside a bounded grid.
    ///
    /// # Errors
    /// As for [`Universe::union_with`].
    pub fn xor_with(&mut self, other: &Pattern) -> Result<BigUint, Error> {
        self.apply(Edit::Combine(Operation::XOR, other))
    }

    /// Replaces the cells in a rectangle by random ones, each alive with probability `density`.
    /// Returns how many live ones fell outside a bounded grid, and so were left out.
    ///
    /// The soup depends on the width, height, density and seed alone. It is the same wherever the
    /// rectangle lies, on every machine and in every release.
    ///
    /// ```
    /// use quadlife::{Rect, Universe};
    ///
    /// let mut universe = Universe::new();
    /// for seed in 0..10 {
    ///     universe.clear();
    ///     universe.fill_random(&Rect::new(0, 0, 16u32, 16u32), 0.5, seed)?;
    ///     universe.advance(1000)?;
    ///     println!("soup {seed} has {} cells", universe.population());
    /// }
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Setting`] unless the density is from 0 to 1 and the area at most 2^36 cells, and
    /// otherwise as for [`Universe::translate`]. Nothing has changed then.
    pub fn fill_random(&mut self, rect: &Rect, density: f64, seed: u64) -> Result<BigUint, Error> {
        self.apply(Edit::FillRandom { rect, density, seed })
    }

    /// Makes a cell alive. Returns `false`, and does nothing, if it is outside a bounded grid.
    ///
    /// ```
    /// let mut universe = quadlife::Universe::new();
    /// universe.set_alive(-3, 7);
    /// assert!(universe.is_alive(-3, 7));
    /// universe.set_dead(-3, 7);
    /// assert_eq!(universe.population(), 0u64.into());
    /// ```
    pub fn set_alive(&mut self, x: i64, y: i64) -> bool {
        self.set_cell(x, y, true)
    }

    /// Makes a cell dead. Returns `false` if it is outside a bounded grid.
    pub fn set_dead(&mut self, x: i64, y: i64) -> bool {
        self.set_cell(x, y, false)
    }

    /// Puts a cell in a state of the rule. Returns `false` if it is outside a bounded grid.
    ///
    /// # Errors
    /// As for [`Pattern::with_states`].
    pub fn set_state(&mut self, x: i64, y: i64, state: u8) -> Result<bool, Error> {
        self.pattern = self.pattern.with_state(x, y, state)?;
        Ok(self.pattern.is_on_grid(x, y))
    }

    fn set_cell(&mut self, x: i64, y: i64, alive: bool) -> bool {
        self.pattern = self.pattern.with_cell(x, y, alive);
        self.pattern.is_on_grid(x, y)
    }

    /// Like [`Universe::set_alive`] for each x and y, but much faster. The cells may come in any
    /// order, and repeat. Returns how many of the items lay outside a bounded grid and were left
    /// out. `extend` and `collect` do the same without that count.
    ///
    /// ```
    /// use quadlife::Universe;
    ///
    /// let mut diagonal: Universe = (0..100).map(|at| (at, at)).collect();
    /// diagonal.set_rule("B3/S23:P200,200".parse()?)?;
    /// assert_eq!(diagonal.set_all_alive([(-1, -1), (500, 500)]), 1);
    /// assert_eq!(diagonal.population(), 101u64.into());
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    pub fn set_all_alive(&mut self, cells: impl IntoIterator<Item = (i64, i64)>) -> u64 {
        let mut off_grid = 0;
        let count = |&(x, y): &(i64, i64)| off_grid += u64::from(!self.pattern.is_on_grid(x, y));
        self.pattern = self.pattern.with_all_alive(cells.into_iter().inspect(count));
        off_grid
    }

    fn apply(&mut self, edit: Edit) -> Result<BigUint, Error> {
        self.pattern.apply(edit).map(|edited| self.take(edited))
    }
}

/// Cells outside a bounded grid are left out. [`Universe::set_all_alive`] counts them.
impl Extend<(i64, i64)> for Universe {
    fn extend<I: IntoIterator<Item = (i64, i64)>>(&mut self, cells: I) {
        self.set_all_alive(cells);
    }
}

/// An unbounded universe under Life, with a live cell at each x and y.
impl FromIterator<(i64, i64)> for Universe {
    fn from_iter<I: IntoIterator<Item = (i64, i64)>>(cells: I) -> Universe {
        let mut universe = Universe::new();
        universe.extend(cells);
        universe
    }
}
