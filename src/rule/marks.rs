//! History, Super and Investigator, which add states to a two-state rule.

use super::Allowance;
use super::diagram::{Diagram, MIDDLE, Place, Reader};
use super::encoding::Encoding;
use super::table::{CENTRE, RuleTable, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Marks {
    History,
    Super,
    Investigator,
}

impl Marks {
    pub const ALL: [Marks; 3] = [Marks::History, Marks::Super, Marks::Investigator];

    pub(super) fn suffix(self) -> &'static str {
        ["History", "Super", "Investigator"][self as usize]
    }

    pub fn states(self) -> usize {
        [7, 26, 21][self as usize]
    }

    pub fn encoding(self) -> Encoding {
        if self == Marks::Investigator { Encoding::One } else { Encoding::Odd }
    }

    /// The whole rule on a base in which empty space stays empty, and that has these neighbours.
    pub(super) fn diagram(self, base: &RuleTable, neighbours: Square) -> Diagram {
        let around = (0..9).filter(|&place| neighbours & bit_of(place) != 0);
        let order = Vec::from_iter([MIDDLE].into_iter().chain(around));
        let reader = MarkReader { marks: self, base, order: &order, alike: alike(base, &order) };
        Diagram::of(
            &reader,
            Seen::default(),
            &order,
            self.states(),
            usize::MAX,
            &mut Allowance::unlimited(),
        )
        .expect("no limit")
    }
}

fn bit_of(place: Place) -> Square {
    256 >> place
}

/// For each level and the live cells that have been read up to it, the least such cells that leave the
/// base rule with the same choices.
fn alike(base: &RuleTable, order: &[Place]) -> Vec<Vec<Square>> {
    let mut unread: Square = order.iter().map(|&place| bit_of(place)).sum();
    let level = |&place: &Place| {
        unread -= bit_of(place);
        let rests = Vec::from_iter((0..512).filter(|rest| rest & !unread == 0));
        let mut least = ahash::AHashMap::new();
        let of_square = |live: Square| {
            let choices = Vec::from_iter(rests.iter().map(|rest| base.get(live & !unread | rest)));
            *least.entry(choices).or_insert(live & !unread)
        };
        (0..512).map(of_square).collect()
    };
    order.iter().map(level).collect()
}

struct MarkReader<'a> {
    marks: Marks,
    base: &'a RuleTable,
    order: &'a [Place],
    alike: Vec<Vec<Square>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Seen {
    cell: u8,
    /// Stands for the cells that the base rule takes to be alive.
    live: Square,
    /// A bit for the state of each neighbour that matters. States that act alike share one.
    states: u32,
}

/// Among Super's live neighbours, stands for several states from 13 up.
const SEVERAL: u32 = 1 << 31;
const HIGH: u32 = u32::MAX << 13;

impl Seen {
    fn has(self, state: u8) -> bool {
        self.states >> state & 1 == 1
    }

    fn with_super_neighbour(self, state: u8) -> u32 {
        let wakes = match self.cell {
            16 => state == 14,
            24 => state == 14 || state == 18,
            18 => state == 22,
            20 => state == 18,
            22 => state == 20,
            _ => false,
        };
        let is_heeded = state == 6 && !matches!(self.cell, 0 | 2 | 4 | 6 | 10 | 12)
            || state % 2 == 1 && self.cell.is_multiple_of(2) && !matches!(self.cell, 4 | 6 | 8);
        let states = self.states | u32::from(is_heeded) << state | u32::from(wakes) << 2;
        let (others, live) = (states & (1 << 2 | 1 << 6), states & !(1 << 2 | 1 << 6));
        let live = if (live & HIGH).count_ones() > 1 { live & !HIGH | SEVERAL } else { live };
        // Once the heir is 1, no further neighbour changes that.
        let is_settled = live != 0 && heir(live) == 1 && live != 1 << 3;
        others | if is_settled { 1 << 1 } else { live }
    }

    fn next_in_super(self, is_alive: bool) -> u8 {
        let live = self.states & !(1 << 2 | 1 << 6);
        match self.cell {
            6 => 6,
            7 | 8 | 13.. if self.has(6) => 0,
            cell if cell % 2 == 1 && is_alive && !self.has(6) => cell,
            cell if cell % 2 == 1 => Encoding::Odd.killed(cell),
            cell @ (4 | 8) if is_alive => cell - 1,
            _ if is_alive => heir(live),
            14 => 0,
            16 if self.has(2) || live != 0 => 14,
            24 if self.has(2) || live != 0 => 18,
            18 if self.has(2) => 22,
            cell @ (20 | 22) if self.has(2) => cell - 2,
            cell => cell,
        }
    }

    fn with_investigator_neighbour(self, state: u8) -> u32 {
        let stands_for = match (self.cell, state) {
            (1, 2 | 3 | 6 | 7 | 14 | 16) | (0, 8 | 9 | 12 | 13 | 14) => 14,
            (0, 15 | 16) => 15,
            (0, 1) => 1,
            _ => return self.states,
        };
        self.states | 1 << stands_for
    }

    fn next_in_investigator(self, is_alive: bool) -> u8 {
        match self.cell {
            cell @ (6 | 10 | 12 | 19) => cell + 1,
            cell @ (7 | 11 | 13 | 20) => cell - 1,
            cell @ 2.. => cell,
            cell if self.has(14) => 1 - cell,
            _ => u8::from(is_alive && (self.has(1) || !self.has(15))),
        }
    }
}

/// The state of a cell that is born under Super, given a bit for the state of each live neighbour.
fn heir(parents: u32) -> u8 {
    let single = |states: u32| states.is_power_of_two().then(|| states.ilog2() as u8);
    match (single(parents), single(parents & !(1 << 3)), single(parents & !(1 << 7))) {
        (Some(state @ 9..26), ..) | (_, Some(state @ 13..26), _) | (.., Some(state @ (9 | 11))) => {
            state
        }
        _ if parents != 0 && parents & !(HIGH | 1 << 7) == 0 => 13,
        _ => 1,
    }
}

impl Reader for MarkReader<'_> {
    type Memory = Seen;

    fn read(&self, &seen: &Seen, level: usize, state: u8) -> Seen {
        if level == 0 {
            let live = if self.marks.encoding().counts(state) { CENTRE } else { 0 };
            return Seen { cell: state, live: self.alike[0][live], states: 0 };
        }
        let (is_alive, states) = match self.marks {
            Marks::Investigator => (
                matches!(
                    (seen.cell, state),
                    (_, 1 | 2 | 4 | 6 | 8 | 10 | 12 | 15 | 16) | (0, 17 | 19) | (1, 18 | 20)
                ),
                seen.with_investigator_neighbour(state),
            ),
            _ => (state % 2 == 1, seen.with_super_neighbour(state)),
        };
        let live = seen.live | if is_alive { bit_of(self.order[level]) } else { 0 };
        Seen { live: self.alike[level][live], states, ..seen }
    }

    fn outcome(&self, seen: &Seen) -> u8 {
        match self.marks {
            Marks::Investigator => seen.next_in_investigator(self.base.get(seen.live)),
            _ => seen.next_in_super(self.base.get(seen.live)),
        }
    }
}
