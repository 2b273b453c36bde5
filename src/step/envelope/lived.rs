//! The two kinds of sweep.

use crate::store::Leaf;
use crate::tree::Operation;

/// Which cells a sweep holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Lived {
    /// Those alive at any generation, which is the envelope.
    #[default]
    Ever,
    /// Those alive at every generation.
    Always,
}

impl Lived {
    /// What makes one sweep of those of two spans of time.
    pub fn operation(self) -> Operation {
        match self {
            Lived::Ever => Operation::UNION,
            Lived::Always => Operation::INTERSECTION,
        }
    }

    /// The same for two leaves.
    pub(super) fn merge(self, a: &Leaf, b: &Leaf) -> Leaf {
        match self {
            Lived::Ever => a.zip(b, |a, b| a | b),
            Lived::Always => a.zip(b, |a, b| a & b),
        }
    }
}
