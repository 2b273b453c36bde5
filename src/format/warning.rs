//! What a load or a save has to say although it succeeded.

use std::fmt;

use num_bigint::{BigInt, BigUint};

use super::file_format::Format;
use super::text::quote;
use crate::Rule;

/// The memory that a file's comments may take, in bytes.
pub(super) const COMMENT_BUDGET: usize = 1 << 20;

/// Golly breaks a plaintext row of this many cells or more into several rows.
pub(super) const GOLLY_ROW_LIMIT: u32 = 20_000;

/// Something the user should know about a load or a save that succeeded. It displays as one line.
///
/// ```
/// use quadlife::{Loader, Warning};
///
/// let text = "#CXRLE Pos=0,0\nx = 5, y = 1, rule = B3/S23:P4,4\n5o!";
/// let loaded = Loader::new().read(text.as_bytes())?;
/// assert!(matches!(loaded.warnings[..], [Warning::CellsOutsideGrid { .. }]));
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// Live cells lay outside the rule's bounded grid, and were left out.
    #[non_exhaustive]
    CellsOutsideGrid {
        /// How many.
        count: BigUint,
    },
    /// The file has more comments than are kept, and the later ones were left out.
    #[non_exhaustive]
    CommentsDropped {},
    /// Another pattern follows the one that was read.
    #[non_exhaustive]
    SeveralPatterns {
        /// The line where it was noticed, counting from 1.
        line: u64,
    },
    /// An RLE pattern has no closing `!` and stops above the last row that its header gives, as it
    /// would if it were cut short.
    #[non_exhaustive]
    MissingRows {
        /// How many.
        count: u64,
    },
    /// A macrocell file has nodes that no other node uses, as it would if it were cut short.
    #[non_exhaustive]
    UnusedNodes {
        /// How many, apart from the root.
        count: u64,
    },
    /// The RLE is exact, but Golly will misplace it, because its coordinates exceed 32 bits.
    #[non_exhaustive]
    BeyondGollyRange {},
    /// A History or Super pattern was reduced to two states, which lost its trails and marks.
    /// [`Loader::history`](crate::Loader::history) keeps them.
    #[non_exhaustive]
    MarksDropped {},
    /// Although history was kept, some states were reduced to dead and alive: those above 6 in a
    /// Super rule, or any in MCell.
    #[non_exhaustive]
    StatesDropped {},
    /// Cells in states 2 to 5 lay outside the rule's bounded grid, and were left out.
    #[non_exhaustive]
    MarksOutsideGrid {
        /// How many.
        count: BigUint,
    },
    /// The format holds only the live cells, and the pattern has a trail or marks too.
    #[non_exhaustive]
    MarksNotSaved {},
    /// The format holds no rule, so the file will be read as Life on an unbounded grid.
    #[non_exhaustive]
    RuleNotSaved {
        /// The universe's rule.
        rule: Rule,
    },
    /// The format holds no position, so the file will be read with its top-left corner at 0,0.
    #[non_exhaustive]
    PositionNotSaved {
        /// The universe's leftmost live column.
        x: BigInt,
        /// Its top live row.
        y: BigInt,
    },
    /// The format holds no generation, so the file will be read as generation 0.
    #[non_exhaustive]
    GenerationNotSaved {
        /// The universe's generation.
        generation: BigUint,
    },
    /// The format holds no name, author or comments.
    #[non_exhaustive]
    MetadataNotSaved {},
    /// The file has a bounded grid, and the rule that replaced the file's has none.
    #[non_exhaustive]
    GridDropped {
        /// The file's grid as it is spelt after the colon of a rule, such as `T30,20`.
        grid: String,
    },
    /// The file was read as Life, although a comment such as `#R WireWorld` may name another rule.
    #[non_exhaustive]
    RuleIgnored {
        /// The word in the comment.
        name: String,
        /// Its line, counting from 1.
        line: u64,
    },
    /// The file is exact, but Golly will refuse or misread it. It is macrocell in a B0 rule whose
    /// background flashes, or plaintext with a row of 20,000 cells or more.
    #[non_exhaustive]
    UnreadableInGolly {
        /// The format that was written.
        format: Format,
    },
}

