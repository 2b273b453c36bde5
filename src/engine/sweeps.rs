//! What an advance steps of a pattern, and how the rest follows from that.
//!
//! While no cell is in a state above 5, the live cells of a History or Super rule do not depend on the
//! others. Then only they are stepped, with [sweeps](Layout) that start afresh in each slice. The envelope
//! and a watched area need the same first sweep, under any rule.

use std::sync::Arc;

use num_bigint::BigUint;

use super::{Pin, State};
use crate::Rule;
use crate::rule::Encoding;
use crate::step::Layout;
use crate::store::{CapacityError, Store, Tree};
use crate::tree::{self, Operation, Planes};

/// The planes of a pattern at a later generation, and then its envelope if it has one.
pub(super) struct Reached(pub Vec<Pin>);

impl State {
    /// The planes that an advance starts from. The engine must be locked.
    pub(super) fn to_step(&self, layout: Layout) -> Planes {
        let mut planes = self.planes(layout.states);
        (0..layout.sweeps).for_each(|_| planes.push(planes[0]));
        planes
    }

    /// The trees of a [`Reached`]. It never collects.
    pub(super) fn later_trees(
        &self,
        store: &mut Store,
        (rule, layout): (&Rule, Layout),
        stepped: Planes,
    ) -> Result<Planes, CapacityError> {
        let mut trees = stepped.resized(layout.states);
        if layout.states == 1 && rule.encoding() == Encoding::Odd {
            trees = self.planes(3);
            add_history(store, &mut trees, &stepped)?;
        }
        if let Some(envelope) = &self.envelope {
            trees.push(tree::combine(
                store,
                Operation::UNION,
                [envelope.tree(), stepped[layout.states]],
            )?);
        }
        let trees = trees.try_map(|tree| tree::trim(store, tree))?;
        store.check_room_for_queries().map(|()| trees)
    }

    pub(super) fn reach(self: &mut Arc<State>, Reached(mut pins): Reached, generations: &BigUint) {
        let state = Arc::make_mut(self);
        state.envelope = state.envelope.take().and_then(|_| pins.pop());
        state.set_planes(pins);
        *Arc::make_mut(&mut state.generation) += generations;
    }
}

/// Brings LifeHistory's states up to some live cells and their sweeps.
fn add_history(
    store: &mut Store,
    planes: &mut Planes,
    stepped: &Planes,
) -> Result<(), CapacityError> {
    const ODD: Encoding = Encoding::Odd;
    let (alive, ever, always) =
        (stepped[0], stepped[1], stepped.get(2).copied().unwrap_or(Tree::EMPTY));
    let died = tree::combine(store, Operation::DIFFERENCE, [planes[0], always])?;
    planes.remap(store, ODD, died, |state| ODD.killed(state))?;
    planes.remap(store, ODD, ever, |state| if state == 0 { 2 } else { state })?;
    planes.set_counted(store, ODD, alive)
}
