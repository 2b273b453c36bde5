//! How a cell's state is spread over planes of one bit each.
//!
//! Plane 0 holds the cells that are *counted*: those of the population, the bounding box and the digest. A
//! cell that is in no other plane is in state 1, so every two-state pattern is one in any rule.

/// Bit k is the cell's bit in plane k.
pub(crate) type Code = u16;

/// The most planes that a rule's states take.
pub(crate) const MOST_STATE_PLANES: usize = 9;

/// Which states are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    /// The planes are the bits of the state.
    Odd,
    /// The later planes hold any higher state.
    One,
    /// The later planes hold the state less one.
    NonZero,
}

impl Encoding {
    #[inline(always)]
    pub fn code(self, state: u8) -> Code {
        let state = Code::from(state);
        match self {
            Encoding::Odd => state,
            Encoding::One => state << u8::from(state > 1),
            Encoding::NonZero => (2 * state).saturating_sub(1),
        }
    }

    /// It is the sum of the states of the code's single bits.
    #[inline(always)]
    pub fn state(self, code: Code) -> u8 {
        (if self == Encoding::Odd { code } else { code.div_ceil(2) }) as u8
    }

    #[inline(always)]
    pub fn counts(self, state: u8) -> bool {
        self.code(state) & 1 == 1
    }

    /// How many planes this many states take.
    pub fn planes(self, states: usize) -> usize {
        self.code((states - 1) as u8).ilog2() as usize + 1
    }

    /// What a cell becomes when it is made one of those that are counted.
    pub fn born(self, state: u8) -> u8 {
        match (self, state) {
            _ if self.counts(state) => state,
            (Encoding::Odd, 4 | 8) => state - 1,
            _ => 1,
        }
    }

    /// What it becomes when it is taken from them.
    pub fn killed(self, state: u8) -> u8 {
        match (self, state) {
            _ if !self.counts(state) => state,
            (Encoding::Odd, 5) => 4,
            (Encoding::Odd, ..13) => state + 1,
            _ => 0,
        }
    }

    /// What it becomes when a cell that is not in state 0 is added to it.
    pub fn united(self, ours: u8, theirs: u8) -> u8 {
        match (self, ours.max(theirs)) {
            (Encoding::Odd, 2 | 4) if self.counts(ours | theirs) => self.born(ours.max(theirs)),
            (Encoding::Odd, highest @ ..=5) => highest,
            (Encoding::Odd, _) if theirs == 2 => ours,
            _ if self.counts(ours) && !self.counts(theirs) => ours,
            _ => theirs,
        }
    }
}