impl Warning {
    /// Whether a load left out part of the file, which saving over that file would destroy.
    ///
    /// ```
    /// let text = "x = 3, y = 1, rule = LifeHistory\nABC!";
    /// let loaded = quadlife::Loader::new().read(text.as_bytes())?;
    /// assert!(loaded.warnings[0].is_partial_load());
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    pub fn is_partial_load(&self) -> bool {
        matches!(
            self,
            Warning::CellsOutsideGrid { .. }
                | Warning::CommentsDropped {}
                | Warning::SeveralPatterns { .. }
                | Warning::UnusedNodes { .. }
                | Warning::MarksDropped {}
                | Warning::StatesDropped {}
                | Warning::MarksOutsideGrid { .. }
        )
    }
}

/// The advice that follows whatever a format could not hold.
const USE_ANOTHER: &str = "use .rle or .mc to keep";

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Warning::CellsOutsideGrid { count } if *count == BigUint::from(1u8) => {
                f.write_str("1 live cell lies outside the bounded grid and was left out")
            }
            Warning::CellsOutsideGrid { count } => {
                write!(f, "{count} live cells lie outside the bounded grid and were left out")
            }
            Warning::CommentsDropped {} => {
                let mebibytes = COMMENT_BUDGET >> 20;
                write!(f, "comments past the first {mebibytes} MiB were left out")
            }
            Warning::SeveralPatterns { line } => {
                write!(f, "only the first pattern was read; another starts on line {line}")
            }
            Warning::MissingRows { count } => write!(
                f,
                "the pattern has no closing ! and lacks {count} of the rows in its header; \
                 the file may have been cut short"
            ),
            Warning::UnusedNodes { count } => write!(
                f,
                "the last node is the pattern and leaves {count} of the others unused; \
                 the file may have been cut short"
            ),
            Warning::MarksDropped {} => f.write_str(
                "the History or Super states were reduced to dead and alive, \
                 and their trails and marks were left out; --history keeps states 0 to 5",
            ),
            Warning::StatesDropped {} => f.write_str(
                "history holds only states 0 to 5 of RLE and macrocell, \
                 so the file's other states were reduced to dead and alive",
            ),
            Warning::MarksOutsideGrid { count } => {
                write!(f, "the bounded grid leaves out {count} of the cells with a trail or a mark")
            }
            Warning::MarksNotSaved {} => {
                write!(f, "this format cannot hold trails or marks; {USE_ANOTHER} them")
            }
            Warning::RuleNotSaved { rule } => {
                write!(f, "this format cannot hold the rule {rule}; {USE_ANOTHER} it")
            }
            Warning::PositionNotSaved { x, y } => {
                write!(f, "this format cannot hold the position {x},{y}; {USE_ANOTHER} it")
            }
            Warning::GenerationNotSaved { generation } => {
                write!(f, "this format cannot hold the generation {generation}; {USE_ANOTHER} it")
            }
            Warning::MetadataNotSaved {} => {
                write!(f, "this format cannot hold a name, author or comments; {USE_ANOTHER} them")
            }
            Warning::GridDropped { grid } => write!(
                f,
                "the file's bounded grid was dropped with its rule; \
                 add :{grid} to the new rule to keep it"
            ),
            Warning::RuleIgnored { name, line } => write!(
                f,
                "{} on line {line} is not a rule that can be run, \
                 so it was taken for a comment and the pattern was read as B3/S23",
                quote(name.as_bytes())
            ),
            Warning::UnreadableInGolly { format: Format::Macrocell } => f.write_str(
                "Golly cannot read macrocell in a B0 rule whose background flashes; \
                 save it as RLE (.rle) for Golly",
            ),
            Warning::UnreadableInGolly { .. } => write!(
                f,
                "Golly misreads plaintext rows of {GOLLY_ROW_LIMIT} cells or more; \
                 save it as RLE (.rle) for Golly"
            ),
            Warning::BeyondGollyRange {} => f.write_str(
                "the pattern lies beyond the 32-bit coordinates that Golly reads from RLE; \
                 save it as macrocell (.mc) for Golly",
            ),
        }
    }
}
