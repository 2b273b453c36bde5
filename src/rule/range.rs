//! The isotropic rules that agree with a rule on some neighbourhoods.

use super::table::{RuleTable, turned};
use super::value::Rule;
use crate::Orientation;

impl Rule {
    /// The least and the greatest isotropic rule that do as this one does with the squares in
    /// `used`. There are none if this one is not isotropic.
    pub(crate) fn range(&self, used: &RuleTable) -> Option<[Rule; 2]> {
        let table = *self.table();
        Orientation::ALL.into_iter().all(|it| table.is_symmetric(it)).then(|| {
            // B0 says what the background is, and so what the cells mean, even if it never acts.
            let fixed = RuleTable::from_fn(|square| {
                square == 0 || Orientation::ALL.into_iter().any(|it| used.get(turned(square, it)))
            });
            [table & fixed, !(!table & fixed)].map(Rule::unbounded)
        })
    }
}
