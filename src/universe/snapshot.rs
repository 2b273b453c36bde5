//! A state that a universe can go back to.

use std::fmt;
use std::sync::Weak;

use num_bigint::BigUint;

use crate::engine::{Layers, Pin};
use crate::{Error, Pattern, Rule};

/// The cells, history, generation and rule that a universe once had. See [`Universe::snapshot`](crate::Universe::snapshot).
#[derive(Clone)]
pub struct Snapshot {
    cells: Pin,
    layers: Layers,
    generation: BigUint,
    rule: Rule,
    /// Unlike a pattern, a snapshot does not keep its engine's memory once the universe has gone.
    engine: Weak<()>,
}

impl Snapshot {
    pub(super) fn of(pattern: &Pattern) -> Snapshot {
        Snapshot {
            cells: pattern.state.cells.clone(),
            layers: pattern.state.layers.clone(),
            generation: pattern.generation(),
            rule: pattern.rule().clone(),
            engine: pattern.engine.identity(),
        }
    }

    /// Puts back all but the metadata of a pattern in the same engine.
    pub(super) fn restore(&self, pattern: &mut Pattern) -> Result<(), Error> {
        if !self.engine.ptr_eq(&pattern.engine.identity()) {
            return Err(Error::ForeignSnapshot {});
        }
        pattern.engine = pattern.engine.under(self.rule.clone());
        pattern.state.cells = self.cells.clone();
        pattern.state.layers = self.layers.clone();
        pattern.state.generation = self.generation.clone().into();
        Ok(())
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot")
            .field("rule", &format_args!("{}", self.rule))
            .field("generation", &self.generation)
            .finish_non_exhaustive()
    }
}
