//! Computes the sweep of one root, and the results on the way to it.
//!
//! The recursion is a loop over a stack of tasks, which leave their nodes on a second stack. A task
//! does all that can fail before it changes either, so it can be run again after a collection.

use std::array::from_fn;

use num_bigint::BigUint;

use super::base::{BATCH, simulate};
use super::lived::Lived;
use super::tables::Tables;
use crate::step::context::Context;
use crate::step::descent::Descent;
use crate::step::parts::{BASE_LEVEL, groups, overlaps};
use crate::store::{CapacityError, Charge, Id, LEAF_LEVEL, Leaf, Level, ResultKind, Store, Tree};
use crate::store::{Holder, IdSet, LevelTable};
use crate::tree::TreeOp;

/// The most that one level has on each stack.
const TASKS_PER_LEVEL: usize = 10;
const NODES_PER_LEVEL: usize = 18;

/// A sweep takes about as long as this many of hashing's results, which are found in batches.
const SWEEP_WORK: u64 = 4;

#[derive(Clone, Copy)]
enum SweepStep {
    /// Leave this node's result and its sweep.
    Sweep(Tree, ResultKind),
    /// Its nine parts have left theirs. Start on the second round, if there is one.
    Join(Tree, ResultKind),
    /// The four quarters of the first round's sweep are there, and so is the second round.
    Close(Tree, ResultKind),
    /// Its result is there, and the four quarters of its sweep.
    Finish(Tree, ResultKind),
    /// Leave the union or the intersection of two nodes.
    Merge(Level, [Id; 2]),
    /// The four quarters of that are there.
    Assemble(Level, [Id; 2]),
}

#[derive(Default)]
pub(in crate::step) struct SweepDescent {
    pub tables: Tables,
    tasks: Vec<SweepStep>,
    nodes: Vec<Tree>,
    /// The memory of the stacks, once they are in use.
    charge: Option<Charge>,
}

impl SweepDescent {
    /// Readies it for a step, whose size must also be the context's.
    pub fn begin(&mut self, lived: Lived, generations: &BigUint, odd: bool) {
        self.tables.select(lived, generations, odd);
    }

    /// Works until the root's sweep is known, or until the work reaches `pause_at`; it does at least
    /// some. Whenever it returns, it can be collected, resumed or abandoned.
    pub fn resume(
        &mut self,
        store: &mut Store,
        context: &mut Context,
        root: Tree,
        pause_at: u64,
    ) -> Result<Option<Tree>, CapacityError> {
        if self.charge.is_none() {
            let [tasks, nodes] =
                [TASKS_PER_LEVEL, NODES_PER_LEVEL].map(|each| each * root.level as usize);
            self.charge =
                Some(store.charge(tasks * size_of::<SweepStep>() + nodes * size_of::<Tree>())?);
            (self.tasks, self.nodes) = (Vec::with_capacity(tasks), Vec::with_capacity(nodes));
            self.tasks.push(SweepStep::Sweep(root, ResultKind::Partial));
        }
        let pause_at = pause_at.max(context.work + 1);
        while let Some(task) = self.tasks.pop() {
            context.epoch.update(store, context.nodes_computed);
            self.run(store, context, task).inspect_err(|_| self.tasks.push(task))?;
            if context.work >= pause_at && !self.tasks.is_empty() {
                return Ok(None);
            }
        }
        let swept = self.nodes.pop();
        self.abandon(store);
        Ok(swept)
    }

    fn run(
        &mut self,
        store: &mut Store,
        context: &mut Context,
        task: SweepStep,
    ) -> Result<(), CapacityError> {
        match task {
            SweepStep::Sweep(node, kind) => self.open(store, context, node, kind),
            SweepStep::Join(node, kind) => self.join(store, context, node, kind),
            SweepStep::Close(node, kind) => {
                let (early, late) = (self.last::<12>(), self.last::<8>());
                let cells = store.intern(node.level - 1, from_fn(|at| late[2 * at]))?;
                self.replace(12, node.level - 1, &[cells]);
                let pairs = from_fn(|at| [early[at], late[2 * at + 1]]);
                self.merge_quarters(SweepStep::Finish(node, kind), node.level - 2, pairs);
                Ok(())
            }
            SweepStep::Finish(node, kind) => {
                let [cells, quarters @ ..] = self.last::<5>();
                let swept = store.intern(node.level - 1, quarters)?;
                self.finish(store, context, node, kind, [cells, swept], 5)
            }
            SweepStep::Merge(level, pair) => self.merge(store, level, pair),
            SweepStep::Assemble(level, pair) => {
                let id = store.intern(level, self.last())?;
                self.tables.set_merged(store, pair, Tree { level, id })?;
                self.replace(4, level, &[id]);
                context.nodes_computed += 1;
                context.work += 1;
                Ok(())
            }
        }
    }

