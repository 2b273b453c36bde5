//! Splitting a periodic cluster into objects.
//!
//! Cells belong together if they touch in some phase, or one helps to give birth to the other.
//! Parts also belong together if one of them alone would give a birth that the others prevent.
//! Cells do not touch through a neighbour that the rule ignores.

use petgraph::unionfind::UnionFind;

use super::cells::{Cell, minus, normalised, plus};
use super::orbit::Orbit;
use super::stepping::{Stepping, each_square, square_bits};
use crate::Error;
use crate::pattern::Reservation;
use crate::rule::{CENTRE, RuleTable};

/// The bit and the number of each live cell of a square. The rest have no bit.
type Live = [(u16, u32); 9];

/// The sorted cells at time 0 of each object in a cluster. Each does alone what it does there.
pub(crate) fn objects(
    cluster: &Orbit,
    rule: &Stepping,
    room: &mut Reservation,
) -> Result<Vec<Vec<Cell>>, Error> {
    room.take(2 * size_of_val(&cluster.phases[0][..]))?;
    let (parts, has_choice) = room.briefly(|room| {
        let mut links = links(cluster, rule, room)?;
        let has_choice = links
            .quiet
            .iter()
            .any(|(table, live)| needy(&mut links.groups, table, live, 8).is_some());
        if has_choice {
            for (_, live) in &links.quiet {
                live.iter()
                    .filter(|it| it.0 != 0)
                    .for_each(|it| _ = links.groups.union(live[0].1, it.1));
            }
        }
        Ok::<_, Error>((links.parts(&cluster.phases[0]), has_choice))
    })?;
    if !has_choice {
        return Ok(parts);
    }
    let mut objects = Vec::new();
    for part in parts {
        objects.extend(
            room.briefly(|room| split_in_standard_form(&part, cluster.period(), rule, room))?,
        );
    }
    Ok(objects)
}

/// Where a group could do with any of several helpers, the first is taken. So that this depends on neither the
/// phase nor the orientation, it is done in the least of all the cluster's forms.
fn split_in_standard_form(
    cells: &[Cell],
    period: i64,
    rule: &Stepping,
    room: &mut Reservation,
) -> Result<Vec<Vec<Cell>>, Error> {
    let alone = |cells: &[Cell], room: &mut Reservation| {
        Orbit::of(cells, rule, period as u64, room).map(|it| it.expect("a part is periodic alone"))
    };
    let orbit = alone(cells, room)?;
    let ways = (0..orbit.period())
        .step_by(rule.stride())
        .flat_map(|time| rule.symmetries().iter().map(move |&it| (time, it)));
    let (time, turn) = ways
        .min_by_key(|&(time, turn)| normalised(orbit.at(time).map(|it| turn.apply(it))).0)
        .expect("a phase");
    let mut originals = Vec::from_iter(orbit.at(time));
    originals.sort_unstable_by_key(|&it| turn.apply(it));
    let form = alone(&Vec::from_iter(originals.iter().map(|&it| turn.apply(it))), room)?;
    let mut links = links(&form, rule, room)?;
    while links.join_needy(8, room)? {
        while links.join_needy(2, room)? {}
    }
    let at_time_0 = |mut part: Vec<Cell>| {
        part.sort_unstable();
        room.briefly(|room| Ok(alone(&part, room)?.at(-time).collect()))
    };
    links.parts(&originals).into_iter().map(at_time_0).collect()
}

/// Which cells of a cluster belong together. They are numbered in order, one phase after another.
struct Links<'a> {
    groups: UnionFind<u32>,
    /// The cells that stay dead between two groups or more, each with its table.
    quiet: Vec<(&'a RuleTable, Live)>,
}

impl Links<'_> {
    /// Deals out a cell for each of those of the first phase.
    fn parts(&mut self, cells: &[Cell]) -> Vec<Vec<Cell>> {
        let mut grouped =
            Vec::from_iter((0..cells.len() as u32).map(|at| (self.groups.find_mut(at), at)));
        grouped.sort_unstable();
        grouped
            .chunk_by(|a, b| a.0 == b.0)
            .map(|group| group.iter().map(|it| cells[it.1 as usize]).collect())
            .collect()
    }

    /// Joins each needy group to its helper, where at most this many groups meet. Returns whether there was one.
    fn join_needy(&mut self, most: usize, room: &Reservation) -> Result<bool, Error> {
        let mut has_joined = false;
        for (table, live) in &self.quiet {
            room.check_cancelled()?;
            if let Some([needy, helper]) = needy(&mut self.groups, table, live, most) {
                has_joined |= self.groups.union(needy, helper);
            }
        }
        Ok(has_joined)
    }
}

/// The links that leave no choice.
fn links<'a>(
    cluster: &Orbit,
    rule: &'a Stepping,
    room: &mut Reservation,
) -> Result<Links<'a>, Error> {
    let heeded = rule.heeded();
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
    let stays_dead = |time: usize, square| square & CENTRE == 0 && !rule.table(time).get(square);

    room.take(total * (size_of::<u32>() + 1))?;
    let (mut groups, mut count) = (UnionFind::new(total), total);
    for (time, phase) in cluster.phases.iter().enumerate() {
        each_square(phase, |centre, square| {
            if stays_dead(time, square) {
                return Ok(());
            }
            if let Some(member) = number(time + 1, centre).or_else(|| number(time, centre)) {
                count -= live(time, centre, square).filter(|it| groups.union(member, it.1)).count();
            }
            room.check_cancelled()
        })?;
    }
    let mut quiet = Vec::new();
    for (time, phase) in cluster.phases.iter().enumerate().filter(|_| count > 1) {
        each_square(phase, |centre, square| {
            if !stays_dead(time, square) || (square & heeded).count_ones() < 2 {
                return Ok(());
            }
            let mut near = Live::default();
            near.iter_mut().zip(live(time, centre, square)).for_each(|(slot, it)| *slot = it);
            if near.iter().any(|&(bit, other)| bit != 0 && !groups.equiv(near[0].1, other)) {
                room.push(&mut quiet, (rule.table(time), near))?;
            }
            room.check_cancelled()
        })?;
    }
    // Where only two groups meet, the needy one has no choice of helper.
    let mut links = Links { groups, quiet };
    while links.join_needy(2, room)? {}
    Ok(links)
}

/// A group whose share of a dead cell's neighbours would give a birth, and another, which prevents that if any one
/// does. There is none if more than `most` groups meet.
fn needy(
    groups: &mut UnionFind<u32>,
    table: &RuleTable,
    live: &Live,
    most: usize,
) -> Option<[u32; 2]> {
    let (mut shares, mut count) = ([(0, 0); 9], 0);
    for &(bit, number) in live.iter().take_while(|(bit, _)| *bit != 0) {
        let group = groups.find_mut(number);
        let at = shares[..count].iter().position(|it| it.0 == group).unwrap_or(count);
        (shares[at], count) = ((group, shares[at].1 | usize::from(bit)), count.max(at + 1));
    }
    let shares = &shares[..if count <= most { count } else { 0 }];
    let &(needy, share) = shares.iter().find(|it| table.get(it.1))?;
    let helper =
        shares.iter().filter(|it| it.0 != needy).min_by_key(|it| table.get(share | it.1))?;
    Some([needy, helper.0])
}
