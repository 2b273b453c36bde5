//! Splitting periodic clusters into objects, and naming those.
//!
//! Cells belong together if they touch in some phase, or one helps to give birth to the other.
//! Parts also belong together if one of them alone would give a birth that the others prevent.

use std::collections::BTreeMap;
use std::rc::Rc;

use ahash::AHashMap;
use petgraph::unionfind::UnionFind;

use super::orbit::{Cell, Orbit, minus, plus, square_bits};
use super::{CensusEntry, code, names};
use crate::rule::RuleTable;

/// Counts the objects in some clusters, of which many may share one orbit.
pub(super) fn count<'a>(
    clusters: impl Iterator<Item = &'a Rc<Orbit>>,
    rule: &RuleTable,
) -> Vec<CensusEntry> {
    let (mut known, mut counts) = (AHashMap::new(), BTreeMap::<String, u64>::new());
    let tables = rule.phases();
    for cluster in clusters {
        let codes: &Vec<String> = known.entry(Rc::as_ptr(cluster)).or_insert_with(|| {
            let objects = objects(cluster, &tables).into_iter();
            objects.map(|it| code::of(&it, rule).unwrap_or_else(|| code::oversized(&it))).collect()
        });
        codes.iter().for_each(|code| *counts.entry(code.clone()).or_default() += 1);
    }
    let entry = |(apgcode, count): (String, u64)| CensusEntry {
        name: names::of(&apgcode).filter(|_| *rule == RuleTable::LIFE),
        apgcode,
        count,
    };
    let mut census: Vec<_> = counts.into_iter().map(entry).collect();
    census.sort_by_key(|entry| std::cmp::Reverse(entry.count));
    census
}

/// The objects of one cluster, each of which does alone what it does there.
fn objects(cluster: &Orbit, tables: &[RuleTable; 2]) -> Vec<Orbit> {
    let period = cluster.phases.len();
    let in_order =
        (0..).zip(&cluster.phases).flat_map(|(time, it)| it.iter().map(move |&cell| (time, cell)));
    let numbers: AHashMap<(usize, Cell), usize> = in_order.zip(0..).collect();
    let number = |time: usize, cell: Cell| {
        let key =
            if time == period { (0, minus(cell, cluster.displacement)) } else { (time, cell) };
        numbers.get(&key).copied()
    };
    let mut groups = UnionFind::new(numbers.len());
    // For each cell that stays dead, its table and the bit and number of each live neighbour.
    let mut quiet = Vec::new();
    for (time, phase) in cluster.phases.iter().enumerate() {
        let mut centres: Vec<_> =
            phase.iter().flat_map(|&it| square_bits().map(move |(_, at)| plus(it, at))).collect();
        centres.sort_unstable();
        centres.dedup();
        for centre in centres {
            let live: Vec<_> = square_bits()
                .filter_map(|(bit, at)| Some((bit, number(time, plus(centre, at))?)))
                .collect();
            match number(time + 1, centre).or(number(time, centre)) {
                Some(member) => live.iter().for_each(|&(_, other)| _ = groups.union(member, other)),
                None if live.len() > 1 => quiet.push((&tables[time % 2], live)),
                None => {}
            }
        }
    }
    // Where only two groups meet, the needy one has no choice of helper. Those go first.
    while [2, 8].into_iter().any(|most| {
        quiet.iter().filter(|(table, live)| join_needy(&mut groups, table, live, most)).count() > 0
    }) {}

    let mut starts = BTreeMap::<usize, Vec<Cell>>::new();
    for (number, &cell) in cluster.phases[0].iter().enumerate() {
        starts.entry(groups.find_mut(number)).or_default().push(cell);
    }
    let alone =
        |cells| Orbit::of(cells, tables, period as u64).expect("an object is periodic alone");
    starts.into_values().map(alone).collect()
}

/// If some group's share of a dead cell's neighbours would give a birth, joins it with another,
/// one that prevents that if there is one. It does nothing if more than `most` groups meet.
fn join_needy(
    groups: &mut UnionFind<usize>,
    table: &RuleTable,
    live: &[(usize, usize)],
    most: usize,
) -> bool {
    let mut shares = BTreeMap::<usize, usize>::new();
    live.iter()
        .for_each(|&(bit, number)| *shares.entry(groups.find_mut(number)).or_default() |= bit);
    let needy =
        shares.iter().find(|(_, share)| table.get(**share)).filter(|_| shares.len() <= most);
    needy.is_some_and(|(&needy, share)| {
        let others = shares.iter().filter(|(group, _)| **group != needy);
        let helper = others.min_by_key(|(_, other)| table.get(share | *other));
        helper.is_some_and(|(&helper, _)| groups.union(needy, helper))
    })
}
