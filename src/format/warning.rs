//! What a load or a save has to say although it succeeded.

use std::fmt;

use num_bigint::{BigInt, BigUint};

use super::file_format::Format;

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
    /// Another pattern follows the one that was read. Saving as RLE keeps it.
    #[non_exhaustive]
    SeveralPatterns {
        /// The line where it was noticed, counting from 1.
        line: u64,
    },
    /// The zip archive has other patterns besides the first, which was read.
    #[non_exhaustive]
    SeveralInArchive {
        /// How many it has in all.
        count: usize,
    },
    /// The RLE is exact, but Golly will misplace it, because its coordinates exceed 32 bits.
    #[non_exhaustive]
    BeyondGollyRange {},
    /// A History, Super or Investigator pattern was reduced to its live cells, as the loader was asked to.
    #[non_exhaustive]
    MarksDropped {},
    /// States that the chosen rule lacks were reduced to dead and alive.
    #[non_exhaustive]
    StatesDropped {},
    /// Dead cells with a trail or a mark lay outside the rule's bounded grid, and were left out.
    #[non_exhaustive]
    MarksOutsideGrid {
        /// How many.
        count: BigUint,
    },
    /// The format holds only the live cells, and the pattern has a trail or marks too.
    #[non_exhaustive]
    MarksNotSaved {},
    /// The format holds one pattern, and the file that it came from has more.
    #[non_exhaustive]
    LaterPatternsNotSaved {},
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
    /// The file is exact, but Golly will refuse or misread it.
    #[non_exhaustive]
    UnreadableInGolly {
        /// The format that was written.
        format: Format,
        /// What Golly does with it.
        cause: &'static str,
    },
}

impl Warning {
    /// Whether a load left out part of the file, which saving over that file would destroy.
    ///
    /// ```
    /// let text = "x = 3, y = 1, rule = LifeHistory\nABC!";
    /// let loaded = quadlife::Loader::new().history(false).read(text.as_bytes())?;
    /// assert!(loaded.warnings[0].is_partial_load());
    /// # Ok::<(), quadlife::Error>(())
    /// ```
    pub fn is_partial_load(&self) -> bool {
        matches!(
            self,
            Warning::CellsOutsideGrid { .. }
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
            Warning::SeveralPatterns { line } => {
                write!(f, "this is the file's first pattern; another starts on line {line}")
            }
            Warning::SeveralInArchive { count } => {
                write!(f, "this is the first of the archive's {count} patterns")
            }
            Warning::LaterPatternsNotSaved {} => {
                f.write_str("this format holds one pattern; use .rle to keep the later ones")
            }
            Warning::MarksDropped {} => {
                f.write_str("only the live cells were kept, and not the trails and marks")
            }
            Warning::StatesDropped {} => {
                f.write_str("the states that the chosen rule lacks were reduced to dead and alive")
            }
            Warning::MarksOutsideGrid { count } => {
                write!(f, "the bounded grid leaves out {count} of the cells with a trail or a mark")
            }
            Warning::MarksNotSaved {} => {
                write!(f, "this format cannot hold trails or marks; {USE_ANOTHER} them")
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
            Warning::UnreadableInGolly { cause, .. } => {
                write!(f, "Golly {cause}; save it as RLE (.rle) for Golly")
            }
            Warning::BeyondGollyRange {} => f.write_str(
                "the pattern lies beyond the 32-bit coordinates that Golly reads from RLE; \
                 save it as macrocell (.mc) for Golly",
            ),
        }
    }
}
