//! What a rule is: a family, a two-state table where the family has one, and perhaps a grid.

use std::sync::Arc;

use super::colours;
use super::counts::{HEXAGONAL, VON_NEUMANN};
use super::encoding::Encoding;
use super::file::RuleFile;
use super::grid::Grid;
use super::lookup::Lookup;
use super::marks::Marks;
use super::table::{CENTRE, NEIGHBOURS, RuleTable, Square, turned};
use super::von_neumann::VonNeumann;
use crate::Orientation;

/// How cells change, and the shape of the grid that they do it on.
///
/// It parses from any spelling of a two-state rule on the 3x3 neighbourhood, perhaps with `History`, `Super` or
/// `Investigator` after it, from any of a Generations rule, and from a common name. A suffix such as `:T30,20`
/// bounds the grid. [`Loader::find_rule`](crate::Loader::find_rule) also reads rule files. Two spellings of one
/// rule are equal, and display alike. Under a B0 rule, "alive" means unlike the background.
///
/// ```
/// use quadlife::Rule;
///
/// assert_eq!("23/3".parse::<Rule>()?, Rule::default());
/// assert_eq!("HighLife:t8".parse::<Rule>()?.to_string(), "B36/S23:T8,8");
/// assert_eq!("WireWorld".parse::<Rule>()?.states(), 4);
/// # Ok::<(), quadlife::RuleError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rule {
    /// For a family that is not built on a two-state rule, no cell lives.
    pub(super) table: RuleTable,
    pub(super) family: Family,
    pub(super) grid: Option<Grid>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Family {
    TwoStates,
    /// The square holds the neighbours, on which some of the added states act.
    Marked(Marks, Square),
    Generations {
        states: usize,
    },
    VonNeumann(VonNeumann),
    File(Arc<RuleFile>),
}

/// How the cells of a rule with more than two states are computed.
#[derive(Clone)]
pub(crate) enum Transition {
    /// By the two-state rule, with cells that fade through this many states.
    Fading { states: usize },
    /// From their states as bytes.
    Lookup(Lookups),
}

#[derive(Clone)]
pub(crate) enum Lookups {
    File(Arc<RuleFile>),
    /// They take turns, from an even generation.
    Made(Arc<[Lookup]>),
}

impl Lookups {
    #[inline(always)]
    pub fn at(&self, odd: bool) -> &Lookup {
        match self {
            Lookups::File(file) => &file.lookup,
            Lookups::Made(turns) => &turns[usize::from(odd) & (turns.len() - 1)],
        }
    }
}

impl Rule {
    /// The width and the height of the grid, where they are finite. A side of n cells starts at
    /// -(n/2), with the half rounded down.
    ///
    /// ```
    /// assert_eq!("Life:T0,68".parse::<quadlife::Rule>()?.grid_size(), (None, Some(68)));
    /// # Ok::<(), quadlife::RuleError>(())
    /// ```
    pub fn grid_size(&self) -> (Option<u32>, Option<u32>) {
        let sides = self.grid.map_or([0; 2], |grid| [grid.width, grid.height]);
        sides.map(|side| (side != 0).then_some(side)).into()
    }

    /// The same rule on an unbounded grid.
    #[must_use]
    pub fn without_grid(&self) -> Rule {
        self.on(None)
    }

    /// How many states a cell can have, counting 0.
    pub fn states(&self) -> usize {
        match &self.family {
            Family::TwoStates => 2,
            Family::Marked(marks, _) => marks.states(),
            Family::Generations { states } => *states,
            Family::VonNeumann(rule) => rule.states(),
            Family::File(file) => file.states,
        }
    }

    /// The red, green and blue of each state, as Golly shows it.
    pub fn colours(&self) -> Vec<[u8; 3]> {
        match &self.family {
            Family::Marked(marks, _) => colours::of_marks(*marks),
            Family::VonNeumann(rule) => colours::of_von_neumann(rule.states()),
            Family::File(file) => file.colours.clone(),
            _ => colours::default(self.states()),
        }
    }

    /// A two-state rule with LifeHistory's states. Any other stays as it is.
    #[must_use]
    pub fn with_history(&self) -> Rule {
        if self.states() == 2 { self.with_marks(Some(Marks::History)) } else { self.clone() }
    }

    /// The two-state rule that a History, Super or Investigator rule is built on. Any other stays as it is.
    #[must_use]
    pub fn without_history(&self) -> Rule {
        self.with_marks(None)
    }

    /// Whether it is a History, Super or Investigator rule.
    pub fn has_history(&self) -> bool {
        self.marks().is_some()
    }

    pub(crate) fn life_on(grid: Grid) -> Rule {
        Rule::default().on(Some(grid))
    }

    /// Stands in for a rule of which nothing is known.
    pub(crate) fn with_most_states() -> Rule {
        Rule { family: Family::Generations { states: 256 }, ..Rule::unbounded(RuleTable::NEVER) }
    }

    /// A two-state rule without any marks, and without the name of its file.
    pub(crate) fn base(&self) -> Rule {
        Rule::unbounded(self.table).on(self.grid)
    }

    pub(super) fn unbounded(table: RuleTable) -> Rule {
        Rule { table, family: Family::TwoStates, grid: None }
    }

    pub(crate) fn of_file(file: RuleFile) -> Rule {
        let lives = |square: Square| {
            let states = std::array::from_fn(|place| (square >> (8 - place) & 1) as u8);
            file.states == 2 && file.lookup.next(states) == 1
        };
        Rule { table: RuleTable::from_fn(lives), family: Family::File(file.into()), grid: None }
    }

