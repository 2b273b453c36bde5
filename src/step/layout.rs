//! Which planes are stepped together, and how.

use crate::rule::{Encoding, Rule, Transition};

/// The planes of the cells' states come first. A rule with two states has one.
///
/// Up to two *sweeps* follow. The first gains each cell that is in plane 0 at some generation, and the
/// second loses each that is not. So they are the trail of a History rule, and its cells that never died.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub states: usize,
    pub sweeps: usize,
}

impl Layout {
    pub const PLAIN: Layout = Layout { states: 1, sweeps: 0 };

    pub fn planes(self) -> usize {
        self.states + self.sweeps
    }
}

/// What a rule needs besides the program for its two-state part.
pub(crate) struct PlaneRule {
    pub(super) layout: Layout,
    /// That of the last layout with several planes of states, and how many it had.
    transition: Option<(Transition, Encoding, usize)>,
}

impl Default for PlaneRule {
    fn default() -> PlaneRule {
        PlaneRule { layout: Layout::PLAIN, transition: None }
    }
}

impl PlaneRule {
    /// Call whenever the engine has been unlocked, since another pattern may have been stepped.
    pub fn prepare(&mut self, rule: &Rule, layout: Layout) {
        // An engine's rules differ only in their marks, and each kind of those has its own number of planes.
        if layout.states > 1 && self.transition.as_ref().is_none_or(|it| it.2 != layout.states) {
            self.transition = rule.transition().map(|it| (it, rule.encoding(), layout.states));
        }
        self.layout = layout;
    }

    /// How the planes of the states are stepped, if there are several.
    pub fn transition(&self) -> Option<(&Transition, Encoding)> {
        self.transition.as_ref().filter(|_| self.layout.states > 1).map(|it| (&it.0, it.1))
    }
}
