//! Finding the pieces that come near each other, without trying every pair.
//!
//! Pieces are taken two fleets at a time. Seen from one fleet, the other's pieces travel in parallel
//! lanes. A scan across the lanes keeps those that it is within, in their order along the lanes, so
//! the pieces that one meets in a span of time are next to each other there.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::ops::{Range, RangeInclusive};

use super::piece::Piece;
use crate::Error;
use crate::pattern::Reservation;

/// What a scan holds for each piece.
const SCAN_BYTES: usize = 176;

/// The past is searched in spans that have at most this many meetings for each piece.
const MEETINGS_PER_PIECE: usize = 2;

/// Two fleets that have no more pairs than this are compared pair by pair.
const FEW_PAIRS: usize = if cfg!(test) { 16 } else { 256 };

/// The times at which two pieces may affect each other, and their numbers.
type Meeting = (RangeInclusive<i64>, [usize; 2]);

/// The meetings of some pieces, which are sorted by fleet. Those that keep pace never meet.
pub(crate) struct Meetings<'a> {
    pieces: &'a [Piece],
    fleets: Vec<Range<usize>>,
}

impl<'a> Meetings<'a> {
    pub fn of(pieces: &'a [Piece], room: &mut Reservation) -> Result<Meetings<'a>, Error> {
        let (mut fleets, mut start) = (Vec::new(), 0);
        for fleet in pieces.chunk_by(|a, b| a.shape.fleet == b.shape.fleet) {
            room.push(&mut fleets, start..start + fleet.len())?;
            start += fleet.len();
        }
        Ok(Meetings { pieces, fleets })
    }

    /// The earliest end of a meeting that is not yet over at time 0.
    pub fn next(&self, room: &mut Reservation) -> Result<Option<i64>, Error> {
        let mut next = None::<i64>;
        self.each(0..=i64::MAX, room, |(times, _), _| {
            next = Some(next.map_or(*times.end(), |it| it.min(*times.end())));
            Ok(next)
        })?;
        Ok(next)
    }

    /// The last time, from `earliest` to -1, at which `holds` of the pieces that are then meeting.
    pub fn last(
        &self,
        earliest: i64,
        room: &mut Reservation,
        mut holds: impl FnMut(i64, &[usize], &mut Reservation) -> Result<bool, Error>,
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
        room: &mut Reservation,
    ) -> Result<Option<Vec<Meeting>>, Error> {
        let most = MEETINGS_PER_PIECE * self.pieces.len();
        let is_too_many = |count| count > most && span.start() < span.end();
        let mut meetings = Vec::new();
        self.each(span.clone(), room, |meeting, room| {
            room.push(&mut meetings, meeting)?;
            Ok((!is_too_many(meetings.len())).then_some(*span.end()))
        })?;
        Ok((!is_too_many(meetings.len())).then_some(meetings))
    }

    /// Visits the meetings that reach into a span. A visit returns
    /// the span's new end, or nothing to stop.
    fn each(
        &self,
        mut span: RangeInclusive<i64>,
        room: &mut Reservation,
        mut visit: impl FnMut(Meeting, &mut Reservation) -> Result<Option<i64>, Error>,
    ) -> Result<(), Error> {
        let mut scan_room = None;
        for (at, ours) in self.fleets.iter().enumerate() {
            room.check_cancelled()?;
            for theirs in &self.fleets[..at] {
                let [a, b] = [ours, theirs].map(|fleet| &self.pieces[fleet.start]);
                let goes_on = if a.orbit().keeps_pace_with(b.orbit()) {
                    true
                } else if ours.len() * theirs.len() <= FEW_PAIRS {
                    self.try_all([ours, theirs], &mut span, room, &mut visit)?
                } else {
                    scan_room.get_or_insert_with(|| room.another()).briefly(|scan_room| {
                        scan_room.take((ours.len() + theirs.len()) * SCAN_BYTES)?;
                        self.scan([ours, theirs], &mut span, room, &mut visit)
                    })?
                };
                if !goes_on {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Visits the meeting of two pieces, if it reaches into the span. Returns whether to go on.
    fn try_pair(
        &self,
        pair @ [one, other]: [usize; 2],
        span: &mut RangeInclusive<i64>,
        room: &mut Reservation,
        visit: &mut impl FnMut(Meeting, &mut Reservation) -> Result<Option<i64>, Error>,
    ) -> Result<bool, Error> {
        let times = self.pieces[one].meeting(&self.pieces[other]);
        if let Some(times) = times.filter(|it| it.start() <= span.end() && it.end() >= span.start())
        {
            let Some(end) = visit((times, pair), room)? else { return Ok(false) };
            *span = *span.start()..=end;
        }
        Ok(true)
    }

    /// [`Meetings::each`] for two small fleets. Returns whether to go on.
    fn try_all(
        &self,
        [ours, theirs]: [&Range<usize>; 2],
        span: &mut RangeInclusive<i64>,
        room: &mut Reservation,
        visit: &mut impl FnMut(Meeting, &mut Reservation) -> Result<Option<i64>, Error>,
    ) -> Result<bool, Error> {
        let (velocity, _) = self.pieces[ours.start].velocity_from(&self.pieces[theirs.start]);
        for one in ours.clone() {
            for other in theirs.clone() {
                let is_over = *span.start() >= 0
                    && self.pieces[one].recedes_from(&self.pieces[other], velocity);
                if !is_over && !self.try_pair([one, other], span, room, visit)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// The same for two fleets of any size.
    fn scan(
        &self,
        fleets: [&Range<usize>; 2],
        span: &mut RangeInclusive<i64>,
        room: &mut Reservation,
        visit: &mut impl FnMut(Meeting, &mut Reservation) -> Result<Option<i64>, Error>,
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
                if !self.try_pair([at, other], span, room, visit)? {
                    return Ok(false);
                }
            }
            present[side].insert(entry(at));
            departures.push(Reverse((pieces[at].lanes(velocity)[1], at)));
        }
        Ok(true)
    }
}

/// [`Meetings::last`] within a span, given its meetings.
fn last_of(
    mut meetings: Vec<Meeting>,
    span: &RangeInclusive<i64>,
    room: &mut Reservation,
    holds: &mut impl FnMut(i64, &[usize], &mut Reservation) -> Result<bool, Error>,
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

#[cfg(test)]
mod tests {

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::Engine;
    use crate::objects::orbit::Orbit;
    use crate::objects::piece::Shape;
    use crate::objects::{Cell, REACH};

    const EARLIEST: i64 = -150;

    /// Two opposite corners of a box that moves as evenly as it can.
    fn piece(place: Cell, size: Cell, (displacement, period): (Cell, i64)) -> Piece {
        let phase = |time: i64| {
            let [x, y] = displacement.map(|it| it * time / period);
            vec![[x, y], [x + size[0], y + size[1]]]
        };
        let orbit = Orbit { phases: (0..period).map(phase).collect(), displacement };
        Piece { place, shape: Shape::of(orbit) }
    }

    fn pieces() -> impl Strategy<Value = Vec<Piece>> {
        let motions = vec![
            ([0, 0], 1),
            ([0, 0], 2),
            ([1, 1], 4),
            ([2, 2], 8),
            ([-1, 1], 4),
            ([-1, -1], 4),
            ([2, 0], 4),
            ([0, -1], 10),
            ([-2, 1], 6),
        ];
        let side = || prop_oneof![6 => 0..4i64, 1 => 0..40i64];
        let one = ([-60..60i64, -60..60], [side(), side()], prop::sample::select(motions));
        prop::collection::vec(one, 2..40).no_shrink().prop_map(|all| {
            let mut all: Vec<_> = all.into_iter().map(|it| piece(it.0, it.1, it.2)).collect();
            all.sort_by_key(|it| it.shape.fleet);
            all
        })
    }

    impl std::fmt::Debug for Piece {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            write!(f, "{:?} in the fleet {:?}", self.bounds(), self.shape.fleet)
        }
    }

    fn room() -> Reservation {
        Reservation::beside(&Engine::default().parse("o!").unwrap())
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 200, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default()
        })]

        #[test]
        fn the_scan_agrees_with_trying_all_pairs(pieces in pieces()) {
            let mut passing = Vec::new();
            for (a, b) in (0..pieces.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
                let (one, other) = (&pieces[a], &pieces[b]);
                let times = one.meeting(other);
                for time in EARLIEST..50 {
                    let are_near = |a: Cell, b: Cell| (0..2).all(|it| (a[it] - b[it]).abs() <= REACH);
                    if one.at(time).any(|a| other.at(time).any(|b| are_near(a, b))) {
                        prop_assert!(times.as_ref().is_some_and(|it| it.contains(&time)));
                    }
                }
                if !one.orbit().keeps_pace_with(other.orbit()) {
                    passing.extend(times.map(|times| (times, [a, b])));
                }
            }

            let room = &mut room();
            let meetings = Meetings::of(&pieces, room)?;
            let ends = passing.iter().map(|it| *it.0.end());
            // The times of a meeting are rounded outwards, so one that ends at once may be left out.
            let (next, least) = (meetings.next(room)?, |from| ends.clone().filter(|&end| end >= from).min());
            prop_assert!((0..3).any(|from| next == least(from)));

            let near_at = |time| {
                let pairs = passing.iter().filter(|it| it.0.contains(&time));
                (time, Vec::from_iter(BTreeSet::from_iter(pairs.flat_map(|it| it.1))))
            };
            let expected: Vec<_> =
                (EARLIEST..0).rev().map(near_at).filter(|it| !it.1.is_empty()).collect();
            let mut seen = Vec::new();
            let never = meetings.last(EARLIEST, room, |time, near, _| {
                seen.push((time, near.to_vec()));
                Ok(false)
            })?;
            prop_assert_eq!((never, &seen), (None, &expected));
            let last = meetings.last(EARLIEST, room, |time, _, _| Ok(time < -70))?;
            prop_assert_eq!(last, expected.iter().map(|it| it.0).find(|&time| time < -70));
        }
    }

    #[test]
    fn a_meeting_beyond_64_bits_is_still_one() {
        let pieces =
            [piece([1 << 61; 2], [1, 1], ([0, 0], 1)), piece([0; 2], [2, 2], ([1, 1], 12))];
        let room = &mut room();
        assert_eq!(Meetings::of(&pieces, room).unwrap().next(room).unwrap(), Some(i64::MAX));
    }
}
