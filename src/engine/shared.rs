//! What all the handles on an engine share.

use parking_lot::{ReentrantMutex, RwLock};

use super::Core;
use crate::Rule;

pub(crate) struct Shared {
    pub(super) core: RwLock<Core>,
    /// Held through an advance, which lets go of `core` every few milliseconds.
    pub(super) advancing: ReentrantMutex<()>,
    pub(super) rule: Rule,
    /// The rule with its grid and with none, each without LifeHistory's states and with them.
    pub(super) variants: [[Rule; 2]; 2],
}

impl Shared {
    pub(super) fn new(core: Core, rule: Rule) -> Shared {
        let variants =
            [&rule, &rule.without_grid()].map(|it| [it.without_history(), it.with_history()]);
        Shared { core: RwLock::new(core), advancing: ReentrantMutex::default(), rule, variants }
    }
}
