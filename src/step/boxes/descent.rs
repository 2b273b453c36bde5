//! Advances a root as one box, a burst after another.

use std::collections::VecDeque;

use super::collect::{Collected, TICKS_TO_FILL};
use super::convert::{Converter, PlaneOfFaces};
use super::leaf::Leaves;
use super::recursion::{Burst, Frame};
use super::tables::Tables;
use crate::step::context::Context;
use crate::step::counts::Counts;
use crate::step::descent::Descent;
use crate::step::layout::Layout;
use crate::step::quadtrees::Quadtrees;
use crate::store::{Array, CapacityError, Holder, Id, LEAF_LEVEL, Level, Pool, Store};
use crate::tree::Planes;

/// The most boxes in a burst, which is also the deepest that calls go.
const LONGEST_BURST: usize = 128;

/// Each box of a burst is allowed this much of the cap.
const BURST_BYTES: usize = 32 << 10;

/// A box takes about as long as this many nodes.
const BOX_WORK: u64 = 2;

/// How many of the latest bursts leave a sample.
const SAMPLES: usize = 64;

/// It takes no memory until it is used.
#[derive(Default)]
pub(in crate::step) struct BoxDescent {
    state: Option<State>,
    pub counts: Counts,
}

struct State {
    /// What the words of the faces stand for.
    layout: Layout,
    tables: Tables,
    stack: Array<Frame>,
    /// The cells that came out of the root's box, until they are a tree.
    result: Option<Id>,
    /// The levels and cells of some new boxes, the latest first.
    samples: VecDeque<(Level, Id)>,
    /// The size of the tables at which their clock next ticks.
    next_tick: usize,
}

impl BoxDescent {
    /// Works until the root's future is known, and returns it, or until the work reaches `pause_at`.
    pub fn resume(
        &mut self,
        store: &mut Store,
        context: &mut Context,
        root: &Planes,
        pause_at: u64,
    ) -> Result<Option<Planes>, CapacityError> {
        let (leaves, pool) =
            (Leaves::new(context.kernel, &context.program, &context.planes), &mut context.pool);
        let (layout, level, generations) =
            (context.planes.layout, root.top_level(), context.sizes.generations());
        self.state.take_if(|it| it.layout != layout);
        let state = match &mut self.state {
            Some(state) => state,
            None => self.state.insert(State {
                layout,
                tables: Tables::new(store, leaves.north_words() + 1)?,
                stack: store.array(),
                result: None,
                samples: Default::default(),
                next_tick: 0,
            }),
        };
        if state.stack.is_empty() && state.result.is_none() {
            let mut converter = Converter { tables: &mut state.tables, leaves, pool };
            let (key, nodes) =
                converter.box_of(store, root, generations, context.sizes.is_odd())?;
            self.counts.converted += nodes;
            context.work += nodes * layout.planes() as u64;
            match state.tables.result(key) {
                Some([cells, ..]) => state.result = Some(cells),
                None => state.stack.push(Frame::new(&state.tables, level, key))?,
            }
        }
        let length = (store.cap() / BURST_BYTES).clamp(2, LONGEST_BURST);
        let length = length.min(pool.tuning.poll_work as usize + 8);
        while state.result.is_none() {
            let [boxes, lowest] = state.burst(leaves, pool, length)?;
            self.counts.boxes += boxes;
            self.counts.leaf_boxes += lowest;
            self.counts.table_hits += std::mem::take(&mut state.tables.table_hits);
            context.nodes_computed += boxes;
            context.work += BOX_WORK * boxes + (lowest as f64 * leaves.cost()) as u64;
            if context.work >= pause_at {
                break;
            }
        }
        let Some(cells) = state.result else { return Ok(None) };
        let mut planes = *root;
        for (plane, tree) in planes.iter_mut().enumerate() {
            *tree = PlaneOfFaces { tables: &state.tables, leaves, plane }.tree(
                store,
                (level, cells),
                generations,
            )?;
        }
        state.result = None;
        Ok(Some(planes))
    }

    /// The cells of some of the latest new boxes, and where to read them.
    pub fn samples(&self) -> Option<(&impl Quadtrees, &VecDeque<(Level, Id)>)> {
        self.state.as_ref().map(|it| (&it.tables, &it.samples))
    }

    /// Keeps the work in flight, and as many useful boxes as fit in `target` bytes with it. Returns the
    /// size of the part that had to be kept.
    pub fn collect(&mut self, target: usize) -> usize {
        self.state.take_if(|it| target == 0 && it.stack.is_empty() && it.result.is_none());
        let Some(State { tables, stack, result, samples, next_tick, .. }) = &mut self.state else {
            return 0;
        };
        samples.clear();
        stack.shrink_to(usize::MAX);
        *next_tick = 0;
        let Collected { essential, is_crowded } = tables.collect(target, |visit| {
            result.iter_mut().for_each(&mut *visit);
            for Frame { quarters, key, .. } in stack.iter_mut() {
                quarters.as_flattened_mut().iter_mut().chain(key).for_each(&mut *visit);
            }
        });
        self.counts.crowded += u64::from(is_crowded && target > 0 && !stack.is_empty());
        essential
    }
}

impl State {
    /// Returns how many boxes it computed, and how many of those were of the lowest level.
    fn burst(
        &mut self,
        rule: Leaves,
        pool: &mut Pool,
        length: usize,
    ) -> Result<[u64; 2], CapacityError> {
        let State { tables, stack, .. } = self;
        tables.back_ahead(pool);
        tables.reserve(length, pool)?;
        stack.reserve(length)?;
        if tables.bytes() >= self.next_tick {
            self.next_tick = tables.bytes() + tables.bytes() / TICKS_TO_FILL + (8 << 10);
            tables.tick();
        }
        let mut burst = Burst {
            tables,
            rule,
            lowest: rule.level(),
            stack,
            boxes_left: length,
            leaves: 0,
            next: None,
        };
        self.result = burst.run().map(|[cells, ..]| cells);
        if let Some(sample) = burst.next.filter(|it| it.0 > LEAF_LEVEL && !it.1.is_empty()) {
            self.samples.truncate(SAMPLES - 1);
            self.samples.push_front(sample);
        }
        Ok([(length - burst.boxes_left) as u64, burst.leaves])
    }
}

impl Descent for BoxDescent {
    fn abandon(&mut self, _: &mut Store) {
        if let Some(state) = &mut self.state {
            state.stack.clear();
            state.result = None;
        }
    }

    fn highest_past_half(&self) -> Option<Level> {
        // Half of a box lasts as long as half of the result of a node two levels up.
        let frame = self.state.as_ref()?.stack.iter().find(|it| it.is_past_half())?;
        Some(frame.level + 2)
    }

    fn prepare_to_collect(&mut self, _: &Store) {}

    fn bytes(&self) -> usize {
        self.state.as_ref().map_or(0, |it| it.tables.bytes())
    }
}

/// Its faces are its own, and it holds no ids of the store.
impl Holder for BoxDescent {
    fn visit_ids(&mut self, _: &mut dyn FnMut(Level, &mut Id)) {}
}
