//! Frees nodes, at any point between two passes of a descent.
//!
//! Children and results are always one level down, so marking is one walk from the top level
//! to the leaves. Each level is then compacted in place, and its ids become ranks.
//!
//! What to keep matters far more than how fast. Besides the trees in use and the work in flight,
//! the nodes whose results were most recently *reused* stay, each with its descendants and its
//! own result. Being newly made counts for nothing: most such nodes are never needed again.

use std::iter;

use super::id_set::{IdSet, members};
use super::nodes::{LEAF_BYTES, NODE_BYTES, Store};
use super::{Id, LEAF_LEVEL, Level, LevelTable, Pool};

/// The most threads that mark. Their sets then take a byte for each node of one level, which the
/// freed indexes more than make up for.
const MARKERS: usize = 8;
const WORDS_PER_THREAD: usize = 256;

/// Whatever holds ids outside the store.
pub(crate) trait Holder {
    /// Visits the ids that must survive. It is called several times, and the last visit renumbers.
    fn visit_ids(&mut self, visit: &mut dyn FnMut(Level, &mut Id));

    /// Marks in `below` the results that it keeps for the nodes marked `here`, counting those reused
    /// since `oldest`. Returns the size of its own tables for them.
    fn mark_results(
        &self,
        _: Level,
        _: &LevelTable,
        _here: &IdSet,
        _oldest: Option<u8>,
        _below: &mut IdSet,
    ) -> usize {
        0
    }

    /// Renumbers its own tables for a level, after the last visit.
    fn compact(&mut self, _: Level, _here: &IdSet, _below: &IdSet) {}
}

/// The nodes that will survive, from the leaves up.
struct Marks(Vec<IdSet>);

impl Marks {
    fn at(&mut self, level: Level) -> &mut IdSet {
        &mut self.0[(level - LEAF_LEVEL) as usize]
    }

    /// Marks everything below what is marked, and with `oldest` the nodes reused since then.
    /// Returns the size of all that is marked.
    fn spread(
        &mut self,
        store: &Store,
        holder: &dyn Holder,
        oldest: Option<u8>,
        pool: &mut Pool,
    ) -> usize {
        let mut bytes = 0;
        for (at, table) in store.levels.iter().enumerate().rev() {
            let [below, here] =
                self.0.get_disjoint_mut([at, at + 1]).expect("a set for each level");
            // Each thread marks a set of its own: sharing one would be slower than one thread.
            let words = here.words();
            let threads =
                pool.threads_for(words.len().min(MARKERS * WORDS_PER_THREAD), WORDS_PER_THREAD);
            let mut others: Vec<_> = (1..threads.size).map(|_| below.empty_like()).collect();
            let mut sets: Vec<_> = iter::once(&mut *below).chain(&mut others).collect();
            threads.share(&mut sets, words, WORDS_PER_THREAD / 4, |below, first, words| {
                for (word, at) in words.iter_mut().zip(first..) {
                    let reused = oldest.map_or(0, |oldest| table.reused_since(oldest, at));
                    *word |= reused;
                    for id in members(at, *word) {
                        table.nodes.key(id).iter().for_each(|&child| below.insert(child));
                    }
                    members(at, reused)
                        .flat_map(|id| table.known_results(id))
                        .for_each(|id| below.insert(id));
                }
            });
            others.iter().for_each(|other| below.include(other));
            here.seal();
            bytes += here.count() * NODE_BYTES;
            bytes += holder.mark_results(LEAF_LEVEL + 1 + at as Level, table, here, oldest, below);
        }
        self.0[0].seal();
        bytes + self.0[0].count() * LEAF_BYTES
    }
}

/// Keeps the nodes that `holder` needs, and as many useful results as fit in `target` bytes with them.
///
/// Returns the size of the part that had to be kept. The memory goes back to the system only at
/// [`Store::shrink`].
pub(crate) fn collect(
    store: &mut Store,
    pool: &mut Pool,
    target: usize,
    holder: &mut dyn Holder,
) -> usize {
    // Indexes are rebuilt when next needed. Near the cap, freeing them makes room for the marks.
    let free = store.memory_bytes() > store.cap() / 2;
    store.leaves.drop_index(free);
    store.levels.iter_mut().for_each(|table| table.nodes.drop_index(free));

    let mark_essentials = |holder: &mut dyn Holder| {
        let top = LEAF_LEVEL + store.levels.len() as Level;
        let mut marks =
            Marks((LEAF_LEVEL..=top).map(|level| IdSet::new(store.id_limit(level))).collect());
        holder.visit_ids(&mut |level, id| {
            if !id.is_empty() {
                marks.at(level).insert(*id);
            }
        });
        marks
    };
    let mut marks = mark_essentials(holder);
    let essential = marks.spread(store, holder, None, pool);
    // Descendants and results come on top of the quota, and often double it.
    let mut quota = target.saturating_sub(essential) / 2 / NODE_BYTES;
    let ages = store.count_stamps();
    while let Some(oldest) = oldest_stamp_within(&ages, quota) {
        if marks.spread(store, holder, Some(oldest), pool) <= target {
            break;
        }
        quota = ages[usize::from(oldest)..].iter().sum::<usize>() / 2;
        marks.0.clear();
        marks = mark_essentials(holder);
        marks.spread(store, holder, None, pool);
    }

    store.leaves.compact(&marks.0[0], |_| {});

    let survivors = marks.0.iter().map(IdSet::count).sum();
    pool.threads_for(survivors, 64 * WORDS_PER_THREAD).share_items(
        &mut store.levels,
        1,
        |at, table| {
            table[0].compact(&marks.0[at + 1], &marks.0[at], target > 0);
        },
    );
    holder.visit_ids(&mut |level, id| {
        if !id.is_empty() {
            *id = marks.at(level).number(*id);
        }
    });
    for (level, [below, here]) in
        (LEAF_LEVEL + 1..).zip(marks.0.windows(2).map(|it| [&it[0], &it[1]]))
    {
        holder.compact(level, here, below);
    }
    store.truncate(marks.0.iter().rposition(|set| set.count() > 0).unwrap_or(0));
    essential
}

/// The oldest stamp such that from 1 to `quota` nodes have it or a newer one.
pub(crate) fn oldest_stamp_within(ages: &[usize; 256], quota: usize) -> Option<u8> {
    let mut kept = 0;
    let fits =
        (1..=u8::MAX).rev().filter(|&stamp| ages[usize::from(stamp)] > 0).take_while(|&stamp| {
            kept += ages[usize::from(stamp)];
            kept <= quota
        });
    fits.last()
}
