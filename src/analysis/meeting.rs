//! Finding the pieces that come near each other, without trying every pair.
//!
//! Pieces are taken two fleets at a time. Seen from one fleet, the other's pieces travel in parallel
//! lanes. A sweep across the lanes keeps those that it is within, in their order along the lanes, so
//! the pieces that one meets in a span of time are next to each other there.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::ops::{Range, RangeInclusive};

use num_integer::Integer;

use super::orbit::Orbit;
use super::piece::Piece;
use super::room::Room;
use crate::Error;

/// What a sweep holds for each piece.
const SWEEP_BYTES: usize = 176;

/// The past is searched in spans that have at most this many meetings for each piece.
const MEETINGS_PER_PIECE: usize = 2;

/// The times at which two pieces may affect each other, and their numbers.
type Meeting = (RangeInclusive<i64>, [usize; 2]);

/// The meetings of some pieces, which are sorted by [`Piece::fleet`].
pub(super) struct Meetings<'a> {
    pieces: &'a [Piece],
    fleets: Vec<Range<usize>>,
}

impl<'a> Meetings<'a> {
    pub fn of(pieces: &'a [Piece], room: &mut Room) -> Result<Meetings<'a>, Error> {
        let (mut fleets, mut start) = (Vec::new(), 0);
        for fleet in pieces.chunk_by(|a, b| a.fleet() == b.fleet()) {
            room.push(&mut fleets, start..start + fleet.len())?;
            start += fleet.len();
        }
        Ok(Meetings { pieces, fleets })
    }

    /// Whether two ships fly side by side, with more pairs of phases than a window has shown.
    pub fn any_unseen_in(&self, window: i64, room: &mut Room) -> Result<bool, Error> {
        let unseen =
            |a: &Orbit, b: &Orbit| a.keeps_pace_with(b) && a.period().lcm(&b.period()) > window;
        let mut found = false;
        self.each(0..=0, unseen, room, |_, _| {
            found = true;
            Ok(None)
        })?;
        Ok(found)
    }

    /// The earliest end of a meeting that is not yet over at time 0.
    pub fn next(&self, room: &mut Room) -> Result<Option<i64>, Error> {
        let mut next = None::<i64>;
        self.each(0..=i64::MAX, pass, room, |(times, _), _| {
            next = Some(next.map_or(*times.end(), |it| it.min(*times.end())));
            Ok(next)
        })?;
        Ok(next)
    }

    /// The last time, from `earliest` to -1, at which `holds` of the pieces that are then meeting.
    pub fn last(
        &self,
        earliest: i64,
        room: &mut Room,
        mut holds: impl FnMut(i64, &[usize], &mut Room) -> Result<bool, Error>,
    ) -> Result<Option<i64>, Error> {
        let (mut end, mut length) = (-1i64, 64i64);
        while end >= earliest {
            let span = end.saturating_sub(length - 1).max(earliest)..=end;
            let searched = room.briefly(|room| match self.during(&span, room)? {
                Some(meetings) => last_of(meetings, &span, room, &mut holds).map(Some),
                None => Ok(None),
            })?;
            match searched {
                Some(Some(time)) => return Ok(Some(time)),
                Some(None) => (end, length) = (span.start() - 1, length.saturating_mul(4)),
                None => length = ((end - span.start()) / 8).max(1),
            }
        }
        Ok(None)
    }

    /// The meetings in a span, unless they are many and it could be shorter.
    fn during(
        &self,
        span: &RangeInclusive<i64>,
        room: &mut Room,
    ) -> Result<Option<Vec<Meeting>>, Error> {
        let most = MEETINGS_PER_PIECE * self.pieces.len();
        let is_too_many = |count| count > most && span.start() < span.end();
        let mut meetings = Vec::new();
        self.each(span.clone(), pass, room, |meeting, room| {
            room.push(&mut meetings, meeting)?;
            Ok((!is_too_many(meetings.len())).then_some(*span.end()))
        })?;
        Ok((!is_too_many(meetings.len())).then_some(meetings))
    }

    /// Visits the meetings that reach into a span, between fleets that are `wanted`. A visit returns
    /// the span's new end, or nothing to stop.
    fn each(
        &self,
        mut span: RangeInclusive<i64>,
        wanted: impl Fn(&Orbit, &Orbit) -> bool,
        room: &mut Room,
        mut visit: impl FnMut(Meeting, &mut Room) -> Result<Option<i64>, Error>,
    ) -> Result<(), Error> {
        let mut sweep_room = room.another();
        for (at, ours) in self.fleets.iter().enumerate() {
            room.check_cancelled()?;
            for theirs in &self.fleets[..at] {
                let [a, b] = [ours, theirs].map(|fleet| &self.pieces[fleet.start]);
                // Pieces of one motion keep the distance that they were seen to have.
                if a.motion() == b.motion() || !wanted(&a.orbit, &b.orbit) {
                    continue;
                }
                let goes_on = sweep_room.briefly(|sweep_room| {
                    sweep_room.take((ours.len() + theirs.len()) * SWEEP_BYTES)?;
                    self.sweep([ours, theirs], &mut span, room, &mut visit)
                })?;
                if !goes_on {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// [`Meetings::each`] for two fleets. Returns whether to go on.
    fn sweep(
        &self,
        fleets: [&Range<usize>; 2],
        span: &mut RangeInclusive<i64>,
        room: &mut Room,
        visit: &mut impl FnMut(Meeting, &mut Room) -> Result<Option<i64>, Error>,
    ) -> Result<bool, Error> {
        let pieces = self.pieces;
        let (velocity, scale) = pieces[fleets[0].start].velocity_from(&pieces[fleets[1].start]);
        let axis = usize::from(velocity[1].abs() > velocity[0].abs());
        let distance_in = |time: i128| velocity[axis].abs() * time / scale;
        let side_of = |at: usize| usize::from(fleets[1].contains(&at));
        // Where a piece begins and ends, in the direction in which one side travels.
        let along = |at: usize, side: usize| {
            let [least, greatest] = pieces[at].territory()[axis];
            if (velocity[axis] < 0) == (side == 1) {
                [least, greatest]
            } else {
                [-greatest, -least]
            }
        };
        let length = |at| along(at, 0)[1] - along(at, 0)[0];
        let longest = fleets.map(|fleet| fleet.clone().map(length).max().unwrap_or(0));

        let all = fleets[0].clone().chain(fleets[1].clone());
        let mut arrivals: Vec<_> = all.map(|at| (pieces[at].lanes(velocity)[0], at)).collect();
        arrivals.sort_unstable();
        let mut departures = BinaryHeap::<Reverse<(i128, usize)>>::new();
        let mut present = [BTreeSet::new(), BTreeSet::new()];
        let entry = |at: usize| (along(at, 1 - side_of(at))[0], at);
        for (lane, at) in arrivals {
            room.check_cancelled()?;
            while let Some(&Reverse((_, gone))) = departures.peek().filter(|it| it.0.0 < lane) {
                present[side_of(gone)].remove(&entry(gone));
                departures.pop();
            }
            let side = side_of(at);
            let [back, front] = along(at, side);
            // The margins cover the rounding here and in the times of a meeting.
            let nearest = back + distance_in(i128::from(*span.start()) - 2) - 1 - longest[1 - side];
            for &(place, other) in present[1 - side].range((nearest, 0)..) {
                let end = *span.end();
                if end < i64::MAX && place > front + distance_in(i128::from(end) + 2) + 1 {
                    break;
                }
                let times = pieces[at].meeting(&pieces[other]);
                if let Some(times) =
                    times.filter(|it| *it.start() <= end && it.end() >= span.start())
                {
                    let Some(end) = visit((times, [at, other]), room)? else { return Ok(false) };
                    *span = *span.start()..=end;
                }
            }
            present[side].insert(entry(at));
            departures.push(Reverse((pieces[at].lanes(velocity)[1], at)));
        }
        Ok(true)
    }
}

fn pass(one: &Orbit, other: &Orbit) -> bool {
    !one.keeps_pace_with(other)
}

/// [`Meetings::last`] within a span, given its meetings.
fn last_of(
    mut meetings: Vec<Meeting>,
    span: &RangeInclusive<i64>,
    room: &mut Room,
    holds: &mut impl FnMut(i64, &[usize], &mut Room) -> Result<bool, Error>,
) -> Result<Option<i64>, Error> {
    meetings.sort_unstable_by_key(|(times, _)| *times.end());
    let mut under_way: Vec<Meeting> = room.list(meetings.len())?;
    let mut pieces = room.list(2 * meetings.len())?;
    let mut time = *span.end();
    loop {
        room.check_cancelled()?;
        under_way.retain(|(times, _)| *times.start() <= time);
        if under_way.is_empty() {
            let Some((times, _)) = meetings.last() else { return Ok(None) };
            time = time.min(*times.end());
        }
        if time < *span.start() {
            return Ok(None);
        }
        while let Some(meeting) = meetings.pop_if(|(times, _)| *times.end() >= time) {
            under_way.push(meeting);
        }
        pieces.clear();
        pieces.extend(under_way.iter().flat_map(|(_, pair)| *pair));
        pieces.sort_unstable();
        pieces.dedup();
        if room.briefly(|room| holds(time, &pieces, room))? {
            return Ok(Some(time));
        }
        time -= 1;
    }
}
