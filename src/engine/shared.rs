//! What all the handles on an engine share.

use std::sync::OnceLock;

use parking_lot::{ReentrantMutex, RwLock};

use super::{Core, State};
use crate::Rule;
use crate::rule::Marks;
use crate::store::Charge;

pub(crate) struct Shared {
    pub(super) core: RwLock<Core>,
    /// Held through an advance, which lets go of `core` every few milliseconds.
    pub(super) advancing: ReentrantMutex<()>,
    pub(super) rule: Rule,
    /// What its file takes of the cap.
    _rule_charge: Option<Charge>,
    /// The rule with its grid and with none, each with no marks and with each kind.
    variants: [[OnceLock<Rule>; Marks::ALL.len() + 1]; 2],
}

impl Shared {
    pub(super) fn new(core: Core, rule: Rule) -> Shared {
        let (advancing, variants) = Default::default();
        let _rule_charge = rule.file().and_then(|it| core.store.charge(it.bytes()).ok());
        Shared { core: RwLock::new(core), advancing, rule, _rule_charge, variants }
    }

    pub(super) fn rule_of(&self, &State { is_off_grid, marks, .. }: &State) -> &Rule {
        self.variants[usize::from(is_off_grid)][marks.map_or(0, |it| it as usize + 1)].get_or_init(
            || self.rule.with_marks(marks).on(self.rule.grid().filter(|_| !is_off_grid)),
        )
    }
}
