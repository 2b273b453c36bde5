//! Sets of cells that are kept beside a pattern's live ones, and follow it as it advances.

use std::sync::Arc;

use super::Pin;
use crate::Rect;

/// Each layer is a trimmed two-state tree.
#[derive(Clone, Default)]
pub(crate) struct Layers {
    /// The cells that have been alive at any generation since this was asked for.
    pub envelope: Option<Pin>,
    pub history: Option<History>,
    /// An advance ends early, with no error, before any slice in which a cell here is alive.
    pub watched: Option<Arc<Rect>>,
}

/// LifeHistory's states. Each layer lies within the one before, and the live cells within the first.
#[derive(Clone)]
pub(crate) struct History {
    /// States 1 to 5. It gains every cell that lives.
    pub touched: Pin,
    /// States 3 to 5. It never changes.
    pub marked: Pin,
    /// State 5. It loses every cell that dies.
    pub never_died: Pin,
}

/// A pattern's cells and layers at a later generation.
pub(super) struct Reached {
    pub cells: Pin,
    pub layers: Layers,
}

impl Layers {
    pub fn is_empty(&self) -> bool {
        self.envelope.is_none() && self.history.is_none() && self.watched.is_none()
    }
}
