//! What the streams method remembers: the results of pairs, and the headings and lanes of nodes.

use bytemuck::{Pod, Zeroable};

use super::headings::{self, Headings};
use super::lanes::{self, Axis, Interval, LaneLists, Margins};
use crate::step::context::Context;
use crate::step::parts::{BASE_LEVEL, overlaps};
use crate::store::{
    Array, CapacityError, Charge, Entry, Id, IdSet, InternTable, Level, LevelTable, Node, Quad,
    ResultKind, Store, compact_by_id, level_index,
};

/// Two nodes over the same square, whose union is its cells.
pub(super) type Pair = [Id; 2];

/// What a pair's entry costs, with its share of an index.
pub(super) const PAIR_BYTES: usize = 24;

/// How many nodes have their headings worked out together, at each level.
const HEADINGS_BATCH: usize = 256;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PairEntry {
    pub pair: Pair,
    /// The last word says if it is unknown or pending.
    pub result: Pair,
}

impl Entry for PairEntry {
    type Key = Pair;

    #[inline(always)]
    fn new(pair: Pair) -> PairEntry {
        PairEntry { pair, result: [Id::UNKNOWN; 2] }
    }

    #[inline(always)]
    fn key(&self) -> &Pair {
        &self.pair
    }

    #[inline(always)]
    fn hash(&[a, b]: &Pair) -> u64 {
        Node::hash(&[a, b, b, a])
    }
}

pub(super) struct StreamLevel {
    /// For full results and for partial ones.
    pairs: [InternTable<PairEntry>; 2],
    /// [`Headings`] by id. It may be shorter than the level.
    pub headings: Array<u16>,
    pub lanes: LaneLists,
    /// For this value and a frame, in vectors that may be half empty.
    _charge: Charge,
}

impl StreamLevel {
    pub fn new(store: &Store) -> Result<StreamLevel, CapacityError> {
        let pairs = [InternTable::new(store.array())?, InternTable::new(store.array())?];
        let mut headings = store.array();
        headings.push(Headings::ALL.0)?;
        Ok(StreamLevel {
            pairs,
            headings,
            lanes: LaneLists::new(store),
            _charge: store.charge(3 * size_of::<StreamLevel>())?,
        })
    }

    pub fn pairs(&self, kind: ResultKind) -> &InternTable<PairEntry> {
        &self.pairs[kind as usize]
    }

    pub fn pairs_mut(&mut self, kind: ResultKind) -> &mut InternTable<PairEntry> {
        &mut self.pairs[kind as usize]
    }

    /// The table of one kind, with the headings and the lanes.
    pub fn split(
        &mut self,
        kind: ResultKind,
    ) -> (&mut InternTable<PairEntry>, &mut Array<u16>, &LaneLists) {
        (&mut self.pairs[kind as usize], &mut self.headings, &self.lanes)
    }

    pub fn entry_count(&self) -> usize {
        self.pairs.iter().map(|table| table.entries().len()).sum()
    }

    #[inline]
    pub fn heading(&self, id: Id) -> Headings {
        self.headings.get(id.index()).map_or(Headings::UNKNOWN, |&it| Headings(it))
    }

    /// Frees what a collection is going to spoil, which makes room for its marks.
    pub fn prepare_to_collect(&mut self) {
        self.pairs.iter_mut().for_each(|table| table.drop_index(true));
        self.lanes.forget();
    }

    /// Marks the results of the pairs that were reused since `oldest`, and counts those.
    pub fn mark_reused(
        &self,
        table: &LevelTable,
        here: &IdSet,
        oldest: u8,
        below: &mut IdSet,
    ) -> usize {
        let is_recent = |id: Id| table.stamps.get(id.index()).is_some_and(|&stamp| stamp >= oldest);
        let entries = self.pairs.iter().flat_map(InternTable::entries);
        let reused = entries.filter(|it| {
            is_recent(it.pair[0]) && here.contains(it.pair[1]) && it.result[1].is_known()
        });
        reused.map(|entry| entry.result.into_iter().for_each(|id| below.insert(id))).count()
    }

    /// Keeps the pairs whose halves and results all survive. Returns those of each kind.
    pub fn compact(&mut self, here: &IdSet, below: &IdSet) -> [IdSet; 2] {
        compact_by_id(&mut self.headings, here, |headings| headings);
        self.headings.shrink_to(usize::MAX);
        self.pairs.each_mut().map(|table| {
            let mut kept = IdSet::new(table.entries().len());
            for (at, &PairEntry { pair, result }) in table.entries().iter().enumerate() {
                let has_result = result[1] == Id::PENDING
                    || result[1].is_known() && result.iter().all(|&id| below.contains(id));
                if has_result && !pair[0].is_empty() && pair.iter().all(|&id| here.contains(id)) {
                    kept.insert(Id::from_index(at));
                }
            }
            kept.seal();
            table.compact(&kept, |entry| {
                entry.pair = entry.pair.map(|id| here.number(id));
                if entry.result[1].is_known() {
                    entry.result = entry.result.map(|id| below.number(id));
                }
            });
            table.shrink();
            kept
        })
    }
}

