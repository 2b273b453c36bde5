//! What a load or a save has to say although it succeeded.

use std::fmt;

use num_bigint::BigUint;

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
        /// The line of its header, counting from 1.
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
}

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
                let mebibytes = super::comments::BUDGET >> 20;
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
            Warning::BeyondGollyRange {} => f.write_str(
                "the pattern lies beyond the 32-bit coordinates that Golly reads from RLE; \
                 save it as macrocell (.mc) for Golly",
            ),
        }
    }
}
