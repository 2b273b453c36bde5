//! Splitting periodic clusters into objects, and naming those.
//!
//! Cells belong together if they touch in some phase, or one helps to give birth to the other.
//! Parts also belong together if one of them alone would give a birth that the others prevent.

use std::collections::BTreeMap;
use std::rc::Rc;

use ahash::AHashMap;
use num_bigint::BigUint;
use petgraph::unionfind::UnionFind;

use super::orbit::{Cell, Orbit, minus, plus, square_bits};
use super::{CensusEntry, listing, names};
use crate::format::apgcode;
use crate::rule::RuleTable;
use crate::{Orientation, Pattern};

/// An object that is wider or taller than this has no apgcode of its own.
const WIDEST: i64 = 128;

/// Counts the objects in some clusters, of which many may share one orbit.
pub(super) fn count<'a>(
    clusters: impl Iterator<Item = &'a Rc<Orbit>>,
    rule: &RuleTable,
) -> Vec<CensusEntry> {
    let (mut known, mut counts) = (AHashMap::new(), BTreeMap::<String, u64>::new());
    let (tables, symmetries) = (rule.phases(), symmetries(rule));
    for cluster in clusters {
        let codes: &Vec<String> = known.entry(Rc::as_ptr(cluster)).or_insert_with(|| {
            let objects = objects(cluster, &tables).into_iter();
            objects
                .map(|it| code(&it, &tables, &symmetries).unwrap_or_else(|| oversized(&it)))
                .collect()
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

/// The apgcode of a whole pattern, if it is small and has this period on an unbounded grid too.
pub(super) fn apgcode_of_whole(pattern: &Pattern, period: u64) -> Option<String> {
    let (bounds, rule) = (pattern.bounding_box()?, pattern.rule().table());
    if bounds.width.max(bounds.height) > BigUint::from(WIDEST as u64) {
        return None;
    }
    let (tables, mut cells) = (rule.phases(), listing::listed(pattern)?);
    if pattern.is_odd() {
        cells = super::orbit::step(&cells, &tables[1]);
    }
    let orbit = Orbit::of(cells, &tables, period.min(listing::LONGEST_PERIOD))?;
    code(&orbit, &tables, &symmetries(rule)).filter(|_| orbit.period() as u64 == period)
}

/// The orientations in which an object is still the same object.
fn symmetries(rule: &RuleTable) -> Vec<Orientation> {
    Orientation::ALL.into_iter().filter(|&it| rule.is_symmetric(it)).collect()
}

fn prefix(object: &Orbit) -> String {
    match object.period() {
        period if object.moves() => format!("q{period}"),
        1 => format!("s{}", object.phases[0].len()),
        period => format!("p{period}"),
    }
}

fn oversized(object: &Orbit) -> String {
    format!("ov_{}", prefix(object))
}

fn code(object: &Orbit, tables: &[RuleTable; 2], symmetries: &[Orientation]) -> Option<String> {
    object.extent().iter().all(|[least, greatest]| greatest - least < WIDEST).then(|| {
        // A code is read as generation 0, so with a flashing background only even phases will do.
        let phases = object.phases.iter().step_by(if tables[0] == tables[1] { 1 } else { 2 });
        format!("x{}_{}", prefix(object), apgcode::canonical(phases, symmetries))
    })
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
