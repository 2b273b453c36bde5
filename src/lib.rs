//! Conway's Game of Life on an unbounded grid, exact at any size.
//!
//! A [`Universe`] holds a pattern and advances it with HashLife, so regular patterns reach
//! generations far beyond what stepping cell by cell could.
//!
//! ```
//! use quadlife::Universe;
//!
//! let mut universe = Universe::load("patterns/gosper-gun.rle")?;
//! universe.advance(30_000_000_000)?;
//! assert_eq!(universe.population(), 5_000_000_036u64.into());
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("later.mc.gz");
//! universe.save(path)?;
//! # Ok::<(), quadlife::Error>(())
//! ```
//!
//! A [`Pattern`] is the same thing as an immutable value. Any number of them share one [`Engine`]
//! and what it has worked out, which suits searches over many small patterns.
//!
//! [`GameOfLife`] is a board of fixed size, addressed by row and column, on the same engine.

// Unit tests share code with the integration tests, which name the crate.
#[cfg(test)]
extern crate self as quadlife;

mod analysis;
mod compose;
mod engine;
mod error;
mod format;
mod json;
mod kernel;
mod limits;
mod metadata;
mod number;
mod objects;
mod orientation;
mod pattern;
#[cfg(feature = "render")]
mod render;
mod rule;
mod search;
mod step;
mod store;
mod tree;
mod tuning;
mod universe;

pub use analysis::{Analysis, Fall, Figures, Kind};
pub use compose::Composition;
pub use engine::{CancelHandle, Control, Engine, Settings, Stats};
pub use error::{Error, StopReason};
pub use format::{Format, Loader, OutputFile, Saver, Warning};
pub use kernel::Kernel;
pub use limits::MAX_DIGITS;
pub use metadata::Metadata;
pub use num_bigint::{BigInt, BigUint};
pub use number::{NumberError, parse_number};
pub use objects::{CensusEntry, Copies, Cycle, Object, Placement};
pub use orientation::Orientation;
pub use pattern::{
    Condition, Cost, Diff, History, Pattern, Progress, Sample, Summary, Transform, parse_offset,
};
#[cfg(feature = "render")]
pub use render::{Animation, Chart, Drawing, Picture, Theme};
pub use rule::{Rule, RuleError};
pub use search::{Census, Symmetry, Tally};
pub use step::Method;
pub use tree::{Digest, Rect, Viewport};
pub use universe::{GameOfLife, Loaded, Universe};

/// Runs the README's example as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

/// Runs the library page's example as a test.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;

/// Runs the example of the page on conditions as a test.
#[cfg(doctest)]
#[doc = include_str!("../docs/until.md")]
struct UntilPage;

/// Runs the example of the page on boards as a test.
#[cfg(doctest)]
#[doc = include_str!("../docs/board.md")]
struct BoardPage;

/// Runs the example of the page on long runs as a test.
#[cfg(doctest)]
#[doc = include_str!("../docs/long-runs.md")]
struct LongRunsPage;
