//! Keeping a pattern's layers in step with an edit of its live cells.

use super::Pattern;
use crate::Error;
use crate::engine::{History, Layers, Pin};

impl Pattern {
    /// The live cells alone.
    pub(crate) fn without_layers(&self) -> Pattern {
        if self.layers().is_empty() { self.clone() } else { self.with_cells(self.cells().clone()) }
    }

    /// The same change to the live cells and to each layer. `change` is given each as a pattern
    /// with no layers, and must return them all in one engine.
    pub(crate) fn map_all<E>(
        &self,
        mut change: impl FnMut(&Pattern) -> Result<Pattern, E>,
    ) -> Result<Pattern, E> {
        let mut changed = change(&self.without_layers())?;
        changed.tree_state_mut().layers = self.map_layers(change)?;
        Ok(changed)
    }

    /// Like [`Pattern::map_all`], for the layers alone.
    pub(super) fn map_layers<E>(
        &self,
        mut change: impl FnMut(&Pattern) -> Result<Pattern, E>,
    ) -> Result<Layers, E> {
        let mut layers = self.layers().clone();
        let history = layers.history.iter_mut();
        let history = history.flat_map(|it| [&mut it.touched, &mut it.marked, &mut it.never_died]);
        for layer in history.chain(&mut layers.envelope) {
            *layer = change(&self.with_cells(layer.clone()))?.cells().clone();
        }
        Ok(layers)
    }

    /// Takes `layers` as its own, after cells have been brought to life or killed.
    pub(crate) fn adopt(mut self, mut layers: Layers) -> Result<Pattern, Error> {
        for layer in changed_by(true, &mut layers) {
            *layer = self.with_cells(layer.clone()).try_union(&self)?.cells().clone();
        }
        for layer in changed_by(false, &mut layers) {
            *layer = self.with_cells(layer.clone()).try_intersection(&self)?.cells().clone();
        }
        self.tree_state_mut().layers = layers;
        Ok(self)
    }

    /// This pattern's layers, with the trail and the marks of `other` added.
    pub(super) fn layers_with(&self, other: &Pattern) -> Result<Layers, Error> {
        let mut layers = self.layers().clone();
        if let Some(theirs) = other.history()
            && let Some(ours) = self.with_history().history()
        {
            layers.history = Some(History {
                touched: ours.touched.try_union(&theirs.touched)?.cells().clone(),
                marked: ours.marked.try_union(&theirs.marked)?.cells().clone(),
                never_died: ours.never_died.try_union(&theirs.never_died)?.cells().clone(),
            });
        }
        Ok(layers)
    }
}

/// The layers that gain a cell when it is made alive, or else those that lose it when it is killed.
pub(super) fn changed_by(alive: bool, layers: &mut Layers) -> impl Iterator<Item = &mut Pin> {
    let history = layers.history.as_mut();
    let history = history.map(|it| if alive { &mut it.touched } else { &mut it.never_died });
    history.into_iter().chain(layers.envelope.as_mut().filter(|_| alive))
}