    fn open(
        &mut self,
        store: &mut Store,
        context: &mut Context,
        node: Tree,
        kind: ResultKind,
    ) -> Result<(), CapacityError> {
        if let Some(found) = self.tables.get(store, context, node, kind)? {
            self.replace(0, node.level - 1, &found);
            return Ok(());
        }
        let level = node.level - 1;
        let children = store.children(node.level, node.id);
        let mut parts = [Id::EMPTY; 9];
        for (part, quad) in
            parts.iter_mut().zip(overlaps(children.map(|id| store.children(level, id))))
        {
            *part = store.intern(level, quad)?;
        }
        parts[5..].copy_from_slice(&children);
        let (first, _) = context.sizes.rounds(node.level, kind);
        let found = self.sweep_blocks(store, context, level, &parts, first)?;
        self.tasks.push(SweepStep::Join(node, kind));
        self.ask(level, &parts, first, found);
        Ok(())
    }

    fn join(
        &mut self,
        store: &mut Store,
        context: &mut Context,
        node: Tree,
        kind: ResultKind,
    ) -> Result<(), CapacityError> {
        let (level, round) = (node.level - 1, self.last::<18>());
        let [cells, sweeps] = [0, 1].map(|which| groups(from_fn(|at| round[2 * at + which])));
        let early = try_map(sweeps, |group| store.centre(level - 1, group))?;
        let (_, Some(second)) = context.sizes.rounds(node.level, kind) else {
            let cells = try_map(cells, |group| store.centre(level - 1, group))?;
            let found = try_map([cells, early], |quarters| store.intern(level, quarters))?;
            return self.finish(store, context, node, kind, found, round.len());
        };
        let parts = try_map(cells, |group| store.intern(level, group))?;
        let found = self.sweep_blocks(store, context, level, &parts, second)?;
        self.replace(round.len(), level - 1, &early);
        self.tasks.push(SweepStep::Close(node, kind));
        self.ask(level, &parts, second, found);
        Ok(())
    }

    /// The results and sweeps of some parts, if they are small enough for the kernel.
    fn sweep_blocks(
        &mut self,
        store: &mut Store,
        context: &mut Context,
        level: Level,
        parts: &[Id],
        kind: ResultKind,
    ) -> Result<Option<[[Id; 2]; BATCH]>, CapacityError> {
        if level > BASE_LEVEL {
            return Ok(None);
        }
        let mut found = [[Id::EMPTY; 2]; BATCH];
        let (mut places, mut blocks, mut count) = ([0; BATCH], [[Leaf::EMPTY; 4]; BATCH], 0);
        for (at, &id) in parts.iter().enumerate() {
            if let Some(known) = self.tables.get(store, context, Tree { level, id }, kind)? {
                found[at] = known;
            } else {
                places[count] = at;
                blocks[count] = store.children(level, id).map(|leaf| store.leaf(leaf));
                count += 1;
            }
        }
        if count == 0 {
            return Ok(Some(found));
        }
        let generations = context.sizes.kernel_generations(level, kind);
        let Tables { odd, lived, .. } = self.tables;
        let centres = simulate(context, &mut blocks[..count], generations, odd, lived);
        for (&at, leaves) in places[..count].iter().zip(centres) {
            found[at] = try_map(leaves, |leaf| store.intern_leaf(leaf))?;
            self.tables.set(store, Tree { level, id: parts[at] }, kind, found[at])?;
        }
        context.nodes_computed += count as u64;
        context.work += (count as f64 * context.program.cost()) as u64 * SWEEP_WORK;
        Ok(Some(found))
    }