/// Works out the headings of some nodes of the last of `levels`. The depth of the recursion is
/// bounded by [`lanes::HIGHEST_LEVEL`], above which a node counts as having none.
///
/// It stops short, and returns `false`, soon after the work reaches `pause_at`. What it has found
/// stays, so another call gets further.
pub(super) fn find_headings(
    levels: &mut [StreamLevel],
    store: &mut Store,
    context: &mut Context,
    ids: &mut Vec<Id>,
    pause_at: u64,
) -> Result<bool, CapacityError> {
    let level = BASE_LEVEL + levels.len() as Level - 1;
    let (here, lower) = levels.split_last_mut().expect("a level");
    ids.retain(|&id| !here.heading(id).is_known());
    if ids.is_empty() {
        return Ok(true);
    }
    ids.sort_unstable();
    ids.dedup();
    here.headings.pad_to(store.id_limit(level), Headings::UNKNOWN.0)?;
    let mut set = |id: Id, headings: Headings| here.headings[id.index()] = headings.0;
    if level > lanes::HIGHEST_LEVEL {
        ids.iter().for_each(|&id| set(id, Headings::NONE));
    } else if level == BASE_LEVEL {
        headings::on_cells(store, context, ids, set);
        context.work += ids.len() as u64;
    } else {
        for ids in ids.chunks(HEADINGS_BATCH) {
            if !from_parts(lower, store, context, ids, pause_at, &mut set)? {
                return Ok(false);
            }
            context.work += ids.len() as u64 / 2;
            if context.work >= pause_at {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// Most nodes are settled by their children, without interning the other five parts.
fn from_parts(
    lower: &mut [StreamLevel],
    store: &mut Store,
    context: &mut Context,
    ids: &[Id],
    pause_at: u64,
    set: &mut dyn FnMut(Id, Headings),
) -> Result<bool, CapacityError> {
    let level = BASE_LEVEL + lower.len() as Level;
    let common = |lower: &[StreamLevel], parts: &[Id]| {
        Headings::common(parts.iter().map(|&id| lower[lower.len() - 1].heading(id)))
    };
    let children: Vec<Quad> = ids.iter().map(|&id| store.children(level, id)).collect();
    let mut wanted = Vec::with_capacity(5 * ids.len());
    wanted.extend(children.as_flattened());
    if !find_headings(lower, store, context, &mut wanted, pause_at)? {
        return Ok(false);
    }

    let (mut moving, mut keys) = (Vec::new(), Vec::new());
    for (&id, children) in ids.iter().zip(&children) {
        match common(lower, children) {
            settled if !settled.any() => set(id, settled),
            most => {
                moving.push((id, most));
                keys.extend(overlaps(children.map(|child| store.children(level - 1, child))));
            }
        }
    }
    if keys.is_empty() {
        return Ok(true);
    }
    let mut parts = vec![Id::EMPTY; keys.len()];
    store.intern_nodes(level - 1, &keys, &mut parts)?;
    wanted.clone_from(&parts);
    if !find_headings(lower, store, context, &mut wanted, pause_at)? {
        return Ok(false);
    }
    for (&(id, most), parts) in moving.iter().zip(parts.chunks(5)) {
        set(id, Headings::common([most, common(lower, parts)]));
    }
    Ok(true)
}

/// Works out the lanes of a non-empty node, which is of no more than [`lanes::HIGHEST_LEVEL`].
pub(super) fn find_lanes(
    levels: &mut [StreamLevel],
    store: &Store,
    (level, id): (Level, Id),
    axis: Axis,
    margins: Margins,
    buffer: &mut Vec<Interval>,
) -> Result<(), CapacityError> {
    let at = level_index(level);
    if levels[at].lanes.get(id, axis).is_some() {
        return Ok(());
    }
    let children = (0..).zip(store.children(level, id)).filter(|(_, child)| !child.is_empty());
    for (_, child) in children.clone().filter(|_| level > BASE_LEVEL) {
        find_lanes(levels, store, (level - 1, child), axis, margins, buffer)?;
    }
    buffer.clear();
    for (quadrant, child) in children {
        let offset = axis.lane(quadrant % 2, quadrant / 2) << (level - 1);
        if level == BASE_LEVEL {
            lanes::of_leaf(&store.leaf(child), axis, offset, buffer);
        } else {
            let list = levels[at - 1].lanes.get(child, axis).expect("just worked out");
            buffer.extend(list.iter().map(|interval| interval.map(|lane| lane + offset)));
        }
    }
    lanes::join(buffer, margins.on(axis));
    levels[at].lanes.insert(id, axis, buffer)
}
