//! John von Neumann's 29 states, with Renato Nobili's crossings or Tim Hutton's construction, as Golly
//! runs them.
//!
//! State 0 is ground, 1 to 8 are sensitised, 9 to 24 are arrows and the rest are confluent. Headings and
//! sides are numbered east 0, north 1, west 2 and south 3.

use super::Allowance;
use super::diagram::{Diagram, MIDDLE, Place, Reader};
use super::names::is_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum VonNeumann {
    Original,
    Nobili,
    Hutton,
}

/// The cell, and then its sides.
const ORDER: [Place; 5] = [MIDDLE, 5, 1, 3, 7];

const ORDINARY: u8 = 9;
const SPECIAL: u8 = 17;
const EXCITED: u8 = 4;
const CONFLUENT: u8 = 25;

impl VonNeumann {
    pub fn named(name: &str) -> Option<VonNeumann> {
        let is = |known: [&str; 2]| known.iter().any(|known| is_name(name, known));
        [
            (VonNeumann::Original, ["jvn 29", "jvn29"]),
            (VonNeumann::Nobili, ["jvn 32", "nobili 32"]),
            (VonNeumann::Hutton, ["modjvn 32", "hutton 32"]),
        ]
        .into_iter()
        .find_map(|(rule, names)| is(names).then_some(rule))
    }

    pub fn name(self) -> &'static str {
        ["JvN29", "Nobili32", "Hutton32"][self as usize]
    }

    pub fn states(self) -> usize {
        if self == VonNeumann::Original { 29 } else { 32 }
    }

    pub fn diagram(self) -> Diagram {
        Diagram::of(
            &self,
            Seen::default(),
            &ORDER,
            self.states(),
            usize::MAX,
            &mut Allowance::unlimited(),
        )
        .expect("no limit")
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Arrow {
    is_special: bool,
    is_excited: bool,
    heading: u8,
}

impl Arrow {
    fn of(state: u8) -> Option<Arrow> {
        let number = state.checked_sub(ORDINARY).filter(|_| state < CONFLUENT)?;
        Some(Arrow { is_special: number >= 8, is_excited: number & 4 != 0, heading: number % 4 })
    }
}

/// What matters of the cells read so far. Each mask has a bit for each side.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Seen {
    cell: u8,
    /// The arrows that point at the cell, and those of them that are excited: ordinary, then special.
    inlets: [u8; 2],
    hits: [u8; 2],
    /// For a confluent cell, the other arrows.
    outlets: u8,
    /// For an arrow, whether it is driven, and the state that it points at.
    is_driven: bool,
    front: u8,
}

impl Reader for VonNeumann {
    type Memory = Seen;

    fn read(&self, &(mut seen): &Seen, level: usize, state: u8) -> Seen {
        let Some(side) = (level as u8).checked_sub(1) else { return Seen { cell: state, ..seen } };
        let inlet = Arrow::of(state).filter(|arrow| arrow.heading == (side + 2) % 4);
        if let Some(Arrow { is_special, is_excited, .. }) = inlet {
            // Only confluent cells tell the sides of all inlets apart.
            let side = if Arrow::of(seen.cell).is_some() { 0 } else { side };
            seen.inlets[usize::from(is_special)] |= u8::from(seen.cell >= ORDINARY) << side;
            seen.hits[usize::from(is_special)] |= u8::from(is_excited) << side;
        } else if seen.cell >= CONFLUENT && Arrow::of(state).is_some() {
            seen.outlets |= 1 << side;
        }
        match Arrow::of(seen.cell) {
            Some(arrow) if arrow.heading == side => seen.front = state.min(SPECIAL + EXCITED),
            Some(arrow) => {
                seen.is_driven |=
                    matches!((state, side % 2), (27 | 28 | 31, _) | (29, 0) | (30, 1))
                        || inlet
                            .is_some_and(|it| it.is_excited && it.is_special == arrow.is_special);
            }
            None => {}
        }
        seen
    }

    fn outcome(&self, seen: &Seen) -> u8 {
        match (Arrow::of(seen.cell), self) {
            (Some(arrow), VonNeumann::Hutton) => seen.next_of_hutton_arrow(arrow),
            (Some(arrow), _) => seen.next_of_arrow(arrow),
            (None, _) if seen.cell >= CONFLUENT => seen.next_of_confluent(*self),
            (None, VonNeumann::Hutton) => seen.next_of_hutton_ground(),
            (None, _) if seen.hits == [0; 2] => [0, 2, 4, 6, 8, 12, 18, 20, 9][seen.cell as usize],
            (None, _) => [1, 3, 5, 7, 11, 17, 19, 25, 10][seen.cell as usize],
        }
    }
}

