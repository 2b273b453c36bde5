//! Splitting periodic clusters into objects, and naming those.
//!
//! Cells belong together if they touch in some phase, or one helps to give birth to the other.
//! Parts also belong together if one of them alone would give a birth that the others prevent.
//! Cells do not touch through a neighbour that the rule ignores.

use std::collections::BTreeMap;
use std::iter;
use std::rc::Rc;

use ahash::AHashMap;
use petgraph::unionfind::UnionFind;

use super::orbit::{Cell, Orbit, each_square, minus, plus, square_bits};
use super::{CensusEntry, code, names};
use crate::Error;
use crate::pattern::{MAP_FACTOR, Reservation};
use crate::rule::{CENTRE, RuleTable};

/// What spelling out a code takes for each cell of a phase.
const SPELLING_BYTES: usize = 48;

/// The bit and the number of each live cell of a square. The rest have no bit.
type Live = [(u16, u32); 9];

/// Counts the objects in some clusters, of which many may share one orbit.
pub(super) fn count<'a>(
    clusters: impl Iterator<Item = &'a Rc<Orbit>>,
    rule: &RuleTable,
    room: &mut Reservation,
) -> Result<Vec<CensusEntry>, Error> {
    let mut copies = AHashMap::new();
    for cluster in clusters {
        if !copies.contains_key(&Rc::as_ptr(cluster)) {
            room.take(MAP_FACTOR * 3 * size_of::<usize>())?;
        }
        copies.entry(Rc::as_ptr(cluster)).or_insert((cluster, 0)).1 += 1;
    }
    let (mut counts, mut working) = (BTreeMap::<String, u64>::new(), room.another());
    for (cluster, copies) in copies.into_values() {
        working.briefly(|working| {
            objects(cluster, rule, working, |object| {
                let largest = object.phases.iter().map(Vec::len).max().unwrap_or(0);
                room.briefly(|room| room.take(largest * SPELLING_BYTES))?;
                let code = code::of(object, rule).unwrap_or_else(|| code::oversized(object));
                if !counts.contains_key(&code) {
                    room.take(code.capacity() + MAP_FACTOR * size_of::<CensusEntry>())?;
                }
                *counts.entry(code).or_default() += copies;
                Ok(())
            })
        })?;
    }
    let entry = |(apgcode, count): (String, u64)| CensusEntry {
        name: names::of(&apgcode).filter(|_| *rule == RuleTable::LIFE),
        apgcode,
        count,
    };
    let mut census: Vec<_> = counts.into_iter().map(entry).collect();
    census.sort_by_key(|entry| std::cmp::Reverse(entry.count));
    Ok(census)
}

/// The code of each object in one cluster.
pub(crate) fn codes_of_objects(
    cluster: &Rc<Orbit>,
    rule: &RuleTable,
    room: &mut Reservation,
) -> Result<Vec<String>, Error> {
    let entries = count(iter::once(cluster), rule, room)?.into_iter();
    Ok(entries.flat_map(|it| iter::repeat_n(it.apgcode, it.count as usize)).collect())
}

/// The bits of a square that make a difference under a rule, and the centre.
pub(crate) fn heeded(rule: &RuleTable) -> usize {
    let matters = |&bit: &usize| (0..512).any(|square| rule.get(square) != rule.get(square ^ bit));
    square_bits().map(|(bit, _)| bit).filter(matters).sum::<usize>() | CENTRE
}

/// Visits the objects of one cluster, each of which does alone what it does there.
pub(super) fn objects(
    cluster: &Orbit,
    rule: &RuleTable,
    room: &mut Reservation,
    mut visit: impl FnMut(&Orbit) -> Result<(), Error>,
) -> Result<(), Error> {
    let (tables, heeded) = (&rule.phases(), heeded(rule));
    let mut grouped = room.list(cluster.phases[0].len())?;
    room.briefly(|room| {
        let mut groups = groups(cluster, tables, heeded, room)?;
        grouped
            .extend((0..).zip(&cluster.phases[0]).map(|(at, &cell)| (groups.find_mut(at), cell)));
        Ok::<(), Error>(())
    })?;
    grouped.sort_unstable();
    for group in grouped.chunk_by(|a, b| a.0 == b.0) {
        room.briefly(|room| {
            let mut cells = room.list(group.len())?;
            cells.extend(group.iter().map(|&(_, cell)| cell));
            let alone = Orbit::of(&cells, tables, cluster.period() as u64, room)?;
            visit(&alone.expect("an object is periodic alone"))
        })?;
    }
    Ok(())
}