    pub(crate) fn on(&self, grid: Option<Grid>) -> Rule {
        Rule { grid, ..self.clone() }
    }

    pub(crate) fn grid(&self) -> Option<Grid> {
        self.grid
    }

    pub(crate) fn file(&self) -> Option<&RuleFile> {
        if let Family::File(file) = &self.family { Some(file) } else { None }
    }

    pub(crate) fn marks(&self) -> Option<Marks> {
        if let Family::Marked(marks, _) = self.family { Some(marks) } else { None }
    }

    /// The state that lifelib stores as this value, each bit of which is one of its layers.
    pub(crate) fn state_of_lifelib(&self, value: u64) -> Option<u64> {
        match (&self.family, value) {
            (_, 0 | 1) => Some(value),
            (Family::Marked(Marks::History, _), 2) => Some(2),
            (Family::Marked(Marks::History, _), 3) => Some(1),
            (Family::Marked(Marks::History, _), ..16) => {
                Some(if value & 1 == 0 { 4 } else { 3 + 2 * (value >> 2 & 1) })
            }
            // It counts the generations that a fading cell has left.
            (&Family::Generations { states }, _) if value % 4 == 2 => {
                (states as u64 - 1).checked_sub(value / 4).filter(|&state| state > 1)
            }
            (Family::Marked(..) | Family::Generations { .. }, _) => None,
            _ => Some(value),
        }
    }

    /// Whether its own states are more than two, so that it can have no marks.
    pub(crate) fn is_multistate(&self) -> bool {
        self.states() > 2 && !self.has_history()
    }

    /// The rule with other marks or none, if it can have any.
    pub(crate) fn with_marks(&self, marks: Option<Marks>) -> Rule {
        let family = match (&self.family, marks) {
            (&Family::Marked(_, neighbours), Some(marks)) => Family::Marked(marks, neighbours),
            (Family::Marked(..), None) => Family::TwoStates,
            (_, Some(marks)) if self.states() == 2 => {
                Family::Marked(marks, usual_neighbours(&self.table))
            }
            (family, _) => family.clone(),
        };
        Rule { family, ..*self }
    }

    /// The two-state rule that it is, or is built on.
    pub(crate) fn table(&self) -> &RuleTable {
        &self.table
    }

    pub(crate) fn encoding(&self) -> Encoding {
        self.marks().map_or(Encoding::NonZero, Marks::encoding)
    }

    /// How many planes its states take.
    pub(crate) fn planes(&self) -> usize {
        self.encoding().planes(self.states())
    }

    /// What a state of another rule becomes under this one, if it has a meaning here.
    pub(crate) fn state_from(&self, other: &Rule, state: u8) -> Option<u8> {
        let keeps_number = usize::from(state) < self.states() && self.states() > 2;
        let is_reduced = self.states() == 2 || self.has_history() && other.has_history();
        let reduced = is_reduced.then(|| other.encoding().counts(state).into());
        if keeps_number { Some(state) } else { reduced }
    }

    /// `None` for two states. It may take some milliseconds.
    pub(crate) fn transition(&self) -> Option<Transition> {
        let diagrams = match &self.family {
            Family::TwoStates => return None,
            Family::File(file) if file.states == 2 => return None,
            &Family::Generations { states } => return Some(Transition::Fading { states }),
            Family::File(file) => return Some(Transition::Lookup(Lookups::File(file.clone()))),
            Family::VonNeumann(rule) => vec![rule.diagram()],
            &Family::Marked(marks, neighbours) => {
                let phases = &self.table.phases()[..1 + usize::from(self.alternates())];
                phases.iter().map(|base| marks.diagram(base, neighbours)).collect()
            }
        };
        Some(Transition::Lookup(Lookups::Made(
            diagrams.iter().map(|it| Lookup::of(it, self.states())).collect(),
        )))
    }

    /// Whether turning a pattern this way is known to turn its whole future the same way.
    pub(crate) fn is_symmetric(&self, orientation: Orientation) -> bool {
        let holds_for_states = match self.family {
            Family::Marked(_, neighbours) => turned(neighbours, orientation) == neighbours,
            Family::Generations { .. } => true,
            _ => self.states() == 2,
        };
        orientation == Orientation::Identity
            || holds_for_states && self.table.is_symmetric(orientation)
    }

    /// For x and for y, whether the grid has an end that way.
    pub(crate) fn finite_sides(&self) -> [bool; 2] {
        <[_; 2]>::from(self.grid_size()).map(|side| side.is_some())
    }

    /// Whether the background flashes, so that a step depends on the generation's parity.
    pub(crate) fn alternates(&self) -> bool {
        self.table.get(0) && !self.table.get(511)
    }
}

/// The fewest neighbours that a table can be spelt with. One that heeds none has all eight.
pub(super) fn usual_neighbours(table: &RuleTable) -> Square {
    let suffices =
        |cells: Square| (0..512).all(|it| table.get(it) == table.get(it & (cells | CENTRE)));
    let fewest = [0, VON_NEUMANN, HEXAGONAL].into_iter().find(|&cells| suffices(cells));
    fewest.filter(|&cells| cells != 0).unwrap_or(NEIGHBOURS)
}

/// Life, B3/S23, on an unbounded grid.
impl Default for Rule {
    fn default() -> Rule {
        Rule::unbounded(RuleTable::LIFE)
    }
}
