//! Counting the objects of some pieces.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::names::name_of;
use super::piece::Piece;
use super::shapes::Shapes;
use crate::Error;
use crate::pattern::MAP_FACTOR;

/// One kind of object in a census.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct CensusEntry {
    /// Its apgcode. One too large to spell out is `ov_s`, `ov_p` or `ov_q` and a number.
    pub apgcode: String,
    /// Its common name, if the rule is Life and it has one.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: u64,
}

impl Shapes {
    /// The objects in so many copies of each piece, the commonest first.
    pub fn census<'a>(
        &mut self,
        pieces: impl Iterator<Item = (&'a Piece, u64)>,
    ) -> Result<Vec<CensusEntry>, Error> {
        let mut counts = BTreeMap::<String, u64>::new();
        for (piece, copies) in pieces {
            self.room().check_cancelled()?;
            for object in self.objects(piece)? {
                let code = self.code(&object)?;
                if let Some(count) = counts.get_mut(code) {
                    *count += copies;
                } else {
                    self.room().take(code.len() + MAP_FACTOR * size_of::<CensusEntry>())?;
                    counts.insert(code.into(), copies);
                }
            }
        }
        let entry = |(apgcode, count): (String, u64)| CensusEntry {
            name: name_of(&apgcode, &self.rule.rule),
            apgcode,
            count,
        };
        let mut census = Vec::from_iter(counts.into_iter().map(entry));
        census.sort_by_key(|entry| Reverse(entry.count));
        Ok(census)
    }
}