impl Seen {
    fn next_of_arrow(&self, arrow: Arrow) -> u8 {
        let quiet = arrow.heading + if arrow.is_special { SPECIAL } else { ORDINARY };
        let is_destroyed = self.hits[usize::from(!arrow.is_special)] != 0;
        if is_destroyed { 0 } else { quiet + EXCITED * u8::from(self.is_driven) }
    }

    fn next_of_hutton_arrow(&self, arrow: Arrow) -> u8 {
        let [is_hit, has_special_hit] = self.hits.map(|sides| sides != 0);
        let (ordinary, special) = (ORDINARY + arrow.heading, SPECIAL + arrow.heading);
        let (condition, yes, no) = match (arrow.is_special, arrow.is_excited, self.front) {
            (true, true, 0) => (has_special_hit, self.cell, special),
            (true, true, 1..=4) if self.inlets[0] != 0 => (is_hit, ordinary + EXCITED, self.cell),
            (true, true, 5..=8) if self.inlets[0] != 0 => (is_hit, 0, ordinary),
            (true, ..) => return self.next_of_arrow(arrow),
            _ if has_special_hit => return 0,
            (_, false, 5) | (_, true, 4) | (_, _, 8 | 17..=20) => (self.is_driven, 0, ordinary),
            (_, true, 0..=3) => (self.is_driven, self.cell, special + EXCITED),
            (_, true, 7) => (self.is_driven, 1, 0),
            _ => return self.next_of_arrow(arrow),
        };
        if condition { yes } else { no }
    }

    fn next_of_confluent(&self, rule: VonNeumann) -> u8 {
        const AXES: [u8; 2] = [0b0101, 0b1010];
        let is_charged = self.inlets[0] != 0 && self.inlets[0] == self.hits[0];
        let crosses = match rule {
            VonNeumann::Original => false,
            VonNeumann::Nobili => AXES.iter().all(|axis| {
                (self.inlets[0] & axis).count_ones() == 1 && (self.outlets & axis).count_ones() == 1
            }),
            VonNeumann::Hutton => {
                let counts = [self.inlets[0] | self.inlets[1], self.outlets].map(u8::count_ones);
                self.cell > 28 || self.cell == CONFLUENT && counts == [2; 2]
            }
        };
        let cell = if self.cell > 28 { CONFLUENT } else { self.cell };
        if self.hits[1] != 0 {
            0
        } else if crosses {
            let [across, down] = AXES.map(|axis| usize::from(self.hits[0] & axis != 0));
            [CONFLUENT, 29, 30, 31][across + 2 * down]
        } else if rule == VonNeumann::Nobili && !is_charged && self.outlets == 0 {
            cell
        } else {
            CONFLUENT + u8::from(is_charged) + 2 * u8::from(cell % 2 == 0)
        }
    }

    /// These build relative to the *leader*, which is the excited inlet with the lowest heading.
    fn next_of_hutton_ground(&self) -> u8 {
        let (cell, side) = (usize::from(self.cell), |heading: u8| 1 << ((heading + 2) % 4));
        let Some(leader) = (0..4).find(|&it| (self.hits[0] | self.hits[1]) & side(it) != 0) else {
            return [0, 2, 4, 6, 8, 7, 17, 15, 8][cell];
        };
        let [ordinary, special] =
            [ORDINARY, SPECIAL].map(|first| [0, 1, 2, 3].map(|turn| first + (leader + turn) % 4));
        match self.hits[0] {
            0 => [ordinary[0], 2, 4, 6, 8, ordinary[3], special[1], special[3], ordinary[0]][cell],
            hits if cell == 5 && hits & side(leader) == 0 => CONFLUENT + leader,
            _ => [1, 3, 5, 7, ordinary[2], special[0], special[2], CONFLUENT, ordinary[1]][cell],
        }
    }
}

/// The digests are of Golly's next states, with the centre changing fastest, then south, west, north and east.
#[test]
fn every_neighbourhood_has_the_outcome_that_it_has_in_golly() {
    use sha2::{Digest, Sha256};

    for (rule, expected) in [
        (VonNeumann::Original, "bc6e70879e433780a162fc946f1956adb22bc4b9b22dafe2a7465e728b414fab"),
        (VonNeumann::Nobili, "f2f0890745f90c2b6a8052ce64ef3b8f222097ab0e96bb74f9529dfd35792950"),
        (VonNeumann::Hutton, "75094b26517d9de63fc4030c706e2e342c65473b0316a6862b153aaf6287c3c0"),
    ] {
        let (diagram, states, mut digest) = (rule.diagram(), rule.states(), Sha256::new());
        for sides in 0..states.pow(4) {
            let [south, west, north, east] =
                [0, 1, 2, 3].map(|at| (sides / states.pow(at) % states) as u8);
            let next = |cell| diagram.next([0, north, 0, west, cell as u8, east, 0, south, 0]);
            digest.update(Vec::from_iter((0..states).map(next)));
        }
        let found: String = digest.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(found, expected, "{rule:?}");
    }
}