/// Which cells belong together. They are numbered in order, one phase after another.
fn groups(
    cluster: &Orbit,
    tables: &[RuleTable; 2],
    heeded: usize,
    room: &mut Reservation,
) -> Result<UnionFind<u32>, Error> {
    let (mut firsts, mut total) = (room.list(cluster.phases.len())?, 0);
    for phase in &cluster.phases {
        firsts.push(total);
        total += phase.len();
    }
    let number = |time: usize, cell: Cell| {
        let is_back = time == cluster.phases.len();
        let (time, cell) =
            if is_back { (0, minus(cell, cluster.displacement)) } else { (time, cell) };
        cluster.phases[time].binary_search(&cell).ok().map(|at| (firsts[time] + at) as u32)
    };
    let live = |time: usize, centre: Cell, square: usize| {
        let bits = square_bits().filter(move |(bit, _)| square & heeded & bit != 0);
        bits.filter_map(move |(bit, at)| Some((bit as u16, number(time, plus(centre, at))?)))
    };
    let stays_dead = |time: usize, square| square & CENTRE == 0 && !tables[time % 2].get(square);

    room.take(total * (size_of::<u32>() + 1))?;
    let mut groups = UnionFind::new(total);
    for (time, phase) in cluster.phases.iter().enumerate() {
        each_square(phase, |centre, square| {
            if stays_dead(time, square) {
                return Ok(());
            }
            if let Some(member) = number(time + 1, centre).or_else(|| number(time, centre)) {
                live(time, centre, square).for_each(|(_, other)| _ = groups.union(member, other));
            }
            room.check_cancelled()
        })?;
    }
    // The cells that stay dead between two groups or more, each with its table.
    let mut quiet = Vec::new();
    for (time, phase) in cluster.phases.iter().enumerate() {
        each_square(phase, |centre, square| {
            if !stays_dead(time, square) || (square & heeded).count_ones() < 2 {
                return Ok(());
            }
            let mut near = Live::default();
            near.iter_mut().zip(live(time, centre, square)).for_each(|(slot, it)| *slot = it);
            if near.iter().any(|&(bit, other)| bit != 0 && !groups.equiv(near[0].1, other)) {
                room.push(&mut quiet, (&tables[time % 2], near))?;
            }
            room.check_cancelled()
        })?;
    }
    // Where only two groups meet, the needy one has no choice of helper. Those go first.
    let mut most = 2;
    loop {
        let mut joined = false;
        for (table, near) in &quiet {
            room.check_cancelled()?;
            joined |= join_needy(&mut groups, table, near, most);
        }
        most = match (joined, most) {
            (true, _) => 2,
            (false, 2) => 8,
            (false, _) => return Ok(groups),
        };
    }
}

/// If some group's share of a dead cell's neighbours would give a birth, joins it with another,
/// one that prevents that if there is one. It does nothing if more than `most` groups meet.
fn join_needy(groups: &mut UnionFind<u32>, table: &RuleTable, live: &Live, most: usize) -> bool {
    let mut shares = BTreeMap::<u32, usize>::new();
    for &(bit, number) in live.iter().take_while(|(bit, _)| *bit != 0) {
        *shares.entry(groups.find_mut(number)).or_default() |= usize::from(bit);
    }
    let needy =
        shares.iter().find(|(_, share)| table.get(**share)).filter(|_| shares.len() <= most);
    needy.is_some_and(|(&needy, share)| {
        let others = shares.iter().filter(|(group, _)| **group != needy);
        let helper = others.min_by_key(|(_, other)| table.get(share | *other));
        helper.is_some_and(|(&helper, _)| groups.union(needy, helper))
    })
}
