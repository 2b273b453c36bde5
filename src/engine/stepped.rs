//! From a pattern to the planes that are stepped, and back, with room made in the store.

use super::sweeps::Reached;
use super::{Core, State};
use crate::Rule;
use crate::rule::Encoding;
use crate::step::Layout;
use crate::store::CapacityError;
use crate::tree::{self, Operation, Planes};

impl Core {
    pub(super) fn layout_of(
        &mut self,
        state: &State,
        rule: &Rule,
    ) -> Result<Layout, CapacityError> {
        let sweeps = usize::from(state.envelope.is_some() || state.watched.is_some());
        let (all, live) =
            (Layout { states: rule.planes(), sweeps }, Layout { states: 1, sweeps: 1 });
        Ok(match (state.marks.map(|it| it.encoding()), state.later_planes.len()) {
            (Some(Encoding::One), 0) => Layout { states: 1, sweeps },
            (Some(Encoding::Odd), 0 | 1) => live,
            (Some(Encoding::Odd), 2) => {
                let [five, six] = self.with_room(state.planes(3), |store, planes| {
                    let mut with_four =
                        |at| tree::combine(store, Operation::INTERSECTION, [planes[at], planes[2]]);
                    Ok([with_four(0)?, with_four(1)?].map(|it| !it.id.is_empty()))
                })?;
                if six { all } else { Layout { sweeps: 1 + usize::from(five), ..live } }
            }
            _ => all,
        })
    }

    /// The state some generations on, given what has become of [`State::to_step`].
    pub(super) fn later(
        &mut self,
        state: &State,
        (rule, layout): (&Rule, Layout),
        stepped: Planes,
    ) -> Result<Reached, CapacityError> {
        let trees =
            self.with_room(stepped, |store, it| state.later_trees(store, (rule, layout), it))?;
        Ok(Reached(trees.iter().map(|&tree| self.pin(tree)).collect()))
    }
}
