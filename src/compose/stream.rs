//! Streams of spaceships on one lane, to and from the gaps between them.

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use super::forms::around;
use crate::{Error, Pattern};

const LONGEST_PERIOD: usize = 4096;

/// A spaceship in each generation of its period, and how far it moves in that time.
struct Ship {
    phases: Vec<Pattern>,
    displacement: [BigInt; 2],
}

impl Ship {
    fn of(pattern: &Pattern) -> Result<Ship, Error> {
        let (mut phases, most_cells) =
            (vec![pattern.unbounded()], (pattern.population() + 64u8) * 16u8);
        for last in 0..LONGEST_PERIOD {
            let (first, next) = (&phases[0], phases[last].step()?);
            if next.is_empty() || next.population() > most_cells {
                break;
            }
            match first.offset_to(&next)?.filter(|_| next.is_odd() == first.is_odd()) {
                Some(moved) if moved.iter().all(Zero::is_zero) => break,
                Some(displacement) => return Ok(Ship { phases, displacement }),
                None => phases.push(next),
            }
        }
        let cause = format!("a stream needs a spaceship with a period of at most {LONGEST_PERIOD}");
        Err(Error::Setting { cause })
    }

    /// The ship as it was this many generations ago.
    fn before(&self, delay: u128) -> Result<Pattern, Error> {
        let period = self.phases.len() as u128;
        let periods = delay.div_ceil(period);
        let [dx, dy] = self.displacement.each_ref().map(|step| -step * periods);
        self.phases[(periods * period - delay) as usize].translate(dx, dy)
    }
}

impl Pattern {
    /// A stream of copies of this spaceship on its own lane. Each gap is the number of generations
    /// before the next copy arrives where this one is. As in lifelib, the last gap is the wait
    /// after the last copy, and adds none.
    ///
    /// ```
    /// let glider: quadlife::Pattern = "bo$2bo$3o!".parse()?;
    /// let stream = glider.stream(&[0, 109, 91, 0])?;
    /// assert_eq!(stream.population(), 15u64.into());
    /// assert_eq!(glider.destream(&stream)?, [0, 109, 91, 0]);
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Setting`] unless this is a spaceship with a period of at most 4,096, and those of
    /// [`Pattern::advance`] and [`Pattern::translate`].
    pub fn stream(&self, gaps: &[u64]) -> Result<Pattern, Error> {
        self.expect_two_states("a stream of ships")?;
        let (ship, mut delay) = (Ship::of(self)?, 0);
        let mut all = ship.phases[0].blank();
        for &gap in &gaps[..gaps.len().saturating_sub(1)] {
            self.engine.check_cancelled()?;
            delay += u128::from(gap);
            all = all.try_union(&ship.before(delay)?)?;
        }
        self.with_cells_of(&all)
    }

    /// The gaps between the copies of this spaceship in `stream`, from the front, with a 0 before
    /// them and a 0 after. [`Pattern::stream`] turns them back into the same stream, led by this
    /// ship. With no copies the list is a single 0.
    ///
    /// A copy heads the same way, in any phase, and touches no other cell. The rest is ignored.
    ///
    /// # Errors
    /// [`Error::Setting`] if the copies are not on one lane or a gap passes 64 bits,
    /// [`Error::OutOfMemory`] if the list would not fit in the cap, and those of
    /// [`Pattern::stream`] and [`Pattern::matches`].
    pub fn destream(&self, stream: &Pattern) -> Result<Vec<u64>, Error> {
        self.expect_two_states("a stream of ships")?;
        let refuse = |cause: &str| Error::Setting { cause: cause.into() };
        let Ship { phases, displacement: [dx, dy] } = Ship::of(self)?;
        let cells = self.unbounded_copy_of(stream)?;
        let square = cells.blank().try_with_all_alive(around((0, 0)))?;
        let most = cells.query(|store, _| store.cap()) / (8 * size_of::<BigInt>());
        let (mut first, mut times) = (None, Vec::new());
        let possible = phases.iter().enumerate().filter(|(_, it)| it.is_odd() == stream.is_odd());
        for (phase, form) in possible {
            let moves = cells.matches(form, &form.convolve(&square)?.try_difference(form)?)?;
            if moves.population() + times.len() > most.into() {
                return Err(Error::NO_ROOM);
            }
            for moved in moves.cells_anywhere() {
                let [x, y] = moved?;
                let [first_x, first_y] = &*first.get_or_insert_with(|| [x.clone(), y.clone()]);
                let (x, y) = (x - first_x, y - first_y);
                let periods = if dx.is_zero() { &y / &dy } else { &x / &dx };
                if (&periods * &dx, &periods * &dy) != (x, y) {
                    return Err(refuse("the spaceships are not all on one lane"));
                }
                times.push(periods * phases.len() + phase);
            }
        }
        times.sort_unstable();
        let gaps = times.windows(2).rev().map(|pair| (&pair[1] - &pair[0]).to_u64());
        let gaps = times.first().map(|_| Some(0)).into_iter().chain(gaps).chain([Some(0)]);
        gaps.collect::<Option<_>>().ok_or_else(|| refuse("a gap is 2^64 generations or more"))
    }
}
