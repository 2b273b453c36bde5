//! Pictures of patterns.

mod theme;

pub use theme::Theme;
