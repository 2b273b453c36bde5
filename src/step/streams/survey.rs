//! How much of the hash method's recent work went on streams that pass each other.

use super::headings::{self, Headings};
use crate::step::context::Context;
use crate::step::parts::BASE_LEVEL;
use crate::step::quadtrees::Quadtrees;
use crate::store::{Id, Level, Store};

const SAMPLES: usize = 64;

/// A sample is judged by at most this many of its nodes, counting repeats.
const MOST_VISITS: usize = 256;

/// Samples the nodes that have been made since it last looked.
#[derive(Default)]
pub(crate) struct Survey {
    /// How many nodes each level had then, from the base level up.
    seen: Vec<usize>,
}

impl Survey {
    /// Takes the nodes that there are now to be old. Call it after a collection, too.
    pub fn restart(&mut self, store: &Store) {
        self.seen.clear();
        self.seen.extend(store.levels.iter().map(|table| table.nodes.entries().len()));
    }

    /// The share of the new nodes that hold nothing but ships on opposite headings.
    pub fn share_of_opposed(&mut self, store: &Store, context: &Context) -> f64 {
        self.seen.resize(store.levels.len(), 1);
        let new = || {
            (BASE_LEVEL..)
                .zip(&self.seen)
                .map(|(level, &seen)| (level, seen..store.id_limit(level)))
        };
        let stride = new().map(|(_, ids)| ids.len()).sum::<usize>() / SAMPLES + 1;
        let (mut skip, mut opposed) = (stride / 2, 0);
        for (level, ids) in new() {
            let samples = ids.clone().skip(skip).step_by(stride).map(Id::from_index);
            opposed += samples.filter(|&id| is_opposed(store, context, level, id)).count();
            skip = (skip + stride - ids.len() % stride) % stride;
        }
        self.restart(store);
        opposed as f64 / SAMPLES as f64
    }
}

pub(in crate::step) fn is_opposed(
    store: &impl Quadtrees,
    context: &Context,
    level: Level,
    id: Id,
) -> bool {
    let (mut one_way, mut both_ways) = (Headings::ALL, Headings::ALL);
    let (mut stack, mut batch) = (vec![(level, id)], Vec::new());
    for visits_left in (0..MOST_VISITS).rev() {
        match stack.pop() {
            Some((BASE_LEVEL, id)) => batch.push(id),
            Some((level, id)) => {
                let children = store.children(level, id).into_iter().filter(|it| !it.is_empty());
                stack.extend(children.map(|child| (level - 1, child)));
            }
            None => break,
        }
        if batch.len() == headings::BATCH || stack.is_empty() || visits_left == 0 {
            headings::on_cells(store, context, &batch, |_, found| {
                one_way = Headings::common([one_way, found]);
                both_ways = Headings::common([both_ways, found.both_ways()]);
            });
            if !both_ways.any() {
                return false;
            }
            batch.clear();
        }
    }
    !one_way.any()
}
