//! Moving a universe forward in time.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::pace::Pace;
use super::shortcuts::Shortcuts;
use super::{Progress, Universe};
use crate::engine::{Full, Level, Tree};
use crate::{Error, MAX_DIGITS, tree};

/// How many nodes are computed between two looks at the cancel handle: a few milliseconds' work.
const POLL: u64 = if cfg!(test) { 0 } else { 1 << 14 };

/// Why a slice was given up.
pub(super) enum Stop {
    Full(Full),
    Cancelled,
    TooLong,
}

impl From<Full> for Stop {
    fn from(full: Full) -> Stop {
        Stop::Full(full)
    }
}

impl Universe {
    /// Advances by one generation.
    ///
    /// # Errors
    /// As for [`Universe::advance_big`].
    pub fn step(&mut self) -> Result<(), Error> {
        self.advance(1)
    }

    /// Advances by any number of generations.
    ///
    /// ```
    /// let mut r_pentomino: quadlife::Universe = "b2o$2o$bo!".parse()?;
    /// r_pentomino.advance(1103)?;
    /// assert_eq!(r_pentomino.population_u64(), Some(116));
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Universe::advance_big`].
    pub fn advance(&mut self, generations: u64) -> Result<(), Error> {
        self.advance_big(&generations.into())
    }

    /// Advances by a number of generations that may not fit in 64 bits.
    ///
    /// ```
    /// use quadlife::{BigInt, BigUint, Universe};
    ///
    /// let mut glider: Universe = "bo$2bo$3o!".parse()?;
    /// glider.advance_big(&BigUint::from(10u8).pow(100))?;
    /// assert_eq!(glider.bounding_box().unwrap().x, BigInt::from(10).pow(100) / 4);
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Cancelled`], [`Error::OutOfMemory`], [`Error::TooDeep`] or
    /// [`Error::TooManyDigits`]. The universe is then still valid, and [`Universe::generation`]
    /// says how far it got.
    pub fn advance_big(&mut self, generations: &BigUint) -> Result<(), Error> {
        let near_limit = self.generation.bits().max(generations.bits()) > 3 * MAX_DIGITS as u64;
        if near_limit
            && &self.generation + generations >= BigUint::from(10u8).pow(MAX_DIGITS as u32)
        {
            return Err(Error::TooManyDigits {});
        }
        let work_before = self.stepper.nodes_computed;
        if work_before > 0 {
            self.stepper.note_reuse();
        }
        self.stepper.set_rule(&mut self.store, self.rule.table());
        self.stepper.fit_runs_to(self.store.cap());
        let outcome = self.advance_in_slices(generations.clone());
        if outcome.is_err() {
            self.restore_room();
        }
        self.tidy_after_advance(self.stepper.nodes_computed - work_before);
        outcome
    }

    /// Advances until [`Universe::generation`] is `target`.
    ///
    /// ```
    /// let mut blinker: quadlife::Universe = "#CXRLE Gen=7\nx = 3, y = 1\n3o!".parse()?;
    /// blinker.advance_to(&10u8.into())?;
    /// assert_eq!(blinker.generation_u64(), Some(10));
    /// assert!(blinker.advance_to(&9u8.into()).is_err());
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::AlreadyPassed`] if it is later than that now, and those of [`Universe::advance_big`].
    pub fn advance_to(&mut self, target: &BigUint) -> Result<(), Error> {
        if *target < self.generation {
            return Err(Error::AlreadyPassed {
                target: target.clone(),
                generation: self.generation.clone(),
            });
        }
        self.advance_big(&(target - &self.generation))
    }

    fn advance_in_slices(&mut self, mut remaining: BigUint) -> Result<(), Error> {
        let mut pace = Pace::default();
        let grid = self.rule.grid();
        let mut shortcuts = grid.filter(|_| !remaining.is_one()).map(|it| Shortcuts::new(self, it));
        while !remaining.is_zero() {
            let amount = pace.next(match grid {
                // Results are remembered for even generations, so an odd one goes alone.
                _ if self.is_odd() => BigUint::one(),
                Some(grid) => self.longest_slice(grid, &remaining),
                None => remaining.clone(),
            });
            let work_before = self.stepper.work;
            match self.slice(&amount, work_before.saturating_add(pace.work_limit(&amount))) {
                Ok(root) => {
                    self.root = root;
                    self.generation += &amount;
                    remaining -= &amount;
                    pace.finished(&amount, self.stepper.work - work_before);
                    if let Some(shortcuts) = &mut shortcuts {
                        self.take_shortcut(shortcuts, &amount, &mut remaining)?;
                    }
                    self.report(true);
                }
                Err(Stop::TooLong) => pace.shorten(&amount, self.stepper.log_generations_done()),
                Err(Stop::Full(Full::Memory)) if self.stepper.shorten_runs() => {}
                Err(Stop::Full(Full::Memory)) if !amount.is_one() => {
                    pace.shorten(&amount, self.stepper.log_generations_done().saturating_sub(1));
                }
                Err(Stop::Full(full)) => return Err(full.into()),
                Err(Stop::Cancelled) => return Err(Error::Cancelled {}),
            }
            self.stepper.abandon(&mut self.store);
        }
        Ok(())
    }

    /// Skips some of the remaining generations if it can. If that takes too much memory or work,
    /// the slices just go on.
    fn take_shortcut(
        &mut self,
        shortcuts: &mut Shortcuts,
        slice: &BigUint,
        remaining: &mut BigUint,
    ) -> Result<(), Error> {
        match shortcuts.find(self, slice, remaining) {
            Ok(Some((generations, cells))) => {
                if let Ok(root) = self.settle(cells) {
                    self.root = root;
                    self.generation += &generations;
                    *remaining -= generations;
                }
            }
            Err(Stop::Full(Full::Depth)) => return Err(Full::Depth.into()),
            Ok(None) | Err(_) => self.stepper.abandon(&mut self.store),
        }
        Ok(())
    }

    /// Whether the next step is the second of the two that a rule takes in turn.
    pub(crate) fn is_odd(&self) -> bool {
        self.rule.alternates() && self.generation.bit(0)
    }

    /// The root after `generations`, unless the stepper's work passes `work_limit` first.
    fn slice(&mut self, generations: &BigUint, work_limit: u64) -> Result<Tree, Stop> {
        self.check_cancelled()?;
        let cells = match self.rule.grid() {
            Some(grid) => self.leap_on(grid, self.root, generations, self.is_odd(), work_limit)?,
            None => self.leap(self.root, generations, self.is_odd(), work_limit)?,
        };
        Ok(self.settle(cells)?)
    }

    /// What a tree becomes on an unbounded grid after at least one generation, or exactly one if
    /// it starts from an `odd` one.
    pub(super) fn leap(
        &mut self,
        start: Tree,
        generations: &BigUint,
        odd: bool,
        work_limit: u64,
    ) -> Result<Tree, Stop> {
        if start.id.is_empty() {
            return Ok(start);
        }
        // The result is the root's central half. Cells that start in its central quarter and
        // move at the speed of light stay within that for 2^(level-3) generations.
        let for_time = Level::try_from((generations - 1u8).bits() + 3).map_err(|_| Full::Depth)?;
        self.stepper.set_generations(&mut self.store, generations, odd);
        let root = self.with_room([start], |store, [start]| {
            tree::pad(store, start, for_time.max(start.level + 2))
        })?;
        self.stepper.begin(root);

        // The count of nodes computed at the last collection, and how many have come at that count.
        let (mut collected_at, mut fruitless) = (u64::MAX, 0);
        loop {
            match self.stepper.resume(&mut self.store, POLL) {
                Ok(Some(result)) => return Ok(result),
                Ok(None) if self.stepper.work > work_limit => return Err(Stop::TooLong),
                Ok(None) => {}
                Err(Full::Memory)
                    if fruitless == 0 || collected_at != self.stepper.nodes_computed =>
                {
                    fruitless = u32::from(collected_at == self.stepper.nodes_computed);
                    collected_at = self.stepper.nodes_computed;
                    self.make_room(fruitless > 0)?;
                }
                Err(full) => return Err(full.into()),
            }
            #[cfg(test)]
            self.with_room([], |_, []| Ok(()))?;
            self.report(false);
            self.check_cancelled()?;
        }
    }

    fn report(&self, between_slices: bool) {
        if let Some(watcher) = &self.settings.progress {
            watcher(Progress { universe: self, between_slices });
        }
    }

    fn check_cancelled(&self) -> Result<(), Stop> {
        if self.is_cancelled() { Err(Stop::Cancelled) } else { Ok(()) }
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.settings.cancel.as_ref().is_some_and(|handle| handle.is_cancelled())
    }
}