    /// Has the results and sweeps of some parts left on the stack: now, if they have been found.
    fn ask(
        &mut self,
        level: Level,
        parts: &[Id],
        kind: ResultKind,
        found: Option<[[Id; 2]; BATCH]>,
    ) {
        match found {
            Some(found) => self.replace(0, level - 1, found[..parts.len()].as_flattened()),
            None => {
                let tasks =
                    parts.iter().rev().map(|&id| SweepStep::Sweep(Tree { level, id }, kind));
                self.tasks.extend(tasks);
            }
        }
    }

    /// Remembers a node's result and sweep, and leaves them in place of the last `used` nodes.
    fn finish(
        &mut self,
        store: &mut Store,
        context: &mut Context,
        node: Tree,
        kind: ResultKind,
        found: [Id; 2],
        used: usize,
    ) -> Result<(), CapacityError> {
        self.tables.set(store, node, kind, found)?;
        self.replace(used, node.level - 1, &found);
        context.nodes_computed += 1;
        context.work += SWEEP_WORK;
        Ok(())
    }

    fn merge(
        &mut self,
        store: &mut Store,
        level: Level,
        pair: [Id; 2],
    ) -> Result<(), CapacityError> {
        let operation = self.tables.lived.operation();
        let merged = match operation.ready(level, pair) {
            None if level == LEAF_LEVEL => Some(store.intern_leaf(operation.leaf(store, pair))?),
            None => self.tables.merged(level, pair)?,
            ready => ready,
        };
        match merged {
            Some(id) => self.replace(0, level, &[id]),
            None => {
                let quarters = operation.quarters(store, level, pair);
                self.merge_quarters(SweepStep::Assemble(level, pair), level - 1, quarters);
            }
        }
        Ok(())
    }

    fn merge_quarters(&mut self, then: SweepStep, level: Level, pairs: [[Id; 2]; 4]) {
        self.tasks.push(then);
        self.tasks.extend(pairs.into_iter().rev().map(|pair| SweepStep::Merge(level, pair)));
    }

    fn last<const N: usize>(&self) -> [Id; N] {
        self.nodes.last_chunk().expect("the nodes that earlier tasks left").map(|node| node.id)
    }

    /// Puts nodes of one level in place of the last `used` ones.
    fn replace(&mut self, used: usize, level: Level, ids: &[Id]) {
        self.nodes.truncate(self.nodes.len() - used);
        self.nodes.extend(ids.iter().map(|&id| Tree { level, id }));
    }
}

fn try_map<T, const N: usize>(
    items: [T; N],
    mut node_of: impl FnMut(T) -> Result<Id, CapacityError>,
) -> Result<[Id; N], CapacityError> {
    let mut ids = [Id::EMPTY; N];
    for (id, item) in ids.iter_mut().zip(items) {
        *id = node_of(item)?;
    }
    Ok(ids)
}

impl Descent for SweepDescent {
    fn abandon(&mut self, _: &mut Store) {
        (self.tasks, self.nodes, self.charge) = Default::default();
    }

    fn highest_past_half(&self) -> Option<Level> {
        self.tasks.iter().find_map(|task| match task {
            SweepStep::Close(node, _) | SweepStep::Finish(node, _) => Some(node.level),
            _ => None,
        })
    }

    fn prepare_to_collect(&mut self, _: &Store) {
        self.tables.prepare_to_collect();
    }

    fn bytes(&self) -> usize {
        self.tables.bytes()
    }
}

impl Holder for SweepDescent {
    fn visit_ids(&mut self, visit: &mut dyn FnMut(Level, &mut Id)) {
        self.nodes.iter_mut().for_each(|node| visit(node.level, &mut node.id));
        for task in &mut self.tasks {
            match task {
                SweepStep::Sweep(node, _)
                | SweepStep::Join(node, _)
                | SweepStep::Close(node, _)
                | SweepStep::Finish(node, _) => visit(node.level, &mut node.id),
                SweepStep::Merge(level, pair) | SweepStep::Assemble(level, pair) => {
                    pair.iter_mut().for_each(|id| visit(*level, id));
                }
            }
        }
    }

    fn mark_results(
        &self,
        level: Level,
        table: &LevelTable,
        here: &IdSet,
        oldest: Option<u8>,
        below: &mut IdSet,
    ) -> usize {
        self.tables.mark_results(level, table, here, oldest, below)
    }

    fn compact(&mut self, level: Level, here: &IdSet, below: &IdSet) {
        self.tables.compact(level, here, below);
    }
}
