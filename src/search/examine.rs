//! What one soup adds to a census, by the fast path if it can and otherwise by the full analysis.

use num_bigint::BigInt;

use super::codes;
use super::settle::Settler;
use super::thorough::{self, Thorough};
use crate::objects::{Cell, PATHOLOGICAL, listed};
use crate::rule::RuleTable;
use crate::{Engine, Error, Pattern, Rule, Settings};

/// The fast path gets this part of the cap, or less if the full analysis needs that.
const PART_FOR_SHAPES: usize = 4;
const LEAST_FOR_SHAPES: usize = 768 << 10;

/// A pattern with more cells is too much for the fast path.
const MOST_LISTED: u32 = 1 << 12;

/// Examines one soup after another. What it finds depends neither on the soups before nor on the cap.
pub(super) struct Examiner {
    settler: Settler,
    thorough: Thorough,
    empty: Pattern,
}

impl Examiner {
    /// A cap that is enough for nearly every soup.
    pub const LEAST_BYTES: usize = Settler::BYTES + LEAST_FOR_SHAPES + thorough::FIRST_BYTES;

    /// For settings of one thread, and a rule with no bounded grid.
    pub fn new(rule: &Rule, settings: &Settings) -> Examiner {
        let free = settings.options.cap().saturating_sub(Settler::BYTES);
        let for_shapes = (free / PART_FOR_SHAPES)
            .min(free.saturating_sub(thorough::FIRST_BYTES))
            .max(free.min(LEAST_FOR_SHAPES));
        let engine = Engine::with_settings(rule.clone(), settings.clone().memory_cap(for_shapes));
        let (settler, empty) = (Settler::new(engine.empty()), engine.empty());
        Examiner { settler, thorough: Thorough::new(empty.clone(), free - for_shapes), empty }
    }

    /// Calls `count` with the code of each object, and of anything else that is to be logged, and
    /// how many there are. It is not called if this fails.
    pub fn examine(
        &mut self,
        soup: &[Cell],
        mut count: impl FnMut(&str, u64),
    ) -> Result<(), Error> {
        self.empty.engine().check_cancelled()?;
        let is_life = *self.empty.rule().table() == RuleTable::LIFE;
        let was_cramped = match self.settler.settle(soup) {
            // A soup that takes long to die is logged with its exact lifespan.
            Ok(Some(it))
                if !(is_life
                    && it.objects.is_empty()
                    && it.generation >= codes::FIRST_MESSLESS) =>
            {
                it.objects.iter().for_each(|object| count(object.known_code(), 1));
                return Ok(());
            }
            Ok(_) => false,
            Err(Error::OutOfMemory { .. }) => true,
            Err(error) => return Err(error),
        };
        let found = self
            .thorough
            .examine(|empty| empty.try_with_all_alive(soup.iter().map(|&cell| cell.into())))?;
        if was_cramped && found.contains_key(PATHOLOGICAL) {
            // With more memory the fast path might have settled it.
            return Err(thorough::NO_ROOM_FOR_SOUP);
        }
        found.into_iter().for_each(|(code, copies)| count(&code, copies));
        Ok(())
    }

    /// The same for any pattern of the rule.
    pub fn examine_pattern(
        &mut self,
        pattern: &Pattern,
        mut count: impl FnMut(&str, u64),
    ) -> Result<(), Error> {
        let pattern = pattern.without_history().advance(pattern.is_odd().into())?;
        let Some(bounds) = pattern.bounding_box() else { return Ok(()) };
        let (x, y) = (
            bounds.x + BigInt::from(bounds.width / 2u8),
            bounds.y + BigInt::from(bounds.height / 2u8),
        );
        let pattern = pattern.translate(-x, -y)?;
        if pattern.population() <= MOST_LISTED.into()
            && let Some(cells) = listed(&pattern)?
        {
            return self.examine(&cells, count);
        }
        let found = self.thorough.examine(|empty| empty.try_union(&pattern))?;
        found.into_iter().for_each(|(code, copies)| count(&code, copies));
        Ok(())
    }
}
