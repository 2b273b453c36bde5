//! Counting live cells.

use num_bigint::BigUint;

use crate::engine::{Reach, Store, Tree};

/// A count that needs no allocation while it is small.
enum Count {
    Small(u64),
    Big(Box<BigUint>),
}

impl Default for Count {
    fn default() -> Count {
        Count::Small(0)
    }
}

impl Count {
    fn plus(self, other: &Count) -> Count {
        match (self, other) {
            (Count::Small(a), &Count::Small(b)) if a.checked_add(b).is_some() => {
                Count::Small(a + b)
            }
            (sum, Count::Small(b)) => Count::Big(Box::new(sum.into_big() + b)),
            (sum, Count::Big(b)) => Count::Big(Box::new(sum.into_big() + &**b)),
        }
    }

    fn into_big(self) -> BigUint {
        match self {
            Count::Small(count) => count.into(),
            Count::Big(count) => *count,
        }
    }
}

pub(crate) fn population(store: &Store, tree: Tree) -> BigUint {
    let count = Reach::of(store, tree).fold(
        store,
        |leaf| Count::Small(leaf.population().into()),
        |_, children| children.into_iter().fold(Count::default(), Count::plus),
    );
    count.into_big()
}
