//! A universe whose run has gone ahead of its tree.

use num_bigint::BigUint;

use super::Universe;
use crate::engine::Lead;
use crate::{Error, Pattern, Rect};

/// A universe and its lead, as one.
#[derive(Clone, Copy)]
pub(crate) struct Present<'a>(pub &'a Universe, pub &'a Lead);

impl Present<'_> {
    pub fn generation(self) -> BigUint {
        self.0.generation() + self.1.generations()
    }

    pub fn population(self) -> BigUint {
        self.1.tiles().map_or_else(|| self.0.population(), |tiles| tiles.population().into())
    }

    pub fn bounding_box(self) -> Option<Rect> {
        self.1.tiles().map_or_else(|| self.0.bounding_box(), |tiles| tiles.bounding_box())
    }

    pub fn is_alive(self, x: i64, y: i64) -> bool {
        self.1.tiles().map_or_else(|| self.0.is_alive(x, y), |tiles| tiles.is_alive([x, y]))
    }

    /// The cells as a universe in the same engine.
    pub fn universe(self) -> Result<Universe, Error> {
        let Pattern { engine, state } = &self.0.pattern;
        let state = engine.state_reached(state, self.1)?;
        Ok(Universe::around(Pattern { engine: engine.clone(), state }))
    }
}

impl Universe {
    /// Takes one step of a run, with about `later` more generations to come. Until it has caught
    /// up, the universe may be read only through [`Present`]. After an error it has.
    pub(crate) fn follow(
        &mut self,
        lead: &mut Lead,
        step: &BigUint,
        later: f64,
    ) -> Result<(), Error> {
        self.pattern.engine.follow(&mut self.pattern.state, lead, step, later)
    }

    /// A change to the cells after this needs a new lead.
    pub(crate) fn catch_up(&mut self, lead: &mut Lead) -> Result<(), Error> {
        self.pattern.engine.catch_up(&mut self.pattern.state, lead)
    }
}
